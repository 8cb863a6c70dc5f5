package io.keyway.sqltests.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.keyway.engine.servers.DynamoServer;
import io.keyway.sqltests.Rows;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Random writes under constraints give PostgreSQL's counts, rows and refusals, and its table. */
class WriteDifferentialTest {
  private static final int ROUND = 250;
  private static final int SEED = Integer.getInteger("postgres.seed", 1);
  private static final Pattern HOLE = Pattern.compile("\\{(\\w+)}");

  /** PostgreSQL checks UNIQUE row by row, so no statement here shifts unique values among rows. */
  private static final Map<String, List<String>> GRAMMAR =
      Map.of(
          "id", List.of("1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11", "12"),
          "u", List.of("{id}", "{id}", "{id}", "{id}0", "CAST(NULL AS INTEGER)"),
          "b", List.of("'p'", "'q'", "'r'", "'s'", "CAST(NULL AS VARCHAR)"),
          "n", List.of("0", "1", "2", "5", "8", "-1", "CAST(NULL AS INTEGER)"),
          "row", List.of("({id}, {u}, {n}, {b}, {n}, {n})"),
          "where",
              List.of(
                  "id = {id}",
                  "id = {id}",
                  "id = {id} AND hits < {n}",
                  "u = {u}",
                  "a = {n} AND b = {b}",
                  "b = {b}",
                  "u IN ({u}, {u}, {u})",
                  "n > {n}"),
          "returning", List.of("", " RETURNING *", " RETURNING id, n + hits"),
          "action",
              List.of(
                  "DO NOTHING",
                  "(id) DO NOTHING",
                  "(a, b) DO NOTHING",
                  "(id) DO UPDATE SET n = stock.n + excluded.n",
                  "(id) DO UPDATE SET hits = excluded.hits, b = excluded.b WHERE stock.n < excluded.n",
                  "(u) DO UPDATE SET hits = COALESCE(stock.hits, 0) + 1",
                  "ON CONSTRAINT pair DO UPDATE SET u = excluded.u"),
          "when",
              List.of(
                  "WHEN MATCHED THEN UPDATE SET n = s.n WHEN NOT MATCHED THEN INSERT (id, u, n) VALUES (s.id, s.u, s.n)",
                  "WHEN MATCHED AND stock.n > s.n THEN DELETE WHEN MATCHED THEN UPDATE SET hits = stock.hits + s.n",
                  "WHEN NOT MATCHED AND s.n > 0 THEN INSERT (id, b) VALUES (s.id, {b})"),
          "statement",
              List.of(
                  "INSERT INTO stock VALUES {row}{returning}",
                  "INSERT INTO stock VALUES {row}, {row}{returning}",
                  "INSERT INTO stock VALUES {row} ON CONFLICT {action}{returning}",
                  "INSERT INTO stock VALUES {row} ON CONFLICT {action}{returning}",
                  "INSERT INTO stock VALUES {row}, {row}, {row} ON CONFLICT DO NOTHING{returning}",
                  "INSERT INTO stock VALUES {row}, {row} ON CONFLICT (id) DO UPDATE SET hits = excluded.hits{returning}",
                  "MERGE INTO stock USING (VALUES ({id}, {u}, {n}), ({id}, {u}, {n})) AS s (id, u, n) ON stock.id = s.id {when}",
                  "UPDATE stock SET hits = hits + {n} WHERE {where}{returning}",
                  "UPDATE stock SET hits = hits - 20000, n = {n} WHERE {where}",
                  "UPDATE stock SET n = n + 2 WHERE {where}{returning}",
                  "UPDATE stock SET u = {u} WHERE {where}{returning}",
                  "UPDATE stock SET id = {id}, a = {n} WHERE id = {id}{returning}",
                  "DELETE FROM stock WHERE {where}{returning}",
                  "SELECT * FROM stock WHERE {where} FOR UPDATE",
                  "SELECT x.id, y.id FROM stock x JOIN stock y ON y.u = x.id"));

  private static PostgresServer server;

  @BeforeAll
  static void start() throws Exception {
    server = new PostgresServer();
  }

  @AfterAll
  static void stop() {
    if (server != null) {
      server.close();
    }
  }

  @Test
  void embedded() throws SQLException {
    compare(() -> "jdbc:keyway:mem:writes", Integer.getInteger("postgres.writes", 1_000));
  }

  @Test
  void onMoto() throws SQLException {
    compare(
        () -> DynamoServer.url(DynamoServer.MOTO.emptied()),
        Integer.getInteger("postgres.moto.writes", ROUND));
  }

  private static void compare(Supplier<String> emptyDatabase, int statements) throws SQLException {
    int refused = 0;
    for (int seed = SEED; seed < SEED + statements / ROUND; seed++) {
      Random random = new Random(seed);
      try (Connection keyway = DriverManager.getConnection(emptyDatabase.get());
          Connection postgres = server.connect()) {
        for (Connection each : List.of(keyway, postgres)) {
          Tables.run(
              each,
              "DROP TABLE IF EXISTS stock",
              "CREATE TABLE stock (id INTEGER PRIMARY KEY, u INTEGER UNIQUE, a INTEGER, b VARCHAR, n INTEGER CHECK (n < 9), hits SMALLINT DEFAULT 0, CONSTRAINT pair UNIQUE (a, b))",
              "CREATE INDEX by_b ON stock (b, hits)");
        }
        for (int i = 0; i < ROUND; i++) {
          String sql = expand("statement", random);
          Multiset<String> expected = answer(postgres, sql);
          refused += expected.count("refused");
          assertThat(answer(keyway, sql)).as("seed %s: %s", seed, sql).isEqualTo(expected);
          assertThat(answer(keyway, "SELECT * FROM stock"))
              .as("seed %s: after %s", seed, sql)
              .isEqualTo(answer(postgres, "SELECT * FROM stock"));
        }
      }
    }
    assertThat(refused).as("refusals").isBetween(statements / 20, statements / 2);
  }

  private static String expand(String symbol, Random random) {
    List<String> choices = GRAMMAR.get(symbol);
    return HOLE.matcher(choices.get(random.nextInt(choices.size())))
        .replaceAll(hole -> expand(hole.group(1), random));
  }

  /** A statement with two faults may name either, so all faults of the data count as one. */
  private static Multiset<String> answer(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return HashMultiset.create(
          statement.execute(sql)
              ? Rows.of(statement.getResultSet()).lines()
              : List.of("count " + statement.getUpdateCount()));
    } catch (SQLException e) {
      if (!Set.of("21000", "22003", "23505", "23514").contains(e.getSQLState())) {
        throw new SQLException(sql, e);
      }
      return HashMultiset.create(List.of("refused"));
    }
  }
}
