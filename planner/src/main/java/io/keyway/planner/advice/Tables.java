package io.keyway.planner.advice;

import static java.util.Objects.requireNonNull;

import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.SchemaChange;
import io.keyway.engine.model.SchemaRules;
import io.keyway.engine.model.Table;
import io.keyway.planner.advice.model.PlannedRead;
import io.keyway.planner.sql.ast.Name;
import io.keyway.planner.sql.unparse.DdlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Makes changed copies of tables, and of designs, which have each table by its name. */
final class Tables {
  private Tables() {}

  static Table withIndexes(Table table, List<Index> indexes) {
    return table.withIndexes(List.copyOf(indexes));
  }

  /** The table without one index, with another, or both. A replacement keeps its place. */
  static Table changed(Table table, @Nullable Index removed, @Nullable Index added) {
    List<Index> indexes = new ArrayList<>(table.indexes());
    int place = indexes.indexOf(removed);
    indexes.remove(removed);
    if (added != null) {
      indexes.add(place < 0 ? indexes.size() : place, added);
    }
    return withIndexes(table, indexes);
  }

  static Map<String, Table> with(Map<String, Table> design, Table table) {
    Map<String, Table> changed = new TreeMap<>(design);
    changed.put(table.name(), table);
    return changed;
  }

  static Table in(Map<String, Table> design, String table) {
    return requireNonNull(design.get(table));
  }

  /** The table as CREATE TABLE would make it: checked, and with its GSIs billed as it is. */
  static Table created(Table table) {
    Catalog catalog = SchemaRules.apply(Catalog.EMPTY, new SchemaChange.CreateTable(table));
    return requireNonNull(catalog.tables().get(table.name()));
  }

  static String ddl(Table table) {
    return DdlText.of(
        Catalog.EMPTY.withTables(Map.of(table.name(), created(table))),
        new Name(table.name(), true));
  }

  /** The nullable sort attributes of an index that a read's own conditions do not ask for. */
  static List<String> unprovenSortKeys(Table table, Index index, PlannedRead read) {
    ReadColumns given = ReadColumns.of(read);
    return index.sortKey().stream()
        .filter(name -> requireNonNull(table.column(name)).nullable() && !given.requires(name))
        .toList();
  }
}
