package io.keyway.sqltests.benchmark;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;

/** One connection's requests. Each reads every value that it selects, and checks its row count. */
final class Client implements AutoCloseable {
  /** What a read selects. Each column costs SQLite a call through JNI. */
  enum Columns {
    NARROW("score, amount"),
    WIDE("score, amount, email, status, payload");

    private final String select;

    Columns(String names) {
      select = "SELECT " + names + " FROM events WHERE ";
    }

    private long read(ResultSet row) throws SQLException {
      long sum = row.getInt(1) + row.getLong(2);
      return this == NARROW
          ? sum
          : sum + row.getString(3).length() + row.getString(4).length() + row.getString(5).length();
    }
  }

  private static final int BATCH = 1000;

  /** Numbers for new rows, which no earlier run on the same database has used. */
  private static final AtomicLong FRESH = new AtomicLong(System.currentTimeMillis() * 1000);

  private final Engine engine;
  private final Connection db;
  private final Statement plain;
  private final Map<String, PreparedStatement> prepared = new HashMap<>();
  private final Table<Columns, String, PreparedStatement> reads = HashBasedTable.create();
  private final boolean syncsByHand;
  private int inserts;

  Client(Engine engine, Path folder, Engine.Durability durability, boolean alone)
      throws SQLException {
    this.engine = engine;
    db = DriverManager.getConnection(engine.url(folder, durability, alone));
    plain = db.createStatement();
    syncsByHand = durability == Engine.Durability.SYNCED && engine == Engine.H2;
    for (String setting : engine.settings(durability)) {
      plain.execute(setting);
    }
  }

  void create() throws SQLException {
    for (String sql : engine.schema()) {
      plain.execute(sql);
    }
  }

  /** Inserts the rows, a thousand to a commit, and waits until the last can be found by email. */
  void load(int[] rows) throws SQLException {
    db.setAutoCommit(false);
    for (int i = 0; i < rows.length; i++) {
      int row = rows[i];
      PreparedStatement insert = insertion(row, Events.sk(row), row, Events.status(row));
      insert.addBatch();
      if ((i + 1) % BATCH == 0 || i + 1 == rows.length) {
        insert.executeBatch();
        db.commit();
      }
    }
    db.setAutoCommit(true);
    byEmail(rows[rows.length - 1]);
  }

  /** SQLite reads faster once its log is in the database. The time for that is not counted. */
  void checkpoint() throws SQLException {
    if (engine == Engine.SQLITE) {
      plain.executeQuery("PRAGMA wal_checkpoint(TRUNCATE)").close();
    }
  }

  long get(int row, Columns columns) throws SQLException {
    PreparedStatement get = prepare(columns, "pk = ? AND sk = ?");
    get.setString(1, Events.pk(row));
    get.setLong(2, Events.sk(row));
    return read(get.executeQuery(), 1, columns::read);
  }

  long getLiteral(int row, Columns columns) throws SQLException {
    return read(
        plain.executeQuery(
            columns.select + "pk = '" + Events.pk(row) + "' AND sk = " + Events.sk(row)),
        1,
        columns::read);
  }

  /** So many rows from this one on. Its partition must have them. */
  long forward(int row, int count, Columns columns) throws SQLException {
    return range("pk = ? AND sk >= ? ORDER BY sk LIMIT ?", row, count, columns);
  }

  long backward(int row, int count, Columns columns) throws SQLException {
    return range("pk = ? AND sk <= ? ORDER BY sk DESC LIMIT ?", row, count, columns);
  }

  /** H2 takes the order from an index only if ORDER BY starts with the index's first column. */
  long topTen(int row) throws SQLException {
    PreparedStatement top =
        prepare(
            engine == Engine.H2
                ? "SELECT sk, score FROM events WHERE pk = ? ORDER BY pk, score DESC LIMIT 10"
                : "SELECT sk, score FROM events WHERE pk = ? ORDER BY score DESC LIMIT 10");
    top.setString(1, Events.pk(row));
    return read(top.executeQuery(), 10, found -> found.getLong(1) + found.getInt(2));
  }

  long byEmail(long row) throws SQLException {
    PreparedStatement find = prepare("SELECT pk, sk FROM events WHERE email = ?");
    find.setString(1, Events.email(row));
    return read(find.executeQuery(), 1, found -> found.getString(1).length() + found.getLong(2));
  }

  long byEmail(int row, Columns columns) throws SQLException {
    PreparedStatement find = prepare(columns, "email = ?");
    find.setString(1, Events.email(row));
    return read(find.executeQuery(), 1, columns::read);
  }

  /** The count plus the sum. */
  long aggregate() throws SQLException {
    PreparedStatement total =
        prepare("SELECT COUNT(*), SUM(amount) FROM events WHERE status = ? AND score < ?");
    total.setString(1, "open");
    total.setInt(2, Events.SCORES / 2);
    return read(total.executeQuery(), 1, found -> found.getLong(1) + found.getLong(2));
  }

  static long expectedAggregate(int rows) {
    return LongStream.range(0, rows)
        .filter(row -> Events.status(row).equals("open") && Events.score(row) < Events.SCORES / 2)
        .map(row -> 1 + Events.amount(row))
        .sum();
  }

  /** Reads the table and its indexes through, which fills any cache, and counts the loaded rows. */
  void check(int rows) throws SQLException {
    for (String where :
        List.of(
            "status <> 'new'",
            "pk > '' AND sk < 1800000000",
            "pk > '' AND score >= 0 AND sk < 1800000000",
            "email > '' AND sk < 1800000000")) {
      ResultSet count = plain.executeQuery("SELECT COUNT(*) FROM events WHERE " + where);
      require(read(count, 1, found -> found.getLong(1)), rows);
    }
  }

  /**
   * Adds a row at the end of this one's partition. Every thousandth is then looked up by email, so
   * that the time includes the GSI's catching up.
   */
  void insert(int row) throws SQLException {
    long fresh = FRESH.incrementAndGet();
    require(insertion(row, fresh, fresh, "new").executeUpdate(), 1);
    sync();
    if (++inserts % BATCH == 0) {
      byEmail(fresh);
    }
  }

  void update(int row) throws SQLException {
    PreparedStatement update = prepare("UPDATE events SET payload = ? WHERE pk = ? AND sk = ?");
    update.setString(1, Events.payload(ThreadLocalRandom.current().nextLong()));
    update.setString(2, Events.pk(row));
    update.setLong(3, Events.sk(row));
    require(update.executeUpdate(), 1);
    sync();
  }

  private PreparedStatement insertion(int partitionOf, long sk, long row, String status)
      throws SQLException {
    PreparedStatement insert = prepare("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?)");
    insert.setString(1, Events.pk(partitionOf));
    insert.setLong(2, sk);
    insert.setInt(3, Events.score(row));
    insert.setString(4, Events.email(row));
    insert.setString(5, status);
    insert.setLong(6, Events.amount(row));
    insert.setString(7, Events.payload(row));
    return insert;
  }

  private void sync() throws SQLException {
    if (syncsByHand) {
      prepare("CHECKPOINT SYNC").execute();
    }
  }

  private PreparedStatement prepare(String sql) throws SQLException {
    PreparedStatement statement = prepared.get(sql);
    if (statement == null) {
      statement = db.prepareStatement(sql);
      prepared.put(sql, statement);
    }
    return statement;
  }

  private PreparedStatement prepare(Columns columns, String where) throws SQLException {
    PreparedStatement statement = reads.get(columns, where);
    if (statement == null) {
      statement = db.prepareStatement(columns.select + where);
      reads.put(columns, where, statement);
    }
    return statement;
  }

  private long range(String where, int row, int count, Columns columns) throws SQLException {
    PreparedStatement range = prepare(columns, where);
    range.setString(1, Events.pk(row));
    range.setLong(2, Events.sk(row));
    range.setInt(3, count);
    return read(range.executeQuery(), count, columns::read);
  }

  private interface Reader {
    long read(ResultSet row) throws SQLException;
  }

  private static long read(ResultSet result, int expected, Reader reader) throws SQLException {
    try (result) {
      long sum = 0;
      int rows = 0;
      for (; result.next(); rows++) {
        sum += reader.read(result);
      }
      require(rows, expected);
      return sum;
    }
  }

  static void require(long found, long expected) {
    if (found != expected) {
      throw new IllegalStateException("Expected " + expected + ", but found " + found);
    }
  }

  @Override
  public void close() throws SQLException {
    db.close();
  }
}
