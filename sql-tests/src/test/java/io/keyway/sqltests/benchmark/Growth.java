package io.keyway.sqltests.benchmark;

import io.keyway.sqltests.Rows;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Work whose time could grow with the square of the rows. The argument is their number. */
final class Growth {
  private static final int QUEUE_WARM_UP = 100_000;

  private Growth() {}

  public static void main(String[] arguments) throws Exception {
    int rows = Integer.parseInt(arguments[0]);
    try (Connection db =
            DriverManager.getConnection(
                Engine.KEYWAY.url(Fork.emptyFolder("growth"), Engine.Durability.UNSYNCED, true));
        Statement sql = db.createStatement()) {
      sql.execute("CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER, parent INTEGER)");
      sql.execute(
          "INSERT INTO t WITH RECURSIVE d (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM d WHERE n < %s) SELECT n, n, n - 1 FROM d"
              .formatted(rows));
      time(
          db,
          "EXISTS without an equality",
          "SELECT COUNT(*) FROM t a WHERE EXISTS (SELECT 1 FROM t b WHERE b.n > a.n + %s)"
              .formatted(rows - 2),
          1);
      time(db, "> ALL", "SELECT COUNT(*) FROM t WHERE n > ALL (SELECT parent FROM t)", 1);
      time(
          db,
          "a join on IS NOT DISTINCT FROM",
          "SELECT COUNT(*) FROM t a JOIN t b ON a.n IS NOT DISTINCT FROM b.parent",
          rows - 1);
      time(
          db,
          "a join in a recursive query",
          "WITH RECURSIVE r (id) AS (SELECT 0 UNION ALL SELECT t.id FROM r JOIN t ON t.parent = r.id) SELECT COUNT(*) FROM r",
          rows + 1);
      sql.execute("CREATE TABLE jobs (queue INTEGER, id INTEGER, PRIMARY KEY (queue, id))");
      String head = "SELECT id FROM jobs WHERE queue = ? AND id <= ? ORDER BY id LIMIT 1";
      String key = "SELECT id FROM jobs WHERE queue = ? AND id = ?";
      // The first two warm the JVM.
      queue(db, 1, QUEUE_WARM_UP, head);
      queue(db, 2, QUEUE_WARM_UP, key);
      Fork.report("a queue: insert, read the first, delete", queue(db, 3, rows, head));
      Fork.report("the same by key", queue(db, 4, rows, key));
    }
  }

  private static void time(Connection db, String name, String query, long count)
      throws SQLException {
    Fork.report(
        name,
        Timing.ofRead(() -> Client.require(Long.parseLong(Rows.query(db, query).get(0)), count))
            / 1e3);
  }

  private static double queue(Connection db, int queue, int jobs, String take) throws SQLException {
    try (PreparedStatement insert = db.prepareStatement("INSERT INTO jobs VALUES (?, ?)");
        PreparedStatement read = db.prepareStatement(take);
        PreparedStatement delete =
            db.prepareStatement("DELETE FROM jobs WHERE queue = ? AND id = ?")) {
      return Timing.once(
              () -> {
                for (int id = 0; id < jobs; id++) {
                  bind(insert, queue, id).executeUpdate();
                  try (ResultSet first = bind(read, queue, id).executeQuery()) {
                    Client.require(first.next() ? first.getInt(1) : -1, id);
                  }
                  Client.require(bind(delete, queue, id).executeUpdate(), 1);
                }
              })
          / 1e3;
    }
  }

  private static PreparedStatement bind(PreparedStatement statement, int queue, int id)
      throws SQLException {
    statement.setInt(1, queue);
    statement.setInt(2, id);
    return statement;
  }
}
