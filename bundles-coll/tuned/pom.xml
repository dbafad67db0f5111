<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jmca</groupId>
    <artifactId>jmca-coll-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>mca-coll-tuned</artifactId>
  <description>The well-known algorithms, chosen by the sizes of communicator and message.</description>

  <properties>
    <bundle.name>org.jmca.coll.tuned</bundle.name>
  </properties>
</project>
