<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jmca</groupId>
    <artifactId>jmca-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>jmca-itests</artifactId>
  <description>Whole jobs and containers, tested against the assembled distribution.</description>

  <properties>
    <maven.deploy.skip>true</maven.deploy.skip>
    <maven.install.skip>true</maven.install.skip>
    <excluded.tags>soak,nfs,karaf</excluded.tags>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jmca</groupId>
      <artifactId>jmca-assembly</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.felix</groupId>
      <artifactId>org.apache.felix.framework</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>org.osgi.service.cm</artifactId>
      <version>1.6.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>org.osgi.service.metatype</artifactId>
      <version>1.4.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- Pax Exam has no JUnit 5 driver, so its tests run through the vintage engine. -->
    <dependency>
      <groupId>org.junit.vintage</groupId>
      <artifactId>junit-vintage-engine</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.ops4j.pax.exam</groupId>
      <artifactId>pax-exam-container-native</artifactId>
      <version>${pax.exam.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.ops4j.pax.exam</groupId>
      <artifactId>pax-exam-junit4</artifactId>
      <version>${pax.exam.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.ops4j.pax.exam</groupId>
      <artifactId>pax-exam-link-assembly</artifactId>
      <version>${pax.exam.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>javax.inject</groupId>
      <artifactId>javax.inject</artifactId>
      <version>1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.jmca</groupId>
      <artifactId>jmca-junit</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <!-- Linking each concatenation at run time would slow every rank of every test. -->
          <compilerArgs combine.children="append"><arg>-XDstringConcat=inline</arg></compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <groupId>biz.aQute.bnd</groupId>
        <artifactId>bnd-maven-plugin</artifactId>
        <configuration>
          <skip>true</skip>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>default-jar</id>
            <phase>none</phase>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- The stock containers of docs/embedding.md. They must stay off the tests' class path. -->
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>pre-integration-test</phase>
            <goals>
              <goal>copy</goal>
            </goals>
            <configuration>
              <outputDirectory>${project.build.directory}/downloads</outputDirectory>
              <artifactItems>
                <artifactItem><groupId>org.apache.felix</groupId><artifactId>org.apache.felix.main</artifactId><version>7.0.5</version></artifactItem>
                <artifactItem><groupId>org.apache.felix</groupId><artifactId>org.apache.felix.gogo.runtime</artifactId><version>1.1.6</version></artifactItem>
                <artifactItem><groupId>org.apache.felix</groupId><artifactId>org.apache.felix.gogo.shell</artifactId><version>1.1.4</version></artifactItem>
                <artifactItem><groupId>org.apache.felix</groupId><artifactId>org.apache.felix.gogo.command</artifactId><version>1.1.2</version></artifactItem>
                <artifactItem><groupId>org.eclipse.platform</groupId><artifactId>org.eclipse.osgi</artifactId><version>3.24.300</version></artifactItem>
                <artifactItem><groupId>org.slf4j</groupId><artifactId>slf4j-api</artifactId><version>1.7.36</version></artifactItem>
                <artifactItem><groupId>org.slf4j</groupId><artifactId>slf4j-simple</artifactId><version>1.7.36</version></artifactItem>
                <artifactItem>
                  <groupId>org.apache.felix</groupId>
                  <artifactId>org.apache.felix.scr</artifactId>
                  <version>2.2.12</version>
                </artifactItem>
                <artifactItem>
                  <groupId>org.apache.felix</groupId>
                  <artifactId>org.apache.felix.configadmin</artifactId>
                  <version>1.9.26</version>
                </artifactItem>
                <artifactItem>
                  <groupId>org.apache.felix</groupId>
                  <artifactId>org.apache.felix.metatype</artifactId>
                  <version>1.2.4</version>
                </artifactItem>
                <artifactItem>
                  <groupId>org.apache.felix</groupId>
                  <artifactId>org.apache.felix.fileinstall</artifactId>
                  <version>3.7.4</version>
                </artifactItem>
                <artifactItem>
                  <groupId>org.osgi</groupId>
                  <artifactId>org.osgi.service.component</artifactId>
                  <version>1.5.1</version>
                </artifactItem>
                <artifactItem>
                  <groupId>org.osgi</groupId>
                  <artifactId>org.osgi.util.promise</artifactId>
                  <version>1.3.0</version>
                </artifactItem>
                <artifactItem>
                  <groupId>org.osgi</groupId>
                  <artifactId>org.osgi.util.function</artifactId>
                  <version>1.2.0</version>
                </artifactItem>
                <artifactItem>
                  <groupId>org.osgi</groupId>
                  <artifactId>org.osgi.service.log</artifactId>
                  <version>1.5.0</version>
                </artifactItem>
                <artifactItem>
                  <groupId>org.springframework.boot</groupId>
                  <artifactId>spring-boot-loader</artifactId>
                  <version>3.5.16</version>
                </artifactItem>
                <!-- A program's own, and far too old for jmca. -->
                <artifactItem><groupId>org.apache.felix</groupId><artifactId>org.apache.felix.framework</artifactId><version>4.0.3</version></artifactItem>
              </artifactItems>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <classesDirectory>${project.build.outputDirectory}</classesDirectory>
          <excludedGroups>${excluded.tags}</excludedGroups>
          <!-- A job spends much of its time on one core, or waiting. With more, spinning ranks slow all. -->
          <forkCount>2</forkCount>
          <systemPropertyVariables>
            <itests.checkout>${project.basedir}/..</itests.checkout>
            <!-- Pax Exam would set it too late: Felix reads it once, maybe for an earlier test. -->
            <java.protocol.handler.pkgs>org.ops4j.pax.url</java.protocol.handler.pkgs>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Also runs the long tests, which carry the JUnit tag "soak". -->
    <profile>
      <id>soak</id>
      <properties>
        <excluded.tags>slurm,nfs,karaf</excluded.tags>
      </properties>
    </profile>
    <!-- Runs only the tests under srun. They install Slurm and start its daemons, as root. -->
    <profile>
      <id>slurm</id>
      <properties>
        <excluded.tags>no-such-tag</excluded.tags>
        <groups>slurm</groups>
      </properties>
    </profile>
    <!-- Runs only the test on NFS. It unpacks Debian's user-mode Linux and NFS server into target. -->
    <profile>
      <id>nfs</id>
      <properties>
        <excluded.tags>no-such-tag</excluded.tags>
        <groups>nfs</groups>
      </properties>
    </profile>
    <!-- Runs only the test in Karaf, which it downloads. -->
    <profile>
      <id>karaf</id>
      <properties>
        <excluded.tags>no-such-tag</excluded.tags>
        <groups>karaf</groups>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <executions>
              <execution>
                <id>karaf</id>
                <phase>pre-integration-test</phase>
                <goals><goal>copy</goal></goals>
                <configuration>
                  <outputDirectory>${project.build.directory}/karaf</outputDirectory>
                  <artifactItems>
                    <artifactItem>
                      <groupId>org.apache.karaf</groupId>
                      <artifactId>apache-karaf</artifactId>
                      <version>4.4.10</version>
                      <type>tar.gz</type>
                    </artifactItem>
                  </artifactItems>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- Every JVM that reads the built etc/jvm.options gets the agent. It cannot use a start-up cache. -->
    <profile>
      <id>coverage</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <configuration>
              <environmentVariables><JMCA_STARTUP_CACHE>off</JMCA_STARTUP_CACHE></environmentVariables>
              <!-- They are about that cache, or copy the options to where the agent is not. -->
              <excludes><exclude>StartupCacheIT,FromSourceIT,ArchiveIT</exclude></excludes>
            </configuration>
          </plugin>
          <plugin>
            <groupId>org.jacoco</groupId>
            <artifactId>jacoco-maven-plugin</artifactId>
            <executions>
              <!-- Maven would put in the empty default of coverage.agent before any plugin has run. -->
              <execution>
                <id>for-jobs</id>
                <goals><goal>prepare-agent</goal></goals>
                <configuration><propertyName>agent.of.jobs</propertyName><output>none</output></configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-antrun-plugin</artifactId>
            <version>3.1.0</version>
            <dependencies>
              <dependency><groupId>org.jacoco</groupId><artifactId>org.jacoco.ant</artifactId><version>${jacoco.version}</version></dependency>
            </dependencies>
            <executions>
              <execution>
                <id>add-agents</id>
                <phase>pre-integration-test</phase>
                <goals><goal>run</goal></goals>
                <configuration>
                  <target>
                    <jar destfile="target/coverage-agent.jar" basedir="target/test-classes" includes="**/CoverageAgent*">
                      <manifest>
                        <attribute name="Premain-Class" value="org.jmca.itests.harness.CoverageAgent"/>
                        <attribute name="Can-Retransform-Classes" value="true"/>
                      </manifest>
                    </jar>
                    <echo file="../assembly/target/jmca/etc/jvm.options" append="true">
                      ${agent.of.jobs} "-javaagent:${project.build.directory}/coverage-agent.jar=${project.build.directory}/coverage-data"
                    </echo>
                    <mkdir dir="target/coverage-data"/>
                  </target>
                </configuration>
              </execution>
              <execution>
                <id>report</id>
                <phase>post-integration-test</phase>
                <goals><goal>run</goal></goals>
                <configuration>
                  <target>
                    <taskdef resource="org/jacoco/ant/antlib.xml"/>
                    <report>
                      <executiondata><fileset dir=".." includes="**/target/jacoco.exec,itests/target/coverage-data/*.exec"/></executiondata>
                      <structure name="jmca">
                        <group name="all but the MPJ facade">
                          <classfiles>
                            <fileset dir=".." includes="mca-base/target/classes/,mpi/*/target/classes/,bundles-*/*/target/classes/,cli/target/classes/" excludes="mpi/mpj/,**/shaded/,**/*.jar"/>
                          </classfiles>
                          <sourcefiles><dirset dir=".." includes="**/src/main/java" excludes="mpi/mpj/"/></sourcefiles>
                        </group>
                        <!-- Its classes have the names of the other facade's. -->
                        <group name="the MPJ facade">
                          <classfiles><fileset dir="../mpi/mpj/target/classes"/></classfiles>
                          <sourcefiles><dirset dir="../mpi/mpj/src/main" includes="java"/></sourcefiles>
                        </group>
                      </structure>
                      <html destdir="target/coverage"/>
                      <xml destfile="target/coverage/jacoco.xml"/>
                    </report>
                  </target>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
