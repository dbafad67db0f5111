<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jmca</groupId>
    <artifactId>jmca-mpi-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>jmca-threads</artifactId>
  <description>A launcher whose ranks are threads of one JVM.</description>

  <properties>
    <bundle.name>org.jmca.threads</bundle.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jmca</groupId>
      <artifactId>jmca-runtime</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
