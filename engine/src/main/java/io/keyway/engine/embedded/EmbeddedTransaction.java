package io.keyway.engine.embedded;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.SetMultimap;
import io.keyway.engine.lsm.Batch;
import io.keyway.engine.lsm.Keys;
import io.keyway.engine.lsm.Memtable;
import io.keyway.engine.lsm.ReadView;
import io.keyway.engine.model.Bytes;
import io.keyway.engine.model.GuardTable;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.store.Footprint;
import io.keyway.engine.store.Increment;
import io.keyway.engine.store.Meter;
import io.keyway.engine.store.Snapshot;
import io.keyway.engine.store.Transaction;
import io.keyway.engine.store.Write;
import io.keyway.engine.store.WriteOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A transaction with snapshot isolation. Its items and their index entries are buffered in a
 * private memtable. Commit fails if another transaction changed one of the same items, so the
 * buffered index entries cannot be stale.
 */
final class EmbeddedTransaction implements Transaction {

  private final Committer committer;
  private final WriteGuards guards;
  private final WriteOptions options;
  private final CommitState start;
  private final ReadView view;
  private final Memtable pending = new Memtable();
  private final List<TableWrites> tables = new ArrayList<>(1);

  /** By table, the keys of the items that were read FOR UPDATE. Null until there is one. */
  private @Nullable SetMultimap<TableLayout, Bytes> watched;

  private final WriteCharges charges;

  private final AtomicBoolean ended = new AtomicBoolean();

  /** How many calls of {@link #write} have succeeded: the sequence number of the last one. */
  private long writeCalls;

  private boolean succeeded;

  private final TransactionMemory memory;

  EmbeddedTransaction(
      Committer committer, WriteGuards guards, WriteOptions options, Committer.Pinned pinned) {
    this.committer = committer;
    this.guards = guards;
    memory = new TransactionMemory(guards.budget(), guards.transactionBytes());
    this.options = options;
    charges = new WriteCharges(guards.accounts(), options);
    start = pinned.state();
    view = pinned.view();
  }

  @Override
  public Snapshot snapshot() {
    requireActive();
    if (tables.isEmpty()) {
      return new EmbeddedSnapshot(
          committer.tree(), guards, start, view.retain(), Map.of(), charges);
    }
    Map<TableLayout, List<IndexCounts>> own = new HashMap<>();
    tables.forEach(writes -> own.put(writes.layout(), writes.differences()));
    return new EmbeddedSnapshot(
        committer.tree(), guards, start, view.retain().under(pending, writeCalls), own, charges);
  }

  @Override
  public void write(Table table, List<Write> writes, Meter meter) {
    write(table, writes.iterator(), meter, true);
  }

  @Override
  public void writeEach(Table table, Iterator<Write> writes, Footprint footprint, Meter meter) {
    write(table, writes, meter, true);
  }

  /** It does as the DynamoDB store does outside a transaction, so that the two cost the same. */
  @Override
  public @Nullable Item increment(Table table, Increment increment, Meter meter) {
    requireActive();
    if (options.grouping() == WriteOptions.Grouping.TRANSACTION) {
      return null;
    }
    TableLayout layout = start.schema().layout(table);
    Item before = layout.get(view.under(pending, writeCalls), layout.place(increment.key()));
    if (before == null || !increment.appliesTo(before)) {
      return null;
    }
    write(table, List.of(new Write.Update(before, increment.applyTo(before))), meter);
    return before;
  }

  @Override
  public void watch(Table table, List<Item> items, Meter meter) {
    requireActive();
    TableLayout layout = start.schema().layout(table);
    watched = watched == null ? HashMultimap.create() : watched;
    for (Item item : items) {
      watched.put(layout, Bytes.copyOf(layout.primary().keyOf(item)));
    }
  }

  /** Writes without charging capacity, for the store's own work such as TTL deletes. */
  void writeFree(Table table, List<Write> writes) {
    write(table, writes.iterator(), Meter.NONE, false);
  }

  private void write(Table table, Iterator<Write> writes, Meter meter, boolean billed) {
    requireActive();
    TableLayout layout = start.schema().layout(table);
    if (!writes.hasNext()) {
      return;
    }
    long next = writeCalls + 1;
    ReadView current = view.under(pending, next);
    TableWrites made = new TableWrites(layout);
    WriteCharges.Statement statement = charges.begin(layout, meter);
    List<byte[]> touched = new ArrayList<>();
    TableWrites.Sink sink =
        (index, key, value) -> {
          touched.add(key);
          pending.put(key, value, next);
        };
    GuardWrites unique =
        layout.guards().isEmpty() ? null : guardWrites(layout, current, sink, statement);
    try {
      while (writes.hasNext()) {
        apply(layout, writes.next(), current, made, sink, statement, unique);
        memory.grow(pending.bytes() + (unique == null ? 0 : unique.bytes()), table);
      }
      if (unique != null) {
        unique.finish((key, item) -> charges.payRefused(statement, key, item));
      }
      TableWrites earlier = writesTo(layout);
      guards
          .collections()
          .checkWrite(
              layout,
              start.countsOf(layout),
              made.growth(),
              earlier == null ? null : earlier.growth(),
              options.itemCollectionLimit(),
              meter);
      if (billed) {
        charges.pay(statement, made);
      }
      if (earlier == null) {
        tables.add(made);
      } else {
        earlier.absorb(made);
      }
      writeCalls = next;
    } finally {
      if (writeCalls != next) {
        touched.forEach(key -> pending.revert(key, writeCalls));
        memory.shrink(pending.bytes());
      }
    }
  }

  private GuardWrites guardWrites(
      TableLayout layout,
      ReadView current,
      TableWrites.Sink sink,
      WriteCharges.Statement statement) {
    return new GuardWrites(
        layout,
        current,
        (unique, place, before, after) -> {
          statement.addGuard(unique.guards(), place, before, after, pending);
          sink.put(unique.guards().primary(), place, after == null ? null : unique.encode(after));
        });
  }

  private @Nullable TableWrites writesTo(TableLayout layout) {
    for (TableWrites writes : tables) {
      if (writes.layout().equals(layout)) {
        return writes;
      }
    }
    return null;
  }

  private void apply(
      TableLayout layout,
      Write write,
      ReadView current,
      TableWrites made,
      TableWrites.Sink sink,
      WriteCharges.Statement statement,
      @Nullable GuardWrites unique) {
    check(layout, write);
    Item after = write.after();
    // Index entries are derived from the stored item, never from the caller's copy of it.
    Item before = write.before();
    byte[] key = before == null ? null : StoredItem.keyIn(view, before);
    if (key == null || Keys.space(key) != layout.primary().space() || pending.holds(key)) {
      key = layout.primary().keyOf(after != null ? after : requireNonNull(before));
      before = layout.get(current, key);
    }
    if (before != null && write instanceof Write.Insert) {
      charges.payRefused(statement, key, before);
      throw layout.rules().duplicate(before);
    }
    statement.add(write, key, before, pending);
    made.replace(key, before, after, sink);
    if (unique != null && unique.replace(key, before, after)) {
      statement.markGuarded(key, before, after);
    }
  }

  private static void check(TableLayout layout, Write write) {
    Item before = write.before();
    Item after = write.after();
    if (after == null) {
      return;
    }
    layout.rules().check(before, after);
    if (before != null && !layout.primary().shape().sameKey(before, after)) {
      throw new KeywayException(
          SqlState.INTERNAL,
          "An update of " + layout.table().name() + " changes the key: delete and insert instead.");
    }
  }

  @Override
  public void commit() {
    committer.publish(stage(), options.sync() && !tables.isEmpty());
  }

  /** Ends the transaction by staging its commit, and returns the state to publish. */
  CommitState stage() {
    requireActive();
    try {
      if (tables.isEmpty()) {
        if (watched != null) {
          committer.briefly(() -> requireWatchedUnchanged(committer.head()));
        }
        return start;
      }
      memory.freeReserve();
      Batch batch = new Batch();
      List<byte[]> itemKeys = new ArrayList<>();
      // Keys come index by index, so each index is looked up once.
      IndexLayout[] last = {tables.get(0).layout().primary()};
      pending.forEach(
          (key, value) -> {
            IndexLayout index = last[0].space() == Keys.space(key) ? last[0] : indexOf(key);
            last[0] = index;
            batch.put(index.lane(), key, value);
            if (index.position() == 0) {
              itemKeys.add(key);
            }
          });
      CommitState state = committer.briefly(() -> checkAndStage(batch, itemKeys));
      succeeded = true;
      return state;
    } finally {
      close();
    }
  }

  private IndexLayout indexOf(byte[] key) {
    for (TableWrites writes : tables) {
      for (IndexLayout index : writes.layout().indexes()) {
        if (index.space() == Keys.space(key)) {
          return index;
        }
      }
      // A guard is the item of a table of its own, so two commits of one value conflict.
      for (GuardLayout unique : writes.layout().guards()) {
        if (unique.space() == Keys.space(key)) {
          return unique.guards().primary();
        }
      }
    }
    throw new IllegalStateException("No index has space " + Keys.space(key));
  }

  private CommitState checkAndStage(Batch batch, List<byte[]> itemKeys) {
    CommitState head = requireWatchedUnchanged(committer.head());
    Map<TableLayout, TableCounts> allCounts = new LinkedHashMap<>(2);
    for (TableWrites writes : tables) {
      TableLayout layout = writes.layout();
      TableLayout now = head.schema().find(layout.table());
      if (now == null || !now.acceptsWritesOf(layout)) {
        throw conflict("table " + layout.table().name() + " was altered, emptied or dropped");
      }
      allCounts.put(now, writes.addTo(head.countsOf(now)));
    }
    if (head.sequence() != start.sequence()) {
      requireUnchanged(itemKeys);
    }
    for (TableWrites writes : tables) {
      guards
          .collections()
          .checkCommit(
              writes.layout(),
              head.countsOf(writes.layout()),
              writes.growth(),
              options.itemCollectionLimit());
    }
    if (Iterables.all(tables, TableWrites::shrinksTable)) {
      batch.markFreeing();
    }
    CommitState staged = committer.stage(batch, allCounts);
    for (TableWrites writes : tables) {
      guards.collections().staged(writes.growth());
    }
    if (!options.gsiLag().isZero()) {
      for (TableLayout layout : allCounts.keySet()) {
        guards
            .lag()
            .hold(layout, staged.sequence(), options.gsiLag(), committer.tree().flushedSequence());
      }
    }
    for (Map.Entry<TableLayout, TableCounts> changed : allCounts.entrySet()) {
      // Plans will now rely on the key's order, so eventual reads must not see the old spellings.
      if (changed.getValue().hasFewerMixedDatesThan(head.countsOf(changed.getKey()))) {
        guards.lag().release(changed.getKey());
        committer.tree().catchUp(staged.sequence());
      }
    }
    return staged;
  }

  private CommitState requireWatchedUnchanged(CommitState head) {
    if (watched == null) {
      return head;
    }
    try (ReadView latest = committer.tree().latest()) {
      watched.forEach(
          (layout, key) -> {
            TableLayout now = head.schema().find(layout.table());
            if (now == null
                || now.primary().space() != layout.primary().space()
                || latest.changedSince(key.toArray(), start.sequence())) {
              throw conflict(
                  "an item of %s that was read FOR UPDATE has changed"
                      .formatted(layout.table().name()));
            }
          });
    }
    return head;
  }

  private void requireUnchanged(List<byte[]> itemKeys) {
    try (ReadView latest = committer.tree().latest()) {
      for (byte[] key : itemKeys) {
        if (latest.changedSince(key, start.sequence())) {
          String name = indexOf(key).index().name();
          throw conflict(
              GuardTable.isNameOfOne(name)
                  ? "another transaction took or gave up one of the same unique values of "
                      + GuardTable.guardedName(name)
                  : "another transaction changed one of the same items of " + name);
        }
      }
    }
  }

  private static KeywayException conflict(String reason) {
    return new KeywayException(
        SqlState.CONFLICT,
        "Cannot commit: "
            + reason
            + " after this transaction began. Nothing was written; run it again.");
  }

  private void requireActive() {
    if (ended.get()) {
      throw new KeywayException(SqlState.BAD_TRANSACTION_STATE, "The transaction has ended.");
    }
  }

  @Override
  public void close() {
    if (ended.compareAndSet(false, true)) {
      memory.release();
      try (view) {
        if (!succeeded) {
          charges.rollBack();
        }
      }
    }
  }
}
