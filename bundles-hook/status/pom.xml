<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jmca</groupId>
    <artifactId>jmca-hook-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>mca-hook-status</artifactId>
  <description>Answers jmca ctl status.</description>

  <properties>
    <bundle.name>org.jmca.hook.status</bundle.name>
  </properties>
</project>
