package io.keyway.planner.run.operator;

import static java.util.Objects.requireNonNull;

import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.Value;
import io.keyway.engine.request.RequestValues;
import io.keyway.planner.api.RowCursor;
import io.keyway.planner.run.explain.PlanStep;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.expression.Expression;
import io.keyway.planner.sql.value.Attributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * START AFTER: has a scan of a table begin just past a key, or at the start if that is all NULL.
 */
public final class ResumeOperator extends Operator {
  private final ReadOperator scan;
  private final CompiledExpressions key;

  /** The read must have no conditions and no index to choose, so that it is always that scan. */
  public ResumeOperator(ReadOperator scan, CompiledExpressions key) {
    this.scan = scan;
    this.key = key;
  }

  @Override
  public double estimate(Execution execution) {
    return scan.estimate(execution);
  }

  @Override
  boolean givesOrder(Execution execution) {
    return scan.givesOrder(execution);
  }

  @Override
  RowCursor rows(Execution execution) {
    scan.startAfter(values(execution), execution);
    return scan.open(execution);
  }

  private List<Value> values(Execution execution) {
    Table table = scan.table();
    List<String> names = table.primary().key();
    if (!Collections.disjoint(names, execution.snapshot().mixedDates(table))) {
      throw new KeywayException(
          SqlState.NOT_SUPPORTED,
          "The key of %s may hold mixed spellings of a date, so a date does not tell where to resume. Rewrite the keys in Keyway's spelling, or read the table in one query."
              .formatted(table.name()));
    }
    @Nullable Object[] cells = key.eval(Expression.noRow(), execution);
    List<Value> values = new ArrayList<>();
    for (int i = 0; i < cells.length; i++) {
      Object cell = cells[i];
      if (cell != null) {
        values.add(Attributes.assign(cell, requireNonNull(table.column(names.get(i)))));
      }
    }
    if (!values.isEmpty()
        && (values.size() < names.size()
            || !RequestValues.fitsKey(table, table.primary(), values))) {
      throw new KeywayException(
          SqlState.BAD_DATA,
          "START AFTER takes the whole key of a row of %s, or only NULLs for the first page."
              .formatted(table.name()));
    }
    return values;
  }

  @Override
  public PlanStep explain(Execution execution) {
    scan.startAfter(List.of(), execution);
    return PlanStep.of(
        this,
        "Start after (%s)".formatted(key.text(execution).list(key.nodes())),
        List.of(scan.explain(execution)));
  }
}
