package io.keyway.planner.run.operator;

import io.keyway.planner.api.RowCursor;
import io.keyway.planner.run.explain.KnownValues;
import io.keyway.planner.run.explain.PlanStep;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.expression.RowSource;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** A step of a plan that gives rows. */
public abstract class Operator implements RowSource {
  @Override
  public final RowCursor open(Execution execution) {
    return execution.accounting().counters(this) == null
        ? rows(execution)
        : RowCursors.counted(this, execution, this::rows);
  }

  /** The steps that this execution takes, or took. Reads nothing. */
  public abstract PlanStep explain(Execution execution);

  /**
   * Its rows as far as they are known without reading, with a {@link StandIn} for each other cell.
   * One row may stand for all. Empty if nothing is known.
   *
   * @param origin names the steps that read its input
   */
  public List<@Nullable Object[]> sketch(KnownValues known, String origin, Execution execution) {
    return List.of();
  }

  abstract RowCursor rows(Execution execution);

  /** Some fields of a row, and the position that each takes in a row of another width. */
  record Pick(List<Integer> fields, List<Integer> positions, int width) {}

  /** Opens rows that are cut down to a {@link Pick}, or gives null if this execution cannot. */
  interface PickedRows {
    PickedRows NEVER = execution -> null;

    @Nullable RowCursor open(Execution execution);
  }

  /** A way to have a read decode straight into a select list's rows, with no wider row between. */
  PickedRows picking(Pick pick) {
    return PickedRows.NEVER;
  }

  /**
   * Says that the next opening is for a join, which drops every row whose field has none of these
   * hash keys. The operator may leave such rows out.
   */
  void narrow(int field, Supplier<Predicate<@Nullable Object>> keys, Execution execution) {}

  /**
   * Fields on which rows from different parts of a {@link ParallelCursor} always differ, as a
   * partition key does between a scan's segments. Empty if none are known.
   */
  ImmutableBitSet dividedBy(Execution execution) {
    return ImmutableBitSet.of();
  }

  /** Whether the rows come in the order that was pushed down to this operator. */
  boolean givesOrder(Execution execution) {
    return false;
  }

  /** Whether the first row in that order may be found without reading all the rows. */
  boolean mayStopEarly(Execution execution) {
    return false;
  }
}
