package io.keyway.sqltests.planner;

import static io.keyway.sqltests.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.keyway.sqltests.WithDatabase;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * A table of several megabytes is read by several threads, and nothing but the time may show it.
 */
class ParallelScanTest extends WithDatabase {
  @BeforeEach
  void fill() throws SQLException {
    database.run(
        "CREATE TABLE blobs (p INTEGER, s INTEGER, pad VARCHAR, PRIMARY KEY (p, s))",
        // Half of the rows share one partition key, which is more than a thread may read ahead.
        """
        INSERT INTO blobs WITH RECURSIVE d (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM d WHERE n < 8000)
        SELECT CASE WHEN n > 4000 THEN 0 ELSE n END, n, REPEAT('x', 1000) FROM d""");
  }

  @Test
  void everyRowComesOnceAndInTheOrderOfASingleThread() throws SQLException {
    List<String> rows = database.query("SELECT s FROM blobs WHERE MOD(s, 2) = 0");

    assertThat(Thread.getAllStackTraces().keySet())
        .extracting(Thread::getName)
        .contains("keyway-scan");
    assertThat(rows).hasSize(4000).doesNotHaveDuplicates();
    // A function that differs each time keeps a subquery, and so its scan, on one thread.
    assertThat(rows)
        .isEqualTo(database.query("SELECT s FROM blobs WHERE MOD(s, 2) = (SELECT FLOOR(RAND()))"));
  }

  @Test
  void aFailureComesAtItsRowAndNotWhenItIsReadAhead() throws SQLException {
    List<String> all = database.query("SELECT s FROM blobs");
    String failsAtTheEnd = "SELECT s FROM blobs WHERE 0 / (s - %s) = 0".formatted(all.get(7999));

    assertThat(database.query(failsAtTheEnd + " LIMIT 7999")).isEqualTo(all.subList(0, 7999));
    assertFails(() -> database.query(failsAtTheEnd), "22012");
  }

  @Test
  void joinsGroupsAndSubqueriesAddUpAcrossThreads() throws SQLException {
    assertThat(
            database.query(
                "SELECT MOD(s, 2), COUNT(*), SUM(s), MIN(s), COUNT(DISTINCT p) FROM blobs GROUP BY 1 ORDER BY 1"))
        .containsExactly("0 | 4000 | 16004000 | 2 | 2001", "1 | 4000 | 16000000 | 1 | 2001");
    assertThat(database.query("SELECT p, COUNT(*) FROM blobs GROUP BY p HAVING COUNT(*) > 1"))
        .containsExactly("0 | 4000");
    assertThat(
            database.query(
                "SELECT COUNT(*), COUNT(a.s), COUNT(b.s) FROM blobs a FULL JOIN blobs b ON b.s = a.s + 5000"))
        .containsExactly("13000 | 8000 | 8000");
    assertThat(
            database.query(
                "SELECT COUNT(*) FROM blobs a WHERE NOT EXISTS (SELECT 1 FROM blobs b WHERE b.p = a.s AND b.s > 10)"))
        .containsExactly("4010");
  }
}
