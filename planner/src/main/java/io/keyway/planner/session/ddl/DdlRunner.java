package io.keyway.planner.session.ddl;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.Limits;
import io.keyway.engine.model.SchemaChange;
import io.keyway.engine.model.SchemaRules;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.store.Consistency;
import io.keyway.engine.store.ItemCursor;
import io.keyway.engine.store.Meter;
import io.keyway.engine.store.ReadOptions;
import io.keyway.engine.store.Snapshot;
import io.keyway.engine.store.Store;
import io.keyway.planner.api.CancellableMeter;
import io.keyway.planner.api.Control;
import io.keyway.planner.api.Progress;
import io.keyway.planner.run.expression.Environment;
import io.keyway.planner.run.operator.SystemTable;
import io.keyway.planner.sql.ast.Alteration;
import io.keyway.planner.sql.ast.Definition;
import io.keyway.planner.sql.ast.Name;
import io.keyway.planner.sql.ast.SequenceOption;
import io.keyway.planner.sql.bind.CatalogLookup;
import io.keyway.planner.sql.parse.Parser;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/** Runs one DDL statement. */
public final class DdlRunner {
  private static final Duration BACKFILL_POLL = Duration.ofMillis(100);

  private final Store store;
  private final Catalog catalog;
  private final RowValues values;
  private final Control control;

  public DdlRunner(
      Environment environment,
      Map<String, Map<String, SystemTable>> systemSchemas,
      Control control) {

    this.store = environment.store();
    this.catalog = store.catalog();
    this.values = new RowValues(environment, systemSchemas, control);
    this.control = control;
  }

  /** Returns the number of rows stored. {@code writes} runs and commits an INSERT. */
  public long run(Definition definition, ToLongFunction<String> writes) {
    try {
      return dispatch(definition, writes);
    } catch (KeywayException e) {
      // Another connection may have made the same thing since the catalog was read.
      boolean madeMeanwhile =
          e.state() == SqlState.INDEX_EXISTS
              ? definition instanceof Definition.CreateIndex index && index.ifNotExists()
              : e.state() == SqlState.TABLE_EXISTS && isSatisfied(definition);
      if (!madeMeanwhile) {
        throw e;
      }
      return 0;
    }
  }

  /** Whether a CREATE ... IF NOT EXISTS now finds what it was to make. */
  private boolean isSatisfied(Definition definition) {
    store.refresh();
    Catalog now = store.catalog();
    if (definition instanceof Definition.CreateTable table) {
      return table.ifNotExists() && CatalogLookup.relation(now, table.name()) != null;
    } else if (definition instanceof Definition.CreateView view) {
      return view.ifNotExists() && CatalogLookup.relation(now, view.name()) != null;
    }
    return definition instanceof Definition.CreateSequence sequence
        && sequence.ifNotExists()
        && sequence.name().among(now.sequences().keySet()) != null;
  }

  private long dispatch(Definition definition, ToLongFunction<String> writes) {
    if (definition instanceof Definition.CreateTable create) {
      return createTable(create, writes);
    } else if (definition instanceof Definition.DropTable drop) {
      drop.names().forEach(name -> dropTable(name, drop));
    } else if (definition instanceof Definition.Truncate truncate) {
      truncate(table(truncate.table()), truncate.restartsIdentity());
    } else if (definition instanceof Definition.AlterTable alter) {
      if (!alter.ifExists() || exists(alter.table())) {
        alterTable(table(alter.table()), alter.actions());
      }
    } else if (definition instanceof Definition.CreateIndex create) {
      createIndex(table(create.table()), create);
    } else if (definition instanceof Definition.DropIndex drop) {
      dropIndex(drop);
    } else if (definition instanceof Definition.AlterIndex alter) {
      IndexLookup lookup = new IndexLookup(catalog, alter.name(), alter.table());
      if (!alter.ifExists() || lookup.exists()) {
        IndexLookup.Found found = lookup.toAlter();
        alterIndex(found.table(), found.index(), WithOptions.ofIndex(alter.options()));
      }
    } else if (definition instanceof Definition.CreateView create) {
      createView(create);
    } else if (definition instanceof Definition.DropView drop) {
      dropView(drop);
    } else {
      changeSequence(definition);
    }
    return 0;
  }

  private long createTable(Definition.CreateTable create, ToLongFunction<String> writes) {
    if (create.ifNotExists() && exists(create.name())) {
      return 0;
    }
    requireFree(create.name());
    String query = create.query();
    Table table =
        TableDefinitions.define(
            create,
            query == null ? List.of() : values.planner(query).check(Parser.query(query)).columns(),
            new DetailDefinitions(catalog, values, control::warn));
    table.columns().forEach(values::fillFor);
    apply(new SchemaChange.CreateTable(table));
    long rows = query == null ? 0 : fill(table.name(), query, writes);
    table.allIndexes().forEach(index -> warnIfNotPortable(index.name()));
    return rows;
  }

  private void dropTable(Name name, Definition.DropTable drop) {
    try {
      String table = table(name).name();
      // Tables that are dropped together may refer to each other.
      List<SchemaChange> followers =
          new ForeignKeys(store)
              .afterDropping(
                  table,
                  null,
                  other ->
                      drop.cascade()
                          || drop.names().stream().anyMatch(dropped -> dropped.matches(other)));
      apply(new SchemaChange.DropTable(table, drop.cascade()));
      followers.forEach(this::apply);
    } catch (KeywayException e) {
      // Another client may drop it at any moment, so only trying tells whether it exists.
      if (!drop.ifExists() || e.state() != SqlState.UNKNOWN_TABLE) {
        throw e;
      }
    }
  }

  /** Fills a new table. A failure drops it, unless another connection has written to it. */
  private long fill(String name, String query, ToLongFunction<String> writes) {
    try {
      return writes.applyAsLong("INSERT INTO " + Name.quote(name) + "\n" + query);
    } catch (RuntimeException | Error e) {
      Table table = store.catalog().tables().get(name);
      if (table != null && isEmpty(table)) {
        apply(new SchemaChange.DropTable(name, false));
      }
      throw e;
    }
  }

  /** Scans for a first item, since DynamoDB's own counts are hours old. */
  private boolean isEmpty(Table table) {
    ReadOptions latest = new ReadOptions(Consistency.STRONG, Meter.UNBILLED);
    try (Snapshot snapshot = store.snapshot();
        ItemCursor items = snapshot.scan(table, table.primary(), 0, 1, latest)) {
      return items.next() == null;
    }
  }

  private void alterTable(Table table, List<Alteration> actions) {
    Alteration alone = actions.size() == 1 ? actions.get(0) : null;
    if (alone instanceof Alteration.SetOptions set) {
      setOptions(table, WithOptions.ofTable(set.options()));
    } else if (alone instanceof Alteration.AddIndex add) {
      Name name = new Name(table.name(), true);
      createIndex(table, new Definition.CreateIndex(name, add.index(), false, false, false));
    } else if (alone instanceof Alteration.RenameTable rename) {
      String to = rename.to().text();
      if (!table.name().equals(CatalogLookup.relation(catalog, rename.to()))) {
        requireFree(rename.to());
      }
      apply(new SchemaChange.RenameTable(table.name(), to));
      new ForeignKeys(store).afterRenaming(table.name(), to).forEach(this::apply);
      warnIfNotPortable(to);
    } else {
      new TableAlterer(store, catalog, table, values, control::warn)
          .changes(actions)
          .forEach(this::apply);
    }
  }

  private void truncate(Table table, boolean restartsIdentity) {
    apply(new SchemaChange.TruncateTable(table.name()));
    if (restartsIdentity && !table.details().identities().isEmpty()) {
      List<SequenceOption> restart = List.of(new SequenceOption(SequenceOption.Kind.RESTART, null));
      alterTable(
          table,
          table.details().identities().keySet().stream()
              .<Alteration>map(
                  column -> new Alteration.AlterIdentity(new Name(column, true), null, restart))
              .toList());
    }
  }

  private void changeSequence(Definition definition) {
    Predicate<Name> exists = name -> name.among(catalog.sequences().keySet()) != null;
    if (definition instanceof Definition.CreateSequence create) {
      String existing = create.name().among(catalog.sequences().keySet());
      if (existing == null || !create.ifNotExists()) {
        apply(
            new SchemaChange.CreateSequence(
                SequenceDefinitions.define(
                    requireNonNullElse(existing, create.name().text()), create.options()),
                false));
      }
    } else if (definition instanceof Definition.AlterSequence alter) {
      if (!alter.ifExists() || exists.test(alter.name())) {
        apply(
            new SchemaChange.CreateSequence(
                SequenceDefinitions.alter(
                    CatalogLookup.sequence(catalog, alter.name()),
                    alter.options(),
                    store.sequences()),
                true));
      }
    } else if (definition instanceof Definition.DropSequence drop
        && (!drop.ifExists() || exists.test(drop.name()))) {
      apply(new SchemaChange.DropSequence(CatalogLookup.sequence(catalog, drop.name()).name()));
    }
  }

  private void setOptions(Table table, WithOptions options) {
    List<SchemaChange> changes = new ArrayList<>();
    if (options.setsBilling()) {
      changes.add(
          new SchemaChange.SetThroughput(
              table.name(), null, options.throughput(table.primary().throughput())));
    }
    if (options.setsTtl()) {
      changes.add(new SchemaChange.SetTtl(table.name(), options.ttl(table.columns())));
    }
    applyAll(table, changes);
  }

  /** keys_together comes first, since only it can fail on the items. */
  private void alterIndex(Table table, Index index, WithOptions options) {
    List<SchemaChange> changes = new ArrayList<>();
    if (options.setsKeysTogether()) {
      changes.add(
          new SchemaChange.SetKeysTogether(table.name(), index.name(), options.keysTogether()));
    }
    if (options.setsBilling()) {
      changes.add(
          new SchemaChange.SetThroughput(
              table.name(), index.name(), options.throughput(index.throughput())));
    }
    applyAll(table, changes);
  }

  private void apply(SchemaChange change) {
    store.apply(change, new CancellableMeter(Meter.NONE, control));
  }

  /** Applies several changes, after checking all of them. */
  private void applyAll(Table table, List<SchemaChange> changes) {
    check(table, changes);
    changes.forEach(this::apply);
  }

  private void check(Table table, List<SchemaChange> changes) {
    Catalog checked = catalog.only(List.of(table.name()));
    for (SchemaChange change : changes) {
      checked = SchemaRules.apply(checked, change);
    }
  }

  private void createIndex(Table table, Definition.CreateIndex create) {
    Name name = create.index().name();
    if (name == null) {
      createUnnamedIndex(table, create);
      return;
    }
    Index existing = CatalogLookup.findIndex(table, name);
    if (existing != null && create.ifNotExists()) {
      return;
    }
    Index index =
        TableDefinitions.index(
            create.index(),
            table.name(),
            table.columns(),
            create.replace() ? List.of() : table.indexes());
    SchemaChange creation = new SchemaChange.CreateIndex(table.name(), index);
    List<SchemaChange> changes =
        existing == null
            ? List.of(creation)
            : List.of(new SchemaChange.DropIndex(table.name(), existing.name()), creation);
    check(table, changes);
    if (existing != null && index.keysTogether()) {
      // The store would refuse the new index only once the old one is gone.
      try (Snapshot snapshot = store.snapshot()) {
        SplitItems.refuseAny(snapshot, table, index, new CancellableMeter(Meter.NONE, control));
      }
    }
    changes.forEach(this::apply);
    warnIfNotPortable(index.name());
    Table changed = store.catalog().tables().get(table.name());
    Index created =
        changed == null ? null : CatalogLookup.findIndex(changed, new Name(index.name(), true));
    if (created != null && !create.async()) {
      awaitBackfill(requireNonNull(changed), created);
    }
  }

  /** A script that runs at each start must not add the same index each time, as each one costs. */
  private void createUnnamedIndex(Table table, Definition.CreateIndex create) {
    Index wanted =
        TableDefinitions.index(
            create.index().named(new Name("", true)), table.name(), table.columns(), List.of());
    for (Index index : table.indexes()) {
      if (index.kind() == wanted.kind()
          && index.partitionKey().equals(wanted.partitionKey())
          && index.sortKey().equals(wanted.sortKey())
          && index.projection().equals(wanted.projection())
          && create.index().options().isEmpty()) {
        control.warn(
            "Table %s already has such an index, %s, so none was created."
                .formatted(table.name(), index.name()));
        return;
      }
    }
    String name =
        GeneratedNames.of(table.name(), wanted.key(), "idx", GeneratedNames.takenIn(table));
    createIndex(
        table,
        new Definition.CreateIndex(
            create.table(),
            create.index().named(new Name(name, true)),
            false,
            false,
            create.async()));
  }

  /** A cancel ends the wait, and the backfill goes on. */
  private void awaitBackfill(Table table, Index index) {
    String task = "Backfilling " + index.name();
    while (!store.awaitBackfill(index, BACKFILL_POLL)) {
      control.check();
      control.report(new Progress(task, store.status(table, index).backfillPercent() / 100));
    }
    control.report(new Progress(task, 1));
    long skipped = store.status(table, index).skippedItems();
    if (skipped > 0) {
      control.warn(
          "Index %s leaves out %s whose key is empty, too long or of another type. Queries that could match them will not use it."
              .formatted(index.name(), skipped == 1 ? "1 item" : skipped + " items"));
    }
  }

  private void dropIndex(Definition.DropIndex drop) {
    IndexLookup lookup = new IndexLookup(catalog, drop.name(), drop.table());
    if (!drop.ifExists() || lookup.exists()) {
      apply(lookup.drop());
    }
  }

  private void createView(Definition.CreateView create) {
    String existing = CatalogLookup.relation(catalog, create.name());
    if (existing != null && create.ifNotExists()) {
      return;
    }
    if (!create.replace()) {
      requireFree(create.name());
    }
    String name = existing == null ? create.name().text() : existing;
    apply(
        new SchemaChange.CreateView(
            ViewDefinitions.define(name, create, values.planner(create.sql())), create.replace()));
  }

  private void dropView(Definition.DropView drop) {
    String name = CatalogLookup.relation(catalog, drop.name());
    if (name != null) {
      apply(new SchemaChange.DropView(name, drop.cascade()));
    } else if (!drop.ifExists()) {
      throw CatalogLookup.unknownTable(drop.name(), catalog.views().keySet());
    }
  }

  private void requireFree(Name name) {
    String existing = CatalogLookup.relation(catalog, name);
    if (existing != null) {
      throw new KeywayException(
          SqlState.TABLE_EXISTS,
          "%s %s already exists. Drop it first, or choose another name."
              .formatted(catalog.views().containsKey(existing) ? "View" : "Table", existing));
    }
  }

  private void warnIfNotPortable(String name) {
    if (!Limits.isPortableName(name)) {
      control.warn(
          "DynamoDB would refuse the name %s: it takes 3 to 255 letters, digits, dots, dashes and underscores."
              .formatted(name));
    }
  }

  private boolean exists(Name name) {
    return CatalogLookup.relation(catalog, name) != null;
  }

  private Table table(Name name) {
    return CatalogLookup.table(catalog, name);
  }
}
