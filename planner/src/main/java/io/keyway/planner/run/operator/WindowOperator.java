package io.keyway.planner.run.operator;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.keyway.planner.api.RowCursor;
import io.keyway.planner.run.explain.PlanStep;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.expression.MemoryReservation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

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

  /**
   * Whether the rows can be divided for every function. One that needs them all would undo the
   * gain.
   */
  private final boolean divides;

  /** After the functions' cells comes the row's place in the input. */
  private final int ordinalField;

  public WindowOperator(Operator input, List<WindowFunction> functions, int inputWidth) {
    this.input = input;
    this.functions = functions;
    this.inputWidth = inputWidth;
    this.divides = functions.stream().allMatch(WindowFunction::canDivide);
    this.ordinalField = inputWidth + functions.size();
  }

  @Override
  public double estimate(Execution execution) {
    return input.estimate(execution);
  }

  @Override
  RowCursor rows(Execution execution) {
    long[] count = {0};
    RowCursor rows =
        RowCursors.map(
            input.open(execution),
            row -> {
              @Nullable Object[] wider = Arrays.copyOf(row, ordinalField + 1);
              wider[ordinalField] = divides ? (Object) count[0]++ : null;
              return wider;
            });
    return filled(rows, 0, functions.size(), 0, execution);
  }

  /** The rows with the functions from {@code first} up to {@code end}, after so many divisions. */
  private RowCursor filled(RowCursor rows, int first, int end, int level, Execution execution) {
    WindowFunction function = functions.get(first);
    MemoryReservation reservation = execution.hold(function.inputs());
    List<@Nullable Object[]> held = new ArrayList<>();
    SpilledPartitions parts;
    try (rows) {
      if (hold(
          rows,
          held,
          divides ? reservation.spilling() : reservation,
          end - first,
          divides && level <= SpilledPartitions.MAX_LEVEL)) {
        if (first > 0) {
          // Rows that tie in a window's order must come alike for each function.
          held.sort(Comparator.comparing(row -> (Long) requireNonNull(row[ordinalField])));
        }
        for (int i = first; i < end; i++) {
          functions.get(i).fill(held, inputWidth + i, execution);
        }
        if (end < functions.size()) {
          // The next function counts these same rows.
          reservation.clear();
        }
        return RowCursor.of(held);
      }
      parts =
          SpilledPartitions.of(
              held, rows, row -> function.partitionOf(row, execution), level, execution);
    }
    held.clear();
    reservation.clear();
    RowCursor done =
        RowCursors.concat(
            SpilledPartitions.NUMBERS,
            number -> filled(parts.read(number), first, first + 1, level + 1, execution));
    return first + 1 == end ? done : filled(done, first + 1, end, 0, execution);
  }

  /** Reads rows until they end, and then returns true, or until memory is full. */
  private static boolean hold(
      RowCursor rows,
      List<@Nullable Object[]> held,
      MemoryReservation reservation,
      int functions,
      boolean mayStop) {
    while (!mayStop || !reservation.isFull()) {
      @Nullable Object[] row = rows.next();
      if (row == null) {
        return true;
      }
      reservation.hash(row);
      reservation.add(BYTES_PER_ROW * functions);
      held.add(row);
    }
    return false;
  }

  @Override
  public PlanStep explain(Execution execution) {
    String names = functions.stream().map(WindowFunction::name).distinct().collect(joining(", "));
    return PlanStep.of(this, "Window " + names, List.of(input.explain(execution)))
        .withInputs(
            functions.stream().flatMap(f -> f.inputs().subquerySteps(execution).stream()).toList());
  }
}
