<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <baseDirectory>jmca</baseDirectory>
  <fileSets>
    <fileSet>
      <directory>${project.build.directory}/jmca</directory>
      <outputDirectory/>
      <excludes>
        <exclude>**/bin/*</exclude>
      </excludes>
    </fileSet>
    <fileSet>
      <directory>${project.build.directory}/jmca</directory>
      <outputDirectory/>
      <includes>
        <include>**/bin/*</include>
      </includes>
      <fileMode>0755</fileMode>
    </fileSet>
  </fileSets>
</assembly>
