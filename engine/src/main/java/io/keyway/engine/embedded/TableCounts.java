package io.keyway.engine.embedded;

import io.keyway.engine.model.Bytes;
import io.keyway.engine.model.Index;
import io.keyway.engine.store.IndexStatus;
import io.keyway.engine.store.UnindexedItems;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The counts of a table and its indexes, which are committed with every write that changes them.
 *
 * @param indexes in the order of {@link TableLayout#indexes}
 * @param backfills by index id, the table key at which each unfinished backfill resumes. Such an
 *     index's counts cover only the items before that key.
 */
record TableCounts(List<IndexCounts> indexes, Map<Integer, Bytes> backfills) {
  private static final double ALMOST_DONE = 99.9;
  private static final Bytes NOT_STARTED = Bytes.copyOf(new byte[0]);

  /** The counts for a new layout. Spaces of the old layout keep theirs; new ones start at zero. */
  static TableCounts carriedOver(
      TableLayout layout, @Nullable TableLayout old, @Nullable TableCounts counts) {
    List<IndexCounts> indexes = new ArrayList<>();
    Map<Integer, Bytes> backfills = new HashMap<>();
    for (IndexLayout index : layout.indexes()) {
      int id = index.index().id();
      IndexLayout before = old == null ? null : old.find(id);
      IndexCounts count = IndexCounts.ZERO;
      Bytes position = NOT_STARTED;
      if (counts != null && before != null && before.space() == index.space()) {
        count = counts.count(before);
        position = counts.backfills.getOrDefault(id, NOT_STARTED);
      }
      indexes.add(count);
      if (index.index().state() == Index.State.BACKFILLING) {
        backfills.put(id, position);
      }
    }
    return new TableCounts(indexes, backfills);
  }

  IndexCounts count(IndexLayout index) {
    return indexes.get(index.position());
  }

  /** Whether an index's counts include the item with this table key. */
  boolean covers(IndexLayout index, Bytes tableKey) {
    Bytes position = backfills.get(index.index().id());
    return position == null || tableKey.compareTo(position) < 0;
  }

  /** Whether an index has lost its last nonstandard date in a column since {@code earlier}. */
  boolean hasFewerMixedDatesThan(TableCounts earlier) {
    for (int i = 0; i < indexes.size(); i++) {
      Map<String, Long> before = earlier.indexes.get(i).nonstandardDates();
      if (!before.isEmpty()
          && !indexes.get(i).nonstandardDates().keySet().containsAll(before.keySet())) {
        return true;
      }
    }
    return false;
  }

  /**
   * Whether entries were rewritten at the same size. That ages a sample, which no reopening keeps,
   * and so need not be stored.
   */
  boolean hasOnlyMoreWritesThan(TableCounts earlier) {
    for (int i = 0; i < indexes.size(); i++) {
      if (!indexes.get(i).isSameButForWrites(earlier.indexes.get(i))) {
        return false;
      }
    }
    return indexes.get(0).writes() > earlier.indexes.get(0).writes()
        && backfills.equals(earlier.backfills);
  }

  TableCounts plus(List<IndexCounts> differences) {
    List<IndexCounts> sum = new ArrayList<>(indexes.size());
    for (int i = 0; i < indexes.size(); i++) {
      sum.add(indexes.get(i).plus(differences.get(i)));
    }
    return new TableCounts(sum, backfills);
  }

  /** The counts after a backfill chunk that added {@code found} and stopped before this key. */
  TableCounts backfilled(IndexLayout index, IndexCounts found, byte[] position) {
    List<IndexCounts> sum = new ArrayList<>(indexes);
    sum.set(index.position(), count(index).plus(found));
    Map<Integer, Bytes> positions = new HashMap<>(backfills);
    positions.put(index.index().id(), Bytes.copyOf(position));
    return new TableCounts(sum, positions);
  }

  IndexStatus status(IndexLayout index, Duration lag) {
    IndexCounts count = count(index);
    long passed = count.items();
    long skipped = 0;
    for (UnindexedItems unindexed : count.unindexedKinds()) {
      passed += unindexed.items();
      skipped += unindexed.unusable() == 0 ? 0 : unindexed.items();
    }
    double percent =
        backfills.containsKey(index.index().id())
            ? Math.min(ALMOST_DONE, 100.0 * passed / Math.max(1, indexes.get(0).items()))
            : 100;
    return new IndexStatus(count.items(), count.bytes(), percent, skipped, lag);
  }
}
