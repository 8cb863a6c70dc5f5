package io.keyway.engine.dynamo;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.IndexShape;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeysTogether;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SchemaChange;
import io.keyway.engine.model.SchemaRules;
import io.keyway.engine.model.Sequence;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.Throughput;
import io.keyway.engine.model.Wording;
import io.keyway.engine.store.Consistency;
import io.keyway.engine.store.ItemCursor;
import io.keyway.engine.store.Meter;
import io.keyway.engine.store.ReadOptions;
import io.keyway.engine.store.Selection;
import io.keyway.engine.store.UnindexedItems;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import software.amazon.awssdk.services.dynamodb.model.GlobalSecondaryIndexUpdate;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;
import software.amazon.awssdk.services.dynamodb.model.TableStatus;

/** Checks a schema change by {@link SchemaRules}; applies it to DynamoDB and the catalog table. */
final class DynamoSchemaChanger {

  private static final int REPORT_EVERY = 1000;

  private final DynamoBackend backend;
  private final Catalogs catalogs;
  private final TableRequests tables;
  private final Declarations declarations;
  private final IndexChanger indexChanger;
  private final DynamoCounters counters;

  DynamoSchemaChanger(DynamoBackend backend, TableRequests tables, Declarations declarations) {
    this.backend = backend;
    this.catalogs = backend.catalogs();
    this.tables = tables;
    this.declarations = declarations;
    this.counters = new DynamoCounters(declarations, catalogs);
    this.indexChanger = new IndexChanger(catalogs, tables, declarations);
  }

  void apply(SchemaChange change, Meter meter) {
    try {
      carryOut(change, meter);
    } finally {
      catalogs.invalidate();
    }
  }

  private void carryOut(SchemaChange change, Meter meter) {
    if (change instanceof SchemaChange.CreateTable c) {
      createTable(checked(change, c.table().name()), meter);
    } else if (change instanceof SchemaChange.DropTable c) {
      dropTable(c, meter);
    } else if (change instanceof SchemaChange.TruncateTable c) {
      new Rewrite(backend, checked(change, c.table()), meter).deleteAll();
    } else if (change instanceof SchemaChange.AlterTable c) {
      new TableChanger(backend, declarations, counters, guardTables(meter), meter).apply(c);
    } else if (change instanceof SchemaChange.RenameTable c) {
      throw new KeywayException(
          SqlState.NOT_SUPPORTED,
          "DynamoDB cannot rename a table. Create %2$s from SHOW CREATE TABLE %1$s, fill it with INSERT INTO %2$s SELECT * FROM %1$s, and drop %1$s."
              .formatted(Wording.name(c.table()), Wording.name(c.to())));
    } else if (change instanceof SchemaChange.SetThroughput c) {
      setThroughput(checked(change, c.table()), meter);
    } else if (change instanceof SchemaChange.SetTtl c) {
      setTtl(checked(change, c.table()), meter);
    } else if (change instanceof SchemaChange.CreateIndex c) {
      createIndex(checked(change, c.table()), c.index(), meter);
    } else if (change instanceof SchemaChange.SetKeysTogether c) {
      Table table = checked(change, c.table());
      setKeysTogether(table, requireNonNull(table.index(c.index())), meter);
    } else if (change instanceof SchemaChange.CreateSequence c) {
      createSequence(c, meter);
    } else if (change instanceof SchemaChange.DropSequence c) {
      Catalog catalog = catalogs.current().only(List.of());
      SchemaRules.apply(catalog, change);
      declarations.removeSequence(c.sequence());
      counters.drop(requireNonNull(catalog.sequences().get(c.sequence())));
    } else if (change instanceof SchemaChange.DropIndex c) {
      indexChanger.drop(checked(change, c.table()), c.index(), meter);
    } else if (change instanceof SchemaChange.CreateView c) {
      SchemaRules.apply(
          catalogs
              .current()
              .only(Lists.asList(c.view().name(), c.view().uses().toArray(String[]::new))),
          change);
      prepare(meter);
      declarations.put(c.view());
    } else {
      dropViews(change, ((SchemaChange.DropView) change).view());
    }
  }

  /** Checks a change, and returns the table as the change will leave it. */
  private Table checked(SchemaChange change, String name) {
    return requireNonNull(
        SchemaRules.apply(catalogs.current().only(List.of(name)), change).tables().get(name));
  }

  private void createSequence(SchemaChange.CreateSequence create, Meter meter) {
    Sequence sequence = create.sequence();
    Catalog catalog = catalogs.current().only(List.of());
    SchemaRules.apply(catalog, create);
    Sequence old = catalog.sequences().get(sequence.name());
    prepare(meter);
    counters.create(sequence);
    if (!declarations.put(sequence, create.replace())) {
      counters.drop(sequence);
      throw new KeywayException(
          create.replace() ? SqlState.CONFLICT : SqlState.TABLE_EXISTS,
          "Another client has just created or changed sequence %s.".formatted(sequence.name()));
    }
    if (old != null) {
      counters.drop(old);
    }
  }

  private GuardTables guardTables(Meter meter) {
    return new GuardTables(backend, tables, meter);
  }

  private void createTable(Table table, Meter meter) {
    table.allIndexes().forEach(IndexChanger::requirePortable);
    if (table.name().equals(declarations.table())) {
      throw new KeywayException(
          SqlState.TABLE_EXISTS,
          "Keyway keeps its catalog in table %s. Choose another name, or set catalog_table."
              .formatted(table.name()));
    }
    guardTables(meter).check(table);
    prepare(meter);
    String identity = create(table, meter);
    catalogs.noteMade(table.name());

    try {
      table.details().sequences().forEach(counters::create);
      declarations.edit(table.name(), identity, old -> Declaration.created(identity, table));
      guardTables(meter).create(table);
      tables.awaitUsable(table.name(), meter);
      if (table.ttl() != null) {
        tables.setTtl(table.name(), table.ttl(), true, meter);
      }
    } catch (KeywayException e) {
      throw e.state() == SqlState.CANCELLED || e.state() == SqlState.TIMED_OUT
          ? e
          : undone(table.name(), e);
    }
  }

  private String create(Table table, Meter meter) {
    try {
      return tables.create(table, meter);
    } catch (KeywayException e) {
      throw IndexChanger.blamingWideKeys(table.indexes(), e);
    }
  }

  /** Drops a table whose creation failed partway, and returns the failure to report. */
  private KeywayException undone(String name, KeywayException failure) {
    try {
      tables.awaitUsable(name, Meter.NONE);
      tables.drop(name, Meter.NONE);
      catalogs.noteDropped(name);
      tables.await("Dropping " + name, name, Meter.NONE, Optional::isEmpty);
      return failure;
    } catch (KeywayException alsoFailed) {
      return new KeywayException(
          failure.state(),
          "%s Table %s was left half made; drop it.".formatted(failure.getMessage(), name),
          failure);
    }
  }

  private void dropTable(SchemaChange.DropTable drop, Meter meter) {
    String name = drop.table();
    SchemaRules.apply(catalogs.current().only(List.of(name)), drop);
    DescribedTable described = catalogs.described(name);
    tables.drop(name, meter);
    catalogs.noteDropped(name);
    catalogs.forgetSample(described.table());
    dropViews(drop, name);
    if (!described.declaration().equals(Declaration.none(described.declaration().identity()))) {
      declarations.removeTable(name);
    }
    described.table().details().sequences().forEach(counters::drop);
    guardTables(meter).drop(described.table());
    tables.await("Dropping " + name, name, meter, Optional::isEmpty);
  }

  private void dropViews(SchemaChange change, String name) {
    Catalog before = catalogs.current().only(List.of(name));
    Sets.difference(before.views().keySet(), SchemaRules.apply(before, change).views().keySet())
        .forEach(declarations::removeView);
  }

  private void createIndex(Table table, Index index, Meter meter) {
    if (!index.keysTogether()) {
      indexChanger.create(table, meter);
      return;
    }
    List<UnindexedItems> unusable = checkKeysTogether(table, index, meter);
    prepare(meter);
    indexChanger.create(table, meter);
    declareKeysTogether(table, index, unusable);
  }

  private void setKeysTogether(Table table, Index index, Meter meter) {
    if (index.keysTogether()) {
      List<UnindexedItems> unusable = checkKeysTogether(table, index, meter);
      prepare(meter);
      declareKeysTogether(table, index, unusable);
    } else if (catalogs
        .described(table.name())
        .declaration()
        .keysTogether()
        .containsKey(index.name())) {
      declarations.edit(table.name(), identity(table), old -> old.withKeysTogether(index));
    }
  }

  /**
   * Scans the table's keys, and refuses an item that has only a part of the index's. Returns the
   * items that the index lacks for an unusable key, which plans must then allow for.
   */
  private List<UnindexedItems> checkKeysTogether(Table table, Index index, Meter meter) {
    IndexShape shape = new IndexShape(table, index);
    UnindexedItemCounter counter = new UnindexedItemCounter(shape);
    Selection keys = Selection.of(index.key());
    ReadOptions options = new ReadOptions(Consistency.STRONG, new UnpricedMeter(meter)).with(keys);
    long expected = catalogs.described(table.name()).status(table.primary()).items();
    long passed = 0;
    try (ItemCursor items = backend.reader().scan(table, table.primary(), 0, 1, options)) {
      for (Item item = items.next(); item != null; item = items.next()) {
        KeysTogether.checkStored(table, shape, item);
        counter.add(item);
        if (++passed % REPORT_EVERY == 0) {
          meter.progress(
              "Checking " + table.name(),
              (double) passed / (double) Math.max(passed + 1, expected));
        }
      }
    }
    return counter.unindexed().stream().filter(group -> group.unusable() != 0).toList();
  }

  private void declareKeysTogether(Table table, Index index, List<UnindexedItems> unusable) {
    declarations.edit(
        table.name(),
        identity(table),
        old -> old.withKeysTogether(index).withSkipped(index.name(), unusable));
    // The sample may show split items that have been corrected since.
    if (catalogs.described(table.name()).knownUnindexedItems(index).stream()
        .anyMatch(kind -> index.isSplitBy(kind.absent()))) {
      catalogs.forgetSample(table);
    }
  }

  /** Sends only what differs, since the service refuses a change that changes nothing. */
  private void setThroughput(Table wanted, Meter meter) {
    Table table = catalogs.described(wanted.name()).table();
    Throughput throughput = wanted.primary().throughput();
    boolean own = !Objects.equals(throughput, table.primary().throughput());
    boolean billing = (throughput == null) != (table.primary().throughput() == null);
    List<GlobalSecondaryIndexUpdate> indexes =
        wanted.indexes().stream()
            .filter(index -> index.throughput() != null && !table.indexes().contains(index))
            .map(
                index ->
                    GlobalSecondaryIndexUpdate.builder()
                        .update(
                            u ->
                                u.indexName(index.name())
                                    .provisionedThroughput(
                                        TableDescriptions.capacity(index.throughput())))
                        .build())
            .toList();
    if (!own && indexes.isEmpty()) {
      return;
    }
    tables.update(
        table.name(),
        r ->
            r.billingMode(billing ? TableDescriptions.billing(throughput) : null)
                .provisionedThroughput(own ? TableDescriptions.capacity(throughput) : null)
                .globalSecondaryIndexUpdates(indexes.isEmpty() ? null : indexes),
        DynamoSchemaChanger::isUpdating,
        meter);
    tables.await(
        "Updating " + table.name(),
        table.name(),
        meter,
        now -> now.isPresent() && !isUpdating(now.get()));
  }

  private static boolean isUpdating(TableDescription table) {
    return table.tableStatus() == TableStatus.UPDATING
        || table.globalSecondaryIndexes().stream()
            .anyMatch(i -> "UPDATING".equals(i.indexStatusAsString()));
  }

  private void setTtl(Table wanted, Meter meter) {
    String old = catalogs.described(wanted.name()).table().ttl();
    String attribute = wanted.ttl();
    if (old != null && attribute != null && !old.equals(attribute)) {
      throw new KeywayException(
          SqlState.NOT_SUPPORTED,
          "DynamoDB cannot move the TTL of %s from %s to %s in one step. Turn it off, and set it an hour later."
              .formatted(wanted.name(), old, attribute));
    }
    if (!Objects.equals(old, attribute)) {
      tables.setTtl(
          wanted.name(),
          requireNonNull(attribute == null ? old : attribute),
          attribute != null,
          meter);
    }
  }

  private void prepare(Meter meter) {
    catalogs.prepareDeclarations(meter);
  }

  private String identity(Table table) {
    return catalogs.described(table.name()).declaration().identity();
  }
}
