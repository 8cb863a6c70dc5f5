package io.keyway.engine.lsm;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Merges several cursors in key order. Where they share a key, the one listed first wins. */
final class MergeCursor extends Cursor {
  private static final int MANY_TOMBSTONES = 4;

  private final Cursor[] sources;
  private final boolean reverse;
  private final boolean keepDeleted;

  /** The unfinished sources, by the order of their current keys, which all differ. */
  private final int[] order;

  private int first;
  private boolean started;
  private @Nullable Consumer<byte[]> deletedUpTo;

  MergeCursor(List<Cursor> newestFirst, boolean reverse, boolean keepDeleted) {
    sources = newestFirst.toArray(new Cursor[0]);
    this.reverse = reverse;
    this.keepDeleted = keepDeleted;
    order = new int[sources.length];
    first = sources.length;
  }

  /**
   * If the range starts with many tombstones, {@code listener} is told the key of one near their
   * end.
   */
  void afterManyTombstones(Consumer<byte[]> listener) {
    deletedUpTo = listener;
  }

  @Override
  public boolean next() {
    if (started) {
      return step() && skipDeleted();
    }
    started = true;
    for (int source = 0; source < sources.length; source++) {
      order[--first] = source;
      advanceFirst();
    }
    byte[] reached = null;
    for (int skipped = 1;
        deletedUpTo != null && first < order.length && sources[order[first]].isDeleted();
        skipped++) {
      reached = skipped % MANY_TOMBSTONES == 0 ? sources[order[first]].key() : reached;
      advanceFirst();
    }
    if (reached != null && deletedUpTo != null) {
      deletedUpTo.accept(reached);
    }
    return first < order.length && skipDeleted();
  }

  @Override
  public void recycle() {
    for (Cursor source : sources) {
      source.recycle();
    }
  }

  private boolean step() {
    if (first < order.length) {
      advanceFirst();
    }
    return first < order.length;
  }

  private boolean skipDeleted() {
    while (!keepDeleted && sources[order[first]].isDeleted()) {
      if (!step()) {
        return false;
      }
    }
    copyFrom(sources[order[first]]);
    return true;
  }

  /** Advances and re-sorts the first source. One source dominates, so one comparison is usual. */
  private void advanceFirst() {
    if (!sources[order[first]].next()) {
      first++;
      return;
    }
    for (int at = first; at + 1 < order.length; at++) {
      int moving = order[at];
      int other = order[at + 1];
      int comparison = sources[moving].compareKey(sources[other].key, sources[other].keyLength);
      if (comparison == 0) {
        order[at] = Math.min(moving, other);
        order[at + 1] = Math.max(moving, other);
        if (!sources[order[at + 1]].next()) {
          System.arraycopy(order, first, order, first + 1, at + 1 - first);
          first++;
          return;
        }
      } else if ((comparison < 0) != reverse) {
        return;
      } else {
        order[at] = other;
        order[at + 1] = moving;
      }
    }
  }
}
