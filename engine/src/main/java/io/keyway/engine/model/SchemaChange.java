package io.keyway.engine.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A change to the catalog. Names are exact. */
public sealed interface SchemaChange {
  record CreateTable(Table table) implements SchemaChange {}

  /** With {@code cascade}, the views that read the table go too; without, they forbid the drop. */
  record DropTable(String table, boolean cascade) implements SchemaChange {}

  record TruncateTable(String table) implements SchemaChange {}

  record RenameTable(String table, String to) implements SchemaChange {}

  /** Several steps on one table. A store with snapshots makes all of them or none. */
  record AlterTable(String table, List<TableStep> steps) implements SchemaChange {
    public AlterTable(String table, TableStep step) {
      this(table, List.of(step));
    }

    public boolean readsItems() {
      return steps.stream().anyMatch(TableStep::readsItems);
    }

    /** Whether a step changes the item. Throws if the item forbids a step before that one. */
    public boolean affects(Table owner, Item item) {
      return steps.stream().anyMatch(step -> step.affects(owner, item));
    }

    /** The item after all steps. Throws if it forbids one. */
    public Item applyTo(Table owner, Item stored) {
      Item item = stored;
      for (TableStep step : steps) {
        item = step.affects(owner, item) ? step.applyTo(item) : item;
      }
      return item;
    }
  }

  /** Sets a GSI's capacity or, with no index, the table's. Null throughput is on-demand billing. */
  record SetThroughput(String table, @Nullable String index, @Nullable Throughput throughput)
      implements SchemaChange {}

  record SetTtl(String table, @Nullable String attribute) implements SchemaChange {}

  record CreateIndex(String table, Index index) implements SchemaChange {}

  record DropIndex(String table, String index) implements SchemaChange {}

  record SetKeysTogether(String table, String index, boolean together) implements SchemaChange {}

  /** Creates a sequence or, with {@code replace}, changes the one of its name. */
  record CreateSequence(Sequence sequence, boolean replace) implements SchemaChange {}

  record DropSequence(String sequence) implements SchemaChange {}

  record CreateView(View view, boolean replace) implements SchemaChange {}

  record DropView(String view, boolean cascade) implements SchemaChange {}
}
