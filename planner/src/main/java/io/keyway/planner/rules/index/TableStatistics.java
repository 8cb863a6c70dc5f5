package io.keyway.planner.rules.index;

import io.keyway.engine.model.Index;
import io.keyway.engine.store.EntryCount;
import io.keyway.engine.store.ItemSample;
import io.keyway.engine.store.KeyRange;
import io.keyway.engine.store.Statistics;
import io.keyway.engine.store.UnindexedItems;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one table's data, as of one moment. The defaults are for knowing no more than
 * its size, as with an index that does not exist yet.
 */
public interface TableStatistics {
  /** The size of the table or of one of its indexes. */
  Statistics of(Index index);

  /** A number of entries that no partition key is expected to pass. */
  default long largestPartition(Index index) {
    return Long.MAX_VALUE;
  }

  /** The entries in a key range, counted no further than {@code enough}; null if not known. */
  default @Nullable EntryCount countEntries(Index index, KeyRange range, long enough) {
    return null;
  }

  default ItemSample sample() {
    return ItemSample.NONE;
  }

  /** Every kind of item that the table holds and the index lacks; null if that is not known. */
  default @Nullable List<UnindexedItems> unindexedItems(Index index) {
    return null;
  }

  /** Where {@link #unindexedItems} is not known: the kinds that have been seen so far. */
  default List<UnindexedItems> knownUnindexedItems(Index index) {
    return List.of();
  }

  /** The date columns whose keys may be in other spellings than Keyway's own. */
  default Set<String> mixedDates() {
    return Set.of();
  }

  /** A number that changes whenever the table may have; -1 if there is none. */
  default long version() {
    return -1;
  }
}
