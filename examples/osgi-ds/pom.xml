<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId>
  <artifactId>sum</artifactId>
  <version>1.0.0</version>
  <description>A Declarative Services application, which bnd resolves and Pax Exam tests.</description>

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
    <dependency><groupId>org.jmca</groupId><artifactId>jmca-api</artifactId></dependency>
    <dependency><groupId>org.osgi</groupId><artifactId>org.osgi.service.component.annotations</artifactId><version>1.5.1</version><scope>provided</scope></dependency>
    <dependency><groupId>org.apache.felix</groupId><artifactId>org.apache.felix.framework</artifactId><version>7.0.5</version></dependency>

    <!-- What the resolver chooses from. The first brings every component as a bundle. -->
    <dependency><groupId>org.jmca</groupId><artifactId>jmca-components</artifactId><scope>runtime</scope></dependency>
    <dependency><groupId>org.apache.felix</groupId><artifactId>org.apache.felix.scr</artifactId><version>2.2.12</version><scope>runtime</scope></dependency>
    <dependency><groupId>org.osgi</groupId><artifactId>org.osgi.service.component</artifactId><version>1.5.1</version><scope>runtime</scope></dependency>
    <dependency><groupId>org.osgi</groupId><artifactId>org.osgi.util.promise</artifactId><version>1.3.0</version><scope>runtime</scope></dependency>
    <dependency><groupId>org.osgi</groupId><artifactId>org.osgi.util.function</artifactId><version>1.2.0</version><scope>runtime</scope></dependency>

    <dependency><groupId>org.ops4j.pax.exam</groupId><artifactId>pax-exam-container-native</artifactId><version>4.14.0</version><scope>test</scope></dependency>
    <dependency><groupId>org.ops4j.pax.exam</groupId><artifactId>pax-exam-junit4</artifactId><version>4.14.0</version><scope>test</scope></dependency>
    <dependency><groupId>org.ops4j.pax.exam</groupId><artifactId>pax-exam-link-assembly</artifactId><version>4.14.0</version><scope>test</scope></dependency>
    <dependency><groupId>javax.inject</groupId><artifactId>javax.inject</artifactId><version>1</version><scope>test</scope></dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-nop</artifactId><version>1.7.36</version><scope>test</scope></dependency>
  </dependencies>

  <build>
    <finalName>${project.artifactId}</finalName>
    <plugins>
      <plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version></plugin>
      <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.16.0</version></plugin>
      <!-- bnd writes the manifest and the component's description. -->
      <plugin>
        <groupId>biz.aQute.bnd</groupId>
        <artifactId>bnd-maven-plugin</artifactId>
        <version>7.4.0</version>
        <configuration>
          <bnd>
            Bundle-SymbolicName: example.sum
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
      <!-- Copies the bundles for the test's container. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <executions>
          <execution>
            <phase>generate-test-resources</phase>
            <goals><goal>copy-dependencies</goal></goals>
            <configuration>
              <outputDirectory>${project.build.directory}/bundles</outputDirectory>
              <includeScope>runtime</includeScope>
              <includeGroupIds>org.jmca,org.osgi,org.apache.felix</includeGroupIds>
              <excludeArtifactIds>jmca-components,jmca-threads,org.apache.felix.framework,osgi.annotation</excludeArtifactIds>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.6</version>
        <configuration>
          <argLine>--sun-misc-unsafe-memory-access=allow</argLine>
          <systemPropertyVariables>
            <pax.exam.logging>none</pax.exam.logging>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <!-- Resolves app.bndrun, and packs the result with Felix as target/app.jar. -->
      <plugin>
        <groupId>biz.aQute.bnd</groupId>
        <artifactId>bnd-export-maven-plugin</artifactId>
        <version>7.2.1</version>
        <configuration>
          <bndruns><bndrun>app.bndrun</bndrun></bndruns>
          <resolve>true</resolve>
          <failOnChanges>false</failOnChanges>
        </configuration>
        <executions>
          <execution>
            <goals><goal>export</goal></goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
