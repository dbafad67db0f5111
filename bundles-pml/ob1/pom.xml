<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jmca</groupId>
    <artifactId>jmca-pml-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>mca-pml-ob1</artifactId>
  <description>Hashed matching, with eager and rendezvous protocols.</description>

  <properties>
    <bundle.name>org.jmca.pml.ob1</bundle.name>
  </properties>
</project>
