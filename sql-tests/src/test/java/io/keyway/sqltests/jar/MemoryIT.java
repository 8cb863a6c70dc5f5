package io.keyway.sqltests.jar;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Work that needs more memory than there is, in a JVM that exits at any OutOfMemoryError. */
@Timeout(180)
class MemoryIT {
  private static final String PAIRS =
      "(SELECT a.n * 1000 + b.n AS n, a.pad || b.n AS pad FROM t a, t b)";

  /** Each step holds a quarter of a million rows, about 90 MB, or else spills them. */
  private static final String QUARTER = "(SELECT * FROM " + PAIRS + " WHERE n < 250000)";

  /** Each query, and its rows. */
  private static final List<Map.Entry<String, String>> SPILLING =
      List.of(
          Map.entry(
              "SELECT n FROM %s ORDER BY n DESC, pad OFFSET 249990 ROWS", "9 8 7 6 5 4 3 2 1 0"),
          Map.entry("SELECT COUNT(*) FROM (SELECT DISTINCT pad, n / 2 FROM %s)", "250000"),
          Map.entry(
              "SELECT SUM(c), COUNT(*) FROM (SELECT COUNT(*) AS c FROM %s GROUP BY MOD(n, 200000), pad)",
              "250000|200000"),
          Map.entry("SELECT COUNT(DISTINCT pad || MOD(n, 200000)) FROM %s", "200000"),
          Map.entry(
              "SELECT COUNT(*), COUNT(x.n) FROM (SELECT * FROM %1$s LIMIT 999999) x FULL JOIN (SELECT n + 1000 AS n, pad FROM %1$s LIMIT 999999) y ON x.n = y.n AND x.pad = y.pad",
              "251000|250000"),
          Map.entry(
              "SELECT COUNT(*) FROM (SELECT * FROM %1$s UNION SELECT n + 1000, pad FROM %1$s)",
              "251000"),
          Map.entry(
              "SELECT LENGTH(big) FROM (SELECT REPEAT('x', 300000) || n AS big FROM t ORDER BY big DESC LIMIT 2)",
              "300003 300003"));

  /** These are slower, and so run only beside a host that leaves little room. */
  private static final List<Map.Entry<String, String>> SETS_AND_WINDOWS =
      List.of(
          Map.entry(
              "SELECT COUNT(*), MAX(n) FROM (SELECT * FROM %1$s EXCEPT SELECT n + 1000, pad FROM %1$s EXCEPT SELECT * FROM %1$s WHERE n > 899)",
              "900|899"),
          Map.entry(
              "SELECT COUNT(*), MIN(n) FROM (SELECT n / 2 AS n, pad FROM %1$s INTERSECT ALL SELECT n / 2 + 500, pad FROM %1$s)",
              "249000|500"),
          Map.entry(
              "SELECT SUM(r), SUM(c) FROM (SELECT RANK() OVER (PARTITION BY pad ORDER BY n) AS r, COUNT(pad) OVER (PARTITION BY n / 10) AS c FROM %s)",
              "31375000|2500000"),
          Map.entry("SELECT COUNT(*) FROM (SELECT n FROM t EXCEPT SELECT n * 0 FROM %s)", "999"),
          // A row that is numbered first has none before it, however the rows tie and were divided.
          Map.entry(
              "SELECT COUNT(earlier), COUNT(z) FROM (SELECT ROW_NUMBER() OVER w AS r, SUM(y.n) OVER (PARTITION BY y.n) AS z, LAG(y.n) OVER w AS earlier FROM t x, t y WHERE y.n < 100 WINDOW w AS (PARTITION BY x.n ORDER BY MOD(y.n, 2))) WHERE r = 1",
              "0|1000"));

  private static final List<String> GREEDY =
      List.of(
          "SELECT LISTAGG(pad) FROM %s",
          "SELECT pad, RANK() OVER (ORDER BY n) FROM %s",
          "SELECT STRING_AGG(pad || pad, ',') OVER (ORDER BY n) FROM t",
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

  @ParameterizedTest(name = "the host holds {0} of 96 MB")
  @ValueSource(ints = {0, 45})
  void sortsGroupsAndJoinsSpillAndLeaveNoFile(int hostMegabytes) throws Exception {
    Run run = run(Spills.class, Integer.toString(hostMegabytes));
    assertThat(run.out().lines())
        .as(run.err())
        .containsExactlyElementsOf(spilling(hostMegabytes).map(Map.Entry::getValue).toList());
    assertThat(folder.resolve("tmp")).isEmptyDirectory();
  }

  @ParameterizedTest(name = "{0}")
  @ValueSource(strings = {"cancel", "kill"})
  @EnabledOnOs(OS.LINUX)
  void aStatementThatIsStoppedWhileItSpillsLeavesNoFile(String how) throws Exception {
    Run run = run(Stopping.class, how);

    assertThat(run.out().lines())
        .as(run.err())
        .containsExactlyElementsOf(
            how.equals("kill")
                ? List.of("spilling")
                : List.of("spilling", "57014", "0 open", "1000 rows"));
    assertThat(folder.resolve("tmp")).isEmptyDirectory();
  }

  @Test
  void aFullMemoryDatabaseRefusesWritesAndCanBeEmptied() throws Exception {
    Run run = run(Filling.class, "");
    assertThat(run.out().lines())
        .as(run.err())
        .containsExactly(
            "53200, with the cause",
            "1000 rows",
            "1000 written",
            "0 written",
            "53200, with the cause",
            "closed");
  }

  @Test
  void largeStatementsAreRefusedAndTheirPlansDoNotPileUp() throws Exception {
    Run run = run(LargeStatements.class, "");
    assertThat(run.out().lines())
        .as(run.err())
        .containsExactly("53200", "53200", "5000 written", "planned");
  }

  @Test
  void abandonedConnectionsGiveTheirShareBack() throws Exception {
    Run run = run(Abandoning.class, "");
    assertThat(run.out().lines()).as(run.err()).hasSize(12).containsOnly("20000 written");
  }

  @Test
  void theKeysThatAnOrAcrossIndexesRemembersCount() throws Exception {
    Run run = run(Union.class, folder.resolve("db").toString());
    assertThat(run.out().lines()).as(run.err()).containsExactly("53200", "1000 rows");
  }

  private static Stream<Map.Entry<String, String>> spilling(int hostMegabytes) {
    return hostMegabytes == 0
        ? SPILLING.stream()
        : Stream.concat(SPILLING.stream(), SETS_AND_WINDOWS.stream());
  }

  private Run run(Class<?> program, String argument) throws Exception {
    String classes = Run.JAR + File.pathSeparator + Path.of("target/test-classes").toAbsolutePath();
    return Run.of(
        folder,
        "",
        List.of(
            Run.JAVA,
            "-Xmx96m",
            "-Djava.io.tmpdir=" + Files.createDirectories(folder.resolve("tmp")),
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
        fill(statement);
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

    private static void fill(Statement statement) throws SQLException {
      statement.execute("CREATE TABLE t (n INTEGER PRIMARY KEY, pad VARCHAR)");
      statement.execute(
          "INSERT INTO t WITH RECURSIVE d (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM d WHERE n < 999) SELECT n, REPEAT('x', 200) FROM d");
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

  static final class Spills {
    private Spills() {}

    public static void main(String[] arguments) throws SQLException {
      byte[][] own = new byte[10 * Integer.parseInt(arguments[0])][100_000];
      try (Connection db = DriverManager.getConnection("jdbc:keyway:mem:host");
          Statement statement = db.createStatement()) {
        Host.fill(statement);
        for (String sql :
            spilling(Integer.parseInt(arguments[0])).map(Map.Entry::getKey).toList()) {
          StringJoiner rows = new StringJoiner(" ");
          for (ResultSet found = statement.executeQuery(sql.formatted(QUARTER)); found.next(); ) {
            rows.add(
                found.getString(1)
                    + (found.getMetaData().getColumnCount() > 1 ? "|" + found.getString(2) : ""));
          }
          System.out.println(rows);
        }
      } finally {
        Reference.reachabilityFence(own);
      }
    }
  }

  /** Stops a sort once it has a temporary file, which on Linux shows only among the open files. */
  static final class Stopping {
    private Stopping() {}

    public static void main(String[] arguments) throws Exception {
      try (Connection db = DriverManager.getConnection("jdbc:keyway:mem:host");
          Statement statement = db.createStatement()) {
        Host.fill(statement);
        Thread sort =
            new Thread(() -> Host.report(statement, "SELECT * FROM " + PAIRS + ", t c ORDER BY 2"));
        sort.start();
        while (spillFiles() == 0) {
          sort.join(10);
        }
        System.out.println("spilling");
        if (arguments[0].equals("kill")) {
          Runtime.getRuntime().halt(0);
        }
        statement.cancel();
        sort.join();
        System.out.println(spillFiles() + " open");
        Host.report(statement, "SELECT * FROM t");
      }
    }

    private static int spillFiles() throws IOException {
      int count = 0;
      for (File descriptor : new File("/proc/self/fd").listFiles()) {
        try {
          count +=
              Files.readSymbolicLink(descriptor.toPath()).toString().contains(".spill") ? 1 : 0;
        } catch (NoSuchFileException closed) {
          // The listing's own descriptor is one.
        }
      }
      return count;
    }
  }

  static final class Filling {
    private Filling() {}

    public static void main(String[] arguments) throws SQLException {
      try (Connection db = DriverManager.getConnection("jdbc:keyway:mem:host");
          Statement statement = db.createStatement()) {
        Host.fill(statement);
        fillUp(statement);
        Host.report(statement, "SELECT * FROM t");
        Host.report(statement, "DELETE FROM u WHERE n < 1000");
        Host.report(statement, "DROP TABLE u");
        fillUp(statement);
      }
      System.out.println("closed");
    }

    private static void fillUp(Statement statement) throws SQLException {
      statement.execute(
          "CREATE TABLE u (n INTEGER PRIMARY KEY, pad VARCHAR, m INTEGER, GLOBAL INDEX by_m (m))");
      int rows = 0;
      try {
        for (; ; rows += 1000) {
          statement.execute("INSERT INTO u SELECT n + %s, pad, n FROM t".formatted(rows));
        }
      } catch (SQLException e) {
        boolean cause = rows > 25_000 && e.getMessage().contains("mem: database");
        System.out.println(
            e.getSQLState() + (cause ? ", with the cause" : " at " + rows + ": " + e));
      }
    }
  }

  static final class LargeStatements {
    private LargeStatements() {}

    public static void main(String[] arguments) throws SQLException {
      try (Connection db = DriverManager.getConnection("jdbc:keyway:mem:host");
          Statement statement = db.createStatement()) {
        Host.fill(statement);
        Host.report(statement, "INSERT INTO t VALUES " + list(400_000, "(%s, 'x')"));
        Host.report(statement, "INSERT INTO t VALUES " + list(70_000, "(%s + 1, 'x')"));

        Host.report(statement, "INSERT INTO t VALUES " + list(5_000, "(%s, 'x')"));
        // A short text can have a large plan.
        statement.execute(
            "CREATE VIEW v AS SELECT * FROM t WHERE n * 2 IN (" + list(1500, "n + %s") + ")");
        for (int i = 0; i < 150; i++) {
          statement.executeQuery("SELECT n AS c" + i + " FROM v WHERE n = 1").close();
        }
        System.out.println("planned");
      }
    }

    private static String list(int count, String item) {
      StringBuilder list = new StringBuilder();
      for (int i = 0; i < count; i++) {
        list.append(i == 0 ? "" : ", ").append(item.formatted(1000 + i));
      }
      return list.toString();
    }
  }

  /** Each connection is dropped with a transaction and a sorted result open. */
  static final class Abandoning {
    private Abandoning() {}

    public static void main(String[] arguments) throws SQLException {
      try (Connection db = DriverManager.getConnection("jdbc:keyway:mem:host");
          Statement statement = db.createStatement()) {
        Host.fill(statement);
        for (int i = 0; i < 12; i++) {
          abandon();
        }
      }
    }

    private static void abandon() throws SQLException {
      Connection db = DriverManager.getConnection("jdbc:keyway:mem:host");
      db.setAutoCommit(false);
      db.createStatement()
          .executeQuery("SELECT pad, RANK() OVER (ORDER BY n) FROM " + PAIRS + " WHERE n < 20000")
          .next();
      Host.report(
          db.createStatement(),
          "INSERT INTO t SELECT n + 1000, 'y' FROM " + PAIRS + " WHERE n < 20000");
    }
  }
}
