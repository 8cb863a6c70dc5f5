package io.keyway.planner.session.ddl;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.Projection;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.planner.api.ResultColumn;
import io.keyway.planner.sql.ast.Definition;
import io.keyway.planner.sql.ast.Detail;
import io.keyway.planner.sql.ast.Name;
import io.keyway.planner.sql.bind.CatalogLookup;
import java.util.ArrayList;
import java.util.List;

/** Resolves the names in CREATE TABLE and CREATE INDEX. The store checks DynamoDB's rules. */
final class TableDefinitions {
  private TableDefinitions() {}

  static Table define(
      Definition.CreateTable create, List<ResultColumn> queried, DetailDefinitions definitions) {
    String name = create.name().text();
    List<Column> columns = new ArrayList<>();
    for (ResultColumn result : queried) {
      ColumnType type = requireNonNullElse(result.type(), ColumnType.of(ColumnType.Kind.JSON));
      Name label = new Name(result.label(), true);
      columns.add(
          column(new Definition.ColumnSpec(label, type, true, null, List.of()), name, columns));
    }
    List<Detail> details = new ArrayList<>();
    for (Definition.Element element : create.elements()) {
      if (element instanceof Definition.ColumnSpec spec) {
        if (create.query() != null) {
          throw new KeywayException(
              SqlState.INVALID_STATEMENT,
              "The query gives the columns of %s, so list only its key and indexes. Use CAST for the type of %s."
                  .formatted(name, spec.name()));
        }
        columns.add(column(spec, name, columns));
        details.addAll(spec.details());
      } else if (element instanceof Detail detail) {
        details.add(detail);
      }
    }
    List<Detail.PrimaryKey> keys =
        Lists.newArrayList(Iterables.filter(details, Detail.PrimaryKey.class));
    if (keys.size() > 1) {
      throw new KeywayException(
          SqlState.INVALID_STATEMENT,
          "Table %s has more than one PRIMARY KEY. Write one: PRIMARY KEY (partition_key, sort_key)."
              .formatted(name));
    }
    List<String> key =
        keys.isEmpty()
            ? List.of(addGeneratedKey(columns))
            : resolve(keys.get(0).columns(), name, columns);
    List<Index> indexes = new ArrayList<>();
    for (Definition.IndexSpec spec :
        Iterables.filter(create.elements(), Definition.IndexSpec.class)) {
      indexes.add(index(spec, name, columns, indexes));
    }
    WithOptions options = WithOptions.ofTable(create.options());
    Index primary =
        Index.define(
            name,
            Index.Kind.TABLE,
            key.subList(0, 1),
            key.subList(1, key.size()),
            Projection.ALL,
            options.throughput(null));
    return definitions.addAll(new Table(columns, primary, indexes, options.ttl(columns)), details);
  }

  /** An unquoted name must differ from the others in more than case. */
  static void requireFree(Name column, String table, List<Column> others) {
    if (others.stream().anyMatch(other -> column.matches(other.name()))) {
      throw new KeywayException(
          SqlState.COLUMN_EXISTS, "Table %s already has a column %s.".formatted(table, column));
    }
  }

  static Column column(Definition.ColumnSpec spec, String table, List<Column> others) {
    requireFree(spec.name(), table, others);
    return new Column(
        spec.name().text(),
        spec.type(),
        spec.nullable() && !spec.isIdentity(),
        spec.defaultSql(),
        false);
  }

  static Index index(
      Definition.IndexSpec spec, String table, List<Column> columns, List<Index> others) {
    Name name = requireNonNull(spec.name());
    if (others.stream().anyMatch(other -> name.matches(other.name()))) {
      throw new KeywayException(
          SqlState.INDEX_EXISTS,
          "Table %s already has an index %s. Drop it first, or choose another name."
              .formatted(table, name));
    }
    WithOptions options = WithOptions.ofIndex(spec.options());
    return Index.define(
            name.text(),
            spec.kind(),
            resolve(spec.partitionKey(), table, columns),
            resolve(spec.sortKey(), table, columns),
            new Projection(spec.projection(), resolve(spec.included(), table, columns)),
            options.throughput(null))
        .withKeysTogether(options.keysTogether());
  }

  private static List<String> resolve(List<Name> names, String table, List<Column> columns) {
    return names.stream().map(name -> CatalogLookup.column(table, columns, name)).toList();
  }

  private static String addGeneratedKey(List<Column> columns) {
    Column key = Column.generatedKey(columns.stream().map(Column::name).toList());
    columns.add(key);
    return key.name();
  }
}
