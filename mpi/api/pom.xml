<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jmca</groupId>
    <artifactId>jmca-mpi-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>jmca-api</artifactId>
  <description>Package mpi, as the Java bindings of Open MPI had it.</description>

  <properties>
    <bundle.name>org.jmca.api</bundle.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jmca</groupId>
      <artifactId>jmca-runtime</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
