<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jmca</groupId>
    <artifactId>jmca-hook-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>mca-hook-report</artifactId>
  <description>Keeps each rank's figures, and makes the page of jmca run --report.</description>

  <properties>
    <bundle.name>org.jmca.hook.report</bundle.name>
  </properties>
</project>
