package io.keyway.planner.run.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.keyway.engine.model.Column;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.planner.api.GeneratedKeys;
import io.keyway.planner.api.ResultColumn;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.sql.ast.Name;
import io.keyway.planner.sql.bind.CatalogLookup;
import io.keyway.planner.sql.value.Attributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns of a table that JDBC's getGeneratedKeys gives. */
record KeyColumns(Table table, List<Column> chosen) implements WriteOutput {
  static KeyColumns of(Table table, GeneratedKeys.Request request) {
    List<Column> chosen = new ArrayList<>();
    request.names().forEach(name -> chosen.add(named(table, name)));
    List<Column> visible = table.columns().stream().filter(column -> !column.hidden()).toList();
    for (int position : request.positions()) {
      if (position < 1 || position > visible.size()) {
        throw new KeywayException(
            SqlState.UNKNOWN_COLUMN,
            "Table %s has no column %s to give as a generated key. Its columns are numbered 1 to %s."
                .formatted(table.name(), position, visible.size()));
      }
      chosen.add(visible.get(position - 1));
    }
    if (chosen.isEmpty()) {
      // Callers read the first column, so what was generated comes before the rest of the key.
      Stream.concat(
              table.columns().stream()
                  .map(Column::name)
                  .filter(table.details().identities()::containsKey),
              table.primary().key().stream())
          .distinct()
          .forEach(name -> chosen.add(requireNonNull(table.column(name))));
    }
    return new KeyColumns(table, chosen);
  }

  /** Some tools pass a name in the quotes that SQL would need. */
  private static Column named(Table table, String name) {
    boolean quoted = table.column(name) == null && name.matches("\".+\"");
    return CatalogLookup.column(
        table,
        new Name(
            quoted ? name.substring(1, name.length() - 1).replace("\"\"", "\"") : name, quoted));
  }

  @Override
  public List<ResultColumn> columns() {
    return chosen.stream().map(this::describe).toList();
  }

  private ResultColumn describe(Column column) {
    return new ResultColumn(
        column.name(),
        column.type(),
        column.nullable(),
        new ResultColumn.Origin(
            Name.PUBLIC,
            table.name(),
            column.name(),
            table.details().identities().containsKey(column.name())));
  }

  @Override
  public Set<String> attributes() {
    return chosen.stream().map(Column::name).collect(toSet());
  }

  @Override
  public @Nullable Object[] row(@Nullable Item before, @Nullable Item after, Execution execution) {
    Item item = requireNonNull(after == null ? before : after);
    @Nullable Object[] row = new Object[chosen.size()];
    Arrays.setAll(
        row, i -> Attributes.toCell(item.get(chosen.get(i).name()), chosen.get(i).type()));
    return row;
  }
}
