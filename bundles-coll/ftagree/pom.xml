<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jmca</groupId>
    <artifactId>jmca-coll-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>mca-coll-ftagree</artifactId>
  <description>Agreement among the ranks that survive.</description>

  <properties>
    <bundle.name>org.jmca.coll.ftagree</bundle.name>
  </properties>
</project>
