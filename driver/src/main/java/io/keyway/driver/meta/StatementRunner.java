package io.keyway.driver.meta;

import static java.util.Objects.requireNonNull;

import io.keyway.driver.types.CellConverter;
import io.keyway.driver.types.SqlErrors;
import io.keyway.driver.types.WarningChain;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.planner.api.Control;
import io.keyway.planner.api.Design;
import io.keyway.planner.api.GeneratedKeys;
import io.keyway.planner.api.Prepared;
import io.keyway.planner.api.Progress;
import io.keyway.planner.api.Result;
import io.keyway.planner.api.RowCursor;
import io.keyway.planner.api.Session;
import io.keyway.planner.api.Spending;
import java.sql.BatchUpdateException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs one statement, embedded or served, and is the cursor over its current result. The embedded
 * driver calls it directly, since Avatica's typed values and frames drop nanoseconds.
 *
 * <p>Work is done under the lock, so that a close from another thread never frees a cursor in use.
 */
public final class StatementRunner implements RowCursor {
  /** The kind of result that the caller expects. Any other statement is refused before it runs. */
  public enum Wanted {
    ROWS,
    COUNT,
    EITHER
  }

  private static final int FRAME_BYTES = 1 << 20;
  private static final int BYTES_PER_CELL = 16;

  private final Session session;
  private final @Nullable Prepared prepared;
  private final WarningChain warnings = new WarningChain();
  private final Consumer<String> warner = warnings::add;

  private volatile @Nullable Control control;
  private volatile boolean closed;
  private volatile long maxRows;
  private volatile Duration timeout = Duration.ZERO;
  private volatile Consumer<Progress> watcher = progress -> {};
  private volatile @Nullable Spending spending;
  private volatile GeneratedKeys.@Nullable Request keyRequest;
  private volatile @Nullable GeneratedKeys keys;
  private @Nullable RowCursor cursor;
  private long rowsGiven;

  public StatementRunner(Session session, @Nullable Prepared prepared) {
    this.session = session;
    this.prepared = prepared;
  }

  public void setMaxRows(long maxRows) {
    this.maxRows = maxRows;
  }

  public void setTimeout(Duration timeout) {
    this.timeout = timeout;
  }

  public void onProgress(Consumer<Progress> listener) {
    watcher = listener;
  }

  /** Has the executions that follow add up their reads and writes. */
  public void countIn(Spending tally) {
    spending = tally;
  }

  /** Has the executions that follow collect these generated keys, or none. */
  public void askForKeys(GeneratedKeys.@Nullable Request request) {
    keyRequest = request;
  }

  /** The last execution's generated keys; null if it was not asked for any. */
  public @Nullable GeneratedKeys keys() {
    return keys;
  }

  public Session session() {
    return session;
  }

  public Duration timeout() {
    return timeout;
  }

  public Prepared prepared() {
    if (prepared == null) {
      throw new KeywayException(SqlState.INVALID_STATEMENT, "The statement is not a prepared one.");
    }
    return prepared;
  }

  /** The indexes that the advisor would give the recorded workload. */
  public synchronized Design designForWorkload() {
    return session.design(null, start());
  }

  public synchronized Result execute(String sql, Wanted wanted) {
    Control started = start();
    return wanted == Wanted.EITHER
        ? hold(session.execute(sql, started))
        : hold(checked(session.prepare(sql, started), wanted).execute(List.of(), started));
  }

  /** For a remote driver, which sends the SQL with each execution. */
  public synchronized Result execute(String sql, List<@Nullable Object> parameters) {
    Control started = start();
    return hold(session.prepare(sql, started).execute(parameters, started));
  }

  public synchronized Result execute(List<@Nullable Object> parameters, Wanted wanted) {
    Control started = start();
    if (wanted == Wanted.ROWS) {
      // The rows of a RETURNING list are then the result, even if keys were asked for.
      started.givingKeysTo(null);
    }
    return hold(checked(prepared(), wanted).execute(parameters, started));
  }

  /** Runs the prepared statement once for each set of parameters. */
  public long[] executeBatch(List<List<@Nullable Object>> batch) throws BatchUpdateException {
    return counted(
        counts -> executeBatch(started -> checked(prepared(), Wanted.COUNT), batch, counts));
  }

  public synchronized void executeBatch(
      Function<Control, Prepared> statement,
      List<List<@Nullable Object>> batch,
      LongConsumer counts) {
    Control started = start();
    statement.apply(started).executeBatch(batch, started, counts);
  }

  public synchronized long[] executeEach(List<String> statements) throws BatchUpdateException {
    return counted(
        counts -> {
          Control started = start();
          for (String sql : statements) {
            started.check();
            Result result =
                checked(session.prepare(sql, started), Wanted.COUNT).execute(List.of(), started);
            counts.accept(((Result.Count) result).count());
          }
        });
  }

  /** Runs a batch. If it fails, the exception has the update counts up to the failure. */
  private static long[] counted(Consumer<LongConsumer> batch) throws BatchUpdateException {
    LongStream.Builder counts = LongStream.builder();
    try {
      batch.accept(counts);
    } catch (RuntimeException e) {
      throw SqlErrors.batch(e, counts.build().toArray());
    }
    return counts.build().toArray();
  }

  @Override
  public synchronized @Nullable Object @Nullable [] next() {
    Control running = control;
    if (running == null || cursor == null) {
      checkOpen();
      return null;
    }
    running.check();
    Object[] row = rowsGiven < running.maxRows() ? cursor.next() : null;
    if (row == null) {
      close();
    } else {
      rowsGiven++;
    }
    return row;
  }

  /**
   * Passes on the rows for one reply of a server, and returns whether more may follow. It stops at
   * about 1 MB, so that no result is ever held whole, and at {@code size} rows if that is positive.
   */
  public boolean nextFrame(int size, Consumer<@Nullable Object[]> sink) {
    long bytes = 0;
    for (int rows = 0; (size <= 0 || rows < size) && bytes < FRAME_BYTES; rows++) {
      Object[] row = next();
      if (row == null) {
        return false;
      }
      for (Object cell : row) {
        bytes += BYTES_PER_CELL + CellConverter.length(cell);
      }
      sink.accept(row);
    }
    return true;
  }

  /** Closes the open result, if any. The statement can run again. */
  @Override
  public synchronized void close() {
    RowCursor open = cursor;
    if (open != null) {
      cursor = null;
      open.close();
    }
  }

  /** Stops the execution in progress, if any. Takes no lock: it comes from another thread. */
  public void cancel() {
    Control running = control;
    if (running != null) {
      running.cancel();
    }
  }

  public WarningChain warnings() {
    return warnings;
  }

  /** Ends the statement for good: cancels any execution, and waits for it to stop. */
  public void shutDown() {
    closed = true;
    cancel();
    close();
  }

  private Control start() {
    close();
    warnings.clear();
    GeneratedKeys.Request request = keyRequest;
    GeneratedKeys collector = request == null ? null : new GeneratedKeys(request);
    keys = collector;
    Control started =
        new Control(maxRows, timeout, warner)
            .watchedBy(watcher)
            .countedIn(spending)
            .givingKeysTo(collector);
    control = started;
    checkOpen();
    return started;
  }

  private void checkOpen() {
    if (closed) {
      throw new KeywayException(SqlState.NOT_READY, "The statement is closed.");
    }
  }

  private Result hold(Result result) {
    if (result instanceof Result.Rows rows) {
      cursor = rows.cursor();
      rowsGiven = 0;
    }
    return result;
  }

  private Prepared checked(Prepared statement, Wanted wanted) {
    if (wanted == Wanted.COUNT && statement.hasReturning()) {
      // jOOQ looks for the rows among the generated keys, without having asked for any.
      if (keys == null) {
        keys = new GeneratedKeys(GeneratedKeys.Request.ANY);
        requireNonNull(control).givingKeysTo(keys);
      }
      return statement;
    }
    if (wanted != Wanted.EITHER && statement.givesRows() != (wanted == Wanted.ROWS)) {
      throw new KeywayException(
          SqlState.INVALID_STATEMENT,
          wanted == Wanted.ROWS
              ? "The statement gives no rows, so it was not run. Use executeUpdate or execute."
              : "The statement gives rows, so it was not run. Use executeQuery or execute.");
    }
    return statement;
  }
}
