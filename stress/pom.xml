<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jmca</groupId>
    <artifactId>jmca-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>jmca-stress</artifactId>
  <description>jcstress tests of the lock-free code. Each sits in the package that it tests.</description>

  <properties>
    <maven.deploy.skip>true</maven.deploy.skip>
    <jcstress.mode>quick</jcstress.mode>
  </properties>

  <dependencies>
    <dependency><groupId>org.jmca</groupId><artifactId>jmca-runtime</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-btl-sm</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-coll-sm</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.openjdk.jcstress</groupId><artifactId>jcstress-core</artifactId><version>0.16</version></dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <proc>full</proc>
        </configuration>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.5.0</version>
        <executions>
          <execution>
            <phase>verify</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>java</executable>
              <workingDirectory>${project.build.directory}</workingDirectory>
              <commandlineArgs>-cp %classpath org.openjdk.jcstress.Main -m ${jcstress.mode} -jvmArgs "${test.jvm.flags}"</commandlineArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
