package io.keyway.engine.embedded;

import com.google.common.collect.Sets;
import io.keyway.engine.lsm.Keys;
import io.keyway.engine.lsm.Lane;
import io.keyway.engine.lsm.RangeEstimator;
import io.keyway.engine.lsm.RangeTotals;
import io.keyway.engine.lsm.ReadView;
import io.keyway.engine.lsm.Tree;
import io.keyway.engine.model.Capacity;
import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.GuardTable;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.UniqueKey;
import io.keyway.engine.model.Value;
import io.keyway.engine.request.RequestValues;
import io.keyway.engine.store.Consistency;
import io.keyway.engine.store.EntryCount;
import io.keyway.engine.store.ItemCollection;
import io.keyway.engine.store.ItemCursor;
import io.keyway.engine.store.KeyRange;
import io.keyway.engine.store.Meter;
import io.keyway.engine.store.Partition;
import io.keyway.engine.store.ReadOptions;
import io.keyway.engine.store.Snapshot;
import io.keyway.engine.store.UnindexedItems;
import io.keyway.engine.store.UsageCounters;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Reads one commit's state, with a transaction's own writes on top if there are any. */
final class EmbeddedSnapshot implements Snapshot {

  private final Tree tree;
  private final WriteGuards guards;
  private final CommitState state;
  private final ReadView view;
  private final Map<TableLayout, List<IndexCounts>> ownWrites;

  /** The transaction's; null for a snapshot outside one. */
  private final @Nullable WriteCharges charges;

  private final AtomicBoolean closed = new AtomicBoolean();

  EmbeddedSnapshot(
      Tree tree,
      WriteGuards guards,
      CommitState state,
      ReadView view,
      Map<TableLayout, List<IndexCounts>> ownWrites,
      @Nullable WriteCharges charges) {
    this.charges = charges;
    this.tree = tree;
    this.guards = guards;
    this.state = state;
    this.view = view;
    this.ownWrites = ownWrites;
  }

  @Override
  public Catalog catalog() {
    return state.schema().catalog();
  }

  @Override
  public long version() {
    return ownWrites.isEmpty() ? state.sequence() : -1;
  }

  @Override
  public @Nullable Item get(Table table, List<Value> key, ReadOptions options) {
    TableLayout layout = layout(table);
    if (key.size() != layout.primary().shape().keyTypes().size()) {
      throw new KeywayException(
          SqlState.INTERNAL, "A get of " + table.name() + " needs its whole key.");
    }
    KeyWriter encoded = layout.primary().prefix(key);
    byte[] stored = encoded == null ? null : encoded.toKey();
    if (Meter.UNBILLED.equals(options.meter())) {
      return stored == null ? null : layout.get(view, stored);
    }
    int hash = stored == null ? 0 : Keys.hash(stored);
    CapacityAccounts accounts = guards.accounts();
    accounts.admitRead(layout, layout.primary(), hash, options);
    Item item = stored == null ? null : layout.get(view, stored, charges == null);
    if ((stored != null && charges != null && charges.holds(stored))
        || (item == null && !RequestValues.fitsKey(table, table.primary(), key))) {
      // The DynamoDB store answers these without a request.
      options.meter().charge(table.primary(), item == null ? 0 : 1, 0);
      return item;
    }
    double units =
        Capacity.read(item == null ? 0 : item.size(), isStrong(table.primary(), options));
    accounts.usage(layout.primary()).countRead();
    accounts.payRead(layout, layout.primary(), hash, hash, units, options);
    options.meter().charge(table.primary(), item == null ? 0 : 1, units);
    return item;
  }

  @Override
  public List<@Nullable Item> getByUniqueKey(
      Table table, Index key, List<List<Value>> values, ReadOptions options) {
    TableLayout layout = layout(table);
    GuardLayout unique =
        layout.guards().stream()
            .filter(each -> each.key().index().partitionKey().equals(key.partitionKey()))
            .findFirst()
            .orElseThrow(
                () ->
                    new KeywayException(
                        SqlState.UNKNOWN_INDEX,
                        "Table %s has no unique constraint %s."
                            .formatted(table.name(), key.name())));
    List<@Nullable Item> items = new ArrayList<>(values.size());
    for (List<Value> each : values) {
      byte[] place = unique.place(unique.key().guardFor(each, UniqueKey.ALL_KNOWN));
      Item guard = unique.get(view, place);
      if (guard == null
          || charges == null
          || !charges.holds(layout.place(GuardTable.holder(guard)))) {
        double units = Capacity.read(guard == null ? 0 : guard.size(), isStrong(key, options));
        UsageCounters usage = guards.accounts().usage(layout.primary());
        usage.countRead();
        usage.addRead(Keys.hash(place), Keys.hash(place), units);
        options.meter().charge(unique.guards().table().primary(), 0, units);
      }
      items.add(guard == null ? null : get(table, GuardTable.holder(guard), options));
    }
    return items;
  }

  @Override
  public ItemCursor query(
      Table table, Index index, KeyRange range, boolean reverse, ReadOptions options) {
    TableLayout layout = layout(table);
    IndexLayout target = layout.index(index);
    EncodedRange keys = EncodedRange.of(range, target);
    return read(layout, target, keys.lower(), keys.upper(), reverse, true, options);
  }

  @Override
  public EntryCount countEntries(Table table, Index index, KeyRange range, long enough) {
    IndexLayout target = layout(table).index(index);
    EncodedRange keys = EncodedRange.of(range, target);
    ReadView source = target.current(tree, view, state.sequence());
    RangeTotals totals =
        new RangeEstimator(source, keys.lower(), keys.upper(), StoredItem::sizeOf).count(enough);
    return new EntryCount(Math.round(totals.values()), totals.averageSize(), true);
  }

  @Override
  public ItemCursor scan(Table table, Index index, int segment, int segments, ReadOptions options) {
    if (segment < 0 || segment >= segments) {
      throw new KeywayException(
          SqlState.INTERNAL, "A scan in " + segments + " parts has no part " + segment + ".");
    }
    TableLayout layout = layout(table);
    IndexLayout target = layout.index(index);
    byte[] lower = Partitions.start(target, segment, segments);
    byte[] upper = Partitions.start(target, segment + 1, segments);
    return read(layout, target, lower, upper, false, segment == 0, options);
  }

  @Override
  public ItemCursor scanAfter(Table table, List<Value> key, ReadOptions options) {
    TableLayout layout = layout(table);
    IndexLayout items = layout.primary();
    return read(layout, items, Keys.after(layout.place(key)), items.end(), false, true, options);
  }

  private ItemCursor read(
      TableLayout layout,
      IndexLayout index,
      byte[] lower,
      byte[] upper,
      boolean reverse,
      boolean counts,
      ReadOptions options) {
    ReadView source = index.lane() == Lane.DEFERRED ? globalView(layout, index, options) : view;
    if (counts && !Meter.UNBILLED.equals(options.meter())) {
      guards.accounts().usage(index).countRead();
    }
    return new MeteredCursor(
        source.range(lower, upper, reverse),
        Keys.hash(lower),
        layout,
        index,
        guards.accounts(),
        options,
        isStrong(index.index(), options));
  }

  private boolean isStrong(Index index, ReadOptions options) {
    return options.consistency().isStrongOn(index, charges != null);
  }

  private ReadView globalView(TableLayout layout, IndexLayout target, ReadOptions options) {
    Index index = target.index();
    String table = layout.table().name();
    if (index.state() != Index.State.ACTIVE) {
      throw new KeywayException(
          SqlState.NOT_READY,
          "Index %s of %s is still backfilling. Read it once it is ACTIVE."
              .formatted(index.name(), table));
    }
    if (options.consistency() == Consistency.STRONG) {
      throw new KeywayException(
          SqlState.INVALID_STATEMENT,
          "Global index %s of %s offers no strong reads. Read the table, or use consistency=default."
              .formatted(index.name(), table));
    }
    // A transaction's entries are differences from the exact state, and make sense over no other.
    if (options.consistency() == Consistency.EVENTUAL && !ownWrites.containsKey(layout)) {
      return view.deferred(
          Math.min(tree.queuePosition(), guards.lag().visible(layout, tree.flushedSequence())));
    }
    return target.current(tree, view, state.sequence());
  }

  @Override
  public @Nullable List<UnindexedItems> unindexedItems(Table table, Index index) {
    TableLayout layout = layout(table);
    IndexLayout target = layout.index(index);
    if (target.index().state() != Index.State.ACTIVE) {
      return null;
    }
    return count(layout, target).unindexedKinds();
  }

  @Override
  public Set<String> mixedDates(Table table) {
    TableLayout layout = layout(table);
    Set<String> mixed = Set.of();
    for (IndexLayout index : layout.indexes()) {
      Map<String, Long> dates = count(layout, index).nonstandardDates();
      mixed = dates.isEmpty() ? mixed : Sets.union(mixed, dates.keySet());
    }
    return mixed;
  }

  private IndexCounts count(TableLayout layout, IndexLayout index) {
    IndexCounts count = state.countsOf(layout).count(index);
    List<IndexCounts> own = ownWrites.get(layout);
    return own == null ? count : count.plus(own.get(index.position()));
  }

  @Override
  public List<Partition> partitions(Table table, Index index) {
    TableLayout layout = layout(table);
    IndexLayout target = layout.index(index);
    return Partitions.of(layout, target, state)
        .measure(target.current(tree, view, state.sequence()), guards.accounts().usage(target));
  }

  @Override
  public int partitionOf(Table table, Index index, List<Value> partitionKey) {
    TableLayout layout = layout(table);
    return Partitions.of(layout, layout.index(index), state).holding(partitionKey);
  }

  @Override
  public Iterator<ItemCollection> itemCollections(Table table) {
    return ItemCollections.all(layout(table), view);
  }

  private TableLayout layout(Table table) {
    if (closed.get()) {
      throw new KeywayException(SqlState.CLOSED, "The snapshot is closed.");
    }
    return state.schema().layout(table);
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      view.close();
    }
  }
}
