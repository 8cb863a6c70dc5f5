package io.keyway.planner.run.operator;

import io.keyway.planner.api.RowCursor;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.expression.MemoryReservation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a cursor into memory as far as it fits, for a step that otherwise divides its rows. */
final class HeldRows implements AutoCloseable {
  private final RowCursor input;
  private final List<@Nullable Object[]> rows = new ArrayList<>();

  /** Takes over the cursor. */
  HeldRows(RowCursor input) {
    this.input = input;
  }

  /**
   * Reads on, and says whether it came to the end. Unless it {@code mayStop}, it does or fails.
   *
   * @param extraBytes what the step needs for each row, besides the row
   */
  boolean readAll(MemoryReservation reservation, long extraBytes, boolean mayStop) {
    while (!mayStop || !reservation.isFull()) {
      @Nullable Object[] row = input.next();
      if (row == null) {
        return true;
      }
      reservation.hash(row);
      reservation.add(extraBytes);
      rows.add(row);
    }
    return false;
  }

  List<@Nullable Object[]> rows() {
    return rows;
  }

  /** Moves the rows held and those not yet read to a temporary file. */
  SpilledPartitions divide(
      Function<@Nullable Object[], Object> key, int level, Execution execution) {
    SpilledPartitions parts = new SpilledPartitions(level, execution);
    Consumer<@Nullable Object[]> add =
        row -> {
          execution.tick();
          parts.add(key.apply(row), row);
        };
    rows.forEach(add);
    rows.clear();
    for (@Nullable Object[] row = input.next(); row != null; row = input.next()) {
      add.accept(row);
    }
    parts.finish();
    return parts;
  }

  @Override
  public void close() {
    input.close();
  }
}
