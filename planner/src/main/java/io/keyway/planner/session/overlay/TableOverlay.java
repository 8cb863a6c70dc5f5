package io.keyway.planner.session.overlay;

import io.keyway.engine.model.Column;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Table;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a file declares about one table.
 *
 * @param columns by exact name, in the file's order
 * @param keysTogether by exact name, the key of each index that has keys_together
 */
public record TableOverlay(Map<String, Column> columns, Map<String, List<String>> keysTogether) {
  /**
   * The table with these declarations. It may have changed since they were checked: a key keeps its
   * own type if the declared one cannot be its, and an index with another key is another index.
   */
  public Table applyTo(Table stored) {
    Map<String, Column> all = new LinkedHashMap<>();
    stored.columns().forEach(column -> all.put(column.name(), column));
    for (Column declared : columns.values()) {
      if (fitsKeys(declared, stored)) {
        all.merge(declared.name(), declared, TableOverlay::retyped);
      }
    }
    List<Index> indexes = stored.indexes().stream().map(this::applyTo).toList();
    return stored.withColumns(List.copyOf(all.values())).withIndexes(indexes);
  }

  /** Whether a column is in none of the table's keys, or is stored as that key demands. */
  public static boolean fitsKeys(Column declared, Table stored) {
    Column column = stored.column(declared.name());
    if (column != null && changesUniqueValues(column, declared.type(), stored)) {
      return false;
    }
    return column == null
        || column.type().kind().attributeType() == declared.type().kind().attributeType()
        || stored.allIndexes().stream().noneMatch(index -> index.isKey(column.name()));
  }

  /** Guards are made by the stored type, which decides what text counts as the same date. */
  private static boolean changesUniqueValues(Column column, ColumnType type, Table stored) {
    return !column.type().equals(type)
        && (column.type().holdsDates()
            || type.holdsDates()
            || column.type().kind().attributeType() != type.kind().attributeType())
        && stored.uniqueKeys().stream().anyMatch(key -> key.isKey(column.name()));
  }

  private Index applyTo(Index stored) {
    return stored.key().equals(keysTogether.get(stored.name()))
        ? stored.withKeysTogether(true)
        : stored;
  }

  /** A file cannot lift a stored NOT NULL, since the store goes on enforcing it. */
  private static Column retyped(Column stored, Column declared) {
    return new Column(
        stored.name(),
        declared.type(),
        stored.nullable() && declared.nullable(),
        stored.defaultSql(),
        stored.hidden(),
        stored.nullable() && declared.promised());
  }
}
