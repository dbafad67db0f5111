<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jmca</groupId>
    <artifactId>jmca-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>mca-base</artifactId>
  <description>Components, frameworks, selection, parameters, counters and resource scopes on OSGi.</description>

  <properties>
    <bundle.name>org.jmca.base</bundle.name>
    <maven.javadoc.skip>false</maven.javadoc.skip>
    <shaded.jar>${project.build.directory}/shaded-felix.jar</shaded.jar>
    <shaded.sources>${project.build.directory}/generated-sources/shaded</shaded.sources>
  </properties>

  <dependencies>
    <!-- Both are optional, so that they never take the place of a program's own versions. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.apache.felix</groupId>
      <artifactId>org.apache.felix.framework</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>org.osgi.service.cm</artifactId>
      <version>1.6.1</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>org.osgi.service.metatype</artifactId>
      <version>1.4.1</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>biz.aQute.bnd</groupId>
      <artifactId>biz.aQute.bndlib</artifactId>
      <version>7.4.0</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>org.osgi</groupId>
          <artifactId>osgi.core</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!--
        The embedded container is a Felix under other package names, so that a program may have any
        OSGi framework or API of its own. The classes that track a container's bundles are compiled
        twice: as written, for somebody else's container, and as Shaded*, for that Felix.
      -->
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.2</version>
        <executions>
          <execution>
            <id>rename-felix</id>
            <phase>initialize</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${shaded.jar}</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <includes>
                  <include>org.apache.felix:*</include>
                </includes>
                <excludes>
                  <exclude>org.jmca:*</exclude>
                </excludes>
              </artifactSet>
              <relocations>
                <relocation>
                  <pattern>org.apache.felix</pattern>
                  <shadedPattern>org.jmca.shaded.felix</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.osgi</pattern>
                  <shadedPattern>org.jmca.shaded.osgi</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>^(/?)default\.properties$</pattern>
                  <shadedPattern>$1org/jmca/shaded/felix/default.properties</shadedPattern>
                  <rawString>true</rawString>
                </relocation>
              </relocations>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.1.0</version>
        <executions>
          <execution>
            <id>embed-felix</id>
            <phase>generate-sources</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <property name="classes" location="${project.build.outputDirectory}"/>
                <unzip src="${shaded.jar}" dest="${classes}">
                  <patternset includes="org/jmca/shaded/**"/>
                </unzip>
                <unzip src="${shaded.jar}" dest="${classes}/org/jmca/shaded">
                  <patternset includes="META-INF/LICENSE META-INF/NOTICE"/>
                  <flattenmapper/>
                </unzip>
                <!-- The names of Felix's settings were renamed with its packages. -->
                <replace file="${classes}/org/jmca/shaded/felix/default.properties" token="org.osgi." value="org.jmca.shaded.osgi."/>
                <copy file="${org.slf4j:slf4j-api:jar}" tofile="${classes}/org/jmca/base/catalog/slf4j-api.jar"/>
                <copy todir="${shaded.sources}" encoding="UTF-8">
                  <fileset dir="${project.build.sourceDirectory}" includes="**/catalog/Bundle*.java **/catalog/Identities.java **/catalog/Refusal.java"/>
                  <regexpmapper from="^(.*catalog.)(\w+\.java)$" to="\1Shaded\2"/>
                  <filterchain>
                    <replacestring from="org.osgi." to="org.jmca.shaded.osgi."/>
                    <replaceregex pattern="\b(BundleCatalog|BundleEntry|BundleJar|Identities|Refusal)\b" replace="Shaded\1" flags="g"/>
                  </filterchain>
                </copy>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <version>3.6.0</version>
        <executions>
          <execution>
            <goals>
              <goal>add-source</goal>
            </goals>
            <configuration>
              <sources>
                <source>${shaded.sources}</source>
              </sources>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>biz.aQute.bnd</groupId>
        <artifactId>bnd-maven-plugin</artifactId>
        <configuration>
          <!-- Only the embedded Felix uses javax.security and sun.misc, and only from a class path. Either SLF4J will do.
               The dynamic imports serve an API that is installed after this bundle has resolved. -->
          <bnd><![CDATA[
            Bundle-SymbolicName: ${bundle.name}
            Automatic-Module-Name: ${module.name}
            Import-Package: !org.jspecify.*, !org.jmca.*, !javax.security.*, !sun.misc, org.slf4j;version="[1.7,3)";resolution:=optional, \
              org.osgi.service.cm;version="[1.6,2)";resolution:=optional, \
              org.osgi.service.metatype;version="[1.2,2)";resolution:=optional, *
            DynamicImport-Package: org.osgi.service.cm;version="[1.6,2)", org.osgi.service.metatype;version="[1.2,2)"
            -noimportjava: true
            -reproducible: true
            -snapshot: SNAPSHOT
          ]]></bnd>
        </configuration>
      </plugin>
      <!-- The tests run with no SLF4J provider, and give one to a JVM that they start. -->
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <classpathDependencyExcludes>org.slf4j:slf4j-simple</classpathDependencyExcludes>
          <systemPropertyVariables>
            <slf4j.simple.jar>${settings.localRepository}/org/slf4j/slf4j-simple/${slf4j.version}/slf4j-simple-${slf4j.version}.jar</slf4j.simple.jar>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>release</id>
      <build>
        <plugins>
          <plugin>
            <!-- The renamed Felix has no sources, so Javadoc needs the jar. -->
            <artifactId>maven-javadoc-plugin</artifactId>
            <configuration>
              <additionalDependencies>
                <additionalDependency>
                  <groupId>${project.groupId}</groupId>
                  <artifactId>${project.artifactId}</artifactId>
                  <version>${project.version}</version>
                </additionalDependency>
              </additionalDependencies>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
