package io.keyway.sqltests.jdbc;

import static io.keyway.sqltests.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.keyway.driver.server.KeywayServer;
import io.keyway.sqltests.Rows;
import io.keyway.sqltests.server.LoopbackServer;
import java.sql.BatchUpdateException;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.sql.Types;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;

/** Keyway under the real HikariCP. */
class PoolTest {
  private static final String REFUSED =
      "INSERT INTO notes VALUES (CAST(INTERVAL '1' DAY AS INTEGER))";

  private final String url = "jdbc:keyway:mem:" + UUID.randomUUID();

  @Test
  void aRefusalKeepsTheConnectionAndItsTransaction() throws SQLException {
    survivesRefusals(url);
  }

  @Test
  void aServersRefusalKeepsThemToo() throws SQLException {
    try (KeywayServer server = LoopbackServer.start(url, null)) {
      survivesRefusals(server.url());
    }
  }

  private static void survivesRefusals(String url) throws SQLException {
    try (HikariDataSource pool = pool(url);
        Connection db = pool.getConnection();
        Statement statement = db.createStatement()) {
      statement.execute("CREATE TABLE notes (id INTEGER PRIMARY KEY)");
      db.setAutoCommit(false);
      statement.execute("INSERT INTO notes VALUES (1)");

      assertThat(assertFails(db::createSQLXML, "0A000"))
          .isInstanceOf(SQLFeatureNotSupportedException.class);
      assertFails(db::setSavepoint, "0A000");
      assertFails(() -> db.prepareCall("{? = call next_id()}"), "0A000", "stored procedures");
      assertFails(() -> statement.execute(REFUSED), "0A000");
      statement.addBatch("INSERT INTO notes VALUES (2)");
      statement.addBatch(REFUSED);
      var batch = (BatchUpdateException) assertFails(statement::executeBatch, "0A000");
      assertThat(batch.getUpdateCounts()).containsExactly(1);
      assertThat(batch.getNextException().getSQLState()).isEqualTo("0A000");

      db.commit();
      assertThat(Rows.query(db, "SELECT id FROM notes ORDER BY id")).containsExactly("1", "2");
    }
  }

  @Test
  void aMemoryDatabaseLivesExactlyAsLongAsItsPool() throws SQLException {
    try (HikariDataSource pool = pool(url)) {
      Connection first = pool.getConnection();
      first.createStatement().execute("CREATE TABLE notes (id INTEGER PRIMARY KEY)");
      // The pool closes an evicted connection on another thread, perhaps after it opens the next.
      first.unwrap(Connection.class).close();
      pool.evictConnection(first);
      try (Connection db = pool.getConnection()) {
        assertThat(Rows.query(db, "SELECT COUNT(*) FROM notes")).containsExactly("0");
      }
    }
    try (Connection db = DriverManager.getConnection(url)) {
      assertFails(() -> Rows.query(db, "SELECT * FROM notes"), "42S02");
    }
  }

  @Test
  void aProgramsOwnExecutorKeepsNothingOpen() throws SQLException {
    ExecutorService executor = Executors.newSingleThreadExecutor();
    try {
      try (Connection db = DriverManager.getConnection(url)) {
        db.setNetworkTimeout(executor, 1000);
        db.createStatement().execute("CREATE TABLE notes (id INTEGER PRIMARY KEY)");
      }
      try (Connection db = DriverManager.getConnection(url)) {
        assertFails(() -> Rows.query(db, "SELECT * FROM notes"), "42S02");
      }
    } finally {
      executor.shutdownNow();
    }
  }

  @Test
  void prepareCallRunsAPlainStatement() throws SQLException {
    try (HikariDataSource pool = pool(url);
        Connection db = pool.getConnection();
        CallableStatement call = db.prepareCall("SELECT ? + 1")) {
      assertFails(() -> call.registerOutParameter(1, Types.INTEGER), "0A000", "OUT");
      assertFails(() -> call.setInt(2, 0), "07001");
      call.setInt(1, 41);
      assertThat(Rows.of(call.executeQuery()).lines()).containsExactly("42");
    }
  }

  /** It has one connection, which it opens only on demand. */
  private static HikariDataSource pool(String url) {
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(url);
    config.setMaximumPoolSize(1);
    config.setMinimumIdle(0);
    return new HikariDataSource(config);
  }
}
