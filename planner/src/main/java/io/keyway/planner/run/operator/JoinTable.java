package io.keyway.planner.run.operator;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The held side of a hash join, by its keys. Once it is filled, any thread may look in it. */
final class JoinTable {
  /** A held row. Those with one key are linked, in the order in which they came. */
  static final class Entry {
    final @Nullable Object[] row;
    @Nullable Entry next;
    boolean matched;

    /** In the first entry of a key, its last. */
    private Entry last = this;

    Entry(@Nullable Object[] row) {
      this.row = row;
    }
  }

  private LongMap<Entry> byNumber = new LongMap<>();
  private final Map<Object, Entry> byKey = new HashMap<>();
  private final List<Entry> all = new ArrayList<>();

  /** A row with a null key matches nothing. */
  void add(@Nullable Object key, @Nullable Object[] row) {
    Entry entry = new Entry(row);
    all.add(entry);
    Entry first =
        key instanceof Long number
            ? byNumber.putIfAbsent(number, entry)
            : key == null ? null : byKey.putIfAbsent(key, entry);
    if (first != null) {
      first.last.next = entry;
      first.last = entry;
    }
  }

  @Nullable Entry first(@Nullable Object key) {
    return key instanceof Long number ? byNumber.get(number) : byKey.get(key);
  }

  List<Entry> all() {
    return all;
  }

  /** Tests for the values that one of so many keys has. */
  Predicate<@Nullable Object> keys(int position, int count) {
    if (count == 1) {
      return key -> first(key) != null;
    }
    Set<@Nullable Object> keys = new HashSet<>();
    byKey.keySet().forEach(key -> keys.add(((RowKey) key).get(position)));
    return keys::contains;
  }

  void clear() {
    byNumber = new LongMap<>();
    byKey.clear();
    all.clear();
  }
}
