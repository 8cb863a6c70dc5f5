package io.keyway.planner.api;

import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The caller's control over one execution: its limits, its warnings, and cancellation. */
public final class Control {
  private final long maxRows;
  private final Duration timeout;
  private final long startNanos;
  private final Consumer<String> warnings;
  private Consumer<Progress> watcher = progress -> {};
  private @Nullable Spending spending;
  private @Nullable GeneratedKeys keys;
  private volatile boolean cancelled;

  /** Zero, as {@code maxRows} or {@code timeout}, means no limit. */
  public Control(long maxRows, Duration timeout, Consumer<String> warnings) {
    this.maxRows = maxRows == 0 ? Long.MAX_VALUE : maxRows;
    this.timeout = timeout;
    this.startNanos = timeout.isZero() ? 0 : System.nanoTime();
    this.warnings = warnings;
  }

  public long maxRows() {
    return maxRows;
  }

  public void warn(String message) {
    warnings.accept(message);
  }

  /** Sets the listener for a long statement's progress. It is called on the statement's thread. */
  public Control watchedBy(Consumer<Progress> listener) {
    watcher = listener;
    return this;
  }

  /** Has the execution's reads and writes added up, unless {@code tally} is null. */
  public Control countedIn(@Nullable Spending tally) {
    spending = tally;
    return this;
  }

  public @Nullable Spending spending() {
    return spending;
  }

  /**
   * Has a write add its keys to {@code collector}, unless that is null. The rows of a RETURNING
   * list then go there too, and the write gives a count.
   */
  public Control givingKeysTo(@Nullable GeneratedKeys collector) {
    keys = collector;
    return this;
  }

  public @Nullable GeneratedKeys keys() {
    return keys;
  }

  public void report(Progress progress) {
    watcher.accept(progress);
  }

  /** Stops the execution soon. Any thread may call it. */
  public void cancel() {
    cancelled = true;
  }

  public boolean isCancelled() {
    return cancelled;
  }

  /** Throws if the execution was cancelled or has run out of time. */
  public void check() {
    if (cancelled) {
      throw new KeywayException(SqlState.CANCELLED, "The statement was cancelled.");
    }
    if (!timeout.isZero() && System.nanoTime() - startNanos > timeout.toNanos()) {
      throw new KeywayException(
          SqlState.TIMED_OUT,
          "The statement passed its query timeout of "
              + timeout.toSeconds()
              + " s. Raise the timeout, or see what it reads with EXPLAIN.");
    }
  }
}
