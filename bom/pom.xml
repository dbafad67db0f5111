<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <!-- It has no parent, whose versions of JUnit and SLF4J it would force on its importers. -->
  <groupId>org.jmca</groupId>
  <artifactId>jmca-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <description>The versions of the artifacts that programs and components depend on.</description>

  <dependencyManagement>
    <dependencies>
      <dependency><groupId>org.jmca</groupId><artifactId>jmca-api</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>jmca-mpj</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>jmca-junit</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>jmca-components</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>jmca-runtime</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>jmca-threads</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>jmca-spi</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>jmca-support</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>mca-base</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>mca-coll-basic</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>mca-pml-ob1</artifactId><version>${project.version}</version></dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin><artifactId>maven-clean-plugin</artifactId><version>3.4.1</version></plugin>
        <plugin><artifactId>maven-install-plugin</artifactId><version>3.1.4</version></plugin>
        <plugin><artifactId>maven-deploy-plugin</artifactId><version>3.1.4</version></plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
