package io.keyway.sqltests.differential;

import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes one INSERT, UPSERT, MERGE, UPDATE or DELETE. A duplicate key is the only fault it may
 * have.
 */
final class Writes {
  private final Draft draft;
  private final Dice shape;
  private final Contents contents;
  private final Table table;

  Writes(Draft draft, Contents contents) {
    this.draft = draft;
    this.shape = draft.shape;
    this.contents = contents;
    this.table = contents.table;
  }

  Step write() {
    return switch (shape.below(11)) {
      case 0, 1 -> put("INSERT", shape.between(1, 2));
      case 2, 3, 4 -> put("UPSERT", table.unique().isEmpty() ? shape.between(1, 4) : 1);
      case 10 -> merge();
      case 5 -> new Step.Write(draft.finish("DELETE FROM " + table.name() + where()), false);
      default -> update();
    };
  }

  /** Puts up to so many rows, no two with the same key. */
  Step put(String verb, int count) {
    Map<List<String>, String> rows = new LinkedHashMap<>();
    for (int i = 0; i < count; i++) {
      Map<Column, Value> row = contents.newRow();
      rows.put(
          table.primary().columns().stream().map(c -> row.get(c).literal()).toList(),
          table.columns().stream()
              .map(c -> draft.mark(row.get(c)))
              .collect(joining(", ", "(", ")")));
    }
    String text = verb + " INTO " + table.name() + " VALUES " + String.join(", ", rows.values());
    return new Step.Write(draft.finish(text), false);
  }

  /** Changes the row that has a new row's key, or inserts that row. */
  private Step merge() {
    Map<Column, Value> row = contents.newRow();
    String on =
        table.primary().columns().stream()
            .map(c -> c.name() + " = " + draft.mark(row.get(c)))
            .collect(joining(" AND "));
    Column changed = shape.pick(table.columns());
    String matched =
        shape.percent(25) ? "DELETE" : "UPDATE SET " + changed.name() + " = " + newValue(changed);
    String values =
        table.columns().stream().map(c -> draft.mark(row.get(c))).collect(joining(", "));
    String text =
        "MERGE INTO %s USING (VALUES (1)) AS s (one) ON %s WHEN MATCHED THEN %s WHEN NOT MATCHED THEN INSERT VALUES (%s)"
            .formatted(table.name(), on, matched, values);
    return new Step.Write(draft.finish(text), !table.lateIndexes().isEmpty());
  }

  private Step update() {
    String assignments =
        shape.some(table.columns(), shape.between(1, 2)).stream()
            .map(column -> column.name() + " = " + newValue(column))
            .collect(joining(", "));
    String text = "UPDATE " + table.name() + " SET " + assignments + where();
    return new Step.Write(draft.finish(text), !table.lateIndexes().isEmpty());
  }

  /**
   * Adding to a key moves an item ahead of the read that found it, which must not find it again.
   */
  private String newValue(Column column) {
    return column.type().isNumeric() && shape.percent(50)
        ? column.name() + shape.word(" + 1", " - 1")
        : draft.mark(contents.value(column));
  }

  private String where() {
    return " WHERE " + new Conditions(draft, table, table.name()).where();
  }
}
