<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jmca</groupId>
    <artifactId>jmca-osc-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>mca-osc-pt2pt</artifactId>
  <description>Windows of every kind, served by messages over any transport.</description>

  <properties>
    <bundle.name>org.jmca.osc.pt2pt</bundle.name>
  </properties>
</project>
