package io.keyway.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.List;
import liquibase.command.CommandScope;
import liquibase.database.Database;
import liquibase.database.DatabaseFactory;
import liquibase.database.jvm.JdbcConnection;
import liquibase.lockservice.LockService;
import liquibase.lockservice.LockServiceFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LiquibaseTest {
  private static final String SHOPS = "SELECT name, \"open\", visits FROM shops ORDER BY id";
  private static final List<String> MIGRATED =
      List.of("North true 1", "South true 1", "East true 1", "West true 0");

  @TempDir Path folder;

  private static CommandScope command(String name, String url) throws Exception {
    return new CommandScope(name)
        .addArgumentValue("url", url)
        .addArgumentValue("changelogFile", "liquibase/changelog.yaml")
        .setOutput(OutputStream.nullOutputStream());
  }

  @ParameterizedTest
  @EnumSource
  void updatesOnceRollsBackAndDropsAll(Backend backend) throws Exception {
    String url = backend.emptyDatabase(folder);
    command("update", url + ";scans=deny").execute();
    command("update", url).execute();
    assertThat(Backend.run(url, SHOPS)).isEqualTo(MIGRATED);
    assertThat(Backend.run(url, "SELECT id, number, note FROM sales")).containsExactly("10 7 none");
    assertThat(Backend.run(url, "SHOW CREATE TABLE sales").get(0))
        .contains("code UUID", "paid TIMESTAMPTZ", "fk_shop FOREIGN KEY");
    assertThat(Backend.run(url, "SHOW CREATE TABLE shops").get(0))
        .contains("'On the sign'", "'Where we sell'");

    Path generated = folder.resolve("generated.yaml");
    command("generateChangelog", url)
        .addArgumentValue("changelogFile", generated.toString())
        .execute();
    assertThat(generated)
        .content()
        .contains("tickets", "uq_code", "fk_shop", "sales_by_shop", "shop_names");

    command("rollbackCount", url).addArgumentValue("count", 2).execute();
    assertThat(Backend.run(url, "SELECT id FROM databasechangelog ORDER BY orderexecuted"))
        .containsExactly("tables", "tag");
    assertThat(Backend.run(url, "SELECT * FROM shops")).isEmpty();

    command("dropAll", url).execute();
    assertThat(Backend.tables(url)).isEmpty();
    assertThat(Backend.run(url, "SELECT * FROM information_schema.sequences")).isEmpty();
  }

  @Test
  void twoProcessesApplyEachChangeSetOnce() throws Exception {
    String url = Backend.MOTO.emptyDatabase(folder);
    assertThat(
            Backend.race(() -> updateInAProcess(url, "one"), () -> updateInAProcess(url, "other")))
        .containsOnly("");
    assertThat(Backend.run(url, SHOPS)).isEqualTo(MIGRATED);
    assertThat(Backend.run(url, "SELECT COUNT(*) FROM databasechangelog")).containsExactly("4");
    assertThat(Backend.run(url, "SELECT locked FROM databasechangeloglock"))
        .containsExactly("false");
  }

  /** Gives the output of a run that failed. Liquibase's commands cannot share a JVM. */
  private String updateInAProcess(String url, String name) throws Exception {
    Path log = folder.resolve(name);
    Process process =
        new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "-XX:TieredStopAtLevel=1",
                "-Dliquibase.analytics.enabled=false",
                "-Dliquibase.changelogLockPollRate=1",
                "-cp",
                System.getProperty("java.class.path"),
                getClass().getName(),
                url)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    return process.waitFor() == 0 ? "" : Files.readString(log);
  }

  public static void main(String[] arguments) throws Exception {
    command("update", arguments[0]).execute();
  }

  @Test
  void oneOfTwoConnectionsGetsTheLock() throws Exception {
    String url = Backend.EMBEDDED.emptyDatabase(folder);
    try (Database one = connect(url);
        Database other = connect(url)) {
      LockService first = LockServiceFactory.getInstance().getLockService(one);
      LockService second = LockServiceFactory.getInstance().getLockService(other);
      for (int round = 0; round < 30; round++) {
        assertThat(Backend.race(first::acquireLock, second::acquireLock))
            .containsExactlyInAnyOrder(true, false);
        (first.hasChangeLogLock() ? first : second).releaseLock();
      }
    }
  }

  private static Database connect(String url) throws Exception {
    return DatabaseFactory.getInstance()
        .findCorrectDatabaseImplementation(new JdbcConnection(DriverManager.getConnection(url)));
  }
}
