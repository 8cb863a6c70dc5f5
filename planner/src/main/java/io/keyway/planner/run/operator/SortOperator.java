package io.keyway.planner.run.operator;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import io.keyway.planner.api.RowCursor;
import io.keyway.planner.run.explain.PlanStep;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.expression.MemoryReservation;
import io.keyway.planner.run.spill.SpillFile;
import io.keyway.planner.sql.value.SqlValues;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.calcite.rel.RelFieldCollation;
import org.jspecify.annotations.Nullable;

/**
 * ORDER BY. It passes its input through when that is already in order, and under a LIMIT keeps only
 * the rows needed. When memory is full, it writes sorted runs to a temporary file, and merges them.
 */
public final class SortOperator extends Operator {
  /** Under a LIMIT, the rows past it are dropped once there are this many, or they take so much. */
  private static final int LEAST_BUFFER = 1024;

  private static final int LEAST_BUFFER_BYTES = 256 * 1024;

  private final Operator input;
  private final List<RelFieldCollation> order;
  private final List<String> columns;
  private final LimitOperator.Bounds bounds;
  private final boolean pushedDown;

  /** If the order was pushed down, the input is a read that knows of it. */
  public SortOperator(
      Operator input,
      List<RelFieldCollation> order,
      List<String> columns,
      LimitOperator.Bounds bounds,
      boolean pushedDown) {
    this.input = input;
    this.order = order;
    this.columns = columns;
    this.bounds = bounds;
    this.pushedDown = pushedDown;
  }

  static Comparator<@Nullable Object[]> comparator(List<RelFieldCollation> order) {
    RelFieldCollation[] keys = order.toArray(new RelFieldCollation[0]);
    return (a, b) -> {
      for (RelFieldCollation key : keys) {
        int result = compare(a[key.getFieldIndex()], b[key.getFieldIndex()], key);
        if (result != 0) {
          return result;
        }
      }
      return 0;
    };
  }

  static int compare(@Nullable Object a, @Nullable Object b, RelFieldCollation key) {
    boolean descending = key.getDirection().isDescending();
    if (a == null || b == null) {
      descending =
          key.nullDirection == RelFieldCollation.NullDirection.UNSPECIFIED
              ? descending
              : key.nullDirection == RelFieldCollation.NullDirection.FIRST;
    }
    return descending ? SqlValues.compare(b, a) : SqlValues.compare(a, b);
  }

  @Override
  public double estimate(Execution execution) {
    return input.estimate(execution);
  }

  @Override
  boolean mayStopEarly(Execution execution) {
    return pushedDown && input.mayStopEarly(execution);
  }

  private boolean isInOrder(Execution execution) {
    return pushedDown && input.givesOrder(execution);
  }

  @Override
  PickedRows picking(Pick pick) {
    PickedRows picked = input.picking(pick);
    return execution -> isInOrder(execution) ? picked.open(execution) : null;
  }

  @Override
  RowCursor rows(Execution execution) {
    if (isInOrder(execution)) {
      return input.open(execution);
    }
    return firstRows(
        input.open(execution), order, bounds.end(execution), execution.hold(this), execution);
  }

  /** Sorts a cursor's rows, of which only the first {@code wanted} need be kept, and closes it. */
  static RowCursor firstRows(
      RowCursor cursor,
      List<RelFieldCollation> order,
      long wanted,
      MemoryReservation reservation,
      Execution execution) {
    Comparator<@Nullable Object[]> comparator = comparator(order);
    Comparator<@Nullable Object[]> cancellable =
        (a, b) -> {
          execution.tick();
          return comparator.compare(a, b);
        };
    List<@Nullable Object[]> rows = new ArrayList<>();
    List<SpillFile.Run> runs = new ArrayList<>();
    reservation.spilling();
    try (RowCursor input = ParallelCursor.whole(cursor)) {
      @Nullable Object[] worst = null;
      for (@Nullable Object[] row = input.next(); row != null; row = input.next()) {
        if (worst == null || comparator.compare(row, worst) < 0) {
          reservation.list(row);
          rows.add(row);
        }
        if (rows.size() / 2 > wanted
            && (rows.size() > LEAST_BUFFER || reservation.bytes() > LEAST_BUFFER_BYTES)) {
          rows.sort(cancellable);
          rows.subList((int) wanted, rows.size()).clear();
          worst = Iterables.getLast(rows);
          reservation.clear();
          rows.forEach(reservation::list);
        }
        if (reservation.isFull()) {
          rows.sort(cancellable);
          SpillFile.Run run = execution.spill().newRun();
          Iterables.limit(rows, Ints.saturatedCast(wanted)).forEach(run::add);
          run.finish();
          runs.add(run);
          rows.clear();
          reservation.clear();
        }
      }
    }
    rows.sort(cancellable);
    if (runs.isEmpty()) {
      return RowCursor.of(rows);
    }
    List<RowCursor> sorted = new ArrayList<>(Lists.transform(runs, SpillFile.Run::read));
    sorted.add(RowCursor.of(rows));
    return new MergingCursor<>(sorted, run -> run, cancellable, first -> {});
  }

  @Override
  public PlanStep explain(Execution execution) {
    if (isInOrder(execution)) {
      return input.explain(execution);
    }
    String keys =
        order.stream()
            .map(
                key ->
                    columns.get(key.getFieldIndex())
                        + (key.getDirection().isDescending() ? " DESC" : ""))
            .collect(joining(", "));
    return PlanStep.of(this, "Sort by " + keys, List.of(input.explain(execution)));
  }
}
