package io.keyway.planner.run.operator;

import com.google.common.base.CaseFormat;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import io.keyway.planner.api.RowCursor;
import io.keyway.planner.run.explain.PlanStep;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.sql.function.Type;
import io.keyway.planner.sql.value.SqlValues;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** UNION, INTERSECT and EXCEPT. */
public final class SetOperator extends Operator {
  private final SqlKind kind;
  private final boolean all;
  private final List<Operator> inputs;
  private final List<Type> columns;

  public SetOperator(SqlKind kind, boolean all, List<Operator> inputs, List<Type> columns) {
    this.columns = columns;
    this.kind = kind;
    this.all = all;
    this.inputs = inputs;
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
    List<Multiset<List<@Nullable Object>>> others = new ArrayList<>();
    for (Operator input : inputs.subList(1, inputs.size())) {
      others.add(
          HashMultiset.create(
              Lists.transform(input.readAll(execution), row -> SqlValues.rowKey(widen(row)))));
    }
    return RowCursors.filter(
        distinct(open(inputs.get(0), execution), execution),
        row -> {
          List<@Nullable Object> key = SqlValues.rowKey(row);
          return kind == SqlKind.INTERSECT
              ? others.stream().allMatch(other -> other.remove(key))
              : others.stream().noneMatch(other -> other.remove(key));
        });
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
