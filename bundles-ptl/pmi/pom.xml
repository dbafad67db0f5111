<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jmca</groupId>
    <artifactId>jmca-ptl-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>mca-ptl-pmi</artifactId>
  <description>The link to Hydra and to srun --mpi=pmi2.</description>

  <properties>
    <bundle.name>org.jmca.ptl.pmi</bundle.name>
  </properties>
</project>
