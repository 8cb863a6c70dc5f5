package io.keyway.planner.session;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.store.Store;
import io.keyway.planner.api.Suggestions;
import io.keyway.planner.sql.ast.Command;
import io.keyway.planner.sql.ast.Name;
import io.keyway.planner.sql.ast.PartiQl;
import io.keyway.planner.sql.ast.Source;
import io.keyway.planner.sql.bind.CatalogLookup;
import io.keyway.planner.sql.bind.MissingColumn;
import io.keyway.planner.sql.parse.Parser;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Retries compiling a statement that names something unknown. Either another client has created it,
 * and the catalog is refreshed; or it is an attribute that the table has no column for, and becomes
 * one for this statement. On a sampled table any name can be such an attribute. On a declared
 * table, it must be in a PartiQL statement, or in the table's first items.
 */
final class Discovery {
  /** The most attributes added for one statement. Each costs another run of the validator. */
  private static final int MOST_ATTRIBUTES = 200;

  private static final Set<SqlState> UNKNOWN =
      EnumSet.of(SqlState.UNKNOWN_TABLE, SqlState.UNKNOWN_COLUMN, SqlState.UNKNOWN_INDEX);

  private final Store store;
  private final String sql;
  private final Map<String, Table> widened = new HashMap<>();
  private final List<String> warnings = new ArrayList<>();
  private final Map<String, Set<String>> undeclared = new HashMap<>();
  private final Supplier<Command> command;
  private Catalog catalog;
  private int added;
  private boolean refreshed;
  private @Nullable KeywayException unlessRead;

  private Discovery(Store store, String sql, Catalog catalog) {
    this.store = store;
    this.sql = sql;
    this.command =
        Suppliers.memoize(() -> PlanCache.onLargeStack(() -> Parser.parse(new Source(sql))));
    this.catalog = catalog;
  }

  static Compiled compile(
      Store store, String sql, Catalog catalog, Function<Catalog, Compiled> compile) {
    try {
      return compile.apply(catalog);
    } catch (KeywayException e) {
      return new Discovery(store, sql, catalog).retry(e, compile);
    }
  }

  private Compiled retry(KeywayException first, Function<Catalog, Compiled> compile) {
    KeywayException failure = first;
    while (UNKNOWN.contains(failure.state())
        && (widen(failure, false) || refresh() || widen(failure, true))) {
      Map<String, Table> tables =
          Maps.asMap(
              catalog.tables().keySet(),
              name ->
                  requireNonNull(
                      widened.containsKey(name) ? widened.get(name) : catalog.tables().get(name)));
      Compiled compiled;
      try {
        compiled = compile.apply(catalog.withTables(tables));
      } catch (KeywayException e) {
        failure = e;
        continue;
      }
      return compiled instanceof Compiled.Planned planned ? warned(planned) : compiled;
    }
    if (failure.getCause() instanceof MissingColumn missing
        && missing.use() == MissingColumn.Use.ASSIGNED
        && PartiQl.target(command.get()) != null) {
      throw amended(
          failure,
          "To set an attribute that no column declares, write _item.%s."
              .formatted(Name.display(missing.name())));
    }
    throw failure;
  }

  private Compiled warned(Compiled.Planned planned) {
    if (unlessRead != null && planned.plan().writes()) {
      throw unlessRead;
    }
    return new Compiled.Planned(
        planned.plan(), planned.explanation(), planned.to(), List.copyOf(warnings));
  }

  private boolean refresh() {
    if (refreshed || !store.refresh()) {
      return false;
    }
    refreshed = true;
    catalog = store.catalog();
    widened.clear();
    warnings.clear();
    undeclared.clear();
    added = 0;
    unlessRead = null;
    return true;
  }

  /**
   * Adds a missing column. A qualified name is tried on each table in turn, since only its table's
   * alias is known.
   *
   * @param declaredToo whether a table whose columns are declared can have the attribute
   */
  private boolean widen(KeywayException failure, boolean declaredToo) {
    if (!(failure.getCause() instanceof MissingColumn missing) || added == MOST_ATTRIBUTES) {
      return false;
    }
    Name typed = new Name(missing.name(), sql.contains(Name.quote(missing.name())));
    List<Table> tables =
        missing.tables().stream()
            .map(
                table ->
                    widened.containsKey(table) ? widened.get(table) : catalog.tables().get(table))
            .filter(table -> table != null && typed.among(names(table)) == null)
            .toList();
    List<Table> candidates = tables.stream().filter(this::isSampled).toList();
    if (candidates.isEmpty() && declaredToo) {
      for (Table table : tables) {
        String stored = typed.among(undeclared(table));
        if (stored != null) {
          add(table, stored);
          return true;
        }
      }
      candidates = PartiQl.isUsedIn(command.get()) ? tables : List.of();
    }
    if (candidates.isEmpty()) {
      return false;
    }
    Table table = candidates.get(0);
    String name = typed.text();
    String unseen = isSampled(table) ? "that the sample missed" : "that no column declares";
    if (candidates.size() > 1 && missing.use() == MissingColumn.Use.BARE) {
      throw amended(
          failure,
          "If it is an attribute %s, put its table's name before it."
              .formatted(isSampled(table) ? "that the samples missed" : unseen));
    }
    if (missing.use() != MissingColumn.Use.ASSIGNED && !typed.quoted() && !isKeyedPartiQl()) {
      // A misspelt name is NULL in every row, and could make a write match all of them.
      unlessRead =
          amended(
              failure,
              "If it is an attribute %s, a write may read it as %s."
                  .formatted(unseen, Name.quote(name)));
    }
    warnings.add(
        (isSampled(table)
                    ? "The sample of %s shows no attribute %s."
                    : "Table %s declares no column %s.")
                .formatted(Name.display(table.name()), Name.display(name))
            + " It is taken as a JSON column of exactly that spelling."
            + Suggestions.suggest(name, names(table)));
    add(table, name);
    return true;
  }

  private void add(Table table, String attribute) {
    List<Column> columns = new ArrayList<>(table.columns());
    columns.add(new Column(attribute, ColumnType.of(ColumnType.Kind.JSON), true, null, true));
    widened.put(table.name(), table.withColumns(columns));
    added++;
  }

  private boolean isSampled(Table table) {
    return store.sampledColumns(table) != null;
  }

  /**
   * The attributes seen in a declared table's items that are not yet columns for this statement.
   */
  private Set<String> undeclared(Table table) {
    Set<String> seen =
        undeclared.computeIfAbsent(
            table.name(),
            name -> UndeclaredAttributes.of(requireNonNull(catalog.tables().get(name)), store));
    return Sets.difference(seen, Set.copyOf(names(table)));
  }

  /** Whether it is a PartiQL write of one item, by its key, as DynamoDB itself would run. */
  private boolean isKeyedPartiQl() {
    Command.Target target = PartiQl.target(command.get());
    return target != null
        && PartiQl.isUsedIn(command.get())
        && PartiQl.fixes(
            target, CatalogLookup.table(catalog, Name.inPublic(target.table())).primary().key());
  }

  private static List<String> names(Table table) {
    return Lists.transform(table.columns(), Column::name);
  }

  private static KeywayException amended(KeywayException failure, String cure) {
    return new KeywayException(failure.state(), failure.getMessage() + "\n" + cure, failure);
  }
}
