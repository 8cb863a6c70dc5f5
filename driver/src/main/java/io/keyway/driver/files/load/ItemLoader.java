package io.keyway.driver.files.load;

import io.keyway.driver.files.input.ImportContext;
import io.keyway.driver.files.input.ParsedItem;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SchemaChange;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.TableStep;
import io.keyway.engine.model.Value;
import io.keyway.engine.model.Wording;
import io.keyway.engine.store.Capability;
import io.keyway.engine.store.Consistency;
import io.keyway.engine.store.Meter;
import io.keyway.engine.store.ReadOptions;
import io.keyway.engine.store.Snapshot;
import io.keyway.engine.store.Store;
import io.keyway.engine.store.Transaction;
import io.keyway.engine.store.Write;
import io.keyway.engine.store.WriteOptions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Stores the checked items in commits of a bounded size, and undoes them all on failure. */
final class ItemLoader {
  /** Roughly how many bytes of heap the items of one commit may take. */
  static final long CHUNK = 8 << 20;

  private static final int ENTRY_OVERHEAD = 150;

  private record Pending(Item item, ParsedItem parsed) {}

  private final Store store;
  private final WriteOptions options;
  private final ImportContext context;
  private final UndoJournal journal;
  private final List<Pending> chunk = new ArrayList<>();
  private long weight;
  private long read;
  private long stored;
  private @Nullable String firstSkipped;

  ItemLoader(Store store, WriteOptions options, ImportContext context, UndoJournal journal) {
    this.journal = journal;
    this.store = store;
    this.options = options;
    this.context = context;
  }

  static long weight(Table table, Item item) {
    return (long) (item.size() + ENTRY_OVERHEAD)
        * (1 + table.indexes().size() + table.uniqueKeys().size());
  }

  static KeywayException taken(Table table, Item item) {
    return new KeywayException(
        SqlState.DUPLICATE_KEY,
        "Table %s already has an item %s. Delete it first, or keep it: WITH (duplicates = 'skip')."
            .formatted(table.name(), Wording.key(table, item)));
  }

  long load(List<ItemChecker.Findings> tables) {
    try {
      tables.forEach(this::fill);
      // Columns come last because they cannot be taken back: dropping one erases its attribute.
      tables.forEach(this::addColumns);
      journal.end();
    } catch (RuntimeException | Error failure) {
      chunk.clear();
      undo(failure);
      throw failure;
    }
    try {
      journal.erase();
    } catch (KeywayException e) {
      context.warn(
          "The items are stored, but their journal takes space until the next import: "
              + e.getMessage());
    }
    if (firstSkipped != null) {
      context.warn(
          "Items skipped for a key that was taken: %d, the first at %s."
              .formatted(read - stored, firstSkipped));
    }
    return stored;
  }

  private void fill(ItemChecker.Findings findings) {
    String name = findings.table().name();
    if (findings.isNew()) {
      store.apply(new SchemaChange.CreateTable(findings.table()));
    }
    Table table =
        findings.isNew()
            ? store.catalog().tables().getOrDefault(name, findings.table())
            : findings.table();
    UndoJournal.Target target =
        new UndoJournal.Target(name, table.primary().id(), findings.isNew());
    if (findings.isNew()) {
      journal.note(target, table, List.of());
      journal.confirm();
    }
    context.begin("Loading " + name, findings.bytes());
    long before = read;
    findings
        .items()
        .accept(
            parsed -> {
              Item item = ItemConverter.item(parsed);
              chunk.add(new Pending(item, parsed));
              read++;
              weight += weight(table, item);
              if (weight > CHUNK) {
                commit(target);
              }
            });
    if (read - before != findings.count()) {
      throw new KeywayException(
          SqlState.IO_ERROR, "it changed while it was being read. Import it again.");
    }
    commit(target);
  }

  private void commit(UndoJournal.Target target) {
    context.control.check();
    if (!store.has(Capability.SNAPSHOTS)) {
      send(target);
      return;
    }
    // Not Store.atomically, which would run the work again after the journal has noted it.
    try (Transaction transaction = store.begin(options)) {
      Table table = current(target);
      List<Item> items = new ArrayList<>();
      Meter meter = new FirstWarningMeter();
      for (Pending pending : chunk) {
        if (insert(transaction, table, pending, meter)) {
          items.add(pending.item());
        }
      }
      journal.note(target, table, items);
      transaction.commit();
      journal.confirm();
      stored += items.size();
    }
    chunk.clear();
    weight = 0;
  }

  /** Writes without a transaction. A failure may leave some items, so they are journalled first. */
  private void send(UndoJournal.Target target) {
    Table table = current(target);
    Meter meter = new FirstWarningMeter();
    List<List<Value>> keys = chunk.stream().map(pending -> table.keyOf(pending.item())).toList();
    // A new table's inserts are conditional, and that is enough unless keys may repeat.
    List<@Nullable Item> found =
        target.isNew() && !context.options.skipsDuplicates()
            ? Collections.nCopies(keys.size(), null)
            : existing(table, keys, meter);
    Map<List<Value>, Item> items = new LinkedHashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      if (found.get(i) != null || items.putIfAbsent(keys.get(i), chunk.get(i).item()) != null) {
        skip(table, chunk.get(i));
      }
    }
    journal.note(target, table, List.copyOf(items.values()));
    journal.confirm();
    stored += items.size();
    store.load(
        table, items.values().stream().<Write>map(Write.Insert::new).toList(), options, meter);
    chunk.clear();
    weight = 0;
  }

  private List<@Nullable Item> existing(Table table, List<List<Value>> keys, Meter meter) {
    try (Snapshot snapshot = store.snapshot()) {
      return snapshot.getAll(table, keys, new ReadOptions(Consistency.STRONG, meter));
    }
  }

  private Table current(UndoJournal.Target target) {
    Table table = target.in(store.catalog());
    if (table == null) {
      throw new KeywayException(
          SqlState.UNKNOWN_TABLE, "table " + target.name() + " was dropped meanwhile.");
    }
    return table;
  }

  private void skip(Table table, Pending pending) {
    if (!context.options.skipsDuplicates()) {
      throw pending.parsed().blame(taken(table, pending.item()));
    }
    firstSkipped = firstSkipped == null ? pending.parsed().place().get() : firstSkipped;
  }

  private boolean insert(Transaction transaction, Table table, Pending pending, Meter meter) {
    try {
      transaction.write(table, List.of(new Write.Insert(pending.item())), meter);
      return true;
    } catch (KeywayException e) {
      if (e.state() != SqlState.DUPLICATE_KEY || !isKeyTaken(transaction, table, pending.item())) {
        throw pending.parsed().blame(e);
      }
      skip(table, pending);
      return false;
    }
  }

  /** Whether a duplicate is that of an item's key, and not of one of its unique values. */
  private static boolean isKeyTaken(Transaction transaction, Table table, Item item) {
    if (table.uniqueKeys().isEmpty()) {
      return true;
    }
    try (Snapshot snapshot = transaction.snapshot()) {
      return snapshot.get(table, table.keyOf(item), new ReadOptions(Consistency.STRONG, Meter.NONE))
          != null;
    }
  }

  private void addColumns(ItemChecker.Findings findings) {
    String name = findings.table().name();
    for (Column column : findings.added()) {
      Table table = store.catalog().tables().get(name);
      if (table != null && table.column(column.name()) == null) {
        store.apply(new SchemaChange.AlterTable(name, new TableStep.AddColumn(column, null)));
      }
    }
  }

  private void undo(Throwable failure) {
    try {
      new ImportRollback(store, options, context.control).run(journal);
      journal.end();
      journal.erase();
    } catch (KeywayException alsoFailed) {
      throw new KeywayException(
          alsoFailed.state(),
          "%s Up to %d items stay until the database is next opened or imported into, since removing them failed too: %s"
              .formatted(failure.getMessage(), stored, alsoFailed.getMessage()),
          failure);
    }
  }

  /** Passes on a commit's first warning. Each later item of a full collection would repeat it. */
  private final class FirstWarningMeter implements Meter {
    private boolean warned;

    @Override
    public void charge(Index index, long items, double units) {}

    @Override
    public void check() {
      context.control.check();
    }

    @Override
    public void warn(String message) {
      if (!warned) {
        context.warn(message);
      }
      warned = true;
    }
  }
}
