package io.keyway.engine.lsm;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToIntFunction;

/** Counts and samples a key range of a {@link ReadView}, reading only a few blocks of segments. */
public final class RangeEstimator {
  /** With more tombstones than this for each value, too many of the values may be deleted ones. */
  private static final double FEW_TOMBSTONES = 0.125;

  private static final int DRAWS_PER_KEY = 8;

  private final ReadView view;
  private final byte[] from;

  /** Where the entries start that are not known to be deleted. */
  private final byte[] lower;

  private final byte[] upper;
  private final ToIntFunction<ByteReader> sizeOfValue;
  private final List<SegmentRange> segments = new ArrayList<>();

  /** For the entries of one space, from {@code from} up to but not including {@code upper}. */
  public RangeEstimator(
      ReadView view, byte[] from, byte[] upper, ToIntFunction<ByteReader> sizeOfValue) {
    this.sizeOfValue = sizeOfValue;
    this.view = view;
    this.from = from;
    byte[] live = view.pastDeleted(from);
    this.lower = Keys.ORDER.compare(live, upper) < 0 ? live : upper;
    this.upper = upper;
    boolean oneGroup = Keys.group(lower) == Keys.group(upper);
    for (Segment segment : view.version().segments) {
      if (oneGroup
          ? segment.mayHold(Keys.hashOfGroup(Keys.group(lower)))
          : segment.holdsSpace(Keys.space(lower))) {
        segments.add(new SegmentRange(segment, lower, upper, new RangeTotals(sizeOfValue)));
      }
    }
  }

  /**
   * About how many entries the range has. A memtable has no index to count by, so it is walked, but
   * no further than {@code enough}. A key that was overwritten counts once for each segment that
   * still has it.
   */
  public RangeTotals count(long enough) {
    RangeTotals totals = new RangeTotals(sizeOfValue);
    segments.forEach(segment -> totals.add(segment.totals()));
    view.inMemory(lower, upper, false).forEach(entries -> totals.addFirst(entries, enough));
    if (totals.tombstones() <= FEW_TOMBSTONES * totals.values()) {
      return totals;
    }
    RangeTotals live = new RangeTotals(sizeOfValue);
    live.addFirst(view.range(from, upper, false), enough);
    return live;
  }

  /**
   * Up to so many distinct keys of the range, in random order. Some may have been deleted since.
   */
  public List<byte[]> sampleKeys(int wanted, Random random) {
    List<byte[]> inMemory = new ArrayList<>();
    for (Cursor entries : view.inMemory(lower, upper, false)) {
      while (entries.next()) {
        if (!entries.isDeleted()) {
          inMemory.add(entries.keyBuffer());
        }
      }
    }
    Collections.shuffle(inMemory, random);
    double total = inMemory.size() + segments.stream().mapToDouble(s -> s.totals().values()).sum();
    double share = Math.min(1, wanted / total);
    Set<byte[]> keys = new TreeSet<>(Keys.ORDER);
    keys.addAll(inMemory.subList(0, (int) Math.round(share * inMemory.size())));
    for (SegmentRange segment : segments) {
      long left = Math.round(share * segment.totals().values());
      for (long draws = DRAWS_PER_KEY * left; left > 0 && draws > 0; draws--) {
        byte[] key = segment.drawKey(random);
        left -= key != null && keys.add(key) ? 1 : 0;
      }
    }
    List<byte[]> shuffled = new ArrayList<>(keys);
    Collections.shuffle(shuffled, random);
    return shuffled;
  }
}
