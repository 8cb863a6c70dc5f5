package io.keyway.engine.embedded;

import static java.util.Objects.requireNonNull;

import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.UniqueKey;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A catalog, with the layout of each of its tables. Immutable. */
final class Schema {
  /** The tree's first space holds the {@link SystemRecords}. */
  static final int SYSTEM_SPACE = 0;

  private final Catalog catalog;
  private final int nextSpace;
  private final List<TableLayout> layouts;
  private final Map<String, Integer> positions = new HashMap<>();
  private final Map<Integer, TableLayout> byId = new HashMap<>();

  Schema(Catalog catalog, int nextSpace, List<TableLayout> layouts) {
    this.catalog = catalog;
    this.nextSpace = nextSpace;
    this.layouts = List.copyOf(layouts);
    for (TableLayout layout : layouts) {
      positions.put(layout.table().name(), positions.size());
      byId.put(layout.id(), layout);
    }
  }

  Catalog catalog() {
    return catalog;
  }

  int nextSpace() {
    return nextSpace;
  }

  List<TableLayout> layouts() {
    return layouts;
  }

  int positionOf(TableLayout layout) {
    return requireNonNull(positions.get(layout.table().name()));
  }

  /** The table's layout. Null if it was dropped, even if a later table has the same name. */
  @Nullable TableLayout find(Table table) {
    Integer position = positions.get(table.name());
    TableLayout layout = position == null ? null : layouts.get(position);
    return layout != null && layout.id() == table.primary().id() ? layout : null;
  }

  /** The layout of the table with this id, whatever its name is by now; null if it was dropped. */
  @Nullable TableLayout withId(int id) {
    return byId.get(id);
  }

  TableLayout layout(Table table) {
    TableLayout layout = find(table);
    if (layout == null) {
      throw new KeywayException(SqlState.UNKNOWN_TABLE, "There is no table " + table.name() + ".");
    }
    return layout;
  }

  TableLayout layout(String tableName) {
    return layouts.get(requireNonNull(positions.get(tableName)));
  }

  /**
   * The schema for the next catalog. New indexes get new spaces.
   *
   * @param emptied a table that starts afresh in new spaces
   */
  Schema next(Catalog next, @Nullable String emptied) {
    int space = nextSpace;
    List<TableLayout> nextLayouts = new ArrayList<>();
    for (Table table : next.tables().values()) {
      TableLayout old = table.name().equals(emptied) ? null : withId(table.primary().id());
      if (old != null && old.table().equals(table)) {
        nextLayouts.add(old);
        continue;
      }
      List<Integer> spaces = new ArrayList<>();
      for (Index index : table.allIndexes()) {
        IndexLayout kept = old == null ? null : old.find(index.id());
        spaces.add(kept == null ? space++ : kept.space());
      }
      for (UniqueKey key : UniqueKey.allOf(table)) {
        GuardLayout kept = old == null ? null : old.guardsFor(key);
        spaces.add(kept == null ? space++ : kept.space());
      }
      AttributeNames names = old == null ? AttributeNames.NONE : old.names();
      nextLayouts.add(new TableLayout(table, names.including(table.columns()), spaces));
    }
    return new Schema(next, space, nextLayouts);
  }

  /** A copy of this schema that never allocates the spaces below {@code space}. */
  Schema reserving(int space) {
    return new Schema(catalog, space, layouts);
  }

  /** Tests whether a space is in use or not yet allocated, as opposed to dropped. */
  IntPredicate liveSpaces() {
    BitSet used = new BitSet();
    used.set(SYSTEM_SPACE);
    layouts.forEach(layout -> layout.spaces().forEach(used::set));
    int unused = nextSpace;
    return space -> space >= unused || used.get(space);
  }
}
