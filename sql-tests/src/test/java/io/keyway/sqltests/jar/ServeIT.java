package io.keyway.sqltests.jar;

import static io.keyway.sqltests.Failures.assertFails;
import static java.sql.DriverManager.getConnection;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.keyway.sqltests.Rows;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class ServeIT {
  private static final String BIN = System.getProperty("java.home") + "/bin/";

  @TempDir Path folder;

  @Test
  void servesOverTlsQuietlyAndStopsCleanly() throws Exception {
    keytool("-genkeypair -keyalg EC -dname CN=db -ext san=ip:127.0.0.1");
    keytool("-exportcert -rfc -file server.pem");
    String database = "jdbc:keyway:file:" + folder.resolve("db");
    Path errors = folder.resolve("errors.txt");
    ProcessBuilder builder =
        new ProcessBuilder(BIN + "java", "-XX:TieredStopAtLevel=1", "-jar", Run.JAR.toString());
    builder.command().addAll(List.of("serve", database, "--port=0", "--keystore=server.p12"));
    builder.environment().keySet().removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
    builder.environment().put("KEYWAY_KEYSTORE_PASSWORD", "locked");
    builder.environment().put("KEYWAY_PASSWORD", "secret");
    Process server = builder.directory(folder.toFile()).redirectError(errors.toFile()).start();
    try {
      String url = server.inputReader().readLine().replace("Serving at ", "") + ";password=secret";
      assertFails(() -> getConnection(url), "08001", "trusted_certificate");
      try (Connection db =
          getConnection(url + ";trusted_certificate=" + folder.resolve("server.pem"))) {
        db.createStatement().execute("CREATE TABLE notes (id INTEGER PRIMARY KEY)");
        db.createStatement().execute("INSERT INTO notes VALUES (1)");
        db.setAutoCommit(false);
        db.createStatement().execute("INSERT INTO notes VALUES (2)");
        server.toHandle().destroy();
        assertThat(server.waitFor()).isZero();
        assertFails(db::commit, "08006");
      }
    } finally {
      server.destroyForcibly();
    }
    assertThat(errors).isEmptyFile();
    try (Connection db = getConnection(database)) {
      assertThat(Rows.query(db, "SELECT id FROM notes")).containsExactly("1");
    }
  }

  @Test
  @Timeout(120)
  void aBatchTooLargeForTheHeapIsRefusedAndARunawayPatternDoesNotDelayTheStop() throws Exception {
    Process server =
        new ProcessBuilder(
                BIN + "java",
                "-Xmx96m",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:TieredStopAtLevel=1",
                "-jar",
                Run.JAR.toString(),
                "serve",
                "jdbc:keyway:file:" + folder.resolve("db"),
                "--port=0")
            .directory(folder.toFile())
            .redirectError(folder.resolve("errors.txt").toFile())
            .start();
    String url = server.inputReader().readLine().replace("Serving at ", "");
    try (Connection db = getConnection(url)) {
      db.createStatement().execute("CREATE TABLE notes (id INTEGER PRIMARY KEY, n INTEGER)");
      assertFails(() -> insert(db, 600_000), "53200", "Split the batch");
      insert(db, 10_000);
      assertThat(Rows.query(db, "SELECT COUNT(*) FROM notes")).containsExactly("10000");

      // The first frame comes at once, and the second never would.
      ResultSet rows =
          db.createStatement()
              .executeQuery(
                  "WITH RECURSIVE d (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM d WHERE n < 999) SELECT REGEXP_LIKE(REPEAT('a', n / 500 * 40) || '!', '^(.*a){25}\\1$') FROM d");
      CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS).execute(server.toHandle()::destroy);
      assertThatThrownBy(() -> Rows.of(rows)).isInstanceOf(SQLException.class);
      assertThat(server.waitFor()).isZero();
    } finally {
      server.destroyForcibly();
    }
  }

  private static void insert(Connection db, int rows) throws SQLException {
    try (PreparedStatement insert = db.prepareStatement("INSERT INTO notes VALUES (?, ?)")) {
      for (int id = 0; id < rows; id++) {
        insert.setInt(1, id);
        insert.setInt(2, id);
        insert.addBatch();
      }
      insert.executeBatch();
    }
  }

  private void keytool(String arguments) throws Exception {
    ProcessBuilder builder = new ProcessBuilder(BIN + "keytool").directory(folder.toFile());
    builder.command().addAll(List.of(arguments.split(" ")));
    builder.command().addAll(List.of("-keystore", "server.p12", "-storepass", "locked"));
    assertThat(builder.start().waitFor()).isZero();
  }
}
