<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jmca</groupId>
    <artifactId>jmca-btl-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>mca-btl-thread</artifactId>
  <description>Carries fragments between ranks that are threads of one JVM.</description>

  <properties>
    <bundle.name>org.jmca.btl.thread</bundle.name>
  </properties>
</project>
