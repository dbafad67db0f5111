<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jmca</groupId>
    <artifactId>jmca-mpi-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>jmca-api</artifactId>
  <description>Package mpi, as the Java bindings of Open MPI had it.</description>

  <properties>
    <bundle.name>org.jmca.api</bundle.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jmca</groupId>
      <artifactId>jmca-runtime</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.jmca</groupId>
      <artifactId>jmca-threads</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- It holds the components, so a program needs no other dependency than this module. -->
    <dependency>
      <groupId>org.jmca</groupId>
      <artifactId>jmca-components</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- For the OSGi API, which is used only inside somebody else's container. -->
    <dependency>
      <groupId>org.apache.felix</groupId>
      <artifactId>org.apache.felix.framework</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
