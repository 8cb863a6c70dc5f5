package io.keyway.planner.sql.unparse;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.Constraint;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.KeysTogether;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.TableDetails;
import io.keyway.engine.model.Throughput;
import io.keyway.engine.model.View;
import io.keyway.planner.sql.ast.Name;
import io.keyway.planner.sql.bind.CatalogLookup;
import io.keyway.planner.sql.parse.Identifiers;
import io.keyway.planner.sql.value.SqlValues;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The statements that would create what the catalog holds. */
public final class DdlText {
  public static final String READ_CAPACITY = "read_capacity";
  public static final String WRITE_CAPACITY = "write_capacity";
  public static final String TTL = "ttl";

  private DdlText() {}

  /** SHOW CREATE's text for a table or a view. */
  public static String of(Catalog catalog, Name name) {
    String exact = CatalogLookup.relation(catalog, name);
    View view = exact == null ? null : catalog.views().get(exact);
    Set<String> relations = CatalogLookup.relations(catalog);
    return view == null
        ? of(CatalogLookup.table(catalog, name), relations)
        : "CREATE VIEW " + declared(view.name(), relations) + " AS " + view.sql();
  }

  /** A name as DDL. It is quoted if it would clash with one that differs only in case. */
  private static String declared(String name, Collection<String> all) {
    boolean clashes = all.stream().filter(name::equalsIgnoreCase).count() > 1;
    return clashes ? Name.quote(name) : Identifiers.sql(name);
  }

  public static String of(Table table, Set<String> relations) {
    List<String> lines = new ArrayList<>();
    List<Column> visible = table.columns().stream().filter(column -> !column.hidden()).toList();
    for (Column column : visible) {
      lines.add(
          declared(column.name(), Lists.transform(visible, Column::name))
              + " "
              + column.type()
              + (column.nullable() || table.primary().isKey(column.name()) ? "" : " NOT NULL")
              + (column.defaultSql() == null ? "" : " DEFAULT " + column.defaultSql())
              + SequenceText.identity(table.details().identities().get(column.name()))
              + comment(table, column.name()));
    }
    table.constraints().forEach(constraint -> lines.add(ConstraintText.of(table, constraint)));
    for (Index index : table.indexes()) {
      lines.add(
          "%s INDEX %s %s%s"
              .formatted(
                  index.kind() == Index.Kind.LSI ? "LOCAL" : "GLOBAL",
                  declared(index.name(), CatalogLookup.indexNames(table)),
                  shape(index),
                  with(index, null)));
    }
    return "CREATE TABLE %s (\n  %s\n)%s"
        .formatted(
            declared(table.name(), relations),
            String.join(",\n  ", lines),
            comment(table, TableDetails.WHOLE_TABLE) + with(table.primary(), table.ttl()));
  }

  private static String comment(Table table, String about) {
    String text = table.details().comments().get(about);
    return text == null ? "" : " COMMENT " + SqlValues.sql(text);
  }

  public static String addConstraint(Table table, Constraint constraint, Set<String> relations) {
    return "ALTER TABLE %s ADD %s"
        .formatted(declared(table.name(), relations), ConstraintText.of(table, constraint));
  }

  /** The statement that creates a GSI, or replaces the one of its name. */
  public static String createIndex(Table table, Index index, boolean replace) {
    return "CREATE %sINDEX %s ON %s %s%s"
        .formatted(
            replace ? "OR REPLACE " : "",
            Identifiers.sql(index.name()),
            Identifiers.sql(table.name()),
            shape(index),
            with(index, null));
  }

  /** The statement that declares keys_together. */
  public static String keysTogether(Table table, Index index) {
    return "ALTER INDEX %s ON %s SET (%s = true)"
        .formatted(
            Identifiers.sql(index.name()), Identifiers.sql(table.name()), KeysTogether.OPTION);
  }

  /** An index's key and projection. */
  private static String shape(Index index) {
    String partition = names(index.partitionKey());
    String key = index.partitionKey().size() > 1 ? "(" + partition + ")" : partition;
    return "(%s%s)%s"
        .formatted(
            key,
            index.sortKey().isEmpty() ? "" : ", " + names(index.sortKey()),
            switch (index.projection().type()) {
              case ALL -> "";
              case KEYS_ONLY -> " PROJECTION KEYS_ONLY";
              case INCLUDE -> " INCLUDE (" + names(index.projection().included()) + ")";
            });
  }

  private static String with(Index index, @Nullable String ttl) {
    StringJoiner options = new StringJoiner(", ", " WITH (", ")").setEmptyValue("");
    Throughput throughput = index.throughput();
    if (throughput != null) {
      options
          .add(READ_CAPACITY + " = " + throughput.readUnits())
          .add(WRITE_CAPACITY + " = " + throughput.writeUnits());
    }
    if (index.keysTogether()) {
      options.add(KeysTogether.OPTION + " = true");
    }
    if (ttl != null) {
      options.add(TTL + " = " + SqlValues.sql(ttl));
    }
    return options.toString();
  }

  static String names(List<String> names) {
    return names.stream().map(Identifiers::sql).collect(joining(", "));
  }
}
