<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jmca</groupId>
    <artifactId>jmca-btl-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>mca-btl-ofi</artifactId>
  <description>Carries fragments, and reaches remote memory, through the site's libfabric.</description>

  <properties>
    <bundle.name>org.jmca.btl.ofi</bundle.name>
  </properties>
</project>
