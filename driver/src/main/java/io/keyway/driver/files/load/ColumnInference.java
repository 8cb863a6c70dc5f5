package io.keyway.driver.files.load;

import io.keyway.driver.files.input.ParsedItem;
import io.keyway.driver.files.input.TableDesign;
import io.keyway.engine.model.AttributeType;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.InferredColumns;
import io.keyway.engine.model.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects the names and types of the items' attributes, and infers a column for each. */
final class ColumnInference {

  private final Map<String, Set<AttributeType>> types = new LinkedHashMap<>();
  private boolean exact = true;
  private boolean overflowed;

  ColumnInference(@Nullable TableDesign design) {
    if (design != null) {
      design.declared().forEach(this::add);
    }
  }

  void add(ParsedItem parsed) {
    exact &= parsed.exact();
    parsed.attributes().forEach((name, value) -> add(name, value.type()));
  }

  private void add(String name, AttributeType type) {
    overflowed |= !InferredColumns.add(types, name, type, 0);
  }

  boolean overflowed() {
    return overflowed;
  }

  /** Columns that the table lacks: for attributes seen, those an index includes, and the TTL. */
  List<Column> columnsNewTo(Table table) {
    Map<String, Set<AttributeType>> all = new LinkedHashMap<>(types);
    for (Index index : table.indexes()) {
      index.projection().included().forEach(name -> all.putIfAbsent(name, Set.of()));
    }
    if (table.ttl() != null) {
      all.put(table.ttl(), Set.of(AttributeType.N));
    }
    List<Column> columns = new ArrayList<>();
    all.forEach(
        (name, met) -> {
          if (table.column(name) == null) {
            columns.add(Column.of(name, columnType(met)));
          }
        });
    return columns;
  }

  /** A new table with the inferred columns beside its keys, all in the file's order. */
  Table complete(Table keysOnly) {
    Map<String, Integer> positions = new HashMap<>();
    types.keySet().forEach(name -> positions.put(name, positions.size()));
    List<Column> columns = new ArrayList<>(keysOnly.columns());
    columns.addAll(columnsNewTo(keysOnly));
    columns.sort(
        Comparator.comparing(column -> positions.getOrDefault(column.name(), types.size())));
    return keysOnly.withColumns(columns);
  }

  /** In a file without types, an attribute that is always NULL, as an empty CSV column, is text. */
  private ColumnType columnType(Set<AttributeType> met) {
    return !exact && met.stream().allMatch(type -> type == AttributeType.NULL)
        ? ColumnType.of(ColumnType.Kind.VARCHAR)
        : ColumnType.fitting(met);
  }
}
