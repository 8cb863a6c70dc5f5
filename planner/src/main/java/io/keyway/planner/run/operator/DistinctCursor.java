package io.keyway.planner.run.operator;

import io.keyway.planner.api.RowCursor;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.expression.MemoryReservation;
import io.keyway.planner.sql.value.SqlValues;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives each row the first time that it comes. Once memory is full, the rows not seen so far wait
 * in a temporary file, and come last.
 */
final class DistinctCursor implements RowCursor {
  private final RowCursor input;
  private final MemoryReservation reservation;
  private final int level;
  private final Execution execution;
  private Set<List<@Nullable Object>> seen = new HashSet<>();
  private @Nullable SpilledPartitions waiting;
  private @Nullable RowCursor rest;

  DistinctCursor(RowCursor input, MemoryReservation reservation, int level, Execution execution) {
    this.input = input;
    this.reservation = reservation.spilling();
    this.level = level;
    this.execution = execution;
  }

  @Override
  public @Nullable Object @Nullable [] next() {
    while (rest == null) {
      @Nullable Object[] row = input.next();
      execution.tick();
      if (row == null) {
        rest = waitingRows();
      } else if (waiting == null
          && (!reservation.isFull() || level > SpilledPartitions.MAX_LEVEL)) {
        if (reservation.isNew(row, seen)) {
          return row;
        }
      } else {
        spill(row);
      }
    }
    return rest.next();
  }

  private void spill(@Nullable Object[] row) {
    List<@Nullable Object> key = SqlValues.rowKey(row);
    if (waiting == null) {
      waiting = new SpilledPartitions(level, execution);
    }
    if (!seen.contains(key)) {
      waiting.add(key, row);
    }
  }

  private RowCursor waitingRows() {
    seen = Set.of();
    reservation.clear();
    SpilledPartitions parts = waiting;
    if (parts == null) {
      return RowCursors.EMPTY;
    }
    parts.finish();
    return RowCursors.concat(
        SpilledPartitions.NUMBERS,
        number -> new DistinctCursor(parts.read(number), reservation, level + 1, execution));
  }

  @Override
  public void close() {
    input.close();
  }
}
