<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jmca</groupId>
    <artifactId>jmca-mpi-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>jmca-spi</artifactId>
  <description>The contracts of the frameworks, and what they share.</description>

  <properties>
    <bundle.name>org.jmca.spi</bundle.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jmca</groupId>
      <artifactId>mca-base</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>biz.aQute.bnd</groupId>
        <artifactId>bnd-maven-plugin</artifactId>
        <configuration>
          <!-- Without that package, all access to memory is the JDK's checked kind. -->
          <bnd><![CDATA[
            Bundle-SymbolicName: ${bundle.name}
            Automatic-Module-Name: ${module.name}
            Import-Package: !org.jspecify.*, jdk.internal.misc;resolution:=optional, *
            -noimportjava: true
            -reproducible: true
            -snapshot: SNAPSHOT
          ]]></bnd>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
