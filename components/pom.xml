<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jmca</groupId>
    <artifactId>jmca-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>jmca-components</artifactId>
  <description>Every component as a nested jar, with an index, so that shading keeps them whole.</description>

  <!-- The one list of components: a line here puts a bundle in this jar and in the distribution. -->
  <dependencies>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-btl-ofi</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-btl-self</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-btl-sm</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-btl-tcp</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-btl-thread</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-coll-basic</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-coll-check</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-coll-inter</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-coll-self</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-coll-tuned</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-coll-han</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-coll-ftagree</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-coll-sm</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-hook-deadlock</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-hook-status</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-hook-report</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-plm-local</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-plm-slurm</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-plm-ssh</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-io-nio</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-osc-pt2pt</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-osc-rdma</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-osc-sm</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-pml-monitoring</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-pml-check</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-pml-ob1</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-ptl-pmi</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-ptl-pmix</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-ptl-singleton</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-ptl-tcp</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.jmca</groupId><artifactId>mca-ptl-thread</artifactId><version>${project.version}</version></dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>biz.aQute.bnd</groupId>
        <artifactId>bnd-maven-plugin</artifactId>
        <configuration>
          <skip>true</skip>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive combine.self="override">
            <manifestEntries>
              <Automatic-Module-Name>jmca.components</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.1.0</version>
        <executions>
          <execution>
            <id>nest-and-index</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <property name="nested" location="${project.build.outputDirectory}/META-INF/jmca"/>
                <delete dir="${nested}"/>
                <mkdir dir="${nested}"/>
                <copy todir="${nested}">
                  <path refid="maven.runtime.classpath"/>
                  <chainedmapper>
                    <flattenmapper/>
                    <regexpmapper from="^(mca-[a-z]+-[a-z]\w*)-\d.*\.jar$" to="\1.jar"/>
                  </chainedmapper>
                </copy>
                <!-- What components may import. A shaded jar loses these manifests' originals. -->
                <copy tofile="${nested}/base.MF"><zipentry zipfile="${org.jmca:mca-base:jar}" name="META-INF/MANIFEST.MF"/></copy>
                <copy tofile="${nested}/spi.MF"><zipentry zipfile="${org.jmca:jmca-spi:jar}" name="META-INF/MANIFEST.MF"/></copy>
                <copy tofile="${nested}/support.MF"><zipentry zipfile="${org.jmca:jmca-support:jar}" name="META-INF/MANIFEST.MF"/></copy>
                <pathconvert property="index" pathsep="${line.separator}" dirsep="/">
                  <sort><fileset dir="${nested}"/></sort>
                  <map from="${nested}" to="META-INF/jmca"/>
                </pathconvert>
                <echo file="${nested}/index" message="${index}"/>

                <!-- Karaf's features file. -->
                <pathconvert property="component.bundles" pathsep="${line.separator}    ">
                  <sort><fileset dir="${nested}" includes="*.jar"/></sort>
                  <chainedmapper>
                    <flattenmapper/>
                    <globmapper from="*.jar" to="&lt;bundle start-level=&quot;75&quot;>mvn:org.jmca/*/${project.version}&lt;/bundle>"/>
                  </chainedmapper>
                </pathconvert>
                <copy file="src/main/karaf/features.xml" todir="${project.build.directory}" overwrite="true">
                  <filterset>
                    <filter token="VERSION" value="${project.version}"/>
                    <filter token="COMPONENTS" value="${component.bundles}"/>
                  </filterset>
                </copy>
                <attachartifact file="${project.build.directory}/features.xml" classifier="features" type="xml"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
