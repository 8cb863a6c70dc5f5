package io.keyway.driver.adapters.spring;

import io.keyway.driver.adapters.Recognition;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/**
 * Gives a Keyway URL the defaults that Spring Boot has built in for H2's. Whatever the application
 * sets comes first, and another database's URL gets nothing.
 */
public final class UrlDefaults
    implements ApplicationContextInitializer<ConfigurableApplicationContext> {
  private static final String DRIVER = ".driver-class-name";
  private static final String DDL = "spring.jpa.hibernate.ddl-auto";
  private static final List<String> WITH_URLS =
      List.of("spring.datasource", "spring.flyway", "spring.liquibase");
  private static final Map<String, String> IN_MEMORY =
      Map.of(
          "spring.sql.init.mode",
          "always",
          "spring.test.database.replace",
          "none",
          DDL,
          "create-drop");

  @Override
  public void initialize(ConfigurableApplicationContext context) {
    boolean migrates =
        Stream.of("org.flywaydb.core.Flyway", "liquibase.Liquibase")
            .anyMatch(tool -> ClassUtils.isPresent(tool, context.getClassLoader()));
    context
        .getEnvironment()
        .getPropertySources()
        .addLast(new Defaults(context.getEnvironment(), migrates));
  }

  /** Looks at the URL only when asked, since a test may set that later. */
  private static final class Defaults extends EnumerablePropertySource<Object> {
    private final Environment environment;
    private final boolean migrates;

    Defaults(Environment environment, boolean migrates) {
      super("keywayDefaults");
      this.environment = environment;
      this.migrates = migrates;
    }

    @Override
    public String[] getPropertyNames() {
      return Stream.concat(
              WITH_URLS.stream().map(prefix -> prefix + DRIVER), IN_MEMORY.keySet().stream())
          .toArray(String[]::new);
    }

    @Override
    public @Nullable Object getProperty(String property) {
      for (String prefix : WITH_URLS) {
        if (property.equals(prefix + DRIVER)
            && Recognition.isUrl(environment.getProperty(prefix + ".url"))) {
          return Recognition.DRIVER_CLASS;
        }
      }
      return IN_MEMORY.containsKey(property)
              && !(migrates && property.equals(DDL))
              && Recognition.isInMemory(environment.getProperty("spring.datasource.url"))
          ? IN_MEMORY.get(property)
          : null;
    }
  }
}
