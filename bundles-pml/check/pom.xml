<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jmca</groupId>
    <artifactId>jmca-pml-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>mca-pml-check</artifactId>
  <description>Reports wrong use of point-to-point calls, and leaks.</description>

  <properties>
    <bundle.name>org.jmca.pml.check</bundle.name>
  </properties>
</project>
