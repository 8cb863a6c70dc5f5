package io.keyway.engine.embedded;

import io.keyway.engine.model.Column;
import io.keyway.engine.model.EntryChange;
import io.keyway.engine.model.IndexShape;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.StoredDates;
import io.keyway.engine.store.UnindexedItems;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The exact counts of a table or an index, or the difference between two such counts.
 *
 * @param writes about how many entries were written or removed, by which a sample ages
 * @param nonstandardDates for each date column of the key, how many entries spell it otherwise than
 *     Keyway does; columns with none are left out
 */
record IndexCounts(
    long items,
    long bytes,
    long writes,
    List<UnindexedItems> unindexedKinds,
    Map<String, Long> nonstandardDates) {
  static final IndexCounts ZERO = new IndexCounts(0, 0, 0, List.of(), Map.of());

  /** The change in the counts when one item replaces another. Null means no item. */
  static IndexCounts of(
      IndexShape shape, @Nullable Item oldItem, @Nullable Item newItem, EntryChange change) {
    Item before = change.before();
    Item after = change.after();
    List<UnindexedItems> unindexedKinds = List.of();
    if (oldItem != null && before == null) {
      unindexedKinds =
          plus(
              unindexedKinds,
              new UnindexedItems(shape.absent(oldItem), shape.unusable(oldItem), -1));
    }
    if (newItem != null && after == null) {
      unindexedKinds =
          plus(
              unindexedKinds,
              new UnindexedItems(shape.absent(newItem), shape.unusable(newItem), 1));
    }
    Map<String, Long> dates = Map.of();
    if (change.kind() != EntryChange.Kind.NONE && change.kind() != EntryChange.Kind.STAYS) {
      for (Column date : shape.dateKeys()) {
        dates = plus(dates, date.name(), nonstandard(after, date) - nonstandard(before, date));
      }
    }
    return new IndexCounts(
        (after == null ? 0 : 1) - (before == null ? 0 : 1),
        (after == null ? 0 : after.size()) - (before == null ? 0 : before.size()),
        change.kind() == EntryChange.Kind.NONE ? 0 : 1,
        unindexedKinds,
        dates);
  }

  private static int nonstandard(@Nullable Item entry, Column column) {
    return entry != null && StoredDates.isNonstandard(entry, column) ? 1 : 0;
  }

  IndexCounts withNonstandardDates(Map<String, Long> dates) {
    return new IndexCounts(items, bytes, writes, unindexedKinds, dates);
  }

  @SuppressWarnings("ReferenceEquality") // An equal zero only takes the longer way.
  IndexCounts plus(IndexCounts other) {
    if (this == ZERO || other == ZERO) {
      return this == ZERO ? other : this;
    }
    List<UnindexedItems> sum = unindexedKinds;
    for (int i = 0; i < other.unindexedKinds.size(); i++) {
      sum = plus(sum, other.unindexedKinds.get(i));
    }
    Map<String, Long> dates = nonstandardDates;
    // Every write runs this, nearly always with no such dates, so avoid allocating an iterator.
    if (!other.nonstandardDates.isEmpty()) {
      for (Map.Entry<String, Long> more : other.nonstandardDates.entrySet()) {
        dates = plus(dates, more.getKey(), more.getValue());
      }
    }
    return new IndexCounts(
        items + other.items, bytes + other.bytes, writes + other.writes, sum, dates);
  }

  private static Map<String, Long> plus(Map<String, Long> dates, String column, long added) {
    if (added == 0) {
      return dates;
    }
    Map<String, Long> sum = new TreeMap<>(dates);
    sum.merge(column, added, (old, more) -> old + more == 0 ? null : old + more);
    return Collections.unmodifiableMap(sum);
  }

  private static List<UnindexedItems> plus(
      List<UnindexedItems> unindexedKinds, UnindexedItems added) {
    List<UnindexedItems> sum = new ArrayList<>(unindexedKinds.size() + 1);
    long items = added.items();
    for (UnindexedItems unindexed : unindexedKinds) {
      if (unindexed.absent() == added.absent() && unindexed.unusable() == added.unusable()) {
        items += unindexed.items();
      } else {
        sum.add(unindexed);
      }
    }
    if (items != 0) {
      sum.add(new UnindexedItems(added.absent(), added.unusable(), items));
    }
    return Collections.unmodifiableList(sum);
  }

  boolean isSameButForWrites(IndexCounts other) {
    return items == other.items
        && bytes == other.bytes
        && unindexedKinds.equals(other.unindexedKinds)
        && nonstandardDates.equals(other.nonstandardDates);
  }
}
