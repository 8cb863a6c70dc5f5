package io.keyway.sqltests.planner;

import static org.assertj.core.api.Assertions.assertThat;

import io.keyway.sqltests.Rows;
import io.keyway.sqltests.WithDatabase;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** One prepared read, run again as the table, its values and the settings change. */
class RepeatedReadTest extends WithDatabase {
  @BeforeEach
  void fill() throws SQLException {
    run(
        "CREATE TABLE t (k VARCHAR, id INTEGER, due INTEGER, note VARCHAR, PRIMARY KEY (k, id), LOCAL INDEX by_due (k, due))");
    run(
        "INSERT INTO t VALUES ('a', 1, 30, 'x'), ('a', 2, 10, 'y'), ('a', 3, 20, 'z'), ('b', 1, 5, 'w')");
  }

  @Test
  void anIndexThatHasBecomeSparseIsNotReadAgain() throws SQLException {
    String sql = "SELECT note, id FROM t WHERE k = ? ORDER BY due LIMIT 5";
    try (PreparedStatement read = connection.prepareStatement(sql)) {
      assertThat(plan(sql)).contains("Query t.by_due");
      assertThat(rows(read, "a")).containsExactly("y | 2", "z | 3", "x | 1");
      assertThat(rows(read, "b")).containsExactly("w | 1");

      connection.setAutoCommit(false);
      assertThat(rows(read, "b")).containsExactly("w | 1");
      run("INSERT INTO t VALUES ('b', 2, NULL, 'v')");
      assertThat(rows(read, "b")).containsExactly("w | 1", "v | 2");
      connection.commit();
      connection.setAutoCommit(true);
      assertThat(rows(read, "b")).containsExactly("w | 1", "v | 2");
      assertThat(plan(sql)).doesNotContain("Query t.by_due");
    }
  }

  @Test
  void eachValueGetsItsOwnRows() throws SQLException {
    try (PreparedStatement read =
        connection.prepareStatement(
            "SELECT note, k FROM t WHERE k IN (?, ?) AND id >= ? ORDER BY id DESC LIMIT ? OFFSET ?")) {
      assertThat(rows(read, "a", "a", 2, 9, 0)).containsExactly("z | a", "y | a");
      assertThat(rows(read, "a", null, 1, 1, 1)).containsExactly("y | a");
      assertThat(rows(read, "a", "b", 1, 9, 2)).containsExactlyInAnyOrder("x | a", "w | b");
      assertThat(rows(read, "a", "a", null, 9, 0)).isEmpty();
      assertThat(rows(read, "a", "a", 1, 0, 0)).isEmpty();
    }
  }

  @Test
  void eachExecutionHasAResultSetOfItsOwn() throws SQLException {
    try (PreparedStatement read = connection.prepareStatement("SELECT note FROM t WHERE k = 'a'")) {
      ResultSet first = read.executeQuery();
      first.next();
      first.setFetchSize(3);
      read.setFetchSize(7);
      ResultSet second = read.executeQuery();

      assertThat(first.isClosed()).isTrue();
      first.close();
      assertThat(second.isBeforeFirst()).isTrue();
      assertThat(second.getFetchSize()).isEqualTo(7);
      assertThat(Rows.of(second).lines()).containsExactly("x", "y", "z");
    }
  }

  private List<String> plan(String sql) throws SQLException {
    try (PreparedStatement explain = connection.prepareStatement("EXPLAIN " + sql)) {
      return Rows.of(explain.executeQuery()).lines("step").stream()
          .map(step -> step.replace("'", "").strip())
          .toList();
    }
  }

  private static List<String> rows(PreparedStatement read, Object... values) throws SQLException {
    for (int i = 0; i < values.length; i++) {
      read.setObject(i + 1, values[i]);
    }
    return Rows.of(read.executeQuery()).lines();
  }

  private void run(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
