package io.keyway.engine.lsm;

import static java.util.Objects.requireNonNull;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Sorted entries on the heap, each with its earlier revisions, so that it can be read as of any
 * sequence number. One thread writes at a time, while any number read.
 */
public final class Memtable {
  /** Two array headers, a revision, and its share of a leaf and of the leaf's next copy. */
  static final int ENTRY_OVERHEAD = 110;

  /** A value, or with null a deletion. */
  static final class Revision {
    final long sequence;
    final byte @Nullable [] value;
    final @Nullable Revision older;

    Revision(long sequence, byte @Nullable [] value, @Nullable Revision older) {
      this.sequence = sequence;
      this.value = value;
      this.older = older;
    }
  }

  private final CopyOnWriteTree entries = new CopyOnWriteTree();
  private final @Nullable DeletedRanges deleted;
  private long count;
  private long bytes;
  private int largestEntry;

  /** For a transaction's writes. */
  public Memtable() {
    this(null);
  }

  Memtable(@Nullable DeletedRanges deleted) {
    this.deleted = deleted;
  }

  /** Only for the tree's own memtables. */
  DeletedRanges deleted() {
    return requireNonNull(deleted);
  }

  /** Adds a revision, whose sequence number is no lower than any before. Null deletes. */
  public void put(byte[] key, byte @Nullable [] value, long sequence) {
    entries.update(key, older -> new Revision(sequence, value, older));
    if (value != null && deleted != null) {
      deleted.written(key);
    }
    int size = sizeOf(key, value);
    largestEntry = Math.max(largestEntry, size);
    bytes += size + ENTRY_OVERHEAD;
    count++;
  }

  /** Takes back a key's revisions above a sequence number. Nobody may have read them. */
  public void revert(byte[] key, long sequence) {
    entries.update(
        key,
        newest -> {
          Revision kept = newest;
          for (; kept != null && kept.sequence > sequence; kept = kept.older) {
            bytes -= sizeOf(key, kept.value) + ENTRY_OVERHEAD;
          }
          return kept;
        });
  }

  /** Roughly the heap that the entries take, for a thread that has seen their commits. */
  public long bytes() {
    return bytes;
  }

  /** Visits each key, in order, with its newest value. */
  public void forEach(BiConsumer<byte[], byte @Nullable []> action) {
    for (Cursor all = cursor(Long.MAX_VALUE); all.next(); ) {
      action.accept(all.key, all.isDeleted() ? null : all.data);
    }
  }

  /** Whether it has a revision of this key. */
  public boolean holds(byte[] key) {
    return entries.get(key) != null;
  }

  boolean isEmpty() {
    return entries.isUntouched();
  }

  long count() {
    return count;
  }

  int largestEntry() {
    return largestEntry;
  }

  @Nullable Revision find(byte[] key, long sequence) {
    return asOf(entries.get(key), sequence);
  }

  /** The entries from {@code lower} up to but not including {@code upper}, tombstones too. */
  RevisionCursor cursor(byte[] lower, byte[] upper, boolean reverse, long sequence) {
    return new RevisionCursor(lower, upper, reverse, sequence);
  }

  Cursor cursor(long sequence) {
    return cursor(Keys.LEAST, Keys.PAST_ALL, false, sequence);
  }

  private static int sizeOf(byte[] key, byte @Nullable [] value) {
    return key.length + (value == null ? 0 : value.length);
  }

  private static @Nullable Revision asOf(@Nullable Revision newest, long sequence) {
    Revision revision = newest;
    while (revision != null && revision.sequence > sequence) {
      revision = revision.older;
    }
    return revision;
  }

  /** Goes from leaf to leaf by their bounds. */
  final class RevisionCursor extends Cursor {
    private final byte[] lower;
    private final byte[] upper;
    private final boolean reverse;
    private final long asOf;
    private CopyOnWriteTree.Leaf leaf;

    /** The leaf's positions that are in the range and yet to be read. */
    private int from;

    private int to;

    private int given;

    @SuppressWarnings("UnusedVariable") // It keeps the compiler from dropping the reads.
    private int touched;

    /** Where the range goes on after this leaf, if it does. */
    private byte @Nullable [] resume;

    private RevisionCursor(byte[] lower, byte[] upper, boolean reverse, long asOf) {
      this.lower = lower;
      this.upper = upper;
      this.reverse = reverse;
      this.asOf = asOf;
      leaf = enter(reverse ? upper : lower);
    }

    private CopyOnWriteTree.Leaf enter(byte[] start) {
      CopyOnWriteTree.Leaf found = entries.leafAt(start, !reverse);
      touched += found.prefetch(Keys.group(start));
      from = found.countBelow(reverse ? lower : start);
      to = found.countBelow(reverse ? start : upper);
      byte[] bound = reverse ? found.lower : found.upper;
      boolean goesOn =
          bound != null
              && (reverse
                  ? from == 0 && Keys.ORDER.compare(bound, lower) > 0
                  : to == found.size() && Keys.ORDER.compare(bound, upper) < 0);
      resume = goesOn ? bound : null;
      return found;
    }

    /**
     * Touches the leaf's entries in a tight loop, where the processor can wait for many at once.
     */
    private void prefetch() {
      for (int i = from; i < to; i++) {
        byte[] value = leaf.values[i].value;
        touched += leaf.key(i).length + (value == null ? 0 : value.length);
      }
    }

    /** Whether it is known to have no more entries. */
    boolean isEmpty() {
      return from >= to && resume == null;
    }

    @Override
    public boolean next() {
      while (true) {
        if (from < to) {
          if (++given == 2) {
            prefetch();
          }
          int position = reverse ? --to : from++;
          Revision revision = asOf(leaf.values[position], asOf);
          if (revision != null) {
            key = leaf.key(position);
            keyLength = key.length;
            sequence = revision.sequence;
            data = revision.value == null ? NO_BYTES : revision.value;
            length = revision.value == null ? DELETED : data.length;
            return true;
          }
        } else if (resume != null) {
          leaf = enter(resume);
          given = 1;
        } else {
          return false;
        }
      }
    }
  }
}
