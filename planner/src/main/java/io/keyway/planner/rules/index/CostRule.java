package io.keyway.planner.rules.index;

import io.keyway.engine.store.Statistics;
import io.keyway.planner.api.Setting;
import io.keyway.planner.api.Settings;

/**
 * Overrules the other rules' preference when a candidate costs clearly fewer capacity units. It
 * runs at each execution, so it estimates no more than it needs to tell two candidates apart.
 */
public final class CostRule implements IndexRule {
  /**
   * A table up to this size probably holds test data, so it gets the plan that it would get when
   * full.
   */
  private static final long SMALL_TABLE_BYTES = 1024 * 1024;

  /** In a small table, costs below this are noise. */
  private static final double NOISE_UNITS = 8;

  /** A candidate is clearly cheaper when the other costs more than this many times as much. */
  private static final double MARGIN = 1.1;

  CostRule() {}

  /** Whether a table is too small for its statistics to speak against a keyed read. */
  public static boolean isSmall(Statistics table) {
    return table.bytes() <= SMALL_TABLE_BYTES;
  }

  @Override
  public String name() {
    return "cost";
  }

  /**
   * Key ranges are counted only so far at first. Counting goes on for whichever candidate looks
   * cheaper, so choosing never takes much longer than reading the winner.
   */
  @Override
  public boolean prefers(Candidate a, Candidate b) {
    if (!mayPrefer(a, b)) {
      return false;
    }
    Cost known = b.costSoFar();
    if (!known.isLowerBound() && !isClearlyLess(CostModel.leastUnits(a), known.units(), a)) {
      return false;
    }
    while (true) {
      boolean cheaper = isClearlyLess(a.costSoFar().units(), b.costSoFar().units(), a);
      Candidate lower = cheaper ? a : b;
      if (!lower.costSoFar().isLowerBound()) {
        return cheaper;
      }
      lower.countFurther();
    }
  }

  @Override
  public String explain(Candidate loser, Candidate winner) {
    return Notes.costs(loser.cost().units(), winner.cost().units());
  }

  /** Whether a union of keyed reads, one for each side of an OR, should replace a choice. */
  static boolean prefersUnion(Choice union, Choice other, Facts facts) {
    if (isSmall(facts.table())) {
      return other.isScan();
    }
    return (other.isScan() && deniesScans(facts.settings())) || union.units() < other.units();
  }

  /** False if it is plain, with nothing counted, that {@code a} cannot be clearly cheaper. */
  static boolean mayPrefer(Candidate a, Candidate b) {
    if (b.path().isUnique()
        && a.path().isKeyed()
        && !a.path().isGet()
        && a.requests() >= b.requests()) {
      // A query could save only the guard's read, and may read many entries, or stale ones.
      return false;
    }
    boolean readsPartOfIt =
        b.requests() <= 1
            && !a.path().isKeyed()
            && a.path().index().name().equals(b.path().index().name())
            && a.path().isTable() == b.path().isTable();
    if (readsPartOfIt || readsOnlyMatches(b, a)) {
      return false;
    }
    Facts facts = a.facts();
    boolean unwantedScan =
        !a.path().isKeyed()
            && (isSmall(facts.table()) || (b.path().isKeyed() && deniesScans(facts.settings())));
    return !unwantedScan && isClearlyLess(CostModel.leastUnits(a), CostModel.mostUnits(b), a);
  }

  /**
   * Whether a candidate reads only the rows wanted, at no higher a price for each than its rival,
   * which must read those rows too.
   */
  private static boolean readsOnlyMatches(Candidate candidate, Candidate rival) {
    AccessPath path = candidate.path();
    return candidate.filters().isEmpty()
        && candidate.requests() <= rival.requests()
        && (path.givesOrder() || !rival.stopsEarly())
        && (rival.path().fetches()
            || (!path.fetches() && candidate.entryBytes() <= MARGIN * rival.entryBytes()));
  }

  private static boolean isClearlyLess(double units, double other, Candidate either) {
    double floor = isSmall(either.facts().table()) ? NOISE_UNITS : 0;
    return MARGIN * Math.max(floor, units) < other;
  }

  static boolean deniesScans(Settings settings) {
    return !settings.allowsScans() && settings.get(Setting.SCANS).equals("deny");
  }
}
