package io.keyway.planner.run.operator;

import io.keyway.engine.model.Item;
import io.keyway.engine.model.Table;
import io.keyway.planner.api.RowCursor;
import io.keyway.planner.run.explain.PlanStep;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.expression.MemoryReservation;
import io.keyway.planner.sql.value.Document;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes the first WHEN clause that fits each row of a MERGE's source, joined with its target. */
public final class MergeOperator extends Operator {
  private final Operator joined;
  private final Table table;
  private final int itemField;
  private final List<MergeClause> clauses;

  /** The joined row has the target's item at {@code itemField}, or NULL if it has none. */
  public MergeOperator(Operator joined, Table table, int itemField, List<MergeClause> clauses) {
    this.joined = joined;
    this.table = table;
    this.itemField = itemField;
    this.clauses = clauses;
  }

  @Override
  public double estimate(Execution execution) {
    return joined.estimate(execution);
  }

  @Override
  RowCursor rows(Execution execution) {
    MemoryReservation reservation = execution.hold(this);
    Set<List<@Nullable Object>> changed = new HashSet<>();
    return RowCursors.map(
        joined.open(execution),
        row -> {
          Item stored = (Item) row[itemField];
          MergeClause clause = firstFitting(stored != null, row, execution);
          if (clause == null || clause.action() == MergeClause.NOTHING) {
            return null;
          }
          if (stored != null
              && !reservation.isNew(
                  table.keyOf(stored).stream().map(Document::cell).toArray(), changed)) {
            throw MergeClause.hitTwice("MERGE", table, stored);
          }
          return clause.row(stored, row, execution);
        });
  }

  private @Nullable MergeClause firstFitting(
      boolean matched, @Nullable Object[] row, Execution execution) {
    for (MergeClause clause : clauses) {
      if (clause.matched() == matched && clause.condition().holds(row, execution)) {
        return clause;
      }
    }
    return null;
  }

  @Override
  public PlanStep explain(Execution execution) {
    return PlanStep.of(
            this, "Take each row's first WHEN clause that fits", List.of(joined.explain(execution)))
        .withInputs(
            clauses.stream().flatMap(clause -> clause.subquerySteps(execution).stream()).toList());
  }
}
