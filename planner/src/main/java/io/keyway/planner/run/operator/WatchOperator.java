package io.keyway.planner.run.operator;

import io.keyway.engine.model.Item;
import io.keyway.engine.model.Table;
import io.keyway.engine.store.Meter;
import io.keyway.engine.store.Transaction;
import io.keyway.planner.api.CancellableMeter;
import io.keyway.planner.api.RowCursor;
import io.keyway.planner.run.explain.PlanStep;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.expression.MemoryReservation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * FOR UPDATE. Each row of its input ends with the items that it came from, which the transaction is
 * given to watch. All rows are read first, so that none is given that is not watched.
 */
public final class WatchOperator extends Operator {
  private final Operator input;
  private final int width;
  private final List<Table> tables;

  /** The input has {@code width} columns, and then an item, or NULL, for each table. */
  public WatchOperator(Operator input, int width, List<Table> tables) {
    this.input = input;
    this.width = width;
    this.tables = tables;
  }

  @Override
  public double estimate(Execution execution) {
    return input.estimate(execution);
  }

  @Override
  RowCursor rows(Execution execution) {
    Transaction transaction = execution.watcher();
    RowCursor rows = input.open(execution);
    return RowCursors.map(
        transaction == null ? rows : watched(rows, transaction, execution),
        row -> Arrays.copyOf(row, width));
  }

  private RowCursor watched(RowCursor rows, Transaction transaction, Execution execution) {
    List<@Nullable Object[]> all = new ArrayList<>();
    MemoryReservation reservation = execution.hold(this);
    try (rows) {
      @Nullable Object[] row;
      while (all.size() < execution.control().maxRows() && (row = rows.next()) != null) {
        reservation.list(row);
        all.add(row);
      }
    }
    for (int i = 0; i < tables.size(); i++) {
      int field = width + i;
      List<Item> items =
          all.stream().map(row -> (Item) row[field]).filter(Objects::nonNull).toList();
      transaction.watch(
          tables.get(i), items, new CancellableMeter(Meter.NONE, execution.control()));
    }
    return RowCursor.of(all);
  }

  @Override
  public PlanStep explain(Execution execution) {
    return PlanStep.of(
        this, "Check at commit that the rows are unchanged", List.of(input.explain(execution)));
  }
}
