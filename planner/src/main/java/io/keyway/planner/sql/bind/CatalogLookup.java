package io.keyway.planner.sql.bind;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.Sequence;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.planner.api.Suggestions;
import io.keyway.planner.sql.ast.Name;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds tables, columns and indexes by the names that users type, or suggests a near miss. */
public final class CatalogLookup {
  private CatalogLookup() {}

  /** The exact name of the table or view, or null. */
  public static @Nullable String relation(Catalog catalog, Name name) {
    String exact = name.among(relations(catalog));
    return exact == null || exists(catalog, exact)
        ? exact
        : name.among(Sets.difference(relations(catalog), Set.of(exact)));
  }

  /** DynamoDB's list of tables lags, and the setting tables may name any. */
  private static boolean exists(Catalog catalog, String listed) {
    try {
      return catalog.views().containsKey(listed) || catalog.find(listed) != null;
    } catch (KeywayException e) {
      if (e.state() != SqlState.NOT_ALLOWED) {
        throw e;
      }
      return true;
    }
  }

  public static Table table(Catalog catalog, Name name) {
    String exact = relation(catalog, name);
    if (exact == null) {
      throw unknownTable(name, relations(catalog));
    }
    Table table = catalog.tables().get(exact);
    if (table == null) {
      throw new KeywayException(
          SqlState.INVALID_STATEMENT, exact + " is a view, and this statement needs a table.");
    }
    return table;
  }

  public static Sequence sequence(Catalog catalog, Name name) {
    Set<String> known = catalog.sequences().keySet();
    String exact = name.among(known);
    if (exact == null) {
      throw new KeywayException(
          SqlState.UNKNOWN_TABLE,
          "There is no sequence %s.%s".formatted(name, Suggestions.suggest(name.text(), known)));
    }
    return requireNonNull(catalog.sequences().get(exact));
  }

  public static Column column(Table table, Name name) {
    return requireNonNull(table.column(column(table.name(), table.columns(), name)));
  }

  public static String column(String table, List<Column> columns, Name name) {
    List<String> names = columns.stream().map(Column::name).toList();
    String exact = name.among(names);
    if (exact == null) {
      throw new KeywayException(
          SqlState.UNKNOWN_COLUMN,
          "Table %s has no column %s.%s"
              .formatted(table, name, Suggestions.suggest(name.text(), names)),
          new MissingColumn(name.text(), List.of(table), MissingColumn.Use.ASSIGNED, null));
    }
    return exact;
  }

  public static @Nullable Index findIndex(Table table, Name name) {
    List<String> names = indexNames(table);
    String exact = name.among(names);
    return exact == null ? null : table.indexes().get(names.indexOf(exact));
  }

  public static Index index(Table table, Name name) {
    Index index = findIndex(table, name);
    if (index == null) {
      throw new KeywayException(
          SqlState.UNKNOWN_INDEX,
          "Table %s has no index %s.%s"
              .formatted(table.name(), name, Suggestions.suggest(name.text(), indexNames(table))));
    }
    return index;
  }

  public static List<String> indexNames(Table table) {
    return table.indexes().stream().map(Index::name).toList();
  }

  public static KeywayException unknownTable(Name name, Collection<String> known) {
    return new KeywayException(
        SqlState.UNKNOWN_TABLE,
        "There is no table or view %s.%s".formatted(name, Suggestions.suggest(name.text(), known)));
  }

  /** The names of the tables and views. */
  public static Set<String> relations(Catalog catalog) {
    return Sets.union(catalog.tables().keySet(), catalog.views().keySet());
  }
}
