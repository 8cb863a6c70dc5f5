package io.keyway.engine.lsm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The tree as of one commit. Several threads may read it; it is to be closed once. */
public final class ReadView implements AutoCloseable {
  private final Version version;
  private final Lane lane;
  private final long sequence;
  private final @Nullable Memtable overlay;
  private final long overlaySequence;

  ReadView(Version version, long sequence) {
    this(version, Lane.DIRECT, sequence, null, 0);
  }

  private ReadView(
      Version version, Lane lane, long sequence, @Nullable Memtable overlay, long overlaySequence) {
    this.version = version;
    this.lane = lane;
    this.sequence = sequence;
    this.overlay = overlay;
    this.overlaySequence = overlaySequence;
  }

  /** Another hold on this view, to be closed by itself. */
  public ReadView retain() {
    if (!version.tryRetain()) {
      throw StorageErrors.closed();
    }
    return this;
  }

  /** This view with uncommitted writes on top, as of their own numbering. It shares this hold. */
  public ReadView under(Memtable writes, long asOf) {
    return new ReadView(version, lane, sequence, writes, asOf);
  }

  /**
   * This view for the spaces of {@link Lane#DEFERRED}, as of a commit that the queue has applied,
   * or of the last flush if that is later. It shares this hold.
   */
  public ReadView deferred(long asOf) {
    return new ReadView(version, Lane.DEFERRED, Math.min(asOf, sequence), overlay, overlaySequence);
  }

  public @Nullable ByteReader get(byte[] key) {
    return get(key, false);
  }

  /** If the key is {@code expected} to exist, the last segment's filter is not worth asking. */
  public @Nullable ByteReader get(byte[] key, boolean expected) {
    Memtable.Revision revision = overlay == null ? null : overlay.find(key, overlaySequence);
    if (revision == null) {
      revision = findInMemory(key);
    }
    if (revision != null) {
      byte[] value = revision.value;
      return value == null ? null : new ByteReader(value, 0, value.length);
    }
    Cursor entry = findInSegments(key, -1, expected);
    if (entry == null) {
      return null;
    }
    byte[] value =
        entry.isDeleted()
            ? null
            : Arrays.copyOfRange(entry.data, entry.offset, entry.offset + entry.length);
    entry.recycle();
    return value == null ? null : new ByteReader(value, 0, value.length);
  }

  /** Whether a key was written after a commit, as of which some view must still be open. */
  public boolean changedSince(byte[] key, long since) {
    Memtable.Revision revision = findInMemory(key);
    if (revision != null) {
      return revision.sequence > since;
    }
    Cursor entry = version.flushedSequence > since ? findInSegments(key, since, false) : null;
    return entry != null && entry.sequence > since;
  }

  private Memtable.@Nullable Revision findInMemory(byte[] key) {
    for (int i = 0; i < version.generations.size(); i++) {
      Memtable.Revision revision = version.generations.get(i).memtable(lane).find(key, sequence);
      if (revision != null) {
        return revision;
      }
    }
    return null;
  }

  private @Nullable Cursor findInSegments(byte[] key, long newerThan, boolean expected) {
    int filtered = version.segments.size() - (expected ? 1 : 0);
    long hash = filtered > 0 ? Keys.hashOfKey(key, key.length) : 0;
    for (int i = 0; i < version.segments.size(); i++) {
      Segment segment = version.segments.get(i);
      if (segment.info().lastSequence() > newerThan && (i == filtered || segment.mayHold(hash))) {
        Cursor entry = segment.find(key);
        if (entry != null) {
          version.countDetours(i);
          return entry;
        }
      }
    }
    return null;
  }

  /** The entries of one space, from {@code lower} up to but not including {@code upper}. */
  public Cursor range(byte[] lower, byte[] upper, boolean reverse) {
    boolean fromHead = !reverse && Keys.group(lower) == Keys.group(upper) && overlay == null;
    if (!fromHead) {
      return merged(lower, upper, reverse);
    }
    byte[] start = pastDeleted(lower);
    Cursor entries = merged(start, upper, false);
    // A frozen memtable may still get deferred writes, which the newest would not hear of.
    if (entries instanceof MergeCursor merging && version.generations.size() == 1) {
      Memtable newest = version.generations.get(0).memtable(lane);
      merging.afterManyTombstones(
          end ->
              newest
                  .deleted()
                  .found(lower, start, end, Math.max(sequence, version.flushedSequence), newest));
    }
    return entries;
  }

  /** A key at or above this one, such that all between are deleted. */
  byte[] pastDeleted(byte[] lower) {
    return overlay != null
        ? lower
        : version.generations.get(0).memtable(lane).deleted().skip(lower, sequence);
  }

  private Cursor merged(byte[] lower, byte[] upper, boolean reverse) {
    if (Keys.ORDER.compare(lower, upper) >= 0) {
      return new MergeCursor(List.of(), reverse, false);
    }
    List<Cursor> sources = inMemory(lower, upper, reverse);
    boolean oneGroup = Keys.group(lower) == Keys.group(upper);
    long hash = Keys.hashOfGroup(Keys.group(lower));
    int inMemory = sources.size();
    boolean tombstones = inMemory > 0;
    for (int i = 0; i < version.segments.size(); i++) {
      Segment segment = version.segments.get(i);
      // A partition key that is asked for mostly exists, so the last place for it needs no filter.
      boolean lastPlace = sources.isEmpty() && i == version.segments.size() - 1;
      boolean filters = oneGroup && !lastPlace;
      if (filters ? segment.mayHold(hash) : segment.holdsSpace(Keys.space(lower))) {
        sources.add(segment.cursor(lower, upper, reverse));
        tombstones |= segment.info().tombstones() > 0;
      }
    }
    version.countDetours((sources.size() - inMemory - 1) * Version.PROBES_PER_SEEK);
    return sources.size() == 1 && !tombstones
        ? sources.get(0)
        : new MergeCursor(sources, reverse, false);
  }

  /** The range in each memtable that may hold some of it, newest first, tombstones included. */
  List<Cursor> inMemory(byte[] lower, byte[] upper, boolean reverse) {
    List<Cursor> sources = new ArrayList<>(4);
    if (Keys.ORDER.compare(lower, upper) >= 0) {
      return sources;
    }
    if (overlay != null) {
      sources.add(overlay.cursor(lower, upper, reverse, overlaySequence));
    }
    for (int i = 0; i < version.generations.size(); i++) {
      Memtable memtable = version.generations.get(i).memtable(lane);
      Memtable.RevisionCursor entries =
          memtable.isEmpty() ? null : memtable.cursor(lower, upper, reverse, sequence);
      if (entries != null && !entries.isEmpty()) {
        sources.add(entries);
      }
    }
    return sources;
  }

  /**
   * The groups that are among the largest of a space in some segment or memtable, with their
   * entries there added up. Overwritten and deleted entries count, so these are only candidates.
   */
  public Map<Long, Long> largeGroups(int space) {
    Map<Long, Long> found = new HashMap<>();
    BiConsumer<Long, Long> add = (group, count) -> found.merge(group, count, Long::sum);
    for (Generation generation : version.generations) {
      Cursor entries =
          generation
              .memtable(lane)
              .cursor(Keys.start(space, 0), Keys.start(space + 1, 0), false, sequence);
      LargestGroups largest = new LargestGroups();
      while (entries.next()) {
        if (!entries.isDeleted()) {
          largest.add(entries.group());
        }
      }
      largest.finish().forEach(add);
    }
    for (Segment segment : version.segments) {
      SegmentInfo.Space part = segment.info().spaces().get(space);
      if (part != null) {
        part.largestGroups().forEach(add);
      }
    }
    return found;
  }

  /** Checks the checksum of each segment, tells of those that fail, and returns their number. */
  public int verifySegments(Consumer<String> problems) {
    version.segments.forEach(segment -> StorageErrors.reportDamage(segment::verify, problems));
    return version.segments.size();
  }

  Version version() {
    return version;
  }

  long sequence() {
    return sequence;
  }

  @Override
  public void close() {
    version.release();
  }
}
