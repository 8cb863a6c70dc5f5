package io.keyway.planner.run.usage;

import io.keyway.engine.model.Index;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.store.Meter;
import io.keyway.planner.api.Setting;
import io.keyway.planner.api.Settings;
import io.keyway.planner.api.Spending;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Counts what one execution reads and writes: for the recorded workload, for EXPLAIN ANALYZE, for
 * the shell, and against the setting {@code max_read_units}.
 */
public final class Accounting {
  /** What one step of a plan did, for EXPLAIN ANALYZE. */
  public static final class Counters {
    public long rowsRead;
    public long rowsOut;
    public double units;
    public long nanos;
  }

  private final Settings settings;
  private final @Nullable Spending spending;
  private @Nullable IdentityHashMap<Object, Counters> profile;
  private @Nullable StatementUse use;
  private double readUnits;

  public Accounting(Settings settings, @Nullable Spending spending) {
    this.spending = spending;
    this.settings = settings;
  }

  /** Makes the execution count towards a statement's entry in the recorded workload. */
  public void recordIn(@Nullable StatementUse statement) {
    use = statement;
  }

  public @Nullable StatementUse use() {
    return use;
  }

  /** Counts the call, which gave so many rows and began at this {@link System#nanoTime}. */
  public void ended(long rows, long start) {
    if (use != null) {
      use.called(rows, System.nanoTime() - start);
    }
  }

  public void startProfiling() {
    profile = new IdentityHashMap<>();
  }

  public boolean isProfiling() {
    return profile != null;
  }

  /** A step's counters; null unless profiling. */
  public @Nullable Counters counters(Object step) {
    return profile == null ? null : profile.computeIfAbsent(step, key -> new Counters());
  }

  /**
   * The meter for a step's reads. Only the given index's items count as its rows. Any thread may
   * use it.
   */
  public Meter meter(Object step, Index index, @Nullable UsageTotals totals) {
    Counters counters = counters(step);
    boolean watched =
        counters != null || spending != null || Double.isFinite(settings.maxReadUnits());
    return (charged, items, units) -> {
      long rows = charged.id() == index.id() ? items : 0;
      if (totals != null) {
        totals.add(UsageTotals.Measure.ROWS_READ, (double) rows);
        totals.add(UsageTotals.Measure.READ_UNITS, units);
      }
      if (watched) {
        charge(counters, rows, units);
      }
    };
  }

  private synchronized void charge(@Nullable Counters counters, long items, double units) {
    if (counters != null) {
      counters.rowsRead += items;
      counters.units += units;
    }
    if (spending != null) {
      spending.read(units);
    }
    readUnits += units;
    if (readUnits > settings.maxReadUnits()) {
      throw new KeywayException(
          SqlState.LIMIT_EXCEEDED,
          "The statement was stopped after %s read units, since max_read_units is %s. See what it reads with EXPLAIN, or raise the limit."
              .formatted(readUnits, settings.get(Setting.MAX_READ_UNITS)));
    }
  }
}
