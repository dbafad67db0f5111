<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jmca</groupId>
    <artifactId>jmca-io-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>mca-io-nio</artifactId>
  <description>Files through java.nio, with two-phase collective access.</description>

  <properties>
    <bundle.name>org.jmca.io.nio</bundle.name>
  </properties>
</project>
