<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jmca</groupId>
    <artifactId>jmca-mpi-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>jmca-junit</artifactId>
  <description>JUnit support for MPI programs, and contract tests for components.</description>

  <properties>
    <bundle.name>org.jmca.junit</bundle.name>
  </properties>

  <dependencies>
    <dependency><groupId>org.jmca</groupId><artifactId>jmca-api</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><scope>compile</scope></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-btl-self</artifactId><version>${project.version}</version><scope>test</scope></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-btl-sm</artifactId><version>${project.version}</version><scope>test</scope></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-btl-tcp</artifactId><version>${project.version}</version><scope>test</scope></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-btl-thread</artifactId><version>${project.version}</version><scope>test</scope></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-coll-basic</artifactId><version>${project.version}</version><scope>test</scope></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-coll-han</artifactId><version>${project.version}</version><scope>test</scope></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-coll-inter</artifactId><version>${project.version}</version><scope>test</scope></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-coll-self</artifactId><version>${project.version}</version><scope>test</scope></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-coll-tuned</artifactId><version>${project.version}</version><scope>test</scope></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-osc-pt2pt</artifactId><version>${project.version}</version><scope>test</scope></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-osc-rdma</artifactId><version>${project.version}</version><scope>test</scope></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-osc-sm</artifactId><version>${project.version}</version><scope>test</scope></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-pml-check</artifactId><version>${project.version}</version><scope>test</scope></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-pml-monitoring</artifactId><version>${project.version}</version><scope>test</scope></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-pml-ob1</artifactId><version>${project.version}</version><scope>test</scope></dependency>
  </dependencies>
</project>
