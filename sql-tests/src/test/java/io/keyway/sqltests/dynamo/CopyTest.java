package io.keyway.sqltests.dynamo;

import static io.keyway.sqltests.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.keyway.driver.connect.DatabaseLease;
import io.keyway.driver.connect.KeywayUrl;
import io.keyway.driver.copy.CapacityLimiter;
import io.keyway.driver.copy.DatabaseCopy;
import io.keyway.engine.servers.DynamoServer;
import io.keyway.engine.store.WriteOptions;
import io.keyway.planner.api.Control;
import io.keyway.planner.api.Progress;
import io.keyway.sqltests.Rows;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code keyway copy} does. The clock moves only when the copy waits. */
class CopyTest extends WithProxy {
  private static final double NO_LIMIT = Double.POSITIVE_INFINITY;
  private static final String SOURCE = "jdbc:keyway:mem:copy-source";
  private static final String BACK = "jdbc:keyway:mem:copy-back";

  private final List<Progress> told = new ArrayList<>();
  private Instant now = Instant.EPOCH;

  CopyTest() {
    super(DynamoServer.MOTO);
  }

  private CapacityLimiter pace(double limit) {
    return new CapacityLimiter(limit, () -> now, wait -> now = now.plus(wait));
  }

  private List<String> copy(
      String from,
      String to,
      boolean overwrite,
      CapacityLimiter reads,
      CapacityLimiter writes,
      String... names) {
    List<String> done = new ArrayList<>();
    try (DatabaseLease source = DatabaseLease.open(KeywayUrl.parse(from, new Properties()));
        DatabaseLease target = DatabaseLease.open(KeywayUrl.parse(to, new Properties()))) {
      Control control = new Control(0, Duration.ZERO, warning -> {}).watchedBy(told::add);
      new DatabaseCopy(
              source.store(),
              target.store(),
              new DatabaseCopy.Options(overwrite, false, reads, writes, WriteOptions.DEFAULT),
              control)
          .run(
              List.of(names),
              new DatabaseCopy.Listener() {
                @Override
                public void table(String name, long items) {
                  done.add(name + " " + items);
                }

                @Override
                public void view(String name) {
                  done.add(name);
                }
              });
    }
    return done;
  }

  private List<String> copy(String from, String to, String... names) {
    return copy(from, to, false, pace(NO_LIMIT), pace(NO_LIMIT), names);
  }

  private static void execute(Connection connection, String... statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  @Test
  void keysTogetherGoesThereAndBackAndIntoAnExport(@TempDir Path folder) throws SQLException {
    Path schema = folder.resolve("schema.sql");
    try (Connection source = DriverManager.getConnection(SOURCE);
        Connection back = DriverManager.getConnection(BACK)) {
      execute(
          source,
          "CREATE TABLE pairs (id INTEGER PRIMARY KEY, a VARCHAR, b VARCHAR, GLOBAL INDEX by_a (a, b) WITH (keys_together = true))",
          "INSERT INTO pairs VALUES (1, 'a', 'b'), (2, NULL, 'b')");
      copy(SOURCE, url());
      assertThat(query("SELECT keys_together FROM sys.indexes")).containsExactly("true");
      copy(url(), BACK);
      execute(back, "EXPORT SCHEMA TO '" + schema + "'");
    }
    try (Connection made = DriverManager.getConnection("jdbc:keyway:mem:;init=" + schema)) {
      assertFails(
          () -> execute(made, "INSERT INTO pairs (id, a) VALUES (3, 'a')"),
          "23502",
          "keys_together");
    }
  }

  @Test
  void theSourcesDeclarationsAreCopiedAsItsConnectionSeesThem(@TempDir Path folder)
      throws Exception {
    createElsewhere("notes", table -> {});
    putElsewhere("notes", "id", "a", "seen", "20240102");
    Path file =
        Files.writeString(
            folder.resolve("notes.sql"),
            "ALTER TABLE notes ADD seen DATE; CREATE VIEW days AS SELECT seen FROM notes");
    try (Connection back = DriverManager.getConnection(BACK)) {
      assertThat(copy(url() + ";declarations=" + file, BACK)).containsExactly("notes 1", "days");
      assertThat(Rows.query(back, "SELECT seen FROM days")).containsExactly("2024-01-02");
    }
    assertThat(server.tableNames()).containsExactly("notes");
  }

  @Test
  void schemasItemsAndViewsGoThereAndBack() throws SQLException {
    try (Connection source = DriverManager.getConnection(SOURCE);
        Connection back = DriverManager.getConnection(BACK)) {
      execute(
          source,
          """
          CREATE TABLE orders (who VARCHAR, id INTEGER, placed DATE NOT NULL, tag VARCHAR, doc JSON, raw VARBINARY,
            PRIMARY KEY (who, id), LOCAL INDEX by_date (who, placed) PROJECTION KEYS_ONLY,
            GLOBAL INDEX by_day (placed) INCLUDE (tag)) WITH (read_capacity = 5, write_capacity = 6)""",
          "INSERT INTO orders"
              + values(
                  130,
                  i ->
                      "'w%d', %d, DATE '2025-01-01', '%s', TO_SET(%d), X'80'"
                          .formatted(i % 7, i, i == 1 ? "" : "t", i)),
          "UPDATE orders SET _item.extra = 1 WHERE id = 5",
          "CREATE INDEX by_tag ON orders (tag)",
          "CREATE TABLE keyless (n INTEGER DEFAULT 4)",
          "INSERT INTO keyless VALUES (1), (1)",
          "CREATE VIEW tagged AS SELECT id FROM orders WHERE tag = 't'",
          "CREATE VIEW counted AS SELECT COUNT(*) AS n FROM tagged");
      assertThat(copy(SOURCE, url()))
          .containsExactly("keyless 2", "orders 130", "tagged", "counted");
      assertThat(told).anyMatch(progress -> progress.task().equals("orders: 130 items"));
      assertThat(copy(url(), BACK)).hasSize(4);
      for (String sql :
          List.of(
              "SHOW CREATE TABLE orders",
              "SHOW CREATE TABLE keyless",
              "SELECT *, _item.extra, doc = TO_SET(id) FROM orders ORDER BY id",
              "SELECT * FROM keyless",
              "SELECT * FROM counted")) {
        assertThat(query(sql))
            .as(sql)
            .isEqualTo(Rows.query(source, sql))
            .isEqualTo(Rows.query(back, sql));
      }
    }
  }

  @Test
  void anAttributeThatTheSampleMissedBecomesAColumn() throws SQLException {
    createElsewhere("people", table -> {});
    putElsewhere("people", "id", "a", "name", "Ann");
    putElsewhere("people", "id", "b", "age", 7);
    try (Connection back = DriverManager.getConnection(BACK)) {
      copy(url() + ";sample_size=1", BACK, "PEOPLE");
      assertThat(Rows.query(back, "SELECT name, age FROM people ORDER BY id"))
          .containsExactly("Ann | NULL", "NULL | 7");
    }
    assertThat(server.tableNames()).containsExactly("people");
  }

  @Test
  void whatWouldFailIsRefusedBeforeAnythingIsMade() throws SQLException {
    try (Connection source = DriverManager.getConnection(SOURCE)) {
      execute(
          source,
          "CREATE TABLE notes (id INTEGER PRIMARY KEY)",
          "INSERT INTO notes VALUES (1)",
          "CREATE TABLE t1 (id INTEGER PRIMARY KEY)");
      assertThatThrownBy(() -> copy(SOURCE, url()))
          .hasMessageContainingAll("t1", "Nothing was copied");
      assertThatThrownBy(() -> copy(SOURCE, url(), "notes", "nots"))
          .hasMessageContaining("no table or view nots");
      assertThat(server.tableNames()).isEmpty();
      run("CREATE TABLE notes (id INTEGER PRIMARY KEY)", "INSERT INTO notes VALUES (2)");
      assertThatThrownBy(() -> copy(SOURCE, url(), "notes")).hasMessageContaining("--overwrite");
      copy(SOURCE, url(), true, pace(NO_LIMIT), pace(NO_LIMIT), "notes");
      assertThat(query("SELECT id FROM notes ORDER BY id")).containsExactly("1", "2");
    }
  }

  @Test
  void aCapHoldsTheRateAndTheBurst() throws SQLException {
    CapacityLimiter writes = pace(10);

    try (Connection source = DriverManager.getConnection(SOURCE)) {
      execute(
          source,
          "CREATE TABLE notes (id INTEGER PRIMARY KEY)",
          "INSERT INTO notes" + values(40, i -> "" + i));
      // The first batch is reported at 20 units. moto puts the other three at one, not ten.
      proxy.next(
          "BatchWriteItem",
          Proxy.Handler.editing(
              reply ->
                  reply
                      .putArray("ConsumedCapacity")
                      .addObject()
                      .put("TableName", "notes")
                      .put("CapacityUnits", 20)));
      copy(SOURCE, url(), false, pace(NO_LIMIT), writes);
    }
    assertThat(proxy.drain("BatchWriteItem"))
        .hasSize(4)
        .allMatch(r -> r.body().at("/RequestItems/notes").size() == 10);
    assertThat(now).isEqualTo(Instant.ofEpochSecond(5));
    CapacityLimiter reads = pace(2);
    copy(url(), BACK, false, reads, pace(NO_LIMIT));
    assertThat(proxy.drain("Scan"))
        .hasSizeGreaterThanOrEqualTo(20)
        .allMatch(r -> r.text("Limit").equals("2"));
    assertThat(now).isEqualTo(Instant.ofEpochSecond(5).plusMillis((long) (reads.total() * 500)));
  }

  @Test
  void constraintsAndCountersGoWithTheirTables() throws SQLException {
    try (Connection source = DriverManager.getConnection(SOURCE);
        Statement statement = source.createStatement()) {
      statement.execute("CREATE SEQUENCE tickets");
      statement.execute(
          "CREATE TABLE users (id SERIAL PRIMARY KEY, email VARCHAR UNIQUE, ticket INT DEFAULT NEXT VALUE FOR tickets CHECK (ticket > 0))");
      statement.execute("INSERT INTO users (email) VALUES ('ann'), ('bob'), ('eve')");
      statement.execute("DELETE FROM users WHERE email = 'eve'");
      assertThat(copy(SOURCE, url(), false, pace(NO_LIMIT), pace(NO_LIMIT), "users"))
          .containsExactly("users 2");
    }
    assertThat(query("INSERT INTO users (email) VALUES ('new') RETURNING id, ticket"))
        .containsExactly("4 | 4");
    assertFails(() -> run("INSERT INTO users (email) VALUES ('ann')"), "23505");
    assertFails(() -> run("UPDATE users SET ticket = 0"), "23514");
  }
}
