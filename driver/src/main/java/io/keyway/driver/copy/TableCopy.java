package io.keyway.driver.copy;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.keyway.engine.model.AttributeType;
import io.keyway.engine.model.Capacity;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.Identity;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.InferredColumns;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SchemaChange;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.TableDetails;
import io.keyway.engine.model.TableStep;
import io.keyway.engine.store.Capability;
import io.keyway.engine.store.Consistency;
import io.keyway.engine.store.Filter;
import io.keyway.engine.store.ItemCursor;
import io.keyway.engine.store.Meter;
import io.keyway.engine.store.ReadOptions;
import io.keyway.engine.store.Selection;
import io.keyway.engine.store.Snapshot;
import io.keyway.engine.store.Store;
import io.keyway.engine.store.UnindexedItems;
import io.keyway.engine.store.Write;
import io.keyway.planner.api.CancellableMeter;
import io.keyway.planner.api.Control;
import io.keyway.planner.api.Progress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Copies one table. Writes replace existing items, so a stopped copy can be run again. */
final class TableCopy {
  private static final int CHUNK_ITEMS = 1000;
  private static final int CHUNK_KILOBYTES = 4096;
  private static final Duration BACKFILL_POLL = Duration.ofMillis(100);

  private final Store from;
  private final Snapshot source;
  private final Table table;
  private final Store to;
  private final DatabaseCopy.Options options;
  private final Control control;
  private final Meter watch;

  /** The attributes that a sample missed, and their types. */
  private final Map<String, Set<AttributeType>> missed = new TreeMap<>();

  private long copied;

  TableCopy(
      Store from,
      Snapshot source,
      Table table,
      Store to,
      DatabaseCopy.Options options,
      Control control) {
    this.from = from;
    this.source = source;
    this.table = table;
    this.to = to;
    this.options = options;
    this.control = control;
    this.watch = new CancellableMeter(Meter.NONE, control);
  }

  /** Returns the number of items. */
  long run() {
    List<Index> late = table.indexes().stream().filter(this::waitsForItems).toList();
    if (to.catalog().find(table.name()) == null) {
      List<String> unkept = from.otherSettings(table);
      if (!unkept.isEmpty()) {
        control.warn(
            "The copy of table %s lacks these settings of the original: %s."
                .formatted(table.name(), String.join(", ", unkept)));
      }
      List<Index> early = table.indexes().stream().filter(index -> !late.contains(index)).toList();
      to.apply(
          new SchemaChange.CreateTable(
              table
                  .withColumns(List.copyOf(table.columns()))
                  .withIndexes(early)
                  .withDetails(resumedDetails())),
          watch);
    }
    try {
      if (!options.schemaOnly()) {
        copyItems();
      }
      missed.forEach(this::addColumn);
      late.forEach(this::addIndex);
    } catch (KeywayException e) {
      throw new KeywayException(
          e.state(),
          "The copy of %s stopped after %s items, in this batch: %s Add --overwrite to run it again."
              .formatted(table.name(), copied, e.getMessage()),
          e);
    }
    return copied;
  }

  /** The table's details, with identities that go on where the originals have got to. */
  private TableDetails resumedDetails() {
    TableDetails details = table.details();
    for (Map.Entry<String, Identity> entry : table.details().identities().entrySet()) {
      Identity identity = entry.getValue();
      details =
          details.withIdentity(
              entry.getKey(),
              new Identity(from.sequences().resumed(identity.sequence()), identity.always()));
    }
    return details;
  }

  /**
   * Whether a GSI is created after the items, since it would refuse an item whose key it cannot
   * hold. DynamoDB takes minutes to add an index, so there only GSIs known to have such items wait.
   */
  private boolean waitsForItems(Index index) {
    if (index.kind() != Index.Kind.GSI) {
      return false;
    }
    List<UnindexedItems> gaps = source.unindexedItems(table, index);
    return !to.has(Capability.PUSH_DOWN)
        || (gaps == null ? source.knownUnindexedItems(table, index) : gaps)
            .stream().anyMatch(gap -> gap.unusable() != 0);
  }

  private void copyItems() {
    Table target = target();
    int page = options.reads().burst(Selection.NO_LIMIT);
    ReadOptions reading =
        new ReadOptions(Consistency.STRONG, new CancellableMeter(options.reads(), control))
            .with(new Selection(null, Filter.EVERYTHING, page, page, false));
    Set<String> known =
        from.sampledColumns(table) == null
            ? null
            : Set.copyOf(Lists.transform(table.columns(), Column::name));
    List<Write> chunk = new ArrayList<>();
    long kilobytes = 0;
    try (ItemCursor items = source.scan(table, table.primary(), 0, 1, reading)) {
      for (Item item = items.next(); item != null; item = items.next()) {
        options.reads().settle();
        if (known != null) {
          noteMissed(item, known);
        }
        for (Map.Entry<String, Identity> identity : target.details().identities().entrySet()) {
          to.sequences().pass(identity.getValue().sequence(), item.get(identity.getKey()));
        }
        // The item is copied, since the source's own class may depend on its storage layout.
        chunk.add(new Write.Put(Item.of(new LinkedHashMap<>(item.attributes()))));
        kilobytes += (long) Capacity.write(item.size());
        if (chunk.size() == CHUNK_ITEMS || kilobytes >= options.writes().burst(CHUNK_KILOBYTES)) {
          write(target, chunk, kilobytes);
          kilobytes = 0;
        }
      }
    }
    options.reads().settle();
    write(target, chunk, kilobytes);
  }

  private void write(Table target, List<Write> chunk, long kilobytes) {
    control.check();
    CapacityLimiter limiter = options.writes();
    double least = limiter.total() + (double) kilobytes;
    to.load(target, chunk, options.writeOptions(), limiter);
    // A server that reports less than the items' own size must not slip under the cap.
    limiter.charge(target.primary(), 0, Math.max(0, least - limiter.total()));
    copied += chunk.size();
    chunk.clear();
    double expected =
        (double) Math.max(copied + 1, from.statistics(table, table.primary()).items());
    control.report(
        new Progress("%s: %s items".formatted(table.name(), copied), (double) copied / expected));
    options.writes().settle();
  }

  private void noteMissed(Item item, Set<String> known) {
    for (String name : Sets.difference(item.attributes().keySet(), known)) {
      InferredColumns.add(missed, name, requireNonNull(item.get(name)).type(), known.size());
    }
  }

  private void addColumn(String name, Set<AttributeType> types) {
    if (target().column(name) == null) {
      to.apply(
          new SchemaChange.AlterTable(
              table.name(),
              new TableStep.AddColumn(Column.of(name, ColumnType.fitting(types)), null)),
          watch);
    }
  }

  private void addIndex(Index index) {
    Predicate<Index> same = other -> other.name().equals(index.name());
    if (target().indexes().stream().anyMatch(same)) {
      return;
    }
    to.apply(new SchemaChange.CreateIndex(table.name(), index), watch);
    Table target = target();
    Index added = target.indexes().stream().filter(same).findFirst().orElseThrow();
    while (!to.awaitBackfill(added, BACKFILL_POLL)) {
      control.check();
      control.report(
          new Progress(
              "Backfilling " + index.name(), to.status(target, added).backfillPercent() / 100));
    }
  }

  private Table target() {
    Table target = to.catalog().tables().get(table.name());
    if (target == null) {
      throw new KeywayException(
          SqlState.UNKNOWN_TABLE, "The target's table " + table.name() + " was dropped.");
    }
    return target;
  }
}
