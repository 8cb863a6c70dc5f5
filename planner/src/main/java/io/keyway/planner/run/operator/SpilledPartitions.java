package io.keyway.planner.run.operator;

import io.keyway.planner.api.RowCursor;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.spill.SpillFile;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows that did not fit in memory, divided by their keys' hashes so that each part may. */
final class SpilledPartitions {
  /** Each level divides by 32. Past this one, it is a single key that is too large. */
  static final int MAX_LEVEL = 3;

  private static final int BITS = 5;
  static final List<Integer> NUMBERS = IntStream.range(0, 1 << BITS).boxed().toList();

  private final List<SpillFile.Run> runs;
  private final int level;

  /** The level is how often these rows have been divided before. */
  SpilledPartitions(int level, Execution execution) {
    this.level = level;
    this.runs = NUMBERS.stream().map(number -> execution.spill().newRun()).toList();
  }

  /** Divides the rows that were held, and then the rest of their cursor. */
  static SpilledPartitions of(
      Iterable<@Nullable Object[]> held,
      RowCursor rest,
      Function<@Nullable Object[], Object> key,
      int level,
      Execution execution) {
    SpilledPartitions parts = new SpilledPartitions(level, execution);
    Consumer<@Nullable Object[]> add =
        row -> {
          execution.tick();
          parts.add(key.apply(row), row);
        };
    held.forEach(add);
    RowCursors.forEach(rest, add);
    parts.finish();
    return parts;
  }

  void add(@Nullable Object key, @Nullable Object[] row) {
    long mixed = Objects.hashCode(key) * 0x9E3779B97F4A7C15L;
    runs.get((int) (mixed << (BITS * level) >>> (Long.SIZE - BITS))).add(row);
  }

  /** Frees the buffers, once all rows are added. */
  void finish() {
    runs.forEach(SpillFile.Run::finish);
  }

  RowCursor read(int number) {
    return runs.get(number).read();
  }
}
