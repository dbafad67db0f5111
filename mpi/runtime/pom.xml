<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jmca</groupId>
    <artifactId>jmca-mpi-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>jmca-runtime</artifactId>
  <description>One rank: its frameworks, communicators and routes.</description>

  <properties>
    <bundle.name>org.jmca.runtime</bundle.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jmca</groupId>
      <artifactId>jmca-spi</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.jmca</groupId>
      <artifactId>jmca-support</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- For the OSGi API, which is used only inside somebody else's container. -->
    <dependency>
      <groupId>org.apache.felix</groupId>
      <artifactId>org.apache.felix.framework</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>biz.aQute.bnd</groupId>
        <artifactId>bnd-maven-plugin</artifactId>
        <configuration>
          <!-- The facades reach all of a rank. x-friends says that it is nobody else's API.
               A resolver such as bnd's follows the requirements on components. A container ignores them, as they
               are effective only when active, so a swap never unresolves this bundle. -->
          <bnd><![CDATA[
            Bundle-SymbolicName: ${bundle.name}
            Automatic-Module-Name: ${module.name}
            Import-Package: !org.jspecify.*, !org.jmca.runtime.*, jdk.jfr;resolution:=optional, *
            -exportcontents: org.jmca.runtime.*;version=1.0.0;x-friends:="org.jmca.api,org.jmca.mpj,org.jmca.junit"
            component: org.jmca.component;effective:=active;filter:="(&(framework=${1})(name=${2}))"
            Require-Capability: \
              ${component;btl;self}, ${component;btl;sm}, ${component;btl;tcp}, \
              ${component;pml;ob1}, \
              ${component;coll;basic}, ${component;coll;self}, ${component;coll;inter}, ${component;coll;tuned}, ${component;coll;sm}, ${component;coll;han}, ${component;coll;ftagree}, \
              ${component;ptl;singleton}, ${component;ptl;tcp}, ${component;ptl;pmi}, ${component;ptl;pmix}, \
              ${component;osc;sm}, ${component;osc;pt2pt}, \
              ${component;io;nio}, \
              ${component;plm;local}, \
              ${component;hook;status}
            -noimportjava: true
            -reproducible: true
            -snapshot: SNAPSHOT
          ]]></bnd>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
