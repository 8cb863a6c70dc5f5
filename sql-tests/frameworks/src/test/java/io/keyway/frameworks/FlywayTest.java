package io.keyway.frameworks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FlywayTest {
  private static final String VISITS = "SELECT name, visits FROM shops ORDER BY name";

  @TempDir Path folder;

  private static FluentConfiguration on(String url) {
    return Flyway.configure()
        .dataSource(url, null, null)
        .locations("classpath:flyway")
        .cleanDisabled(false);
  }

  @ParameterizedTest
  @EnumSource
  void migratesOnceAndCleans(Backend backend) throws SQLException {
    String url = backend.emptyDatabase(folder);
    assertThat(on(url).target("1").load().migrate().migrationsExecuted).isEqualTo(2);
    assertThat(on(url).load().migrate().migrationsExecuted).isEqualTo(2);
    assertThat(on(url).load().migrate().migrationsExecuted).isZero();
    assertThat(on(url).load().info().current().getInstalledOn())
        .isCloseTo(Instant.now(), Duration.ofMinutes(30).toMillis());
    assertThat(Backend.run(url, VISITS)).containsExactly("North; upstairs 1", "South 2");

    on(url).load().clean();
    assertThat(Backend.tables(url)).isEmpty();
    assertThat(Backend.run(url, "SELECT * FROM information_schema.sequences")).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void twoRunnersApplyEachMigrationOnce(Backend backend) throws Exception {
    String url = backend.emptyDatabase(folder);
    List<Integer> applied =
        Backend.race(
            () -> on(url).load().migrate().migrationsExecuted,
            () -> on(Backend.elsewhere(url)).load().migrate().migrationsExecuted);
    assertThat(applied.get(0) + applied.get(1)).isEqualTo(4);
    assertThat(Backend.run(url, VISITS)).containsExactly("North; upstairs 1", "South 2");
    assertThat(Backend.run(url, "SELECT installed_rank FROM flyway_schema_history ORDER BY 1"))
        .containsExactly("1", "2", "3", "4");
  }

  @ParameterizedTest
  @EnumSource
  void baselinesAndRepairsAFailure(Backend backend) throws Exception {
    String url = backend.emptyDatabase(folder);
    Backend.run(url, "CREATE TABLE older (id INT PRIMARY KEY)");
    Path script = Files.createDirectory(folder.resolve("sql")).resolve("V2__row.sql");
    Files.writeString(script, "INSERT INTO older VALUES ('x');");
    FluentConfiguration flyway = on(url).locations("filesystem:" + script.getParent());
    assertThatThrownBy(() -> flyway.load().migrate())
        .isInstanceOf(FlywayException.class)
        .hasMessageContaining("non-empty");
    assertThatThrownBy(() -> flyway.baselineOnMigrate(true).load().migrate())
        .hasMessageContaining("22018");

    Files.writeString(script, "INSERT INTO older VALUES (1);");
    flyway.load().repair();
    assertThat(flyway.load().migrate().migrationsExecuted).isEqualTo(1);
    assertThat(Backend.run(url, "SELECT id FROM older")).containsExactly("1");
  }

  @ParameterizedTest
  @EnumSource
  void aPoolThatDeniesScansMigratesAndThenDeniesThemAgain(Backend backend) throws SQLException {
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(backend.emptyDatabase(folder) + ";scans=deny");
      pool.setMaximumPoolSize(2);
      assertThat(
              Flyway.configure()
                  .dataSource(pool)
                  .locations("classpath:flyway")
                  .load()
                  .migrate()
                  .migrationsExecuted)
          .isEqualTo(4);
      try (Connection one = pool.getConnection();
          Connection other = pool.getConnection()) {
        for (Connection each : List.of(one, other)) {
          assertThatThrownBy(() -> each.createStatement().execute(VISITS))
              .hasMessageContaining("scan");
        }
      }
    }
  }
}
