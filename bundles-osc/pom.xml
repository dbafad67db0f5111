<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jmca</groupId>
    <artifactId>jmca-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>jmca-osc-parent</artifactId>
  <packaging>pom</packaging>
  <description>One-sided windows.</description>

  <modules>
    <module>pt2pt</module>
    <module>rdma</module>
    <module>sm</module>
  </modules>

  <dependencies>
    <dependency>
      <groupId>org.jmca</groupId>
      <artifactId>jmca-spi</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.jmca</groupId>
      <artifactId>jmca-support</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
