<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jmca</groupId>
    <artifactId>jmca-osc-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>mca-osc-rdma</artifactId>
  <description>Windows in native memory, over a transport that reaches remote memory.</description>

  <properties>
    <bundle.name>org.jmca.osc.rdma</bundle.name>
  </properties>
</project>
