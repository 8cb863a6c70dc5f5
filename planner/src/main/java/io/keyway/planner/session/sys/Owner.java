package io.keyway.planner.session.sys;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.View;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.sql.ast.Name;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table or a view by name alone, which is known without describing it.
 *
 * @param constraint narrows it to one of the table's constraints; empty for the whole table
 */
record Owner(String schema, String name, String constraint, Execution execution) {
  /** The stored tables. */
  static Stream<Owner> tables(Execution execution) {
    return named(Name.PUBLIC, execution.snapshot().catalog().tables().keySet(), execution);
  }

  /** The stored tables, once for each constraint that they may have. */
  static Stream<Owner> constraints(Execution execution) {
    Catalog catalog = execution.snapshot().catalog();
    return tables(execution)
        .flatMap(
            table ->
                catalog.constraintNames(table.name).stream()
                    .map(each -> new Owner(table.schema, table.name, each, execution)));
  }

  static Stream<Owner> views(Execution execution) {
    return named(Name.PUBLIC, execution.snapshot().catalog().views().keySet(), execution);
  }

  /** The stored tables, the views and the system tables. */
  static Stream<Owner> all(Execution execution) {
    return Streams.concat(
        tables(execution),
        views(execution),
        SystemTables.SCHEMAS.entrySet().stream()
            .flatMap(schema -> named(schema.getKey(), schema.getValue().keySet(), execution)));
  }

  private static Stream<Owner> named(String schema, Set<String> names, Execution execution) {
    return names.stream().map(name -> new Owner(schema, name, "", execution));
  }

  boolean isSystem() {
    return !schema.equals(Name.PUBLIC);
  }

  @Nullable View view() {
    return isSystem() ? null : execution.snapshot().catalog().views().get(name);
  }

  /**
   * Describes a stored table. It is absent if another client has just dropped it, or if DynamoDB
   * denies access to it, which leaves a warning.
   */
  Stream<Table> table() {
    try {
      return Stream.ofNullable(execution.snapshot().catalog().tables().get(name));
    } catch (KeywayException e) {
      if (e.state() == SqlState.NOT_ALLOWED) {
        execution.control().warn("Table %s is left out. %s".formatted(name, e.getMessage()));
      } else if (e.state() != SqlState.UNKNOWN_TABLE) {
        throw e;
      }
      return Stream.empty();
    }
  }

  /** The columns that {@code *} gives. */
  List<Column> columns() {
    if (isSystem()) {
      return requireNonNull(requireNonNull(SystemTables.SCHEMAS.get(schema)).get(name)).columns();
    }
    View view = view();
    return view != null
        ? view.columns()
        : table().flatMap(t -> t.columns().stream()).filter(column -> !column.hidden()).toList();
  }
}
