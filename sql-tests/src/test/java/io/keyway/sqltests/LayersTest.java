package io.keyway.sqltests;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.ACCESS_STANDARD_STREAMS;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.keyway.driver.files.UserPath;
import io.keyway.engine.model.SqlState;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LayersTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(
              location -> !location.contains("test-classes") && !location.contains("-tests.jar"))
          .withImportOption(location -> !location.contains("io/keyway/shaded/"))
          .importPackages("io.keyway");

  @Test
  void importsRunDownward() {
    List<String> upward =
        List.of(
            "engine.model",
            "engine.store",
            "engine",
            "planner.api",
            "planner.sql",
            "planner.rules",
            "planner.run",
            "planner.advice",
            "planner",
            "driver",
            "jdbc",
            "cli");
    String[] allowed = {"io.keyway.shaded.."};
    for (String layer : upward) {
      String name = "io.keyway." + layer + "..";
      allowed = Stream.concat(Stream.of(allowed), Stream.of(name)).toArray(String[]::new);
      noClasses()
          .that()
          .resideInAPackage(name)
          .should()
          .dependOnClassesThat(
              resideInAPackage("io.keyway..").and(not(resideInAnyPackage(allowed))))
          .check(PRODUCT);
    }
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("io.keyway.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void theEngineKnowsNothingOfSql() {
    noClasses()
        .that()
        .resideInAPackage("io.keyway.engine..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.calcite..", "java.sql..", "javax.sql..")
        .check(PRODUCT);
  }

  @Test
  void thePlannerKnowsStoresOnlyByTheirInterface() {
    noClasses()
        .that()
        .resideInAPackage("io.keyway.planner..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "io.keyway.engine.embedded..", "io.keyway.engine.dynamo..", "..org.mapdb..")
        .check(PRODUCT);
  }

  @Test
  void indexChoiceKnowsNeitherCalciteNorAStore() {
    noClasses()
        .that()
        .resideInAPackage("io.keyway.planner.rules.index")
        .should()
        .dependOnClassesThat(
            resideInAPackage("org.apache.calcite..")
                .or(nameMatching("io\\.keyway\\..*(Store|Snapshot|Transaction|Session)")))
        .check(PRODUCT);
  }

  /** It is optional for Maven users, and an embedded database should not wait for it to load. */
  @Test
  void onlyTheDynamoStoreNeedsTheAwsSdk() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.keyway.engine.dynamo")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("software.amazon..")
        .check(PRODUCT);
  }

  @Test
  void theDriverEntersThePlannerByItsApi() {
    noClasses()
        .that()
        .resideInAnyPackage("io.keyway.driver..", "io.keyway.jdbc..", "io.keyway.cli..")
        .should()
        .dependOnClassesThat(
            resideInAPackage("io.keyway.planner..")
                .and(
                    not(
                        nameMatching(
                            ".*planner\\.(api\\..*|session\\.Database|sql\\.parse\\.Script.*"
                                + "|sql\\.parse\\.Identifiers|sql\\.value\\.(KeyTemplate|PartFormat).*)"))))
        .check(PRODUCT);
  }

  /** Jetty is an optional dependency, which an application that embeds Keyway does not have. */
  @Test
  void onlyTheServerNeedsJettyAndOnlyTheCommandLineNeedsTheServer() {
    noClasses()
        .that()
        .resideOutsideOfPackages("io.keyway.driver.server", "io.keyway.cli")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "io.keyway.driver.server",
            "org.eclipse.jetty..",
            "javax.servlet..",
            "org.apache.calcite.avatica.server..")
        .check(PRODUCT);
  }

  /** These tools are optional, so no class that runs without one may refer to it. */
  @Test
  void onlyItsOwnAdapterNeedsATool() {
    Map.of(
            "hibernate",
            "org.hibernate..",
            "flyway",
            "org.flywaydb..",
            "liquibase",
            "liquibase..",
            "spring",
            "org.springframework..")
        .forEach(
            (adapter, tool) ->
                noClasses()
                    .that()
                    .resideOutsideOfPackage("io.keyway.driver.adapters." + adapter)
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(tool, "io.keyway.driver.adapters." + adapter)
                    .check(PRODUCT));
  }

  /** A statement that made a path in another way would reach past the server's folder. */
  @Test
  void statementsGetTheirPathsFromFileAccess() {
    noClasses()
        .that()
        .resideInAnyPackage("io.keyway.driver.files..", "io.keyway.planner..")
        .or()
        .haveSimpleName("FileStatementRunner")
        .and()
        .haveNameNotMatching(".*\\.(FileAccess|UserPath)")
        .should()
        .callMethod(Path.class, "of", String.class, String[].class)
        .orShould()
        .callMethod(UserPath.class, "of", String.class, SqlState.class)
        .check(PRODUCT);
  }

  @Test
  void thePublicApiIsTwoClasses() {
    classes()
        .that()
        .resideInAPackage("io.keyway.jdbc")
        .and()
        .arePublic()
        .should()
        .haveNameMatching(".*\\.Keyway(Driver|DataSource)")
        .check(PRODUCT);
  }

  @Test
  void onlyTheCommandLineTouchesTheProcess() {
    noClasses()
        .that()
        .resideOutsideOfPackages("io.keyway.cli", "io.keyway.planner.sql.grammar")
        .should(ACCESS_STANDARD_STREAMS)
        .orShould()
        .callMethod(System.class, "setProperty", String.class, String.class)
        .orShould()
        .callMethod(System.class, "exit", int.class)
        .check(PRODUCT);
  }
}
