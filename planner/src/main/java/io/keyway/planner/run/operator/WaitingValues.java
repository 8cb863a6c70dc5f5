package io.keyway.planner.run.operator;

import static java.util.Objects.requireNonNull;

import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.expression.MemoryReservation;
import io.keyway.planner.run.spill.SpillFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The values of DISTINCT aggregates that came once memory was full. They wait in a temporary file,
 * and each is given to its accumulator once, after the last row.
 */
final class WaitingValues {
  private final MemoryReservation groups;
  private final Execution execution;
  private final List<Consumer<@Nullable Object[]>> targets = new ArrayList<>();
  private SpillFile.@Nullable Run run;

  WaitingValues(MemoryReservation groups, Execution execution) {
    this.groups = groups;
    this.execution = execution;
  }

  boolean isNeeded() {
    return groups.isFull();
  }

  /** Returns where to put the values that are to reach a target. */
  Consumer<@Nullable Object[]> queueFor(Consumer<@Nullable Object[]> target) {
    long number = targets.size();
    targets.add(target);
    return cells -> {
      if (run == null) {
        run = execution.spill().newRun();
      }
      @Nullable Object[] row = Arrays.copyOf(cells, cells.length + 1);
      row[cells.length] = number;
      run.add(row);
    };
  }

  void deliver() {
    if (run != null) {
      run.finish();
      RowCursors.forEach(
          new DistinctCursor(run.read(), execution.hold(this), 0, execution),
          row -> targets.get(((Long) requireNonNull(row[row.length - 1])).intValue()).accept(row));
      run = null;
      targets.clear();
    }
  }
}
