package io.keyway.planner.session.overlay;

import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.Value;
import io.keyway.engine.store.EntryCount;
import io.keyway.engine.store.ItemCollection;
import io.keyway.engine.store.ItemCursor;
import io.keyway.engine.store.KeyRange;
import io.keyway.engine.store.Partition;
import io.keyway.engine.store.ReadOptions;
import io.keyway.engine.store.Snapshot;
import io.keyway.engine.store.UnindexedItems;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A snapshot of an {@link OverlayStore}. */
record OverlaySnapshot(OverlayStore store, Snapshot stored) implements Snapshot {
  @Override
  public long version() {
    return stored.version();
  }

  @Override
  public Catalog catalog() {
    return store.declared(stored.catalog());
  }

  /**
   * A store counts or records spellings only for the types that it stores, so a date type from the
   * file is mixed. Of a sampled table it knows only by a setting and by what it reads, and those
   * hold for any type.
   */
  @Override
  public Set<String> mixedDates(Table table) {
    if (!store.covers(table) || store.isSampled(table)) {
      return stored.mixedDates(table);
    }
    Table own = stored.catalog().tables().get(table.name());
    Set<String> mixed = new HashSet<>(own == null ? Set.of() : stored.mixedDates(own));
    for (Column column : table.columns()) {
      Column storedAs = own == null ? null : own.column(column.name());
      if (column.type().holdsDates()
          && (storedAs == null || !storedAs.type().equals(column.type()))) {
        mixed.add(column.name());
      }
    }
    return mixed;
  }

  @Override
  public @Nullable Item get(Table table, List<Value> key, ReadOptions options) {
    return stored.get(table, key, options);
  }

  @Override
  public List<@Nullable Item> getAll(Table table, List<List<Value>> keys, ReadOptions options) {
    return stored.getAll(table, keys, options);
  }

  @Override
  public List<@Nullable Item> getByUniqueKey(
      Table table, Index key, List<List<Value>> values, ReadOptions options) {
    return stored.getByUniqueKey(table, key, values, options);
  }

  @Override
  public ItemCursor query(
      Table table, Index index, KeyRange range, boolean reverse, ReadOptions options) {
    return stored.query(table, index, range, reverse, options);
  }

  @Override
  public @Nullable EntryCount countEntries(Table table, Index index, KeyRange range, long enough) {
    return stored.countEntries(table, index, range, enough);
  }

  @Override
  public ItemCursor scan(Table table, Index index, int segment, int segments, ReadOptions options) {
    return stored.scan(table, index, segment, segments, options);
  }

  @Override
  public ItemCursor scanAfter(Table table, List<Value> key, ReadOptions options) {
    return stored.scanAfter(table, key, options);
  }

  @Override
  public @Nullable List<UnindexedItems> unindexedItems(Table table, Index index) {
    return stored.unindexedItems(table, index);
  }

  @Override
  public List<UnindexedItems> knownUnindexedItems(Table table, Index index) {
    return stored.knownUnindexedItems(table, index);
  }

  @Override
  public List<Partition> partitions(Table table, Index index) {
    return stored.partitions(table, index);
  }

  @Override
  public int partitionOf(Table table, Index index, List<Value> partitionKey) {
    return stored.partitionOf(table, index, partitionKey);
  }

  @Override
  public Iterator<ItemCollection> itemCollections(Table table) {
    return stored.itemCollections(table);
  }

  @Override
  public void close() {
    stored.close();
  }
}
