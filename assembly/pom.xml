<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jmca</groupId>
    <artifactId>jmca-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>jmca-assembly</artifactId>
  <packaging>pom</packaging>
  <description>The distribution, as the folder target/jmca and as a tar.gz.</description>

  <properties>
    <maven.deploy.skip>true</maven.deploy.skip>
    <!-- A bare name is the toolchain's, and there is none if Maven runs on JDK 25 itself. -->
    <build.java>java</build.java>
  </properties>

  <!-- The bundles that components/pom.xml lists go to components/, and all else to lib/. -->
  <dependencies>
    <dependency><groupId>org.jmca</groupId><artifactId>jmca-components</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>jmca-cli</artifactId><version>${project.version}</version></dependency>
    <!-- Optional, so that no class path gets a second package mpi through this module. -->
    <dependency><groupId>org.jmca</groupId><artifactId>jmca-mpj</artifactId><version>${project.version}</version><optional>true</optional></dependency>
    <!-- For users' own containers. They are on no running program's class path. -->
    <dependency><groupId>org.osgi</groupId><artifactId>osgi.core</artifactId><version>8.0.0</version><optional>true</optional></dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-api</artifactId></dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- So that a jar that is no longer built does not stay, and running JVMs keep theirs. -->
        <artifactId>maven-clean-plugin</artifactId>
        <executions>
          <execution>
            <id>remove-last-distribution</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>clean</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.5.0</version>
        <executions>
          <execution>
            <id>old-jars</id>
            <phase>package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${build.java}</executable>
              <arguments>
                <argument>-XX:TieredStopAtLevel=1</argument>
                <argument>src/build/java/OldJars.java</argument>
                <argument>${project.basedir}/../mpi/api/target/jmca-api-${project.version}.jar</argument>
                <argument>${project.basedir}/../mpi/mpj/target/jmca-mpj-${project.version}.jar</argument>
                <argument>src/build/java/Starter.java</argument>
                <argument>${project.build.directory}/old-jars</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <version>3.7.1</version>
        <configuration>
          <appendAssemblyId>false</appendAssemblyId>
          <attach>false</attach>
          <tarLongFileMode>posix</tarLongFileMode>
        </configuration>
        <executions>
          <execution>
            <id>folder</id>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <finalName>jmca</finalName>
              <descriptors>
                <descriptor>src/main/assembly/folder.xml</descriptor>
              </descriptors>
            </configuration>
          </execution>
          <execution>
            <id>archive</id>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <finalName>jmca-${project.version}</finalName>
              <descriptors>
                <descriptor>src/main/assembly/archive.xml</descriptor>
              </descriptors>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>own-jdk</id>
      <activation>
        <jdk>[25,)</jdk>
      </activation>
      <properties>
        <build.java>${java.home}/bin/java</build.java>
      </properties>
    </profile>
  </profiles>
</project>
