<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.keyway</groupId>
    <artifactId>keyway-frameworks</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>keyway-frameworks-boot4</artifactId>
  <description>Hibernate 7, Flyway 12 and Spring Data 4.</description>
</project>
