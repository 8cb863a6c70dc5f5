package io.keyway.driver.adapters.flyway;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import io.keyway.driver.adapters.Recognition;
import io.keyway.driver.types.SqlErrors;
import io.keyway.engine.model.SqlState;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A lease on Flyway's history table, held as a row that Flyway's own reads pass over. The holder
 * counts a number up in it. A row that stays the same for long is a dead runner's, and is taken
 * over; so no clocks are compared.
 */
final class HistoryLock implements AutoCloseable {
  private static final String ROW = "\"installed_rank\" = -100";
  private static final Duration POLL = Duration.ofMillis(200);
  private static final Duration BEAT = Duration.ofSeconds(3);
  private static final Duration LEASE = Duration.ofSeconds(30);

  private final Connection connection;
  private final String table;
  private final String owner = UUID.randomUUID().toString();
  private final ScheduledExecutorService heart =
      Executors.newSingleThreadScheduledExecutor(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("keyway-flyway-lock").build());

  private record Holder(String owner, int beats) {}

  private HistoryLock(Connection connection, String table) {
    this.connection = connection;
    this.table = table;
  }

  /** Waits for as long as another runner is alive and holds the lock. */
  static HistoryLock acquire(Connection connection, String table)
      throws SQLException, InterruptedException {
    HistoryLock lock = new HistoryLock(connection, table);
    lock.await();
    Future<?> unused =
        lock.heart.scheduleWithFixedDelay(
            lock::beat, BEAT.toMillis(), BEAT.toMillis(), TimeUnit.MILLISECONDS);
    return lock;
  }

  private void await() throws SQLException, InterruptedException {
    Holder seen = null;
    Stopwatch unchanged = Stopwatch.createStarted();
    while (!tryToTake()) {
      Holder holder = holder();
      if (!Objects.equals(holder, seen)) {
        seen = holder;
        unchanged.reset().start();
      } else if (holder != null && unchanged.elapsed().compareTo(LEASE) > 0) {
        update(
            "DELETE FROM %s WHERE %s AND \"version\" = ? AND \"execution_time\" = "
                + holder.beats(),
            holder.owner());
      }
      Thread.sleep(POLL.toMillis());
    }
    // Listing the tables drops a cached catalog, which the last holder may have outdated.
    connection.getMetaData().getTables(null, FlywaySchema.PUBLIC, null, null).close();
  }

  private boolean tryToTake() throws SQLException {
    try (PreparedStatement insert =
        connection.prepareStatement(
            """
 INSERT INTO %s ("installed_rank", "version", "description", "type", "script", "installed_by", "execution_time", "success")
 VALUES (-100, ?, 'lock', '', '', '', 0, TRUE) ON CONFLICT DO NOTHING"""
                .formatted(table))) {
      insert.setString(1, owner);
      return insert.executeUpdate() == 1;
    }
  }

  private @Nullable Holder holder() throws SQLException {
    try (PreparedStatement select =
            connection.prepareStatement(
                "SELECT \"version\", \"execution_time\" FROM %s WHERE %s".formatted(table, ROW));
        ResultSet row = select.executeQuery()) {
      return row.next() ? new Holder(row.getString(1), row.getInt(2)) : null;
    }
  }

  private void beat() {
    try {
      update(
          "UPDATE %s SET \"execution_time\" = \"execution_time\" + 1 WHERE %s AND \"version\" = ?",
          owner);
    } catch (SQLException e) {
      // The next beat tries again, and close says so if the lease was lost.
    }
  }

  private int update(String sql, String holder) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql.formatted(table, ROW))) {
      statement.setString(1, holder);
      return statement.executeUpdate();
    }
  }

  @Override
  public void close() throws SQLException {
    heart.shutdown();
    Uninterruptibles.awaitTerminationUninterruptibly(heart);
    try {
      if (update("DELETE FROM %s WHERE %s AND \"version\" = ?", owner) == 0) {
        throw SqlErrors.of(
            SqlState.CONFLICT,
            "Another runner took the lock on %s while this one was stalled. Check that no migration ran twice."
                .formatted(table));
      }
    } catch (SQLException e) {
      // Flyway may drop the table while it holds the lock.
      if (!Recognition.hasState(e, SqlState.UNKNOWN_TABLE)) {
        throw e;
      }
    }
  }
}
