package io.keyway.sqltests.jdbc;

import static io.keyway.sqltests.Failures.assertFails;
import static java.sql.Statement.RETURN_GENERATED_KEYS;
import static org.assertj.core.api.Assertions.assertThat;

import io.keyway.engine.servers.DynamoServer;
import io.keyway.sqltests.Rows;
import io.keyway.sqltests.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class GeneratedKeysTest {
  enum Place {
    EMBEDDED,
    SERVED,
    MOTO
  }

  private static final String INSERT = "INSERT INTO pets (id, name) VALUES (?, ?)";

  @TempDir Path folder;
  private TestDatabase database;

  private Connection open(Place place) throws SQLException {
    database =
        place == Place.MOTO
            ? new TestDatabase(DynamoServer.MOTO, "")
            : new TestDatabase(folder, place == Place.SERVED);
    database.run(
        "CREATE TABLE pets (id INTEGER PRIMARY KEY, name VARCHAR, kind VARCHAR DEFAULT 'cat')");
    return database.connection();
  }

  @AfterEach
  void close() throws SQLException {
    // A test is skipped before it opens one, if its server is not installed.
    if (database != null) {
      database.close();
    }
  }

  private static List<String> keys(Statement statement) throws SQLException {
    return Rows.of(statement.getGeneratedKeys()).lines();
  }

  private static void addAll(PreparedStatement insert, int... ids) throws SQLException {
    for (int id : ids) {
      insert.setInt(1, id);
      insert.setString(2, "p" + id);
      insert.addBatch();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aStatementGivesTheColumnsAskedFor(Place place) throws SQLException {
    try (Statement statement = open(place).createStatement()) {
      assertThat(keys(statement)).isEmpty();
      assertThat(
              statement.executeUpdate(
                  "INSERT INTO pets (id) VALUES (2), (1)", RETURN_GENERATED_KEYS))
          .isEqualTo(2);
      assertThat(keys(statement)).containsExactly("2", "1");
      assertThat(
              statement.execute(
                  "INSERT INTO pets (id) VALUES (3)", new String[] {"KIND", "\"id\""}))
          .isFalse();
      assertThat(Rows.of(statement.getGeneratedKeys()).lines("kind", "id"))
          .containsExactly("cat | 3");
      statement.executeLargeUpdate("UPDATE pets SET name = 'x' WHERE id = 1", new int[] {2, 3});
      assertThat(keys(statement)).containsExactly("x | cat");

      ResultSet earlier = statement.getGeneratedKeys();
      statement.executeUpdate("INSERT INTO pets (id) VALUES (4)");
      assertThat(earlier.isClosed()).isTrue();
      assertThat(keys(statement)).isEmpty();
      statement.executeUpdate("CREATE TABLE more (id INTEGER PRIMARY KEY)", RETURN_GENERATED_KEYS);
      assertThat(keys(statement)).isEmpty();

      String insert = "INSERT INTO pets (id) VALUES (5)";
      assertFails(() -> statement.execute(insert, new String[] {"nope"}), "42S22");
      assertFails(() -> statement.execute(insert, new int[] {4}), "42S22");
      assertFails(() -> statement.execute(insert, 7), "22023");

      assertThat(database.query("SELECT COUNT(*) FROM pets")).containsExactly("4");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aBatchGivesTheKeysOfTheEntriesThatStand(Place place) throws SQLException {
    try (PreparedStatement insert = open(place).prepareStatement(INSERT, RETURN_GENERATED_KEYS)) {
      addAll(insert, 3, 1, 2);
      assertThat(insert.executeBatch()).containsExactly(1, 1, 1);
      assertThat(keys(insert)).containsExactly("3", "1", "2");

      // On DynamoDB the group is refused, and its entries are run again one at a time.
      addAll(insert, 4, 5, 1, 6);
      assertFails(insert::executeBatch, "23505");
      assertThat(keys(insert)).containsExactly("4", "5");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aReturningListServesAsTheKeys(Place place) throws SQLException {
    try (PreparedStatement insert =
        open(place).prepareStatement(INSERT + " RETURNING UPPER(name)", RETURN_GENERATED_KEYS)) {
      addAll(insert, 1, 2);
      assertThat(insert.executeBatch()).containsExactly(1, 1);
      assertThat(keys(insert)).containsExactly("P1", "P2");
      insert.setInt(1, 3);
      assertThat(insert.executeUpdate()).isEqualTo(1);
      assertThat(keys(insert)).containsExactly("P2");
      insert.setInt(1, 4);
      assertThat(Rows.of(insert.executeQuery()).lines()).containsExactly("P2");
    }
  }

  @Test
  void allIsWrittenHoweverFewRowsAreRead() throws SQLException {
    try (Statement statement = open(Place.EMBEDDED).createStatement()) {
      statement.execute("INSERT INTO pets (id) VALUES (1), (2), (3)");
      statement.setMaxRows(1);
      assertThat(Rows.of(statement.executeQuery("DELETE FROM pets RETURNING id")).lines())
          .hasSize(1);
      assertThat(database.query("SELECT id FROM pets")).isEmpty();
    }
  }

  @Test
  void executeUpdateGivesAReturningListAsKeysUnasked() throws SQLException {
    open(Place.EMBEDDED);
    database.run("CREATE TABLE tags (id SERIAL PRIMARY KEY, label VARCHAR)");
    try (PreparedStatement insert =
        database
            .connection()
            .prepareStatement("INSERT INTO tags (label) VALUES ('a'), ('b') RETURNING label, id")) {
      assertThat(insert.executeUpdate()).isEqualTo(2);
      assertThat(Rows.of(insert.getGeneratedKeys()).lines()).containsExactly("a | 1", "b | 2");
    }
  }
}
