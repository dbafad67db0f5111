<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jmca</groupId>
    <artifactId>jmca-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>jmca-lint</artifactId>
  <packaging>pom</packaging>
  <description>
    Compiles the sources of all modules together, under Error Prone and NullAway. Loading those anew
    for each module would take most of the time.
  </description>

  <properties>
    <maven.deploy.skip>true</maven.deploy.skip>
    <maven.install.skip>true</maven.install.skip>
    <errorprone.flags>-Xplugin:ErrorProne -XepDisableWarningsInGeneratedCode -Xep:MissingSummary:OFF -Xep:ReferenceEquality:OFF -Xep:EnumOrdinal:OFF -Xep:MustBeClosedChecker:OFF</errorprone.flags>
  </properties>

  <!-- What any module compiles against. From mca-base come the renamed Felix and its catalog. -->
  <dependencies>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-base</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.apache.felix</groupId><artifactId>org.apache.felix.framework</artifactId></dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-api</artifactId></dependency>
    <dependency><groupId>org.osgi</groupId><artifactId>org.osgi.service.cm</artifactId><version>1.6.1</version></dependency>
    <dependency><groupId>org.osgi</groupId><artifactId>org.osgi.service.metatype</artifactId><version>1.4.1</version></dependency>
    <dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><scope>compile</scope></dependency>
    <dependency><groupId>org.junit.platform</groupId><artifactId>junit-platform-launcher</artifactId><scope>test</scope></dependency>
    <dependency><groupId>biz.aQute.bnd</groupId><artifactId>biz.aQute.bndlib</artifactId><version>7.4.0</version><scope>test</scope></dependency>
    <dependency><groupId>com.tngtech.archunit</groupId><artifactId>archunit</artifactId><version>1.5.0</version><scope>test</scope></dependency>
    <dependency><groupId>org.ops4j.pax.exam</groupId><artifactId>pax-exam-junit4</artifactId><version>${pax.exam.version}</version><scope>test</scope></dependency>
    <dependency><groupId>javax.inject</groupId><artifactId>javax.inject</artifactId><version>1</version><scope>test</scope></dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <proc combine.self="override"/>
          <annotationProcessorPaths>
            <path><groupId>com.google.errorprone</groupId><artifactId>error_prone_core</artifactId><version>2.53.0</version></path>
            <path><groupId>com.uber.nullaway</groupId><artifactId>nullaway</artifactId><version>0.14.4</version></path>
          </annotationProcessorPaths>
          <compileSourceRoots><root>${project.basedir}/..</root></compileSourceRoots>
          <!-- No class is then found for any source, so each run checks them all. -->
          <useIncrementalCompilation>false</useIncrementalCompilation>
          <createMissingPackageInfoClass>false</createMissingPackageInfoClass>
          <compilerArgs>
            <arg>-Xlint:all,-classfile,-processing,-options,-path</arg>
            <arg>-Werror</arg>
            <arg>${unchecked.access}</arg>
            <arg>-XDcompilePolicy=simple</arg>
            <arg>--should-stop=ifError=FLOW</arg>
            <arg>${errorprone.flags} -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=org.jmca,mpi -XepOpt:NullAway:UnannotatedSubPackages=org.jmca.shaded -XepOpt:NullAway:JSpecifyMode=true</arg>
          </compilerArgs>
        </configuration>
        <executions>
          <execution>
            <id>main</id>
            <goals><goal>compile</goal></goals>
            <configuration>
              <includes><include>**/src/main/java/**/*.java</include></includes>
              <excludes><exclude>mpi/mpj/</exclude><exclude>examples/</exclude><exclude>stress/</exclude><exclude>benchmarks/jmh/</exclude><exclude>**/target/</exclude></excludes>
            </configuration>
          </execution>
          <!-- Its classes have the names of the other facade's. -->
          <execution>
            <id>mpj</id>
            <goals><goal>compile</goal></goals>
            <configuration>
              <includes><include>mpi/mpj/src/main/java/**/*.java</include></includes>
              <outputDirectory>${project.build.directory}/mpj-classes</outputDirectory>
            </configuration>
          </execution>
          <execution>
            <id>tests</id>
            <goals><goal>testCompile</goal></goals>
            <configuration>
              <skip>false</skip>
              <testIncludes><include>**/src/test/java/**/*.java</include></testIncludes>
              <testExcludes><exclude>examples/</exclude><exclude>**/target/</exclude></testExcludes>
              <compilerArgs>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
                <arg>${errorprone.flags} -Xep:NullAway:OFF</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
