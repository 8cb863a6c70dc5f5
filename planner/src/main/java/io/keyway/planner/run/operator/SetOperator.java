package io.keyway.planner.run.operator;

import com.google.common.base.CaseFormat;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import io.keyway.planner.api.RowCursor;
import io.keyway.planner.run.explain.PlanStep;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.expression.MemoryReservation;
import io.keyway.planner.sql.function.Type;
import io.keyway.planner.sql.value.SqlValues;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** UNION, INTERSECT and EXCEPT. */
public final class SetOperator extends Operator {
  private final SqlKind kind;
  private final boolean all;
  private final List<Operator> inputs;
  private final List<Type> columns;

  /** For each input, what its rows are held under. The input may hold rows under itself. */
  private final List<Object> steps;

  public SetOperator(SqlKind kind, boolean all, List<Operator> inputs, List<Type> columns) {
    this.columns = columns;
    this.kind = kind;
    this.all = all;
    this.inputs = inputs;
    this.steps = inputs.stream().map(input -> new Object()).toList();
  }

  @Override
  public double estimate(Execution execution) {
    return kind == SqlKind.UNION
        ? inputs.stream().mapToDouble(input -> input.estimate(execution)).sum()
        : inputs.get(0).estimate(execution);
  }

  @Override
  RowCursor rows(Execution execution) {
    if (kind == SqlKind.UNION) {
      return distinct(RowCursors.concat(inputs, input -> open(input, execution)), execution);
    }
    return upTo(inputs.size() - 1, execution);
  }

  /** The INTERSECT or EXCEPT of the inputs up to this one. */
  private RowCursor upTo(int last, Execution execution) {
    Operator input = inputs.get(last);
    return last == 0
        ? distinct(open(input, execution), execution)
        : matched(
            () -> upTo(last - 1, execution), open(input, execution), steps.get(last), 0, execution);
  }

  /**
   * The left rows that are, or are not, among the right ones. If those do not fit in memory, both
   * are divided.
   */
  private RowCursor matched(
      Supplier<RowCursor> left, RowCursor right, Object step, int level, Execution execution) {
    MemoryReservation reservation = execution.hold(step).spilling();
    Multiset<List<@Nullable Object>> keys = HashMultiset.create();
    List<@Nullable Object[]> distinct = new ArrayList<>();
    SpilledPartitions rights = null;
    try (right) {
      for (@Nullable Object[] row; rights == null && (row = right.next()) != null; ) {
        if (keys.add(SqlValues.rowKey(row), 1) == 0) {
          reservation.hash(row);
          distinct.add(row);
        }
        if (reservation.isFull() && level <= SpilledPartitions.MAX_LEVEL) {
          Iterable<@Nullable Object[]> held =
              Iterables.concat(
                  Iterables.transform(
                      distinct,
                      each -> Collections.nCopies(keys.count(SqlValues.rowKey(each)), each)));
          rights = SpilledPartitions.of(held, right, SqlValues::rowKey, level, execution);
        }
      }
    }
    if (rights == null) {
      return RowCursors.filter(
          left.get(), row -> keys.remove(SqlValues.rowKey(row)) == (kind == SqlKind.INTERSECT));
    }
    keys.clear();
    distinct.clear();
    reservation.clear();
    return inParts(
        SpilledPartitions.of(List.of(), left.get(), SqlValues::rowKey, level, execution),
        rights,
        step,
        level,
        execution);
  }

  private RowCursor inParts(
      SpilledPartitions lefts,
      SpilledPartitions rights,
      Object step,
      int level,
      Execution execution) {
    return RowCursors.concat(
        SpilledPartitions.NUMBERS,
        number ->
            matched(() -> lefts.read(number), rights.read(number), step, level + 1, execution));
  }

  private RowCursor open(Operator input, Execution execution) {
    return RowCursors.map(input.open(execution), this::widen);
  }

  /** An exact number in a DOUBLE column must be a DOUBLE before it is compared. */
  private @Nullable Object[] widen(@Nullable Object[] row) {
    if (!columns.contains(Type.DOUBLE)) {
      return row;
    }
    @Nullable Object[] widened = new Object[row.length];
    for (int i = 0; i < columns.size(); i++) {
      Object cell = row[i];
      widened[i] = cell == null ? null : columns.get(i).widen(cell);
    }
    return widened;
  }

  private RowCursor distinct(RowCursor rows, Execution execution) {
    return all ? rows : new DistinctCursor(rows, execution.hold(this), 0, execution);
  }

  @Override
  public PlanStep explain(Execution execution) {
    return PlanStep.of(
        this,
        CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, kind.name()) + (all ? " all" : ""),
        inputs.stream().map(input -> input.explain(execution)).toList());
  }
}
