package io.keyway.planner.run.operator;

import com.google.common.collect.Lists;
import io.keyway.planner.api.RowCursor;
import io.keyway.planner.run.explain.KnownValues;
import io.keyway.planner.run.explain.PlanStep;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.expression.Expression;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that the statement itself gives. */
public final class ValuesOperator extends Operator {
  private final List<List<Expression>> rows;
  private final List<Operator> computed;

  /** The expressions may read the rows that {@code computed} give, one each, as a single row. */
  public ValuesOperator(List<List<Expression>> rows, List<Operator> computed) {
    this.rows = rows;
    this.computed = computed;
  }

  @Override
  public double estimate(Execution execution) {
    return rows.size();
  }

  @Override
  RowCursor rows(Execution execution) {
    @Nullable Object[] shared =
        computed.isEmpty()
            ? Expression.noRow()
            : sideBySide(Lists.transform(computed, part -> part.readAll(execution)));
    return RowCursor.of(Lists.transform(rows, row -> Expression.evalAll(row, shared, execution)));
  }

  @Override
  public List<@Nullable Object[]> sketch(KnownValues known, String origin, Execution execution) {
    List<List<@Nullable Object[]>> parts =
        computed.stream().map(part -> part.sketch(known, origin, execution)).toList();
    List<@Nullable Object[]> sketch = new ArrayList<>();
    if (parts.stream().noneMatch(List::isEmpty)) {
      @Nullable Object[] shared = sideBySide(parts);
      rows.forEach(row -> sketch.add(row.stream().map(cell -> known.cell(cell, shared)).toArray()));
    }
    return sketch;
  }

  private static @Nullable Object[] sideBySide(List<List<@Nullable Object[]>> parts) {
    return parts.stream().flatMap(part -> Arrays.stream(part.get(0))).toArray();
  }

  @Override
  public PlanStep explain(Execution execution) {
    return PlanStep.of(
        this,
        rows.size() == 1 ? "1 row of values" : rows.size() + " rows of values",
        computed.stream().map(part -> part.explain(execution)).toList());
  }
}
