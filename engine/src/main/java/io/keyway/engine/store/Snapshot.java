package io.keyway.engine.store;

import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.StoredDates;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.Value;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The database at one moment, if the store has {@link Capability#SNAPSHOTS}. Several threads may
 * read it at once. Tables and indexes passed to it come from its own catalog. Its cursors must not
 * be used after it is closed; the items that they returned stay valid, unless they were only lent.
 */
public interface Snapshot extends AutoCloseable {
  Catalog catalog();

  /**
   * A number that two snapshots of a store share only if they hold the same; -1 if there is none.
   */
  default long version() {
    return -1;
  }

  /** The item with this table key. A value that no key can have, such as '', finds nothing. */
  @Nullable Item get(Table table, List<Value> key, ReadOptions options);

  /** For each key in turn, its item or null. Keys may repeat. */
  default List<@Nullable Item> getAll(Table table, List<List<Value>> keys, ReadOptions options) {
    List<@Nullable Item> items = new ArrayList<>(keys.size());
    keys.forEach(key -> items.add(get(table, key, options)));
    return items;
  }

  /**
   * For each list of values in turn, the item that has them in one of the table's {@link
   * Table#uniqueKeys}, or null. Dates must be in the standard spelling, and find any other too. It
   * costs a get of each guard and one of each item found, and can be strongly consistent.
   */
  List<@Nullable Item> getByUniqueKey(
      Table table, Index key, List<List<Value>> values, ReadOptions options);

  /** One partition key's entries within a range, in sort key order or exactly its reverse. */
  ItemCursor query(Table table, Index index, KeyRange range, boolean reverse, ReadOptions options);

  /**
   * Estimates the entries that a query of this range would read, at no cost in capacity units. The
   * store may stop counting once it has reached {@code enough}. Null if it knows nothing.
   */
  @Nullable EntryCount countEntries(Table table, Index index, KeyRange range, long enough);

  /** One of {@code segments} disjoint parts of the entries, in no promised order. */
  ItemCursor scan(Table table, Index index, int segment, int segments, ReadOptions options);

  /**
   * The table's items in the order of its scan in one segment, from just after a key. No item need
   * have that key.
   */
  ItemCursor scanAfter(Table table, List<Value> key, ReadOptions options);

  /**
   * The kinds of item that this snapshot's table holds and the index lacks: empty when it holds
   * them all, null when the store cannot know. Exact, and cheap enough for each execution.
   */
  @Nullable List<UnindexedItems> unindexedItems(Table table, Index index);

  /** Where {@link #unindexedItems} cannot know them all: those that the store has come across. */
  default List<UnindexedItems> knownUnindexedItems(Table table, Index index) {
    return List.of();
  }

  /**
   * The date columns whose keys are not known to be all in the {@link StoredDates standard
   * spelling}. It may leave out a column that is in no key. Exact with {@link
   * Capability#SNAPSHOTS}; otherwise a later read may show that it lacked one.
   */
  Set<String> mixedDates(Table table);

  /** The partitions of a table or an index, in the order of their ids. Reads every entry. */
  List<Partition> partitions(Table table, Index index);

  /** The id of the partition that holds a partition key. Reads nothing. */
  int partitionOf(Table table, Index index, List<Value> partitionKey);

  /** Each item collection, measured as it is asked for. A table without an LSI has none. */
  Iterator<ItemCollection> itemCollections(Table table);

  @Override
  void close();
}
