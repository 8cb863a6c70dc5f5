package io.keyway.planner.run.operator;

import static java.util.stream.Collectors.joining;

import io.keyway.planner.api.RowCursor;
import io.keyway.planner.run.explain.PlanStep;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.expression.MemoryReservation;
import java.util.Arrays;
import java.util.List;

/**
 * Adds to each row a cell for each window function. Rows that do not fit in memory are divided by
 * each PARTITION BY in turn.
 */
public final class WindowOperator extends Operator {
  /** The memory per row and function, for its arguments, its partition and its result. */
  private static final long BYTES_PER_ROW = 64;

  private final Operator input;
  private final List<WindowFunction> functions;
  private final int inputWidth;

  public WindowOperator(Operator input, List<WindowFunction> functions, int inputWidth) {
    this.input = input;
    this.functions = functions;
    this.inputWidth = inputWidth;
  }

  @Override
  public double estimate(Execution execution) {
    return input.estimate(execution);
  }

  @Override
  RowCursor rows(Execution execution) {
    RowCursor rows =
        RowCursors.map(
            input.open(execution), row -> Arrays.copyOf(row, inputWidth + functions.size()));
    return filled(rows, 0, functions.size(), 0, execution);
  }

  /** The rows with the functions from {@code first} up to {@code end}, after so many divisions. */
  private RowCursor filled(RowCursor rows, int first, int end, int level, Execution execution) {
    WindowFunction function = functions.get(first);
    boolean divides = function.canDivide();
    MemoryReservation reservation = execution.hold(function.inputs());
    SpilledPartitions parts;
    try (HeldRows held = new HeldRows(rows)) {
      if (held.readAll(
          divides ? reservation.spilling() : reservation,
          BYTES_PER_ROW * (end - first),
          divides && level <= SpilledPartitions.MAX_LEVEL)) {
        for (int i = first; i < end; i++) {
          functions.get(i).fill(held.rows(), inputWidth + i, execution);
        }
        return RowCursor.of(held.rows());
      }
      parts = held.divide(row -> function.partitionOf(row, execution), level, execution);
    }
    reservation.clear();
    RowCursor done =
        RowCursors.concat(
            SpilledPartitions.NUMBERS,
            number -> filled(parts.read(number), first, first + 1, level + 1, execution));
    return first + 1 == end ? done : filled(done, first + 1, end, 0, execution);
  }

  @Override
  public PlanStep explain(Execution execution) {
    String names = functions.stream().map(WindowFunction::name).distinct().collect(joining(", "));
    return PlanStep.of(this, "Window " + names, List.of(input.explain(execution)))
        .withInputs(
            functions.stream().flatMap(f -> f.inputs().subquerySteps(execution).stream()).toList());
  }
}
