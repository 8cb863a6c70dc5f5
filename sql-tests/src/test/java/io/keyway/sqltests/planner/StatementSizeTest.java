package io.keyway.sqltests.planner;

import static io.keyway.sqltests.Failures.assertFails;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Named.named;

import io.keyway.sqltests.Plans;
import io.keyway.sqltests.Rows;
import io.keyway.sqltests.WithDatabase;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Wide SQL works, and SQL past a limit is refused, even on a thread with a small stack. */
class StatementSizeTest extends WithDatabase {
  private static final String IDS = "SELECT id FROM items WHERE ";

  @BeforeEach
  void fill() throws SQLException {
    database.run(
        "CREATE TABLE items (id INTEGER PRIMARY KEY, tag VARCHAR, n INTEGER, GLOBAL INDEX by_tag (tag))",
        "INSERT INTO items VALUES (1, 't1', 1), (4999, 't4999', 4999), (20000, 't20000', 20000), (-1, NULL, NULL)");
  }

  @Test
  void tenThousandLiteralsInAList() throws Exception {
    String numbers = " IN (" + terms(10_000, ", ", i -> "" + i) + ")";
    String tags = IDS + "tag IN (" + terms(10_000, ", ", i -> "'t" + i + "'") + ")";

    assertThat(query(IDS + "id" + numbers)).containsExactlyInAnyOrder("1", "4999");
    assertThat(Plans.reads(connection, IDS + "id" + numbers)).containsExactly("GET");
    assertThat(query(tags)).containsExactlyInAnyOrder("1", "4999");
    assertThat(Plans.reads(connection, tags)).containsExactly("QUERY by_tag");
    assertThat(query(IDS + "n" + numbers)).containsExactlyInAnyOrder("1", "4999");
    assertThat(query(IDS + "n NOT" + numbers)).containsExactly("20000");
  }

  @Test
  void tenThousandParametersInAList() throws Exception {
    for (String column : List.of("id", "n")) {
      String sql = IDS + column + " IN (" + terms(10_000, ", ", i -> "?") + ")";
      assertThat(onSmallStack(() -> bound(sql, 0))).containsExactlyInAnyOrder("1", "4999");
      assertThat(onSmallStack(() -> bound(sql, 15_000))).containsExactly("20000");
    }
  }

  @Test
  void longFlatChainsAreNotDeep() throws Exception {
    assertThat(query(IDS + terms(5_000, " OR ", i -> "id = " + i)))
        .containsExactlyInAnyOrder("1", "4999");
    assertThat(query(IDS + terms(5_000, " AND ", i -> "n <> " + i))).containsExactly("20000");
    assertThat(query(IDS + terms(5_000, " OR ", i -> "(n = " + i + " AND tag = 't" + i + "')")))
        .containsExactlyInAnyOrder("1", "4999");
  }

  @Test
  void tenThousandRowsInOneInsert() throws Exception {
    String rows = terms(10_000, ", ", i -> "(" + (100_000 + i) + ", 'bulk', " + i + ")");
    database.run("INSERT INTO items VALUES " + rows);

    assertThat(query("SELECT COUNT(*), MAX(n) FROM items WHERE tag = 'bulk'"))
        .containsExactly("10000 | 9999");
  }

  @Test
  void statementsWithinTheLimitsRun() throws Exception {
    assertThat(query(IDS + "id = " + nested(64, "(", "1", ")"))).containsExactly("1");
    assertThat(query(IDS + "n" + " + n".repeat(249) + " = 250")).containsExactly("1");
    assertThat(query(IDS + "id = 1 /*" + "x".repeat(7_900_000) + "*/")).containsExactly("1");
    assertThat(query(IDS + "tag = '" + "(".repeat(500) + "' /* " + "(".repeat(500) + " */"))
        .isEmpty();
    assertThat(
            query(
                "SELECT id FROM "
                    + nested(30, "(SELECT id FROM ", "items", ") t")
                    + " WHERE id = 1"))
        .containsExactly("1");
  }

  @Test
  void partiQlLiteralsMayBeLongAndNestAsBracketsDo() throws Exception {
    String numbers = terms(10_000, ", ", i -> "" + i);
    assertThat(query(IDS + "id IN [" + numbers + "]")).containsExactlyInAnyOrder("1", "4999");
    assertThat(query("SELECT size([%s]), size(<<%<s>>)".formatted(numbers)))
        .containsExactly("10000 | 10000");
    assertThat(query("SELECT size(" + nested(31, "{'a': [", "1", "]}") + ")")).containsExactly("1");
    assertFails(() -> database.query("SELECT " + nested(9_000, "<<1, ", "1", ">>")), "42601");
    assertThat(
            onSmallStack(
                () ->
                    catchThrowable(
                        () -> database.run(IDS + nested(64, "(", "nothing", ")") + " = 1"))))
        .hasMessageContaining("no column nothing");
  }

  @Test
  void theSixtyFifthBracketIsRefused() {
    assertFails(() -> database.query(IDS + nested(65, "(", "id = 1", ")")), "54001", "64");
  }

  static Stream<Named<String>> pastALimit() {
    return Stream.of(
        named("characters", IDS + "id = 1 /*" + "x".repeat(8_000_000) + "*/"),
        named("brackets", IDS + nested(100_000, "(", "id = 1", ")")),
        named("unclosed brackets", IDS + "(".repeat(100_000)),
        named("square brackets", "SELECT " + nested(20_000, "ARRAY[", "1", "]")),
        named("maps", "SELECT " + nested(20_000, "{'a': ", "1", "}")),
        named("calls", IDS + nested(5_000, "ABS(", "n", ")") + " = 1"),
        named("subqueries", "SELECT * FROM " + nested(5_000, "(SELECT * FROM ", "items", ") t")),
        named("a sum just too deep", IDS + "n" + " + n".repeat(310) + " = 1"),
        named("a sum", IDS + "n" + " + n".repeat(20_000) + " = 1"),
        named("concatenation", "SELECT tag" + " || tag".repeat(20_000) + " FROM items"),
        named("NOT", IDS + "NOT ".repeat(20_000) + "n = 1"),
        named("signs", IDS + "- ".repeat(20_000) + "n = 1"),
        named("CASE", IDS + nested(5_000, "CASE WHEN n = 1 THEN ", "1", " END") + " = 1"),
        named("UNION", terms(5_000, " UNION ", i -> "SELECT id FROM items")),
        named("joins", "SELECT 1 FROM " + terms(5_000, " CROSS JOIN ", i -> "items t" + i)),
        named("UPDATE", "UPDATE items SET n = n" + " + n".repeat(20_000)));
  }

  @ParameterizedTest
  @MethodSource("pastALimit")
  void aStatementPastALimitIsRefused(String sql) throws Exception {
    for (Throwable thrown :
        List.of(
            onSmallStack(() -> catchThrowable(() -> database.run(sql))),
            catchThrowable(() -> database.run(sql)))) {
      assertThat(thrown)
          .isInstanceOfSatisfying(
              SQLException.class, e -> assertThat(e.getSQLState()).isIn("54000", "54001"));
      assertThat(thrown.getMessage().length()).isLessThan(1_000);
    }
    assertThat(query("SELECT n FROM items WHERE id = 1")).containsExactly("1");
  }

  private List<String> bound(String sql, int first) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < 10_000; i++) {
        statement.setInt(i + 1, first + i);
      }
      return Rows.of(statement.executeQuery()).lines();
    }
  }

  private List<String> query(String sql) throws Exception {
    return onSmallStack(() -> database.query(sql));
  }

  private static <T> T onSmallStack(Callable<T> work) throws Exception {
    FutureTask<T> task = new FutureTask<>(work);
    new Thread(null, task, "small stack", 512 * 1024).start();
    return task.get();
  }

  private static String terms(int count, String separator, IntFunction<String> term) {
    return IntStream.range(0, count).mapToObj(term).collect(joining(separator));
  }

  private static String nested(int depth, String open, String core, String close) {
    return open.repeat(depth) + core + close.repeat(depth);
  }

  @Test
  void aLongListOfComputedValuesKeepsEachInItsPlace() throws SQLException {
    database.run(
        "CREATE TABLE sums (id INTEGER PRIMARY KEY, twice VARCHAR)",
        IntStream.range(0, 1234)
            .mapToObj(i -> "(%1$s + 1, 'n' || (2 * (%1$s + 1)))".formatted(i))
            .collect(joining(", ", "INSERT INTO sums VALUES ", "")));
    assertThat(database.query("SELECT COUNT(*), SUM(id) FROM sums WHERE twice = 'n' || (2 * id)"))
        .containsExactly("1234 | 761995");
  }
}
