<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.mssqlcdc</groupId>
    <artifactId>camel-mssql-cdc-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>camel-mssql-cdc-route-tests</artifactId>
  <packaging>pom</packaging>
  <name>camel-mssql-cdc-route-tests</name>
  <description>
    When a route has finished with a change depends on Camel's own processors. So each module here runs the compiled route tests
    and Kamelet tests on another version of Camel, with the libraries that this version brings.
  </description>

  <modules>
    <module>oldest-camel</module>
    <module>newest-camel</module>
  </modules>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <component>${project.basedir}/../../../camel-mssql-cdc-component</component>
    <kamelets>${project.basedir}/../../../kamelets</kamelets>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.github.mssqlcdc</groupId>
      <artifactId>camel-mssql-cdc-kamelets</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.github.mssqlcdc</groupId>
      <artifactId>camel-mssql-cdc-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.camel</groupId>
      <artifactId>camel-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.camel</groupId>
      <artifactId>camel-jackson</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.camel</groupId>
      <artifactId>camel-resilience4j</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.camel</groupId>
      <artifactId>camel-disruptor</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.activemq</groupId>
      <artifactId>artemis-server</artifactId>
      <version>${artemis.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.activemq</groupId>
      <artifactId>artemis-jakarta-client</artifactId>
      <version>${artemis.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-core</artifactId>
      <version>${micrometer.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
      <version>${logback.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <configuration>
            <failIfNoTests>true</failIfNoTests>
            <systemPropertyVariables>
              <expected.camel.version>${camel.version}</expected.camel.version>
              <routes.count>10</routes.count>
            </systemPropertyVariables>
          </configuration>
          <executions>
            <execution>
              <id>component</id>
              <goals>
                <goal>test</goal>
              </goals>
              <configuration>
                <testClassesDirectory>${component}/target/test-classes</testClassesDirectory>
                <includes>Route*Test, KnownStepsTest, TransportsTest, OwnClassesTest, GroupsTest, LanesTest, OutcomeTest</includes>
                <classpathDependencyExcludes>org.slf4j:slf4j-simple</classpathDependencyExcludes>
              </configuration>
            </execution>
            <execution>
              <id>kamelets</id>
              <goals>
                <goal>test</goal>
              </goals>
              <configuration>
                <testClassesDirectory>${kamelets}/target/test-classes</testClassesDirectory>
                <workingDirectory>${kamelets}</workingDirectory>
                <!-- These two compare files, and run no route. -->
                <excludes>CatalogRulesTest, SourceOptionsTest</excludes>
                <classpathDependencyExcludes>ch.qos.logback:*</classpathDependencyExcludes>
                <redirectTestOutputToFile>true</redirectTestOutputToFile>
                <environmentVariables>
                  <USERNAME>someone-at-a-desk</USERNAME>
                  <SHOP_PASSWORD>#p@ss+w)&amp;rd=%41{{x</SHOP_PASSWORD>
                </environmentVariables>
              </configuration>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
