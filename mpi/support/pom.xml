<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jmca</groupId>
    <artifactId>jmca-mpi-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>jmca-support</artifactId>
  <description>Shared-memory files and libc bindings for components.</description>

  <properties>
    <bundle.name>org.jmca.support</bundle.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jmca</groupId>
      <artifactId>mca-base</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
