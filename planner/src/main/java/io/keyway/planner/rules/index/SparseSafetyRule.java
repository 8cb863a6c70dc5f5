package io.keyway.planner.rules.index;

import static java.util.Objects.requireNonNull;

import io.keyway.engine.model.Index;
import io.keyway.engine.model.Limits;
import io.keyway.engine.model.Value;
import io.keyway.engine.store.KeyRange;
import io.keyway.engine.store.UnindexedItems;
import io.keyway.planner.sql.bind.Relation;
import io.keyway.planner.sql.unparse.DdlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Forbids an index that lacks items which could match. An index holds only the items that have its
 * key attributes, and any write can add one that does not, so this is asked at each execution.
 *
 * <p>A set of key attributes is a mask, whose bit {@code i} stands for attribute {@code i}.
 */
final class SparseSafetyRule implements IndexRule {
  @Override
  public String name() {
    return "sparse safety";
  }

  @Override
  public boolean forbids(Candidate candidate) {
    AccessPath path = candidate.path();
    return !path.isTable()
        && !path.isUnique()
        && path.request().hint().steering() != Relation.Steering.NAMED
        && lostMatches(candidate) != null;
  }

  @Override
  public String explain(Candidate loser, Candidate winner) {
    return "It is sparse: " + whatItLacks(loser) + declaring(loser);
  }

  /**
   * The cure by keys_together, where that is all that the path lacks and no item contradicts it.
   */
  static String declaring(Candidate candidate) {
    AccessPath path = candidate.path();
    return lacksOnlySortKey(candidate) && !hasSplitItems(candidate)
        ? " If every item that has %s has %s, declare it: %s."
            .formatted(
                Notes.list(path.index().partitionKey(), " and "),
                Notes.list(path.index().sortKey(), " and "),
                DdlText.keysTogether(path.request().table(), path.index()))
        : "";
  }

  /** Whether every match that a forbidden path may lose has the partition key. */
  static boolean lacksOnlySortKey(Candidate candidate) {
    UnindexedItems lost = requireNonNull(lostMatches(candidate));
    return lost.unusable() == 0 && candidate.path().index().isSplitBy(lost.absent());
  }

  /** Whether the store knows of an item with the index's partition key but not its whole key. */
  static boolean hasSplitItems(Candidate candidate) {
    Index index = candidate.path().index();
    TableStatistics statistics = candidate.facts().statistics();
    List<UnindexedItems> counted = statistics.unindexedItems(index);
    return (counted == null ? statistics.knownUnindexedItems(index) : counted)
        .stream().anyMatch(kind -> index.isSplitBy(kind.absent()));
  }

  static String whatItLacks(Candidate candidate) {
    AccessPath path = candidate.path();
    UnindexedItems lost = requireNonNull(lostMatches(candidate));
    List<String> absent = path.keyAttributes(lost.absent());
    if (absent.isEmpty()) {
      return "it lacks items whose %s is empty, too long or of another type; correct those, or read FROM %s."
          .formatted(Notes.list(path.keyAttributes(lost.unusable()), " or "), path.name());
    }
    return "it lacks items with no %s, which could match; add AND %s IS NOT NULL, or read FROM %s."
        .formatted(
            Notes.list(absent, " or "), Notes.list(absent, " IS NOT NULL AND "), path.name());
  }

  /**
   * The key attributes that a match may lack, so that only the store's counts or keys_together make
   * a path safe.
   */
  static List<String> unproven(AccessPath path) {
    return optionalAttributes(path)
        .filter(mask -> !path.rulesOutItemsWithout(mask))
        .mapToObj(mask -> path.keyAttributes(mask).get(0))
        .toList();
  }

  /** Whether the conditions ask for an optional key attribute, and so suit a sparse index. */
  static boolean selectsByPresence(AccessPath path) {
    return optionalAttributes(path).anyMatch(path::rulesOutItemsWithout);
  }

  /** The reasons for which the index may lack matching items, combined; null if there is none. */
  private static @Nullable UnindexedItems lostMatches(Candidate candidate) {
    AccessPath path = candidate.path();
    List<UnindexedItems> counted = candidate.facts().statistics().unindexedItems(path.index());
    int absent = 0;
    int unusable = 0;
    for (UnindexedItems kind : counted == null ? possiblyUnindexed(candidate) : counted) {
      if (!path.rulesOutItemsWithout(kind.absent())
          && !demandsUsableValue(candidate.ranges(), kind.unusable())) {
        absent |= kind.absent();
        unusable |= kind.absent() == 0 ? kind.unusable() : 0;
      }
    }
    return (absent | unusable) == 0 ? null : new UnindexedItems(absent, unusable, 1);
  }

  /** For a store that keeps no counts: what the schema allows, and what the ranges ask for. */
  private static List<UnindexedItems> possiblyUnindexed(Candidate candidate) {
    Index index = candidate.path().index();
    List<UnindexedItems> kinds =
        new ArrayList<>(candidate.facts().statistics().knownUnindexedItems(index));
    // With keys_together, an item that lacks a sort attribute lacks a partition attribute too.
    optionalAttributes(candidate.path())
        .filter(mask -> !(index.keysTogether() && index.isSplitBy(mask)))
        .forEach(mask -> kinds.add(new UnindexedItems(mask, 0, 1)));
    int unusable = 0;
    for (KeyRange range : Objects.requireNonNullElse(candidate.ranges(), List.<KeyRange>of())) {
      unusable |= fixedAttributes(range, false);
    }
    bits(unusable).forEach(mask -> kinds.add(new UnindexedItems(0, mask, 1)));
    return kinds;
  }

  /** Whether every range demands, of one of these attributes, a value that a key can hold. */
  private static boolean demandsUsableValue(@Nullable List<KeyRange> ranges, int mask) {
    return ranges != null
        && ranges.stream().allMatch(range -> (fixedAttributes(range, true) & mask) != 0);
  }

  /** The attributes that a range gives a value which a key can hold or, if not usable, cannot. */
  private static int fixedAttributes(KeyRange range, boolean usable) {
    List<Value> values = KeyRanges.leading(range);
    int mask = 0;
    for (int i = 0; i < values.size(); i++) {
      mask |= Limits.fitsKey(values.get(i), i < range.partition().size()) == usable ? 1 << i : 0;
    }
    return mask;
  }

  /** A mask for each key attribute that may be NULL. */
  private static IntStream optionalAttributes(AccessPath path) {
    return bits((1 << path.index().key().size()) - 1)
        .filter(mask -> path.request().keyColumn(path.keyAttributes(mask).get(0)).nullable());
  }

  private static IntStream bits(int mask) {
    return IntStream.iterate(mask, left -> left != 0, left -> left & (left - 1))
        .map(Integer::lowestOneBit);
  }
}
