package io.keyway.engine.dynamo;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Comparators;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeyOrder;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.UniqueKey;
import io.keyway.engine.model.Value;
import io.keyway.engine.request.Changes;
import io.keyway.engine.request.ItemChange;
import io.keyway.engine.request.KeySpan;
import io.keyway.engine.store.Consistency;
import io.keyway.engine.store.EntryCount;
import io.keyway.engine.store.ItemCollection;
import io.keyway.engine.store.ItemCursor;
import io.keyway.engine.store.KeyRange;
import io.keyway.engine.store.Partition;
import io.keyway.engine.store.ReadOptions;
import io.keyway.engine.store.Selection;
import io.keyway.engine.store.Snapshot;
import io.keyway.engine.store.UnindexedItems;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What is committed when each request is made, under a transaction's own writes. */
final class DynamoSnapshot implements Snapshot {
  /** Hears of each item that a query is given. */
  interface Observer {
    Observer NONE = (table, index, item, selection) -> {};

    void read(Table table, Index index, Item item, Selection selection);
  }

  private final DynamoBackend backend;
  private final Changes own;
  private final boolean latest;
  private final Observer observer;
  private final Catalog catalog;

  /** With {@code latest}, tables and LSIs are read strongly, whatever the options say. */
  DynamoSnapshot(DynamoBackend backend, Changes own, boolean latest, Observer observer) {
    this.backend = backend;
    this.own = own;
    this.latest = latest;
    this.observer = observer;
    this.catalog = backend.catalogs().current();
  }

  @Override
  public Catalog catalog() {
    return catalog;
  }

  @Override
  public @Nullable Item get(Table table, List<Value> key, ReadOptions options) {
    return getAll(table, List.of(key), options).get(0);
  }

  @Override
  public List<@Nullable Item> getAll(Table table, List<List<Value>> keys, ReadOptions options) {
    List<List<Value>> stored = keys.stream().filter(key -> own.at(table, key) == null).toList();
    Map<List<Value>, Item> found =
        backend
            .catalogs()
            .watching(
                () -> backend.reader().getAll(table, stored, raised(table.primary(), options)));
    found
        .values()
        .forEach(item -> observer.read(table, table.primary(), item, options.selection()));
    found.values().forEach(backend.dates().watcher(table));
    List<@Nullable Item> items = new ArrayList<>(keys.size());
    for (List<Value> key : keys) {
      ItemChange step = own.at(table, key);
      items.add(step == null ? found.get(key) : step.after());
    }
    return items;
  }

  @Override
  public List<@Nullable Item> getByUniqueKey(
      Table table, Index key, List<List<Value>> values, ReadOptions options) {
    return new GuardReader(backend, this, own, new UniqueKey(table, key))
        .getAll(values, raised(key, options));
  }

  @Override
  public ItemCursor query(
      Table table, Index index, KeyRange range, boolean reverse, ReadOptions options) {
    KeySpan span = new KeySpan(table, index, range);
    ItemCursor stored =
        backend
            .queries()
            .record(
                index,
                range,
                raised(index, options),
                counted -> backend.reader().query(span, reverse, counted));
    Iterator<Item> others = unchanged(table, index, stored, options);
    Comparator<Item> order = reverse ? order(index).reversed() : order(index);
    List<Item> added =
        own.entries(table, index).stream().filter(span::holds).sorted(order).toList();
    return ItemCursors.of(
        added.isEmpty() ? others : Iterators.mergeSorted(List.of(added.iterator(), others), order),
        stored::close);
  }

  @Override
  public @Nullable EntryCount countEntries(Table table, Index index, KeyRange range, long enough) {
    return backend.queries().count(index, range);
  }

  @Override
  public ItemCursor scan(Table table, Index index, int segment, int segments, ReadOptions options) {
    ItemCursor stored =
        backend.reader().scan(table, index, segment, segments, raised(index, options));
    List<Item> added = segment == 0 ? own.entries(table, index) : List.of();
    return ItemCursors.of(
        Iterators.concat(added.iterator(), unchanged(table, index, stored, options)),
        stored::close);
  }

  /** Only the service knows where an item comes, so the transaction must have written none. */
  @Override
  public ItemCursor scanAfter(Table table, List<Value> key, ReadOptions options) {
    if (own.steps().stream().anyMatch(change -> change.table().name().equals(table.name()))) {
      throw new KeywayException(
          SqlState.NOT_SUPPORTED,
          "On DynamoDB, a transaction that has written to %s cannot resume a scan of it. Commit after each page."
              .formatted(table.name()));
    }
    ItemCursor stored = backend.reader().scanAfter(table, key, raised(table.primary(), options));
    return ItemCursors.of(unchanged(table, table.primary(), stored, options), stored::close);
  }

  private Iterator<Item> unchanged(
      Table table, Index index, ItemCursor stored, ReadOptions options) {
    Consumer<Item> dates = backend.dates().watcher(table);
    return new AbstractIterator<>() {
      @Override
      protected @Nullable Item computeNext() {
        while (true) {
          Optional<Item> next =
              backend.catalogs().watching(() -> Optional.ofNullable(stored.next()));
          if (next.isEmpty()) {
            return endOfData();
          }
          if (own.at(table, table.keyOf(next.get())) == null) {
            observer.read(table, index, next.get(), options.selection());
            dates.accept(next.get());
            return next.get();
          }
        }
      }
    };
  }

  private static Comparator<Item> order(Index index) {
    return Comparator.comparing(
        entry -> Lists.transform(index.sortKey(), name -> requireNonNull(entry.get(name))),
        Comparators.<Value, Value>lexicographical(KeyOrder::compare));
  }

  private ReadOptions raised(Index index, ReadOptions options) {
    return options.consistency().isStrongOn(index, latest)
        ? new ReadOptions(Consistency.STRONG, options.meter()).with(options.selection())
        : options;
  }

  @Override
  public @Nullable List<UnindexedItems> unindexedItems(Table table, Index index) {
    return index.kind() == Index.Kind.TABLE ? List.of() : null;
  }

  @Override
  public List<UnindexedItems> knownUnindexedItems(Table table, Index index) {
    return backend.catalogs().described(table.name()).knownUnindexedItems(index);
  }

  @Override
  public Set<String> mixedDates(Table table) {
    return backend.dates().mixed(table, catalog.version());
  }

  @Override
  public List<Partition> partitions(Table table, Index index) {
    throw hidden("partitions");
  }

  @Override
  public int partitionOf(Table table, Index index, List<Value> partitionKey) {
    throw hidden("partitions");
  }

  @Override
  public Iterator<ItemCollection> itemCollections(Table table) {
    if (table.indexes().stream().noneMatch(index -> index.kind() == Index.Kind.LSI)) {
      return Collections.emptyIterator();
    }
    throw hidden("item collections");
  }

  private static KeywayException hidden(String what) {
    return new KeywayException(
        SqlState.NOT_SUPPORTED,
        "DynamoDB does not list a table's %s. To see how its keys spread, count the items with GROUP BY, or take it to a file: database with keyway copy."
            .formatted(what));
  }

  @Override
  public void close() {}
}
