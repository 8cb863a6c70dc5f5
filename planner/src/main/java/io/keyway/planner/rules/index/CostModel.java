package io.keyway.planner.rules.index;

import io.keyway.engine.model.Capacity;
import io.keyway.engine.store.EntryCount;
import io.keyway.engine.store.KeyRange;
import io.keyway.engine.store.Statistics;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keyway's one cost model: how many entries a path reads, and what DynamoDB charges for them. Index
 * choice, join order and advice all use it. It goes by counts of the key ranges and by a sample of
 * the table where it can, and guesses only where the values are not known.
 */
public final class CostModel {
  /** The share of a partition that one value of a sort attribute is guessed to hold. */
  private static final double ONE_VALUE = 0.1;

  /** The share of a partition that a range of values is guessed to hold. */
  public static final double RANGE = 0.25;

  /** The share of rows that a filter is guessed to pass. Only so many filters count. */
  private static final double FILTER = 0.33;

  private static final int COUNTED_FILTERS = 4;

  /** Of a longer list of ranges, only so many are counted, and they stand for the rest. */
  private static final int COUNTED_RANGES = 200;

  /** A scan reads partition by partition, so it meets a fair mix early only if there are many. */
  private static final long MANY_PARTITIONS = 100;

  /** The entries in a candidate's ranges, before any LIMIT or filter. */
  record Extent(double entries, double entryBytes, boolean isLowerBound) {}

  private CostModel() {}

  /** The guessed share of rows that pass so many filters. */
  public static double guessedShare(int filters) {
    return power(FILTER, Math.min(filters, COUNTED_FILTERS));
  }

  /** The guessed entries of a partition, when so many sort attributes are given, then a range. */
  public static double guessedEntries(double partition, int sortValues, boolean range) {
    return Math.max(1, partition * power(ONE_VALUE, sortValues) * (range ? RANGE : 1));
  }

  /** The units for reading entries of this size, spread evenly over so many queries or scans. */
  public static double readUnits(
      double requests, double entries, double entryBytes, boolean strong) {
    return requests == 0
        ? 0
        : requests * Capacity.read((long) (entries / requests * entryBytes), strong);
  }

  /** The units for fetching one item of a table. */
  public static double fetchUnits(Statistics table, boolean strong) {
    return Capacity.read((long) entryBytes(table), strong);
  }

  public static double entryBytes(Statistics size) {
    return (double) size.bytes() / (double) Math.max(1, size.items());
  }

  /** Counts a candidate's ranges, each no further than {@code enough}. */
  static Extent extent(Candidate candidate, long enough) {
    List<KeyRange> ranges = candidate.ranges();
    if (ranges == null || candidate.path().isGet()) {
      return new Extent(typicalEntries(candidate), candidate.entryBytes(), false);
    }
    int counted = Math.min(COUNTED_RANGES, ranges.size());
    double entries = 0;
    double bytes = 0;
    boolean partly = false;
    for (int i = 0; i < counted; i++) {
      KeyRange range = ranges.get((int) ((long) i * ranges.size() / counted));
      EntryCount count =
          candidate.facts().statistics().countEntries(candidate.path().index(), range, enough);
      boolean measured = count != null && count.measured();
      double own =
          count != null && measured ? (double) count.entries() : uncounted(candidate, range, count);
      entries += own;
      bytes +=
          own
              * (count == null || count.entryBytes() == 0
                  ? candidate.entryBytes()
                  : count.entryBytes());
      partly |= measured && own >= (double) enough;
    }
    return new Extent(
        entries * ranges.size() / Math.max(1, counted), bytes / Math.max(1, entries), partly);
  }

  /** For a store that cannot count: what its sample shows, else what similar ranges have held. */
  private static double uncounted(
      Candidate candidate, KeyRange range, @Nullable EntryCount similar) {
    double sampled = candidate.selectivity().sampledEntries(range);
    if (sampled > 0) {
      return sampled;
    }
    return similar == null ? typicalEntries(candidate, range) : (double) similar.entries();
  }

  /** The cost of a candidate with this extent, if a LIMIT stops it as soon as is to be expected. */
  static Cost cost(Candidate candidate, Extent extent) {
    if (!candidate.stopsEarly() || !promisesEarlyStop(candidate)) {
      return worstCost(candidate, extent);
    }
    double limit = candidate.facts().limit();
    Selectivity.Stop stop = candidate.selectivity().stop(extent.entries(), limit);
    double requests = candidate.requests();
    boolean merged = !candidate.path().request().order().isEmpty();
    // A merge reads the first entry of every range. Otherwise the later ranges are never opened.
    double entries = stop.entries() + (merged ? Math.max(0, requests - 1) : 0);
    if (entries >= extent.entries()) {
      return worstCost(candidate, extent);
    }
    double opened = merged ? requests : Math.ceil(requests * entries / extent.entries());
    boolean fetchesOnlyMatches = candidate.path().entryChecks().containsAll(candidate.filters());
    double fetches = fetchesOnlyMatches ? stop.rows() : fetches(candidate, stop.entries(), extent);
    return new Cost(
        entries,
        units(candidate, opened, entries, extent.entryBytes(), fetches),
        extent.isLowerBound() && stop.growsWithRange());
  }

  /** The cost if a filter passes so few entries that the LIMIT is never reached. */
  static Cost worstCost(Candidate candidate, Extent extent) {
    double entries = extent.entries();
    if (candidate.stopsEarly() && candidate.path().givesOrder() && candidate.filters().isEmpty()) {
      entries = Math.min(entries, candidate.facts().limit() + candidate.requests());
    }
    double units =
        units(
            candidate,
            candidate.requests(),
            entries,
            extent.entryBytes(),
            fetches(candidate, entries, extent));
    return new Cost(entries, units, extent.isLowerBound() && entries == extent.entries());
  }

  /** About how many of the entries in a candidate's ranges pass its filters. */
  static double matches(Candidate candidate, Extent extent) {
    return extent.entries() * candidate.selectivity().share(extent.entries(), candidate.filters());
  }

  /** What a candidate costs at the very least, known with nothing counted. */
  static double leastUnits(Candidate candidate) {
    if (candidate.path().isKeyed()) {
      double requests =
          candidate.stopsEarly() ? Math.min(1, candidate.requests()) : candidate.requests();
      return units(candidate, requests, 0, candidate.entryBytes(), 0);
    }
    return units(
        candidate,
        1,
        candidate.stopsEarly() ? 0 : (double) candidate.size().items(),
        candidate.entryBytes(),
        0);
  }

  /** What a candidate costs if the first entries that it reads all match. */
  static double luckiestUnits(Candidate candidate) {
    double limit = candidate.facts().limit();
    return units(candidate, candidate.requests(), limit, candidate.entryBytes(), limit);
  }

  /** What a candidate costs at the very most, known with nothing counted. */
  static double mostUnits(Candidate candidate) {
    AccessPath path = candidate.path();
    double entries =
        path.isKeyed()
            ? candidate.requests()
                * (path.isGet()
                    ? 1
                    : (double) candidate.facts().statistics().largestPartition(path.index()))
            : (double) candidate.size().items();
    // This is past any real size, and keeps the arithmetic in range where nothing is known.
    entries = Math.min(entries, Integer.MAX_VALUE);
    return units(candidate, candidate.requests(), entries, candidate.entryBytes(), entries);
  }

  /** The entries in a candidate's ranges, going by the sizes of its partitions alone. */
  static double typicalEntries(Candidate candidate) {
    Statistics size = candidate.size();
    KeyMatch key = candidate.path().key();
    List<KeyRange> ranges = candidate.ranges();
    if (key == null || candidate.path().isGet()) {
      return key == null
          ? (double) size.items()
          : Math.min(candidate.requests(), (double) size.items());
    }
    double entries = candidate.expectedEntries(List.of());
    if (!Double.isNaN(entries)) {
      return entries;
    }
    entries = 0;
    if (ranges != null) {
      for (KeyRange range : ranges) {
        entries += typicalEntries(candidate, range);
      }
    } else {
      double partition = (double) size.items() / (double) Math.max(1, size.partitionKeys());
      int partitionSize = candidate.path().index().partitionKey().size();
      for (KeyCondition condition : key.alternatives()) {
        entries +=
            condition.estimateRanges(candidate.facts().bindings())
                * guessedEntries(
                    partition, condition.depth() - partitionSize, condition.hasRange());
      }
    }
    return Math.min(entries, (double) size.items());
  }

  private static double typicalEntries(Candidate candidate, KeyRange range) {
    Statistics size = candidate.size();
    Long heavy = size.heavyKeys().get(range.partition());
    double ordinary = (double) size.items();
    for (long entries : size.heavyKeys().values()) {
      ordinary -= (double) entries;
    }
    ordinary /= (double) Math.max(1, size.partitionKeys() - size.heavyKeys().size());
    return guessedEntries(
        heavy == null ? ordinary : heavy.doubleValue(),
        range.sortPrefix().size(),
        range.lower() != null || range.upper() != null);
  }

  /**
   * A scan's filter may pass nothing until its end, so only a fair sample can promise otherwise.
   */
  private static boolean promisesEarlyStop(Candidate candidate) {
    AccessPath path = candidate.path();
    Facts facts = candidate.facts();
    Predicate<Condition> isSpread =
        filter ->
            facts.bindings().test(filter) != null
                && Collections.disjoint(filter.columns(), path.index().partitionKey());
    return path.isKeyed()
        || candidate.filters().isEmpty()
        || !Double.isNaN(candidate.expectedEntries(List.of()))
        || (candidate.size().partitionKeys() >= MANY_PARTITIONS
            && candidate.filters().stream().allMatch(isSpread)
            && facts.statistics().sample().uniform());
  }

  /** Only the entries that pass the filters which the index can test have their items fetched. */
  private static double fetches(Candidate candidate, double entries, Extent extent) {
    if (!candidate.path().fetches()) {
      return 0;
    }
    List<Condition> early = new ArrayList<>(candidate.filters());
    early.retainAll(candidate.path().entryChecks());
    return entries * candidate.selectivity().share(extent.entries(), early);
  }

  private static double units(
      Candidate candidate, double requests, double entries, double entryBytes, double fetches) {
    Facts facts = candidate.facts();
    AccessPath path = candidate.path();
    boolean strong = facts.settings().readsStrongly(path.index());
    if (path.isGet()) {
      double guard = path.isUnique() ? Capacity.read(0, strong) : 0;
      return requests * (guard + Capacity.read((long) entryBytes, strong));
    }
    boolean strongFetch = facts.settings().readsStrongly(path.request().table().primary());
    return readUnits(requests, entries, entryBytes, strong)
        + (path.fetches() ? fetches * fetchUnits(facts.table(), strongFetch) : 0);
  }

  /** The exponent is mostly zero, for which Math.pow is slow too. */
  private static double power(double base, int exponent) {
    return exponent == 0 ? 1 : Math.pow(base, exponent);
  }
}
