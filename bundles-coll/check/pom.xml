<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jmca</groupId>
    <artifactId>jmca-coll-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>mca-coll-check</artifactId>
  <description>Reports ranks that disagree about a collective.</description>

  <properties>
    <bundle.name>org.jmca.coll.check</bundle.name>
  </properties>
</project>
