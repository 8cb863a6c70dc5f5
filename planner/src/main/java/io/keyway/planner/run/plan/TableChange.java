package io.keyway.planner.run.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.Constraint;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.Value;
import io.keyway.engine.store.Capability;
import io.keyway.engine.store.Consistency;
import io.keyway.engine.store.Footprint;
import io.keyway.engine.store.Meter;
import io.keyway.engine.store.ReadOptions;
import io.keyway.engine.store.Snapshot;
import io.keyway.engine.store.Write;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.usage.StatementUse;
import io.keyway.planner.run.usage.WriteShape;
import io.keyway.planner.sql.ast.Name;
import io.keyway.planner.sql.bind.Relation;
import io.keyway.planner.sql.value.Attributes;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What an INSERT, UPSERT, UPDATE, DELETE or EXISTS does with each row of its source. */
sealed interface TableChange {
  Table table();

  /** The step's words in EXPLAIN. */
  String words();

  default WriteShape shape() {
    if (this instanceof Insert insert) {
      return shape(
          insert.replaces() ? WriteShape.Kind.UPSERT : WriteShape.Kind.INSERT,
          insert.items().columns());
    }
    return shape(
        this instanceof Delete ? WriteShape.Kind.DELETE : WriteShape.Kind.UPDATE,
        Lists.transform(changed(), AssignmentTarget::column));
  }

  private WriteShape shape(WriteShape.Kind kind, List<Column> columns) {
    return new WriteShape(
        table().name(), kind, columns.stream().map(Column::name).distinct().toList());
  }

  /** The places that an UPDATE sets or removes. */
  private List<AssignmentTarget> changed() {
    return this instanceof Update update
        ? Stream.concat(update.targets().stream(), update.removals().targets().stream()).toList()
        : List.of();
  }

  /**
   * The attributes that the statement may read, judging by the names that it mentions, and those
   * that it sets.
   */
  default Footprint footprint(Predicate<String> mentioned) {
    Set<String> read = new LinkedHashSet<>();
    table().columns().stream().map(Column::name).filter(mentioned).forEach(read::add);
    Set<String> assigned = new LinkedHashSet<>();
    for (AssignmentTarget target : changed()) {
      assigned.add(target.column().name());
      if (!target.path().isEmpty()) {
        read.add(target.column().name());
      }
    }
    // Two updates that each pass a CHECK of several columns could break it between them.
    for (Constraint.Check check : table().details().constraints(Constraint.Check.class)) {
      if (check.columns().size() > 1 && !Collections.disjoint(check.columns(), assigned)) {
        read.addAll(check.columns());
      }
    }
    // Two updates that each keep an index's key whole could split it between them.
    for (Index index : table().indexes()) {
      if (index.keysTogether() && !Collections.disjoint(index.key(), assigned)) {
        read.addAll(index.key());
      }
    }
    return new Footprint(mentioned.test(Relation.ITEM_JSON.name()) ? null : read, assigned);
  }

  /** What it must read to tell whether a key that it writes is taken, in another spelling. */
  default EqualKeys.Search keySearch(Snapshot snapshot) {
    boolean makesKeys =
        this instanceof Insert
            || (this instanceof Update update
                && update.targets().stream()
                    .anyMatch(t -> table().primary().isKey(t.column().name())));
    return makesKeys ? EqualKeys.Search.of(table(), snapshot) : EqualKeys.Search.NONE;
  }

  /** Adds one write or, for an item that moves to another key, its delete and its insert. */
  void add(@Nullable Object[] row, List<Write> writes, Execution execution);

  /** Called when the rows have ended, with their number. */
  default void end(long rows) {}

  /** Stores new items. */
  record Insert(Table table, boolean replaces, ItemAssembler items) implements TableChange {
    @Override
    public String words() {
      return (replaces ? "Upsert into " : "Insert into ") + Name.display(table.name());
    }

    @Override
    public void add(@Nullable Object[] row, List<Write> writes, Execution execution) {
      Item item = items.item(row, execution);
      writes.add(replaces ? new Write.Put(item) : new Write.Insert(item));
      StatementUse use = execution.accounting().use();
      if (replaces && use != null && !execution.store().has(Capability.PUSH_DOWN)) {
        recordChanges(item, use, execution);
      }
    }

    /**
     * Tells the advisor which columns an UPSERT changes. The read has a snapshot of its own, so
     * that it cannot make a transaction conflict.
     */
    private void recordChanges(Item item, StatementUse use, Execution execution) {
      int items = use.sampleUpsert();
      if (items == 0) {
        return;
      }
      try (Snapshot committed = execution.store().snapshot()) {
        // The write itself reports a missing key, or a table that has changed.
        if (table.primary().key().stream().anyMatch(name -> item.get(name) == null)
            || !table.equals(committed.catalog().find(table.name()))) {
          return;
        }
        Item before =
            committed.get(
                table, table.keyOf(item), new ReadOptions(Consistency.EVENTUAL, Meter.UNBILLED));
        if (before == null) {
          use.added(table, items);
        } else {
          use.updated(before, item.attributes(), items);
        }
      }
    }
  }

  /** Each row is a stored item, then a value for each target. Other attributes are kept. */
  record Update(Table table, List<AssignmentTarget> targets, Removals removals)
      implements TableChange {
    @Override
    public String words() {
      return "Update " + Name.display(table.name());
    }

    @Override
    public void add(@Nullable Object[] row, List<Write> writes, Execution execution) {
      Item before = (Item) requireNonNull(row[0]);
      Map<String, Value> attributes = new LinkedHashMap<>(before.attributes());
      boolean moves = false;
      for (int i = 0; i < targets.size(); i++) {
        Column column = targets.get(i).column();
        targets.get(i).assign(attributes, row[i + 1]);
        if (table.primary().isKey(column.name())) {
          Value old = requireNonNull(before.get(column.name()));
          if (isSame(old, attributes.get(column.name()), column.type())) {
            attributes.put(column.name(), old);
          } else {
            moves = true;
          }
        }
      }
      removals.apply(before, attributes);
      StatementUse use = execution.accounting().use();
      if (use != null) {
        use.updated(before, attributes, 1);
      }
      if (moves) {
        writes.add(new Write.Delete(before));
        writes.add(new Write.Insert(Item.of(attributes)));
      } else {
        writes.add(new Write.Update(before, Item.of(attributes)));
      }
    }

    /**
     * When an UPDATE sets a date key to the value that it has, the stored spelling is kept, since
     * the program that wrote the item may look it up by that text.
     */
    private static boolean isSame(Value old, @Nullable Value value, ColumnType type) {
      return old.equals(value)
          || (type.holdsDates()
              && Objects.equals(Attributes.toCell(old, type), Attributes.toCell(value, type)));
    }
  }

  /**
   * Writes each item back unchanged, so that the commit fails if the condition has ceased to hold.
   */
  record Check(Table table) implements TableChange {
    @Override
    public String words() {
      return "Check " + Name.display(table.name());
    }

    @Override
    public void add(@Nullable Object[] row, List<Write> writes, Execution execution) {
      Item item = (Item) requireNonNull(row[0]);
      writes.add(new Write.Update(item, item));
    }

    @Override
    public void end(long rows) {
      if (rows == 0) {
        throw new KeywayException(
            SqlState.CHECK_FAILED,
            "EXISTS found no item of %s that meets its condition. Roll back what depends on it."
                .formatted(table.name()));
      }
    }
  }

  /** MERGE, or INSERT with ON CONFLICT. */
  record Merge(Table table, MergeActions actions) implements TableChange {
    @Override
    public String words() {
      return actions.words();
    }

    @Override
    public WriteShape shape() {
      return actions.shape();
    }

    @Override
    public Footprint footprint(Predicate<String> mentioned) {
      return actions.footprint(mentioned);
    }

    @Override
    public EqualKeys.Search keySearch(Snapshot snapshot) {
      return actions.keySearch(snapshot);
    }

    @Override
    public void add(@Nullable Object[] row, List<Write> writes, Execution execution) {
      actions.add(row, writes, execution);
    }
  }

  /** Each row is a stored item. */
  record Delete(Table table) implements TableChange {
    @Override
    public String words() {
      return "Delete from " + Name.display(table.name());
    }

    @Override
    public void add(@Nullable Object[] row, List<Write> writes, Execution execution) {
      writes.add(new Write.Delete((Item) requireNonNull(row[0])));
    }
  }
}
