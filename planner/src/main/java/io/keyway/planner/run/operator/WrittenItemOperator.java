package io.keyway.planner.run.operator;

import static java.util.Objects.requireNonNull;

import io.keyway.engine.model.Item;
import io.keyway.planner.api.RowCursor;
import io.keyway.planner.run.explain.PlanStep;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.sql.bind.Relation;
import io.keyway.planner.sql.bind.Star;
import java.util.List;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Gives the row of the item that a write has just made, for its RETURNING list to read. */
public final class WrittenItemOperator extends Operator {
  private final int slot;
  private final int width;
  private final ItemDecoder decoder;
  private final @Nullable StarWatch starWatch;

  /** An operator that finds the item in this slot of the execution. */
  public WrittenItemOperator(Relation relation, ImmutableBitSet needed, int slot) {
    this.slot = slot;
    this.width = relation.columns().size();
    this.decoder = new ItemDecoder(relation, needed);
    Star star = relation.star();
    this.starWatch = star == null ? null : new StarWatch(relation.table(), star);
  }

  @Override
  public double estimate(Execution execution) {
    return 1;
  }

  @Override
  RowCursor rows(Execution execution) {
    Item item = (Item) requireNonNull(execution.get(slot));
    @Nullable Object[] row = new Object[width];
    decoder.decode(item, row);
    if (starWatch != null) {
      starWatch.check(item, execution);
    }
    return RowCursor.of(List.<@Nullable Object[]>of(row));
  }

  @Override
  public PlanStep explain(Execution execution) {
    return PlanStep.of(this, "Return each row that is written", List.of());
  }
}
