<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jmca</groupId>
    <artifactId>jmca-coll-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>mca-coll-self</artifactId>
  <description>Collectives on a communicator of one rank.</description>

  <properties>
    <bundle.name>org.jmca.coll.self</bundle.name>
  </properties>
</project>
