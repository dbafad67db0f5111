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
      <dependency><groupId>org.jmca</groupId><artifactId>mca-btl-ofi</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>mca-btl-self</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>mca-btl-sm</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>mca-btl-tcp</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>mca-btl-thread</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>mca-coll-basic</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>mca-coll-check</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>mca-coll-han</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>mca-coll-ftagree</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>mca-coll-inter</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>mca-coll-self</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>mca-coll-sm</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>mca-coll-tuned</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>mca-hook-deadlock</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>mca-hook-report</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>mca-hook-status</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>mca-io-nio</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>mca-osc-pt2pt</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>mca-osc-rdma</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>mca-osc-sm</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>mca-plm-local</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>mca-plm-slurm</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>mca-plm-ssh</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>mca-pml-check</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>mca-pml-monitoring</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>mca-pml-ob1</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>mca-ptl-pmi</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>mca-ptl-pmix</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>mca-ptl-singleton</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>mca-ptl-tcp</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.jmca</groupId><artifactId>mca-ptl-thread</artifactId><version>${project.version}</version></dependency>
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
