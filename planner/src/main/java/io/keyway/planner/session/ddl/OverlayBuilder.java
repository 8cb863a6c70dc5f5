package io.keyway.planner.session.ddl;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import com.google.common.primitives.Ints;
import io.keyway.engine.model.AttributeType;
import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SchemaChange;
import io.keyway.engine.model.SchemaRules;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.TableStep;
import io.keyway.engine.model.Value;
import io.keyway.engine.model.View;
import io.keyway.engine.model.Wording;
import io.keyway.engine.store.Store;
import io.keyway.planner.api.ResultColumn;
import io.keyway.planner.api.Setting;
import io.keyway.planner.api.Settings;
import io.keyway.planner.run.operator.SystemTable;
import io.keyway.planner.run.plan.Planner;
import io.keyway.planner.session.overlay.Overlay;
import io.keyway.planner.session.overlay.TableOverlay;
import io.keyway.planner.sql.ast.Alteration;
import io.keyway.planner.sql.ast.Command;
import io.keyway.planner.sql.ast.Definition;
import io.keyway.planner.sql.bind.CatalogLookup;
import io.keyway.planner.sql.parse.Parser;
import io.keyway.planner.sql.parse.StatementShape;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Checks the statements of a file of declarations against a store, and gathers what they declare.
 */
public final class OverlayBuilder {
  private final String file;
  private final Store store;
  private final Catalog stored;
  private final SampledItems sample;
  private final Map<String, Map<String, SystemTable>> systemSchemas;
  private final Map<String, TableOverlay> tables = new HashMap<>();
  private final Map<String, View> views = new HashMap<>();
  private final Map<View, View> retypedViews = new HashMap<>();

  public OverlayBuilder(
      String file,
      Store store,
      Settings settings,
      Map<String, Map<String, SystemTable>> systemSchemas) {
    this.file = file;
    this.store = store;
    this.stored = store.catalog();
    this.sample =
        new SampledItems(
            store, Ints.saturatedCast(Long.parseLong(settings.get(Setting.SAMPLE_SIZE))));
    this.systemSchemas = systemSchemas;
  }

  /** Adds a statement, or refuses one that a file cannot hold. */
  public void add(Command command, Consumer<String> warnings) {
    if (command instanceof Definition.AlterTable alter
        && alter.actions().stream().allMatch(Alteration.AddColumn.class::isInstance)) {
      addColumns(alter, warnings);
    } else if (command instanceof Definition.AlterIndex alter) {
      IndexLookup lookup = new IndexLookup(stored, alter.name(), alter.table());
      if (!alter.ifExists() || lookup.exists()) {
        IndexLookup.Found found = lookup.toAlter();
        alterIndex(found.table(), found.index(), WithOptions.ofIndex(alter.options()));
      }
    } else if (command instanceof Definition.CreateView create) {
      createView(create);
    } else {
      throw new KeywayException(
          SqlState.INVALID_STATEMENT,
          "The file can hold only ALTER TABLE t ADD column type, CREATE VIEW and ALTER INDEX i ON t SET (keys_together = true). Remove this statement, or run it on a connection.");
    }
  }

  public Overlay build() {
    stored.views().values().forEach(this::retype);
    return overlay();
  }

  private void addColumns(Definition.AlterTable alter, Consumer<String> warnings) {
    if (alter.ifExists() && CatalogLookup.relation(stored, alter.table()) == null) {
      return;
    }
    Table table = CatalogLookup.table(stored, alter.table());
    for (Alteration.AddColumn add : Iterables.filter(alter.actions(), Alteration.AddColumn.class)) {
      if (!add.ifNotExists()
          || add.column().name().among(overlayOf(table).columns().keySet()) == null) {
        addColumn(table, add.column(), warnings);
      }
    }
  }

  private void addColumn(Table table, Definition.ColumnSpec spec, Consumer<String> warnings) {
    if (!spec.details().isEmpty() || spec.defaultSql() != null) {
      throw new KeywayException(
          SqlState.INVALID_STATEMENT,
          "In this file a column has only a type and NOT NULL. Remove %s."
              .formatted(
                  spec.details().isEmpty()
                      ? "the DEFAULT"
                      : "PRIMARY KEY, or any other constraint or comment"));
    }
    Map<String, Column> declared = overlayOf(table).columns();
    Set<String> known =
        Sets.union(Set.copyOf(Lists.transform(table.columns(), Column::name)), declared.keySet());
    String name = requireNonNullElse(spec.name().among(known), spec.name().text());
    Column column = new Column(name, spec.type(), spec.nullable(), null, false, !spec.nullable());
    if (declared.putIfAbsent(name, column) != null) {
      throw new KeywayException(
          SqlState.COLUMN_EXISTS,
          "Column %s of %s is declared twice. Remove one or, if they are attributes that differ in case, put their names in double quotes."
              .formatted(name, table.name()));
    }
    if (!TableOverlay.fitsKeys(column, table)) {
      ColumnType own = requireNonNull(table.column(name)).type();
      throw new KeywayException(
          SqlState.INVALID_STATEMENT,
          "Column %s of %s is a key of type %s, so it cannot be declared %s. Give it a type that is stored alike, or convert it in a view."
              .formatted(name, table.name(), own, column.type()));
    }
    checkByTableRules(table, column);
    if (!column.nullable()) {
      requireValues(table, name);
    }
    warnIfStoredOtherwise(table, column, warnings);
  }

  /** Text such as '100' would show in an INTEGER column, and yet not equal 100. */
  private static void warnIfStoredOtherwise(
      Table table, Column declared, Consumer<String> warnings) {
    Column own = table.column(declared.name());
    AttributeType wanted = declared.type().kind().attributeType();
    AttributeType held = own == null ? null : own.type().kind().attributeType();
    if (own != null && wanted != null && held != null && wanted != held) {
      warnings.accept(
          "Column %s of %s holds %s values. Declaring it %s converts none, so they equal no %4$s. Convert them in a view instead, with %s."
              .formatted(
                  own.name(),
                  table.name(),
                  own.type().kind(),
                  declared.type().kind(),
                  held == AttributeType.N && declared.type().holdsDates()
                      ? "TO_TIMESTAMP"
                      : "CAST"));
    }
  }

  /** Checks the column's name, and its type if it is the TTL attribute. */
  private void checkByTableRules(Table table, Column column) {
    if (!table.primary().isKey(column.name())) {
      List<Column> keys =
          table.primary().key().stream().map(key -> requireNonNull(table.column(key))).toList();
      Table bare = new Table(keys, table.primary(), List.of(), table.ttl());
      SchemaRules.apply(
          Catalog.EMPTY.withTables(Map.of(table.name(), bare)),
          new SchemaChange.AlterTable(table.name(), new TableStep.AddColumn(column, null)));
    }
  }

  private void requireValues(Table table, String column) {
    Item item =
        sample.first(
            table, each -> each.get(column) == null || each.get(column) instanceof Value.Null);
    if (item != null) {
      throw new KeywayException(
          SqlState.NULL_NOT_ALLOWED,
          "Column %s of %s cannot be NOT NULL: item %s has no value for it. Remove NOT NULL, or give every item a value."
              .formatted(column, table.name(), Wording.key(table, item)));
    }
  }

  private void alterIndex(Table table, Index index, WithOptions options) {
    if (options.setsBilling()) {
      throw new KeywayException(
          SqlState.INVALID_STATEMENT,
          "In this file ALTER INDEX sets only keys_together. Change the capacity on a connection.");
    }
    if (options.keysTogether()) {
      SplitItems.refuseKnown(store, sample, table, index);
      overlayOf(table).keysTogether().put(index.name(), index.key());
    } else if (index.keysTogether()) {
      throw new KeywayException(
          SqlState.INVALID_STATEMENT,
          "Index %s of %s is stored with keys_together, which a file cannot lift. Remove this statement, or run it on a connection."
              .formatted(index.name(), table.name()));
    } else {
      overlayOf(table).keysTogether().remove(index.name());
    }
  }

  private void createView(Definition.CreateView create) {
    Catalog catalog = overlay().applyTo(stored);
    String existing = CatalogLookup.relation(catalog, create.name());
    if (existing != null && create.ifNotExists()) {
      return;
    }
    if (existing != null && !(create.replace() && catalog.views().containsKey(existing))) {
      throw new KeywayException(
          SqlState.TABLE_EXISTS,
          catalog.views().containsKey(existing)
              ? "View %s already exists. Write CREATE OR REPLACE VIEW, or choose another name."
                  .formatted(existing)
              : "Table %s already exists. Choose another name for the view.".formatted(existing));
    }
    View view =
        ViewDefinitions.define(
            requireNonNullElse(existing, create.name().text()),
            create,
            planner(catalog, create.sql()));
    SchemaRules.apply(catalog.only(view.uses()), new SchemaChange.CreateView(view, true));
    views.put(view.name(), view);
  }

  /** A stored view's query runs on the declared types, so its columns are listed with those. */
  private void retype(View view) {
    Catalog catalog = overlay().applyTo(stored);
    boolean affected =
        view.uses().stream()
            .anyMatch(used -> tables.containsKey(used) || catalog.views().containsKey(used));
    if (!affected || views.containsKey(view.name())) {
      return;
    }
    List<ResultColumn> results;
    try {
      results = planner(catalog, view.sql()).check(Parser.query(view.sql())).columns();
    } catch (KeywayException e) {
      // A statement that reads the view gets this error. Others need not.
      return;
    }
    List<Column> columns =
        Streams.zip(
                view.columns().stream(),
                results.stream(),
                (own, result) -> ViewDefinitions.column(own.name(), result))
            .toList();
    retypedViews.put(view, new View(view.name(), columns, view.sql(), view.uses()));
  }

  private Planner planner(Catalog catalog, String sql) {
    return new Planner(store, catalog, systemSchemas, new StatementShape(sql));
  }

  private TableOverlay overlayOf(Table table) {
    return tables.computeIfAbsent(
        table.name(), name -> new TableOverlay(new LinkedHashMap<>(), new HashMap<>()));
  }

  private Overlay overlay() {
    return new Overlay(file, tables, views, retypedViews);
  }
}
