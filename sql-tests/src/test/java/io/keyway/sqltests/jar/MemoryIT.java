package io.keyway.sqltests.jar;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Statements that need more memory than there is, in a JVM that exits at any OutOfMemoryError. */
class MemoryIT {
  private static final String PAIRS =
      "(SELECT a.n * 1000 + b.n AS n, a.pad || b.n AS pad FROM t a, t b)";

  private static final List<String> GREEDY =
      List.of(
          "SELECT * FROM %s ORDER BY pad",
          "SELECT DISTINCT pad, n FROM %s",
          "SELECT n, COUNT(*) FROM %s GROUP BY n",
          "SELECT COUNT(DISTINCT pad || n) FROM %s",
          "SELECT LISTAGG(pad) FROM %s",
          "SELECT COUNT(*) FROM (SELECT * FROM %1$s LIMIT 999999) x FULL JOIN (SELECT * FROM %1$s LIMIT 999999) y ON x.n = y.n AND x.pad = y.pad",
          "SELECT * FROM %1$s UNION SELECT * FROM %1$s",
          "SELECT * FROM %1$s EXCEPT SELECT * FROM %1$s",
          "SELECT pad, RANK() OVER (ORDER BY n) FROM %s",
          "SELECT n FROM t WHERE pad NOT IN (SELECT pad || n FROM %s)",
          "WITH RECURSIVE r (n, pad) AS (SELECT n, pad FROM t UNION ALL SELECT r.n, r.pad || 'x' FROM r, t) SELECT COUNT(*) FROM r",
          "INSERT INTO t SELECT n + 1000, pad FROM %s");

  @TempDir Path folder;

  @ParameterizedTest(name = "the host holds {0} of 96 MB")
  @ValueSource(ints = {0, 45})
  void eachFailsWithAnErrorAndGivesItsMemoryBack(int hostMegabytes) throws Exception {
    Run run = run(Host.class, Integer.toString(hostMegabytes));
    List<String> expected = new ArrayList<>(Collections.nCopies(GREEDY.size(), "53200"));
    expected.addAll(
        List.of("20000 rows", "10 rows", "50000 written", "50000 written", "1000 rows"));
    assertThat(run.out().lines()).as(run.err()).containsExactlyElementsOf(expected);
  }

  @Test
  void theKeysThatAnOrAcrossIndexesRemembersCount() throws Exception {
    Run run = run(Union.class, folder.resolve("db").toString());
    assertThat(run.out().lines()).as(run.err()).containsExactly("53200", "1000 rows");
  }

  private Run run(Class<?> program, String argument) throws Exception {
    String classes = Run.JAR + File.pathSeparator + Path.of("target/test-classes").toAbsolutePath();
    return Run.of(
        folder,
        "",
        List.of(
            Run.JAVA,
            "-Xmx96m",
            "-XX:+ExitOnOutOfMemoryError",
            "-XX:TieredStopAtLevel=1",
            "-cp",
            classes,
            program.getName(),
            argument));
  }

  /** Reads 36 MB of keys through two indexes, since the table is twice as large. */
  static final class Union {
    private Union() {}

    public static void main(String[] arguments) throws SQLException {
      try (Connection db = DriverManager.getConnection("jdbc:keyway:file:" + arguments[0]);
          Statement statement = db.createStatement()) {
        statement.execute(
            "CREATE TABLE t (k VARCHAR PRIMARY KEY, a INTEGER, b INTEGER, pad VARCHAR,"
                + " GLOBAL INDEX by_a (a) PROJECTION KEYS_ONLY, GLOBAL INDEX by_b (b) PROJECTION KEYS_ONLY)");
        for (int part = 0; part < 18; part++) {
          statement.execute(
              "INSERT INTO t (k, %s, pad) WITH RECURSIVE d (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM d WHERE n < 999) SELECT n || '.%s' || REPEAT('k', 2000), 1, REPEAT('x', 2000) FROM d"
                  .formatted(part % 2 == 0 ? "a" : "b", part));
        }
        Host.report(statement, "SELECT k FROM t WHERE a = 1 OR b = 1");
        Host.report(statement, "SELECT k FROM t WHERE a = 1 OR b = 1 LIMIT 1000");
      }
    }
  }

  /** An application that has a use of its own for some of the heap. */
  static final class Host {
    private Host() {}

    public static void main(String[] arguments) throws SQLException {
      byte[][] own = new byte[10 * Integer.parseInt(arguments[0])][100_000];
      try (Connection db = DriverManager.getConnection("jdbc:keyway:mem:host");
          Statement statement = db.createStatement()) {
        statement.execute("CREATE TABLE t (n INTEGER PRIMARY KEY, pad VARCHAR)");
        statement.execute(
            "INSERT INTO t WITH RECURSIVE d (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM d WHERE n < 999) SELECT n, REPEAT('x', 200) FROM d");
        GREEDY.forEach(sql -> report(statement, sql.formatted(PAIRS)));
        report(statement, "SELECT * FROM (SELECT * FROM " + PAIRS + " LIMIT 20000) ORDER BY pad");
        report(statement, "SELECT * FROM " + PAIRS + " ORDER BY n DESC LIMIT 10");
        statement.execute("CREATE TABLE u (n INTEGER PRIMARY KEY, m INTEGER)");
        report(statement, "INSERT INTO u SELECT n, 0 FROM " + PAIRS + " WHERE n < 50000");
        report(statement, "UPDATE u SET m = m + 1");
        report(statement, "SELECT * FROM t");
      } finally {
        Reference.reachabilityFence(own);
      }
    }

    private static void report(Statement statement, String sql) {
      try {
        int rows = 0;
        if (!statement.execute(sql)) {
          System.out.println(statement.getUpdateCount() + " written");
          return;
        }
        for (ResultSet result = statement.getResultSet(); result.next(); ) {
          rows++;
        }
        System.out.println(rows + " rows");
      } catch (SQLException e) {
        System.out.println(e.getSQLState());
      }
    }
  }
}
