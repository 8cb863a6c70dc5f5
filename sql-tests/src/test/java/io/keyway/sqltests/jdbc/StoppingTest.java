package io.keyway.sqltests.jdbc;

import static io.keyway.sqltests.Failures.assertFails;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.keyway.sqltests.Rows;
import io.keyway.sqltests.WithDatabase;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No statement holds its thread for good: it is answered, refused, or stopped when asked. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StoppingTest extends WithDatabase {
  private static final String FORTY = "REPEAT('a', 40) || '!'";

  /** A back reference keeps the pattern from RE2/J. */
  private static final String BACKTRACKS = "SELECT REGEXP_LIKE(" + FORTY + ", '^(.*a){25}\\1$')";

  @BeforeEach
  void fill() throws SQLException {
    database.run(
        "CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER)",
        "INSERT INTO t VALUES (1, 5), (2, 50), (3, NULL)");
  }

  @Test
  void patternsThatBacktrackAreAnswered() throws SQLException {
    assertThat(
            database.query(
                "SELECT REGEXP_LIKE(%1$s, '^(.*a){25}$'), (%1$s) SIMILAR TO '(%%a){25}', REGEXP_REPLACE(%1$s, '(.*a){25}b', '') = %1$s"
                    .formatted(FORTY)))
        .containsExactly("false | false | true");
    assertThat(database.query("SELECT REGEXP_LIKE(REPEAT('ab', 50000), '^(a|b)*$')"))
        .containsExactly("true");
  }

  @Test
  void aPatternThatOnlyBacktrackingCanMatchStopsAtItsTimeout() throws SQLException {
    assertThat(database.query("SELECT REGEXP_LIKE('abab', '^(ab)\\1$')")).containsExactly("true");
    assertTimesOut(BACKTRACKS);
  }

  @Test
  void aCancelStopsAPattern() throws Exception {
    assertCancelled(BACKTRACKS);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "GREATEST(%s, 1)",
        "LEAST(%s, 99)",
        "NULLIF(%s, 0)",
        "COALESCE(%s, n)",
        "CASE WHEN %s > 0 THEN n END"
      })
  void nestedCallsDoNotDoubleAtEachLevel(String call) throws SQLException {
    String nested = "n";
    for (int level = 0; level < 30; level++) {
      nested = call.formatted(nested);
    }
    assertThat(database.query("SELECT " + nested + " FROM t WHERE id = 1")).containsExactly("5");
    assertThat(database.query("SELECT id FROM t WHERE " + nested + " = 50")).containsExactly("2");
    assertThat(database.query("SELECT id FROM t WHERE id < 3 ORDER BY " + nested + " DESC"))
        .containsExactly("2", "1");
    assertThat(
            database.query(
                "SELECT %1$s, COUNT(*) FROM t WHERE id = 2 GROUP BY %1$s".formatted(nested)))
        .containsExactly("50 | 1");
  }

  @Test
  void aCubeOfTwentyColumnsIsRefused() {
    String columns = IntStream.range(0, 20).mapToObj(i -> "n + " + i).collect(joining(", "));
    assertFails(
        () -> database.query("SELECT COUNT(*) FROM t GROUP BY CUBE (" + columns + ")"),
        "54001",
        "grouping sets");
  }

  /** Planned to its end, the statement would fail on its last column. */
  @Test
  void aCancelStopsPlanning() throws Exception {
    String cases =
        IntStream.range(0, 20_000).mapToObj(i -> "(n + " + i + ") * 2").collect(joining(", "));
    assertCancelled("SELECT COALESCE(" + cases + "), missing FROM t");
  }

  @Test
  void aNestedCaseThatRepeatsItsOperandIsRefused() {
    String nested = "CASE ".repeat(30) + "n" + " WHEN 5 THEN 5 WHEN 50 THEN 50 END".repeat(30);
    assertFails(() -> database.query("SELECT " + nested + " FROM t"), "54001", "CASE WHEN");
  }

  private void assertCancelled(String sql) throws Exception {
    try (Statement statement = connection.createStatement()) {
      FutureTask<Throwable> running =
          new FutureTask<>(() -> assertFails(() -> Rows.of(statement.executeQuery(sql)), "57014"));
      Thread thread = new Thread(running);
      thread.start();
      while (thread.isAlive()) {
        statement.cancel();
        thread.join(2);
      }
      running.get();
    }
    assertThat(database.query("SELECT COUNT(*) FROM t")).containsExactly("3");
  }

  private void assertTimesOut(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(1);
      assertFails(() -> Rows.of(statement.executeQuery(sql)), "HYT00");
      assertThat(database.query("SELECT COUNT(*) FROM t")).containsExactly("3");
    }
  }
}
