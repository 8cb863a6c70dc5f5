package io.keyway.planner.rules.index;

import com.google.common.math.LongMath;
import io.keyway.engine.store.KeyRange;
import io.keyway.engine.store.Statistics;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A path with one execution's values: its key ranges, its remaining filters and its cost. Most
 * choices need no cost, so that is estimated only when asked for.
 */
public final class Candidate {
  /** How far each range is counted at first, and by what factor that grows. */
  private static final long FIRST_COUNT = 64;

  private static final long COUNT_GROWTH = 8;

  private final AccessPath path;
  private final Facts facts;
  private final @Nullable List<KeyRange> ranges;

  private @Nullable Statistics size;
  private @Nullable Selectivity selectivity;
  private long enough = FIRST_COUNT;
  private CostModel.@Nullable Extent extent;
  private @Nullable Cost costSoFar;
  private @Nullable Cost worstCostSoFar;
  private double rows = Double.NaN;
  private boolean judgedByValues;

  Candidate(AccessPath path, Facts facts) {
    KeyMatch key = path.key();
    this.path = path;
    this.facts = facts;
    this.ranges = key == null ? null : key.knownRanges(facts.bindings());
  }

  public AccessPath path() {
    return path;
  }

  /** The key ranges; null for a scan, or if they depend on something yet to be read. */
  public @Nullable List<KeyRange> ranges() {
    judgedByValues = true;
    return ranges;
  }

  /** The conditions that can discard an entry after it was read and paid for. */
  public List<Condition> filters() {
    return path.filters(facts.bindings());
  }

  public Cost cost() {
    while (costSoFar().isLowerBound()) {
      countFurther();
    }
    return costSoFar();
  }

  /** Its units if its entries had another size, as under a projection that fetches the same. */
  public double unitsWithEntriesOf(double bytes) {
    boolean strong = facts.settings().readsStrongly(path.index());
    double entries = cost().entries();
    return cost().units()
        + CostModel.readUnits(requests(), entries, bytes, strong)
        - CostModel.readUnits(requests(), entries, entryBytes(), strong);
  }

  /** About how many rows it gives. */
  public double rows() {
    if (Double.isNaN(rows)) {
      double limit = stopsEarly() ? facts.limit() : Double.POSITIVE_INFINITY;
      while (CostModel.matches(this, extent()) < limit && extent().isLowerBound()) {
        countFurther();
      }
      rows = Math.min(limit, CostModel.matches(this, extent()));
    }
    return rows;
  }

  /** The size of the whole table or index. */
  public Statistics size() {
    if (size == null) {
      size =
          path.isTable() || path.isUnique() ? facts.table() : facts.statistics().of(path.index());
    }
    return size;
  }

  public double entryBytes() {
    return CostModel.entryBytes(size());
  }

  /** How many of its entries are expected to pass some filters; NaN if the bindings cannot tell. */
  double expectedEntries(List<Condition> filters) {
    Bindings bindings = facts.bindings();
    if (ranges != null || Double.isNaN(bindings.expectedItems(List.of()))) {
      return Double.NaN;
    }
    List<Condition> all = new ArrayList<>(path.keyConditions(bindings));
    path.index().key().forEach(column -> all.add(new Condition.NotNull(column)));
    all.addAll(filters);
    return bindings.expectedItems(all);
  }

  Selectivity selectivity() {
    judgedByValues = true;
    if (selectivity == null) {
      selectivity = new Selectivity(this);
    }
    return selectivity;
  }

  /**
   * Whether all that has been asked of it would be the same for other values that give one range.
   */
  boolean isTypical() {
    return !judgedByValues
        && (!path.isKeyed() || (path.hasPlainRange() && ranges != null && ranges.size() == 1));
  }

  Facts facts() {
    return facts;
  }

  /** Whether a LIMIT can stop it before the end of its ranges. */
  public boolean stopsEarly() {
    return path.request().limited()
        && facts.limit() < Long.MAX_VALUE
        && (path.givesOrder() || path.orderedKeys() > 0);
  }

  /** How many gets, queries or scans it takes. */
  double requests() {
    KeyMatch key = path.key();
    if (key == null || ranges != null) {
      return ranges == null ? 1 : ranges.size();
    }
    return key.alternatives().stream().mapToDouble(c -> c.estimateRanges(facts.bindings())).sum();
  }

  /** How much of the key its ranges bind; zero for a scan. A LIKE with no prefix binds nothing. */
  int strength() {
    KeyMatch key = path.key();
    int strength = key == null ? 0 : key.strength();
    for (int i = 0; ranges != null && i < ranges.size(); i++) {
      KeyRange range = ranges.get(i);
      int depth = range.partition().size() + range.sortPrefix().size();
      boolean bounded = range.lower() != null || range.upper() != null;
      strength = Math.min(strength, KeyMatch.strength(depth, bounded));
    }
    return strength;
  }

  /** The cost as far as its ranges have been counted. */
  Cost costSoFar() {
    if (costSoFar == null) {
      costSoFar = CostModel.cost(this, extent());
    }
    return costSoFar;
  }

  /**
   * Whether it is expected to cost at most so many units, even if its filters never fill the LIMIT.
   */
  boolean worstCostIsAtMost(double units) {
    if (CostModel.leastUnits(this) > units) {
      return false;
    }
    while (worstCostSoFar().units() <= units && worstCostSoFar().isLowerBound()) {
      countFurther();
    }
    return worstCostSoFar().units() <= units;
  }

  Cost worstCostSoFar() {
    if (worstCostSoFar == null) {
      worstCostSoFar = CostModel.worstCost(this, extent());
    }
    return worstCostSoFar;
  }

  void countFurther() {
    enough = LongMath.saturatedMultiply(enough, COUNT_GROWTH);
    extent = null;
    costSoFar = null;
    worstCostSoFar = null;
  }

  private CostModel.Extent extent() {
    judgedByValues = true;
    if (extent == null) {
      extent = CostModel.extent(this, enough);
    }
    return extent;
  }
}
