<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jmca</groupId>
    <artifactId>jmca-plm-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>mca-plm-ssh</artifactId>
  <description>Reaches other hosts with ssh.</description>

  <properties>
    <bundle.name>org.jmca.plm.ssh</bundle.name>
  </properties>
</project>
