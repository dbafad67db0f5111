<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId>
  <artifactId>mca-coll-chain</artifactId>
  <version>1.0.0</version>
  <description>A component of the coll framework, built against the published SPI alone.</description>

  <properties>
    <maven.compiler.release>25</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.jmca</groupId>
        <artifactId>jmca-bom</artifactId>
        <version>0.1.0-SNAPSHOT</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <repositories>
    <repository>
      <id>jmca</id>
      <url>file://${user.home}/jmca-repository</url>
    </repository>
  </repositories>

  <dependencies>
    <dependency><groupId>org.jmca</groupId><artifactId>jmca-spi</artifactId><scope>provided</scope></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>jmca-junit</artifactId><scope>test</scope></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-coll-basic</artifactId><scope>test</scope></dependency>
  </dependencies>

  <build>
    <finalName>${project.artifactId}</finalName>
    <plugins>
      <plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version></plugin>
      <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.16.0</version></plugin>
      <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.6</version></plugin>
      <!-- bnd writes the manifest, from the annotation and the imports. -->
      <plugin>
        <groupId>biz.aQute.bnd</groupId>
        <artifactId>bnd-maven-plugin</artifactId>
        <version>7.4.0</version>
        <configuration>
          <bnd>
            Bundle-SymbolicName: example.coll.chain
            -noimportjava: true
          </bnd>
        </configuration>
        <executions>
          <execution>
            <goals><goal>bnd-process</goal></goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
        <configuration>
          <archive>
            <manifestFile>${project.build.outputDirectory}/META-INF/MANIFEST.MF</manifestFile>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
