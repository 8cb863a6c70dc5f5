package io.keyway.engine.embedded;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.keyway.engine.lsm.Keys;
import io.keyway.engine.lsm.Memtable;
import io.keyway.engine.model.Bytes;
import io.keyway.engine.model.Capacity;
import io.keyway.engine.model.EntryChange;
import io.keyway.engine.model.GuardTable;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.Limits;
import io.keyway.engine.store.Meter;
import io.keyway.engine.store.Write;
import io.keyway.engine.store.WriteOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Charges a transaction's writes what the DynamoDB store's requests for them would cost. Writes
 * that would be sent together form a group, which writes each item once, at twice the price if it
 * has several. A statement is charged as it ends, and corrected if a later one changes its group.
 */
final class WriteCharges {
  /** A change of key is two writes, so more than these cannot be of few enough items. */
  private static final int MOST_WRITES = 2 * Limits.TRANSACTION_ITEMS;

  private record Change(
      TableLayout layout,
      Bytes key,
      int hash,
      @Nullable Item before,
      @Nullable Item after,
      Meter meter) {
    Change then(Change next) {
      return new Change(layout, key, hash, before, next.after, next.meter);
    }

    boolean isIdleGuard() {
      return GuardTable.isNameOfOne(layout.table().name())
          && ((before == null || after == null)
              ? (before == null && after == null)
              : before.attributes().equals(after.attributes()));
    }
  }

  /** What must be known of one statement's writes to price them. */
  final class Statement {
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Noted(
        TableLayout layout, byte[] key, @Nullable Item before, @Nullable Item after) {}

    private final TableLayout layout;
    private final Meter meter;
    private final List<Noted> first = new ArrayList<>(1);
    private long writes;
    private long bytes;

    /** The deletes, and the inserts after them: each pair of those is a change of key. */
    private @Nullable WriteLoad moved;

    private boolean moves;

    /** The inserts whose keys would be looked up, at one unit each. */
    private @Nullable WriteLoad inserted;

    /** The items that change a unique value. */
    private @Nullable WriteLoad guardedItems;

    /** Null until a guard changes. */
    private @Nullable GuardCharges guards;

    private Statement(TableLayout layout, Meter meter) {
      this.layout = layout;
      this.meter = meter;
    }

    /** Call it before the write reaches {@code pending}, the transaction's own writes. */
    void add(Write write, byte[] key, @Nullable Item before, Memtable pending) {
      Item after = write.after();
      if (++writes <= MOST_WRITES) {
        first.add(new Noted(layout, key, before, after));
      }
      bytes += key.length + (after == null ? 0 : after.size());
      boolean inserts = write instanceof Write.Insert;
      if (after == null || (inserts && moved != null)) {
        moves |= inserts;
        moved = moved == null ? new WriteLoad(layout) : moved;
        Item item = after == null ? before : after;
        moved.add(layout.primary(), key, Capacity.write(item == null ? 0 : item.size()));
      }
      if (inserts && !((moves || isHeld()) && pending.holds(key))) {
        inserted = inserted == null ? new WriteLoad(layout) : inserted;
        inserted.add(layout.primary(), key, Capacity.read(0, true));
      }
    }

    /** The same for the change of a guard, which is an item of the table {@code guardTable}. */
    void addGuard(
        TableLayout guardTable,
        byte[] key,
        @Nullable Item before,
        @Nullable Item after,
        Memtable pending) {
      if (++writes <= MOST_WRITES) {
        first.add(new Noted(guardTable, key, before, after));
      }
      bytes += key.length + (after == null ? 0 : after.size());
      boolean rewritten = pending.holds(key);
      guards = guards == null ? new GuardCharges(layout, guardTable) : guards;
      guards.addGuard(key, requireNonNullElse(after, before), moves && rewritten);
      if (after != null && !rewritten) {
        inserted = inserted == null ? new WriteLoad(layout) : inserted;
        inserted.add(layout.primary(), key, Capacity.read(0, true));
      }
    }

    /** Notes that the item last added changes a unique value, and so is never written alone. */
    void markGuarded(byte[] key, @Nullable Item before, @Nullable Item after) {
      guardedItems = guardedItems == null ? new WriteLoad(layout) : guardedItems;
      guardedItems.add(
          layout.primary(), key, EntryChange.of(layout.primary().shape(), before, after).units());
    }

    private Change change(Noted noted) {
      return new Change(
          noted.layout(),
          Bytes.copyOf(noted.key()),
          Keys.hash(noted.key()),
          noted.before(),
          noted.after(),
          meter);
    }
  }

  private final CapacityAccounts accounts;
  private final WriteOptions options;

  /** By item key. Snapshots on other threads read it. Null until there is a group. */
  private volatile @Nullable Map<Bytes, Change> group;

  private long groupBytes;

  /** Whether an explicit transaction has outgrown DynamoDB's. All its writes then cost double. */
  private boolean outgrown;

  WriteCharges(CapacityAccounts accounts, WriteOptions options) {
    this.accounts = accounts;
    this.options = options;
  }

  Statement begin(TableLayout layout, Meter meter) {
    return new Statement(layout, meter);
  }

  /** Whether the writes would be held back until the commit. */
  private boolean isHeld() {
    return options.grouping() == WriteOptions.Grouping.TRANSACTION;
  }

  /** Whether the item has a write that is held back, so that a get of it needs no request. */
  boolean holds(byte[] key) {
    Map<Bytes, Change> items = group;
    return items != null && isHeld() && items.containsKey(Bytes.copyOf(key));
  }

  /** Pays for a statement's writes or, if they are throttled, throws and changes nothing. */
  void pay(Statement statement, TableWrites made) {
    WriteOptions.Grouping grouping = options.grouping();
    if (grouping == WriteOptions.Grouping.NONE
        || (grouping == WriteOptions.Grouping.STATEMENT && statement.writes == 1)) {
      charge(made, statement.meter, false);
      payRowTransactions(statement);
      return;
    }
    if (outgrown || statement.writes > MOST_WRITES) {
      payUngrouped(statement, made);
      return;
    }
    List<Change> changes = new ArrayList<>(statement.first.size());
    statement.first.forEach(noted -> changes.add(statement.change(noted)));
    Map<Bytes, Change> items = group;
    boolean joins =
        items != null
            && (isHeld()
                || (grouping == WriteOptions.Grouping.BATCH
                    && items.size() + changes.size() <= Limits.TRANSACTION_ITEMS
                    && groupBytes + statement.bytes <= WriteOptions.BATCH_BYTES));
    Map<Bytes, Change> joined = joins ? requireNonNull(items) : new ConcurrentHashMap<>();
    long count = joined.size() + countNew(changes, joined);
    long bytes = (joins ? groupBytes : 0) + statement.bytes;
    if (count > 1 && !Limits.fitsTransaction(count, bytes)) {
      payUngrouped(statement, made);
      return;
    }
    boolean doubled = count > 1;
    charge(made, statement.meter, doubled);
    if (statement.guards != null) {
      statement.guards.pay(accounts, statement.meter, true);
    }
    if (doubled) {
      doubleAnyLoneItem(joined);
    }
    for (Change change : changes) {
      Change earlier = joined.putIfAbsent(change.key(), change);
      if (earlier != null) {
        Change merged = earlier.then(change);
        joined.put(change.key(), merged);
        correct(earlier, -1, doubled);
        correct(change, -1, doubled);
        correct(merged, 1, doubled);
        bytes -= change.key().length() + (earlier.after() == null ? 0 : earlier.after().size());
      }
    }
    group = joined;
    groupBytes = bytes;
    if (isHeld()) {
      lookUpKeys(statement);
    }
  }

  private static long countNew(List<Change> changes, Map<Bytes, Change> items) {
    return changes.size() == 1
        ? (items.containsKey(changes.get(0).key()) ? 0 : 1)
        : changes.stream().map(Change::key).distinct().filter(k -> !items.containsKey(k)).count();
  }

  /** Pays for writes that no DynamoDB transaction could hold. */
  private void payUngrouped(Statement statement, TableWrites made) {
    charge(made, statement.meter, isHeld());
    Map<Bytes, Change> items = group;
    if (isHeld() && items != null) {
      doubleAnyLoneItem(items);
    }
    payRowTransactions(statement);
    group = null;
    outgrown = isHeld();
    lookUpKeys(statement);
  }

  /** Where writes are not grouped, a change of key or of a unique value is still a transaction. */
  private void payRowTransactions(Statement statement) {
    WriteLoad doubled = statement.moves ? statement.moved : statement.guardedItems;
    if (!isHeld() && doubled != null) {
      doubled.forEach(
          false,
          (index, hash, units) -> {
            accounts.usage(index).addWrite(hash, units);
            statement.meter.charge(index.index(), 0, units);
          });
    }
    if (statement.guards != null) {
      statement.guards.pay(accounts, statement.meter, false);
    }
  }

  private void charge(TableWrites made, Meter meter, boolean doubled) {
    accounts.payWrites(made.layout(), made.load(), doubled, options.throttled());
    made.bill().charge(meter, doubled);
  }

  private void doubleAnyLoneItem(Map<Bytes, Change> items) {
    if (items.size() == 1) {
      Change lone = items.values().iterator().next();
      correct(lone, -1, false);
      correct(lone, 1, true);
    }
  }

  /** Adds a change's price to what was charged or, with a sign of -1, takes it off. */
  private void correct(Change change, int sign, boolean doubled) {
    if (change.isIdleGuard()) {
      // A guard that ends as it began is not written.
      return;
    }
    for (IndexLayout index : change.layout().indexes()) {
      EntryChange effect = EntryChange.of(index.shape(), change.before(), change.after());
      double units = sign * effect.units() * Capacity.writeFactor(index.index(), doubled);
      if (units != 0) {
        int hash =
            index.position() == 0
                ? change.hash()
                : Keys.hash(index.keyOf(requireNonNullElse(effect.after(), effect.before())));
        accounts.usage(index).addWrite(hash, units);
        change.meter().charge(index.index(), 0, units);
      }
    }
  }

  /** Where a failed condition would come too late, the DynamoDB store reads each new key first. */
  private void lookUpKeys(Statement statement) {
    if (statement.inserted != null) {
      statement.inserted.forEach(false, this::lookUp);
    }
  }

  private void lookUp(IndexLayout table, int hash, double units) {
    accounts.usage(table).countRead();
    accounts.usage(table).addRead(hash, hash, units);
  }

  /** Pays for an insert whose key is taken: a failed condition, or the read that finds it. */
  void payRefused(Statement statement, byte[] key, Item existing) {
    TableLayout layout = statement.layout;
    if (isHeld()) {
      if (!holds(key)) {
        lookUp(layout.primary(), Keys.hash(key), Capacity.read(existing.size(), true));
      }
      return;
    }
    double units = Capacity.write(existing.size());
    WriteLoad refused = new WriteLoad(layout);
    refused.add(layout.primary(), key, units);
    accounts.payWrites(layout, refused, false, options.throttled());
    statement.meter.charge(layout.primary().index(), 0, units);
  }

  /** Takes back the price of writes that were held back and now will never be sent. */
  void rollBack() {
    Map<Bytes, Change> items = group;
    if (items != null && isHeld()) {
      items.values().forEach(change -> correct(change, -1, items.size() > 1));
    }
  }
}
