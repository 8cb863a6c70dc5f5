package io.keyway.planner.run.operator;

import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.Wording;
import io.keyway.planner.run.explain.PlanStep;
import io.keyway.planner.run.expression.Execution;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a MERGE or an ON CONFLICT may do with a row.
 *
 * @param matched whether it is for a row that has an item in the target
 * @param condition nothing, or what must hold of the row
 * @param values what it stores, which is computed only if the clause is taken
 * @param action its place among the statement's actions; {@link #NOTHING} for DO NOTHING
 */
public record MergeClause(
    boolean matched, CompiledExpressions condition, CompiledExpressions values, int action) {
  public static final int NOTHING = -1;

  /**
   * The row for its action: the stored item if there is one, then the values, and last the action.
   */
  @Nullable Object[] row(@Nullable Item stored, @Nullable Object[] joined, Execution execution) {
    @Nullable Object[] cells = values.eval(joined, execution);
    int first = stored == null ? 0 : 1;
    @Nullable Object[] row = new Object[first + cells.length + 1];
    row[0] = stored;
    System.arraycopy(cells, 0, row, first, cells.length);
    row[row.length - 1] = action;
    return row;
  }

  /** The fields of the joined row that it reads. */
  public ImmutableBitSet reads() {
    return condition.reads().union(values.reads());
  }

  List<PlanStep> subquerySteps(Execution execution) {
    return Stream.concat(
            condition.subquerySteps(execution).stream(), values.subquerySteps(execution).stream())
        .toList();
  }

  static KeywayException hitTwice(String statement, Table table, Item item) {
    return new KeywayException(
        SqlState.TOO_MANY_ROWS,
        "%s cannot change item %s of %s a second time. Give it one row for each item."
            .formatted(statement, Wording.key(table, item), table.name()));
  }
}
