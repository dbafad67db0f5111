<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>example</groupId><artifactId>caches</artifactId><version>1.0.0</version></parent>
  <artifactId>app</artifactId>

  <dependencies>
    <dependency><groupId>example</groupId><artifactId>cache-api</artifactId><version>1.0.0</version></dependency>
    <dependency><groupId>example</groupId><artifactId>mca-cache-lru</artifactId><version>1.0.0</version><scope>runtime</scope></dependency>
    <dependency><groupId>example</groupId><artifactId>mca-cache-map</artifactId><version>1.0.0</version><scope>runtime</scope></dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals><goal>copy-dependencies</goal></goals>
            <configuration><includeScope>runtime</includeScope></configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
