package io.keyway.planner.run.operator;

import static java.util.Objects.requireNonNull;

import io.keyway.engine.model.Column;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.ItemRules;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.Value;
import io.keyway.planner.api.RowCursor;
import io.keyway.planner.run.explain.PlanStep;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.expression.MemoryReservation;
import io.keyway.planner.sql.ast.Name;
import io.keyway.planner.sql.bind.Relation;
import io.keyway.planner.sql.value.Attributes;
import io.keyway.planner.sql.value.SqlValues;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * ON CONFLICT: looks up the keys of the items that an INSERT proposes, a batch at a time, and gives
 * a row for each item to insert and for each to update.
 */
public final class ConflictOperator extends Operator {
  /** The action for a row that holds an item to insert. */
  public static final int INSERT = 0;

  /**
   * A key on which items conflict.
   *
   * @param lookup reads the stored items that have some values of the columns
   * @param itemField where its rows have the item
   */
  public record Arbiter(List<Column> columns, ReadOperator lookup, int itemField) {
    /** The item's cells in these columns; null if one is NULL, since that equals nothing. */
    private @Nullable Object @Nullable [] cells(Item item) {
      @Nullable Object[] cells = new Object[columns.size()];
      for (int i = 0; i < cells.length; i++) {
        cells[i] = Attributes.toCell(item.get(columns.get(i).name()), columns.get(i).type());
        if (cells[i] == null) {
          return null;
        }
      }
      return cells;
    }
  }

  /**
   * DO UPDATE. Its clause reads a row of the stored item's fields, followed by the proposed item's.
   */
  public static final class Update {
    private final MergeClause clause;
    private final Function<@Nullable Object[], Item> updated;
    private final ItemDecoder storedFields;
    private final ItemDecoder proposedFields;
    private final int storedWidth;
    private final int proposedWidth;

    /** {@code updated} gives the item that a row of the clause leaves. */
    public Update(
        MergeClause clause,
        Relation stored,
        Relation proposed,
        Function<@Nullable Object[], Item> updated) {
      this.clause = clause;
      this.updated = updated;
      this.storedWidth = stored.columns().size();
      this.proposedWidth = proposed.columns().size();
      ImmutableBitSet own = ImmutableBitSet.range(storedWidth);
      this.storedFields = new ItemDecoder(stored, clause.reads().intersect(own));
      this.proposedFields =
          new ItemDecoder(proposed, clause.reads().except(own).shift(-storedWidth));
    }

    /** Null if the WHERE does not hold. */
    private @Nullable Object @Nullable [] row(Item stored, Item proposed, Execution execution) {
      @Nullable Object[] both = new Object[storedWidth + proposedWidth];
      @Nullable Object[] excluded = new Object[proposedWidth];
      storedFields.decode(stored, both);
      proposedFields.decode(proposed, excluded);
      System.arraycopy(excluded, 0, both, storedWidth, proposedWidth);
      return clause.condition().holds(both, execution) ? clause.row(stored, both, execution) : null;
    }
  }

  private final Operator source;
  private final BiFunction<@Nullable Object[], Execution, Item> proposal;
  private final Table table;
  private final ItemRules rules;
  private final List<Arbiter> arbiters;
  private final @Nullable Update update;

  /**
   * {@code proposal} makes an item of a row of the source. {@code update} is null for DO NOTHING.
   */
  public ConflictOperator(
      Operator source,
      BiFunction<@Nullable Object[], Execution, Item> proposal,
      Table table,
      List<Arbiter> arbiters,
      @Nullable Update update) {
    this.source = source;
    this.proposal = proposal;
    this.table = table;
    this.rules = new ItemRules(table);
    this.arbiters = arbiters;
    this.update = update;
  }

  @Override
  public double estimate(Execution execution) {
    return source.estimate(execution);
  }

  @Override
  RowCursor rows(Execution execution) {
    RowCursor rows = source.open(execution);
    return RowCursors.concat(new Batches(rows, execution), rows);
  }

  /** One run. The lookups do not see the statement's own writes, so it keeps track of those. */
  private final class Batches implements RowCursors.Series {
    private final RowCursor rows;
    private final Execution execution;
    private final MemoryReservation reservation;

    /** For each arbiter, its values in the items that the statement has inserted or updated. */
    private final List<Set<List<@Nullable Object>>> written = new ArrayList<>();

    /**
     * The keys of the stored items that it has updated, and that may have lost their old values.
     */
    private final Set<List<Value>> updated = new HashSet<>();

    Batches(RowCursor rows, Execution execution) {
      this.rows = rows;
      this.execution = execution;
      this.reservation = execution.hold(ConflictOperator.this);
      arbiters.forEach(arbiter -> written.add(new HashSet<>()));
    }

    @Override
    public @Nullable RowCursor next() {
      List<Item> batch = new ArrayList<>();
      @Nullable Object[] row;
      while (batch.size() < JoinOperator.MAX_BATCH && (row = rows.next()) != null) {
        execution.tick();
        batch.add(proposal.apply(row, execution));
      }
      if (batch.isEmpty()) {
        return null;
      }
      List<Map<List<@Nullable Object>, Item>> found =
          arbiters.stream().map(arbiter -> lookUp(arbiter, batch)).toList();
      List<@Nullable Object[]> actions = new ArrayList<>();
      for (Item proposed : batch) {
        @Nullable Object[] action = decide(proposed, found);
        if (action != null) {
          actions.add(action);
        }
      }
      return RowCursor.of(actions);
    }

    private Map<List<@Nullable Object>, Item> lookUp(Arbiter arbiter, List<Item> batch) {
      List<@Nullable Object[]> tuples =
          batch.stream().map(arbiter::cells).filter(Objects::nonNull).toList();
      Map<List<@Nullable Object>, Item> found = new HashMap<>();
      if (tuples.isEmpty()) {
        return found;
      }
      arbiter.lookup().supply(tuples, execution);
      try (RowCursor stored = arbiter.lookup().open(execution)) {
        for (@Nullable Object[] row = stored.next(); row != null; row = stored.next()) {
          Item item = (Item) requireNonNull(row[arbiter.itemField()]);
          @Nullable Object[] cells = arbiter.cells(item);
          if (cells != null) {
            found.putIfAbsent(SqlValues.rowKey(cells), item);
          }
        }
      }
      return found;
    }

    private @Nullable Object @Nullable [] decide(
        Item proposed, List<Map<List<@Nullable Object>, Item>> found) {
      // As in PostgreSQL, a row that lacks a required value fails even if it would conflict.
      rules.checkDeclarations(proposed);
      for (int i = 0; i < arbiters.size(); i++) {
        @Nullable Object[] cells = arbiters.get(i).cells(proposed);
        if (cells == null) {
          continue;
        }
        List<@Nullable Object> values = SqlValues.rowKey(cells);
        if (written.get(i).contains(values)) {
          if (update != null) {
            throw MergeClause.hitTwice("ON CONFLICT DO UPDATE", table, proposed);
          }
          return null;
        }
        Item stored = found.get(i).get(values);
        if (stored != null && !updated.contains(table.keyOf(stored))) {
          return update == null ? null : update(update, stored, proposed);
        }
      }
      noteWritten(proposed);
      return new Object[] {proposed, INSERT};
    }

    private @Nullable Object @Nullable [] update(Update action, Item stored, Item proposed) {
      @Nullable Object[] row = action.row(stored, proposed, execution);
      if (row != null) {
        updated.add(table.keyOf(stored));
        noteWritten(action.updated.apply(row));
      }
      return row;
    }

    private void noteWritten(Item item) {
      for (int i = 0; i < arbiters.size(); i++) {
        @Nullable Object[] cells = arbiters.get(i).cells(item);
        if (cells != null) {
          reservation.isNew(cells, written.get(i));
        }
      }
    }
  }

  @Override
  public PlanStep explain(Execution execution) {
    List<PlanStep> inputs = new ArrayList<>(List.of(source.explain(execution)));
    for (Arbiter arbiter : arbiters) {
      List<String> names =
          arbiter.columns().stream()
              .map(column -> "excluded." + Name.display(column.name()))
              .toList();
      arbiter.lookup().expect(Math.max(1, source.estimate(execution)), names, execution);
      inputs.add(arbiter.lookup().explain(execution));
    }
    if (update != null) {
      inputs.addAll(update.clause.subquerySteps(execution));
    }
    return PlanStep.of(
            this, update == null ? "On conflict, do nothing" : "On conflict, update", inputs)
        .withFilter(update == null ? null : update.clause.condition().condition(execution));
  }
}
