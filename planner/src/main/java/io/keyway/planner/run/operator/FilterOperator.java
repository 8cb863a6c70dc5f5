package io.keyway.planner.run.operator;

import io.keyway.planner.api.RowCursor;
import io.keyway.planner.run.explain.PlanStep;
import io.keyway.planner.run.expression.Execution;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps the rows that meet conditions which no read could take over. */
public final class FilterOperator extends Operator {
  private static final double PASSES = 0.5;

  private final Operator input;
  private final CompiledExpressions conditions;

  public FilterOperator(Operator input, CompiledExpressions conditions) {
    this.input = input;
    this.conditions = conditions;
  }

  @Override
  public double estimate(Execution execution) {
    return input.estimate(execution) * PASSES;
  }

  @Override
  void narrow(int field, Supplier<Predicate<@Nullable Object>> keys, Execution execution) {
    input.narrow(field, keys, execution);
  }

  @Override
  RowCursor rows(Execution execution) {
    return ParallelCursor.staged(
        input.open(execution),
        execution,
        (rows, own) -> RowCursors.filter(rows, row -> conditions.holds(row, own)));
  }

  @Override
  public PlanStep explain(Execution execution) {
    return PlanStep.of(this, "Filter", List.of(input.explain(execution)))
        .withFilter(conditions.condition(execution))
        .withInputs(conditions.subquerySteps(execution));
  }
}
