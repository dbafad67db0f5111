<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jmca</groupId>
    <artifactId>jmca-mpi-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>jmca-mpj</artifactId>
  <description>Package mpi, as mpiJava 1.2 and MPJ Express have it.</description>

  <properties>
    <bundle.name>org.jmca.mpj</bundle.name>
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
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>biz.aQute.bnd</groupId>
        <artifactId>bnd-maven-plugin</artifactId>
        <configuration>
          <!-- The version is MPJ Express's. It lies below jmca-api's, so no range holds both. -->
          <bnd><![CDATA[
            Bundle-SymbolicName: ${bundle.name}
            Automatic-Module-Name: ${module.name}
            Import-Package: !org.jspecify.*, !mpi, !mpjbuf, !mpjdev, !xdev, !org.jmca.runtime.threads, *
            -exportcontents: mpi;mpjbuf;mpjdev;xdev;version=0.44.0;api=mpj
            -noimportjava: true
            -reproducible: true
            -snapshot: SNAPSHOT
          ]]></bnd>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
