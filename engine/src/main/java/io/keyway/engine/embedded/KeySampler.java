package io.keyway.engine.embedded;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import io.keyway.engine.lsm.Cursor;
import io.keyway.engine.lsm.Keys;
import io.keyway.engine.lsm.LargestGroups;
import io.keyway.engine.lsm.ReadView;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.Value;
import io.keyway.engine.store.Statistics;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;

/**
 * Gives statistics: exact counts, which each commit keeps, and the spread of the partition keys
 * from a sample that is taken again once a fifth of the entries have changed. A sample's cost is
 * bounded, whatever the table's size.
 */
final class KeySampler {
  /** Up to this many entries, every one is read. */
  private static final int EXACT_ENTRIES = 20_000;

  private static final int FEW_DELETED = 500;

  /** Merges leave about this many deleted entries at most. */
  private static final int MOST_DELETED = 500_000;

  private static final int SAMPLED_KEYS = 1024;
  private static final int CANDIDATES = 32;
  private static final int COUNTED_PER_CANDIDATE = 2000;

  /** A heavy key has this many times the entries of the average lighter one. */
  private static final int HEAVY_RATIO = 4;

  /** {@link LargestGroups} leaves out partitions smaller than this. */
  private static final long SMALL_PARTITION = 8;

  private record Sample(IndexCounts taken, long keys, Map<List<Value>, Long> heavy, long largest) {}

  private final Committer committer;
  private final Map<Integer, Sample> samplesBySpace = new ConcurrentHashMap<>();

  KeySampler(Committer committer) {
    this.committer = committer;
  }

  Statistics statistics(Table table, Index index) {
    CommitState state = committer.published();
    TableLayout layout = state.schema().find(table);
    IndexLayout target = layout == null ? null : layout.find(index.id());
    // An older snapshot may still be planning against what has since been dropped.
    if (layout == null || target == null) {
      return new Statistics(0, 0, 0, Map.of());
    }
    IndexCounts count = state.countsOf(layout).count(target);
    Sample sample = sample(layout, target, count);
    long keys = Math.min(count.items(), Math.max(1, sample.keys()));
    return new Statistics(count.items(), count.bytes(), keys, sample.heavy());
  }

  /** The largest partition when last sampled, plus every entry that has been written since. */
  long largestPartition(Table table, Index index) {
    CommitState state = committer.published();
    TableLayout layout = state.schema().find(table);
    IndexLayout target = layout == null ? null : layout.find(index.id());
    if (layout == null || target == null) {
      return Long.MAX_VALUE;
    }
    IndexCounts count = state.countsOf(layout).count(target);
    Sample sample = sample(layout, target, count);
    return sample.largest() + Math.max(0, count.writes() - sample.taken().writes());
  }

  /**
   * Whether a fifth of the entries have changed between the two counts. A sample also steps over
   * deleted entries, so those count too, or a queue that is nearly empty would be sampled at each
   * read.
   */
  private static boolean isStale(IndexCounts then, IndexCounts now) {
    long deleted = Math.min(MOST_DELETED, then.writes() - then.items());
    long entries =
        Math.max(1, deleted > FEW_DELETED ? Math.max(deleted, then.items()) : then.items());
    return (now.writes() - then.writes()) * 5 >= entries
        || Math.abs(now.items() - then.items()) * 5 >= Math.max(FEW_DELETED, then.items());
  }

  private Sample sample(TableLayout layout, IndexLayout index, IndexCounts count) {
    Sample sample = samplesBySpace.get(index.space());
    if (sample == null || isStale(sample.taken(), count)) {
      sample = take(layout, index, count);
      samplesBySpace.put(index.space(), sample);
    }
    return sample;
  }

  /** Forgets the samples of what was dropped. */
  void review() {
    IntPredicate isLive = committer.published().schema().liveSpaces();
    samplesBySpace.keySet().removeIf(space -> !isLive.test(space));
  }

  private Sample take(TableLayout layout, IndexLayout index, IndexCounts count) {
    if (index.index().sortKey().isEmpty() && index.position() == 0) {
      return new Sample(count, Long.MAX_VALUE, Map.of(), 1);
    }
    Committer.Pinned pinned = committer.pinPublished();
    try (ReadView direct = pinned.view()) {
      ReadView view = index.current(committer.tree(), direct, pinned.state().sequence());
      long keys;
      Map<Long, Long> largest;
      if (count.items() <= EXACT_ENTRIES) {
        LargestGroups groups = new LargestGroups();
        for (Cursor entries = index.entries(view); entries.next(); ) {
          groups.add(entries.group());
        }
        keys = groups.groups();
        largest = groups.finish();
      } else {
        keys = Math.min(count.items(), estimateKeys(view, index));
        largest = estimateLargest(view, index, count.items());
      }
      return new Sample(
          count,
          keys,
          heavy(view, layout, index, largest, count.items(), keys),
          largest.values().stream().reduce(SMALL_PARTITION, Math::max));
    }
  }

  /**
   * Keys lie in the order of their hashes, so how far the first few reach tells how many follow.
   */
  private static long estimateKeys(ReadView view, IndexLayout index) {
    long reached = 0;
    for (int seen = 0; seen < SAMPLED_KEYS; seen++) {
      Cursor entries = view.range(Keys.start(index.space(), reached), index.end(), false);
      if (!entries.next()) {
        return seen;
      }
      reached = hashOf(entries.group()) + 1;
    }
    return ((SAMPLED_KEYS - 1L) << 32) / reached;
  }

  private static Map<Long, Long> estimateLargest(ReadView view, IndexLayout index, long items) {
    Map<Long, Long> largest = new HashMap<>();
    for (Map.Entry<Long, Long> candidate :
        Iterables.limit(largestFirst(view.largeGroups(index.space())), CANDIDATES)) {
      Cursor entries = group(view, index, candidate.getKey());
      long counted = 0;
      while (counted < COUNTED_PER_CANDIDATE && entries.next()) {
        counted++;
      }
      long estimate = Math.max(counted, Math.min(items, candidate.getValue()));
      largest.put(candidate.getKey(), counted < COUNTED_PER_CANDIDATE ? counted : estimate);
    }
    return largest;
  }

  private static Map<List<Value>, Long> heavy(
      ReadView view,
      TableLayout layout,
      IndexLayout index,
      Map<Long, Long> largest,
      long items,
      long keys) {
    List<Map.Entry<Long, Long>> ranked = largestFirst(largest);
    int heavyCount = 0;
    long rest = items;
    for (int i = 0; i < ranked.size() && i + 1 < keys; i++) {
      long entries = ranked.get(i).getValue();
      rest -= entries;
      if (entries * (keys - i - 1) >= HEAVY_RATIO * rest) {
        heavyCount = i + 1;
      }
    }
    Map<List<Value>, Long> heavy = new LinkedHashMap<>();
    for (Map.Entry<Long, Long> group : ranked.subList(0, heavyCount)) {
      Cursor entries = group(view, index, group.getKey());
      if (entries.next()) {
        Item entry = layout.decode(index, entries);
        heavy.put(
            index.index().partitionKey().stream().map(a -> requireNonNull(entry.get(a))).toList(),
            group.getValue());
      }
    }
    return Collections.unmodifiableMap(heavy);
  }

  private static List<Map.Entry<Long, Long>> largestFirst(Map<Long, Long> counts) {
    return counts.entrySet().stream()
        .sorted(Map.Entry.<Long, Long>comparingByValue().reversed())
        .toList();
  }

  private static Cursor group(ReadView view, IndexLayout index, long group) {
    long hash = hashOf(group);
    return view.range(Keys.start(index.space(), hash), Keys.start(index.space(), hash + 1), false);
  }

  private static long hashOf(long group) {
    return Integer.toUnsignedLong((int) group);
  }
}
