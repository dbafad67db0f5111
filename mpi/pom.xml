<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jmca</groupId>
    <artifactId>jmca-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>jmca-mpi-parent</artifactId>
  <packaging>pom</packaging>
  <description>The MPI library, apart from its components.</description>

  <modules>
    <module>spi</module>
    <module>support</module>
    <module>runtime</module>
    <module>threads</module>
    <module>api</module>
    <module>mpj</module>
    <module>junit</module>
  </modules>

  <properties>
    <maven.javadoc.skip>false</maven.javadoc.skip>
  </properties>
</project>
