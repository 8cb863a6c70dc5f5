package io.keyway.planner.run.plan;

import com.google.common.collect.AbstractIterator;
import io.keyway.engine.model.Item;
import io.keyway.engine.store.Capability;
import io.keyway.engine.store.Write;
import io.keyway.planner.api.RowCursor;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.expression.MemoryReservation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A statement's writes, worked out from its rows one at a time. It closes the rows at their end.
 */
final class Writes extends AbstractIterator<Write> {
  /** What a cell takes, beyond itself, as an item's attribute. */
  private static final int ATTRIBUTE_BYTES = 80;

  private final TableChange change;
  private final RowCursor rows;
  private final @Nullable BiConsumer<@Nullable Item, Item> rules;
  private final @Nullable WriteOutput output;
  private final List<@Nullable Object[]> given;
  private final Execution execution;
  private @Nullable MemoryReservation givenMemory;
  private final boolean storeKeepsAll;
  private final @Nullable EqualKeys equalKeys;
  private final List<Write> ofRow = new ArrayList<>(2);

  /**
   * Items leave their old keys before any takes a new one, so that {@code SET id = id + 1} works.
   */
  private final Deque<Write> last = new ArrayDeque<>(1);

  private @Nullable MemoryReservation reservation;
  private boolean ended;
  private long count;

  Writes(
      TableChange change,
      RowCursor rows,
      @Nullable RowRules rules,
      @Nullable WriteOutput output,
      Execution execution) {
    this.rules =
        rules == null ? null : rules.enforcer(execution.environment(), execution.control());
    this.output = output;
    this.given = output == null ? List.of() : new ArrayList<>();
    this.change = change;
    this.rows = rows;
    this.execution = execution;
    storeKeepsAll = !execution.store().has(Capability.SNAPSHOTS);
    EqualKeys.Search search = change.keySearch(execution.snapshot());
    equalKeys =
        search == EqualKeys.Search.NONE ? null : new EqualKeys(change.table(), search, execution);
  }

  /** How many rows it has taken. */
  long count() {
    return count;
  }

  @Override
  protected @Nullable Write computeNext() {
    execution.tick();
    @Nullable Object[] row = ended ? null : rows.next();
    if (row == null) {
      // Closing pays for the last page, which may fail, and must then undo the writes.
      if (!ended) {
        ended = true;
        rows.close();
        change.end(count);
      }
      return last.isEmpty() ? endOfData() : respelled(last.remove());
    }
    count++;
    ofRow.clear();
    change.add(row, ofRow, execution);
    Item after = ofRow.get(ofRow.size() - 1).after();
    if (rules != null && after != null) {
      rules.accept(ofRow.get(0).before(), after);
    }
    if (output != null) {
      give(output);
    }
    boolean moves = ofRow.size() > 1;
    if (moves) {
      last.add(ofRow.get(1));
    }
    if (moves || storeKeepsAll) {
      reservation = reservation == null ? execution.hold(change) : reservation;
      reservation.hash(row);
      reservation.add((long) ATTRIBUTE_BYTES * row.length);
    }
    return respelled(ofRow.get(0));
  }

  /** The output's row for each write so far. */
  List<@Nullable Object[]> output() {
    return given;
  }

  /**
   * It runs before the store has the write, so that an expression that fails undoes the statement.
   */
  private void give(WriteOutput wanted) {
    @Nullable Object[] row =
        wanted.row(ofRow.get(0).before(), ofRow.get(ofRow.size() - 1).after(), execution);
    givenMemory = givenMemory == null ? execution.hold(wanted) : givenMemory;
    givenMemory.list(row);
    given.add(row);
  }

  private Write respelled(Write write) {
    return equalKeys == null ? write : equalKeys.respelled(write);
  }
}
