package io.keyway.engine.lsm;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Sorted entries on the heap, each with its earlier revisions, so that it can be read as of any
 * sequence number. One thread writes at a time, while any number read.
 */
public final class Memtable {
  /** Two array headers, a revision, a skip-list node and its share of the index nodes. */
  static final int ENTRY_OVERHEAD = 110;

  private static final int FILTER_AFTER_ENTRIES = 2048;
  private static final int FILTER_WORDS = 1 << 15;

  /** A value, or with null a deletion. */
  static final class Revision {
    final long sequence;
    final byte @Nullable [] value;
    @Nullable Revision older;

    Revision(long sequence, byte @Nullable [] value) {
      this.sequence = sequence;
      this.value = value;
    }
  }

  private final Shards<Revision> shards;
  private final @Nullable DeletedRanges deleted;

  /** A Bloom filter of groups, built once a search of the skip list has become dear. */
  private volatile long @Nullable [] filter;

  private long count;
  private long bytes;
  private int largestEntry;

  /** One skip list, for a transaction's writes, which are mostly few. */
  public Memtable() {
    this(new Shards.One<>(), null);
  }

  private Memtable(Shards<Revision> shards, @Nullable DeletedRanges deleted) {
    this.deleted = deleted;
    this.shards = shards;
  }

  static Memtable sharded() {
    return new Memtable(new Shards.ByHash<>(), new DeletedRanges());
  }

  /** Only for the tree's own memtables. */
  DeletedRanges deleted() {
    return requireNonNull(deleted);
  }

  /** Adds a revision, whose sequence number is no lower than any before. Null deletes. */
  public void put(byte[] key, byte @Nullable [] value, long sequence) {
    Revision revision = new Revision(sequence, value);
    NavigableMap<byte[], Revision> entries = shards.create(key);
    Revision older = entries.putIfAbsent(key, revision);
    if (older != null) {
      revision.older = older;
      entries.put(key, revision);
    }
    if (value != null && deleted != null) {
      deleted.written(key);
    }
    int size = sizeOf(key, value);
    largestEntry = Math.max(largestEntry, size);
    bytes += size + ENTRY_OVERHEAD;
    count++;
    long[] words = filter;
    if (words != null) {
      addGroup(words, key);
    } else if (count > FILTER_AFTER_ENTRIES) {
      long[] built = new long[FILTER_WORDS];
      forEach((each, newest) -> addGroup(built, each));
      filter = built;
    }
  }

  /** Takes back a key's revisions above a sequence number. Nobody may have read them. */
  public void revert(byte[] key, long sequence) {
    NavigableMap<byte[], Revision> entries = shards.create(key);
    Revision kept = entries.get(key);
    for (; kept != null && kept.sequence > sequence; kept = kept.older) {
      bytes -= sizeOf(key, kept.value) + ENTRY_OVERHEAD;
    }
    if (kept == null) {
      entries.remove(key);
    } else {
      entries.put(key, kept);
    }
  }

  /** Roughly the heap that the entries take, for a thread that has seen their commits. */
  public long bytes() {
    return bytes + shards.bytes();
  }

  /** Visits each key, in order, with its newest value. */
  public void forEach(BiConsumer<byte[], byte @Nullable []> action) {
    for (NavigableMap<byte[], Revision> entries : shards.all()) {
      entries.forEach((key, revision) -> action.accept(key, revision.value));
    }
  }

  /** Whether it has a revision of this key. */
  public boolean holds(byte[] key) {
    return find(key, Long.MAX_VALUE) != null;
  }

  long count() {
    return count;
  }

  int largestEntry() {
    return largestEntry;
  }

  @Nullable Revision find(byte[] key, long sequence) {
    NavigableMap<byte[], Revision> entries = mayHoldGroupOf(key) ? shards.find(key) : null;
    return entries == null ? null : asOf(entries.get(key), sequence);
  }

  /** False only if no key lies from {@code lower} up to {@code upper}. */
  boolean mayHold(byte[] lower, byte[] upper) {
    return Keys.group(lower) == Keys.group(upper)
        ? mayHoldGroupOf(lower)
        : !shards.between(lower, upper, false).isEmpty();
  }

  private boolean mayHoldGroupOf(byte[] key) {
    long[] words = filter;
    if (words == null) {
      return shards.find(key) != null;
    }
    long hash = Keys.hashOfGroup(Keys.group(key));
    return (words[word(hash)] & bits(hash)) == bits(hash);
  }

  /** The entries from {@code lower} up to but not including {@code upper}, tombstones too. */
  Cursor cursor(byte[] lower, byte[] upper, boolean reverse, long sequence) {
    NavigableMap<byte[], Revision> only =
        Keys.group(lower) == Keys.group(upper) ? shards.find(lower) : null;
    if (only != null) {
      return new RevisionCursor(range(only, lower, upper, reverse), sequence);
    }
    Iterator<NavigableMap<byte[], Revision>> each =
        shards.between(lower, upper, reverse).iterator();
    return new RevisionCursor(
        Iterators.concat(Iterators.transform(each, shard -> range(shard, lower, upper, reverse))),
        sequence);
  }

  Cursor cursor(long sequence) {
    return new RevisionCursor(
        Iterators.concat(
            Iterators.transform(shards.all().iterator(), shard -> shard.entrySet().iterator())),
        sequence);
  }

  private static Iterator<Map.Entry<byte[], Revision>> range(
      NavigableMap<byte[], Revision> shard, byte[] lower, byte[] upper, boolean reverse) {
    NavigableMap<byte[], Revision> range = shard.subMap(lower, true, upper, false);
    return (reverse ? range.descendingMap() : range).entrySet().iterator();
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

  private static void addGroup(long[] words, byte[] key) {
    long hash = Keys.hashOfGroup(Keys.group(key));
    words[word(hash)] |= bits(hash);
  }

  private static int word(long hash) {
    return (int) (hash >>> 32) & (FILTER_WORDS - 1);
  }

  private static long bits(long hash) {
    return 1L << hash | 1L << (hash >>> 6) | 1L << (hash >>> 12);
  }

  private static final class RevisionCursor extends Cursor {
    private final Iterator<Map.Entry<byte[], Revision>> entries;
    private final long asOf;

    RevisionCursor(Iterator<Map.Entry<byte[], Revision>> entries, long asOf) {
      this.entries = entries;
      this.asOf = asOf;
    }

    @Override
    public boolean next() {
      while (entries.hasNext()) {
        Map.Entry<byte[], Revision> entry = entries.next();
        Revision revision = asOf(entry.getValue(), asOf);
        if (revision != null) {
          key = entry.getKey();
          keyLength = key.length;
          sequence = revision.sequence;
          data = revision.value == null ? NO_BYTES : revision.value;
          length = revision.value == null ? DELETED : data.length;
          return true;
        }
      }
      return false;
    }
  }
}
