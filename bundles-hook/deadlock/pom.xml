<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jmca</groupId>
    <artifactId>jmca-hook-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>mca-hook-deadlock</artifactId>
  <description>Finds deadlocks, and ends the job with a report of who waits for whom.</description>

  <properties>
    <bundle.name>org.jmca.hook.deadlock</bundle.name>
  </properties>

  <build>
    <plugins>
      <plugin>
        <groupId>biz.aQute.bnd</groupId>
        <artifactId>bnd-maven-plugin</artifactId>
        <configuration>
          <!-- Without the JVM's management packages, every deadlock is only a warning. -->
          <bnd><![CDATA[
            Bundle-SymbolicName: ${bundle.name}
            Automatic-Module-Name: ${module.name}
            Import-Package: !org.jspecify.*, com.sun.management;resolution:=optional, javax.management;resolution:=optional, *
            -noimportjava: true
            -reproducible: true
            -snapshot: SNAPSHOT
          ]]></bnd>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
