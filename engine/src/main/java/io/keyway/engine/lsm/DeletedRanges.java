package io.keyway.engine.lsm;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * For some groups, a range of keys in which every entry is deleted, so that the head of a queue is
 * found without stepping over all that was ever taken from it. It belongs to the newest memtable,
 * whose writes are the only ones that can fill such a range.
 */
final class DeletedRanges {
  private static final int MOST_GROUPS = 1024;

  /**
   * From {@code lower} up to {@code upper}, nothing is live as of {@code since} or any later
   * commit.
   */
  @SuppressWarnings("ArrayRecordComponent") // Ranges are never compared.
  private record Range(byte[] lower, byte[] upper, long since) {
    boolean holds(byte[] key) {
      return Keys.ORDER.compare(lower, key) <= 0 && Keys.ORDER.compare(key, upper) < 0;
    }
  }

  private final Map<Long, Range> byGroup = new ConcurrentHashMap<>();

  /**
   * Set before the first range is checked, so that a write is seen by the check or else sees this.
   */
  private volatile boolean used;

  /** Where a read from {@code lower}, as of a commit, can start instead. */
  byte[] skip(byte[] lower, long asOf) {
    Range range = used ? byGroup.get(Keys.group(lower)) : null;
    return range != null && range.since() <= asOf && range.holds(lower) ? range.upper() : lower;
  }

  /** To be called after a value is put in the memtable, and before any reader may see it. */
  void written(byte[] key) {
    if (used) {
      synchronized (this) {
        byGroup.computeIfPresent(
            Keys.group(key),
            (group, range) ->
                range.holds(key) ? new Range(range.lower(), key, range.since()) : range);
      }
    }
  }

  /**
   * Records what a read found as of a commit: it was asked to start at {@code lower}, started at
   * {@code start}, and met only tombstones below {@code upper}.
   */
  synchronized void found(byte[] lower, byte[] start, byte[] upper, long asOf, Memtable newest) {
    used = true;
    if (Keys.ORDER.compare(skip(lower, asOf), start) < 0
        || Keys.ORDER.compare(skip(lower, Long.MAX_VALUE), upper) >= 0) {
      return;
    }
    byte[] end = upper;
    for (Cursor later = newest.cursor(start, upper, false, Long.MAX_VALUE); later.next(); ) {
      if (later.sequence > asOf) {
        end = later.key();
        break;
      }
    }
    if (byGroup.size() == MOST_GROUPS) {
      byGroup.clear();
    }
    byGroup.put(Keys.group(lower), new Range(lower, end, asOf));
  }
}
