package io.keyway.planner.run.plan;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multiset;
import io.keyway.engine.store.Cancellation;
import io.keyway.planner.rules.index.CostModel;
import io.keyway.planner.sql.bind.RexNodes;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * What it costs to add each input to a run of joins, and how many rows that gives. If a table has
 * enough items to go by, they are <i>measured</i>, from its size and its columns' distinct values.
 * Otherwise they are guessed, so that a trial on ten rows gets an order that suits full tables.
 */
final class JoinEstimates {
  /** The guessed partners of a row, where no key tells. */
  private static final double MATCHES = 10;

  /**
   * A lookup join can always fall back on reading its table once, so it is priced a little below
   * that.
   */
  private static final double LOOKUP_CEILING = 0.9;

  /** What a row costs to hold in a hash table or to pass on, in rows scanned. */
  private static final double ROW_COST = 3;

  /** A step's cost, with that of its rows. */
  record Move(double cost, double rows) {}

  /**
   * A condition, as one input sees it.
   *
   * @param others the other inputs' fields that it reads
   * @param key the condition as an equality with a value of theirs, if it is one
   * @param stated false if it only follows from other equalities
   */
  private record Link(
      RexNode condition, ImmutableBitSet others, @Nullable JoinCondition key, boolean stated) {}

  private final List<JoinInput> inputs;
  private final boolean measured;
  private final ListMultimap<JoinInput, Link> links = ArrayListMultimap.create();

  /** Only {@code inner} joins may use the equalities that follow from their conditions. */
  JoinEstimates(List<JoinInput> inputs, List<RexNode> conditions, boolean inner) {
    this.inputs = inputs;
    this.measured = inputs.stream().anyMatch(JoinInput::isLarge);
    conditions.forEach(condition -> link(condition, true));
    if (measured && inner) {
      EqualColumns.implied(conditions).forEach(condition -> link(condition, false));
    }
  }

  private void link(RexNode condition, boolean stated) {
    ImmutableBitSet columns = RexNodes.columns(condition);
    for (JoinInput input : inputs) {
      if (columns.intersects(input.fields) && (stated || !input.fields.contains(columns))) {
        links.put(
            input,
            new Link(
                condition,
                columns.except(input.fields),
                JoinCondition.key(condition, input.fields),
                stated));
      }
    }
  }

  /**
   * The conditions that adding an input makes testable, with one equality for each of its values.
   */
  private List<Link> usable(JoinInput input, ImmutableBitSet joined) {
    Set<RexNode> equated = new HashSet<>();
    return links.get(input).stream()
        .filter(link -> joined.contains(link.others()))
        .filter(
            link -> link.key() == null || equated.add(RexNodes.withoutIdleCasts(link.key().own())))
        .toList();
  }

  boolean connects(JoinInput input, ImmutableBitSet joined) {
    return links.get(input).stream().anyMatch(link -> joined.contains(link.others()));
  }

  /** The equalities that adding this input counts on, and that the statement does not spell out. */
  List<RexNode> implied(JoinInput input, ImmutableBitSet joined) {
    return usable(input, joined).stream()
        .filter(link -> !link.stated())
        .map(Link::condition)
        .toList();
  }

  Move start(JoinInput input) {
    return measured
        ? new Move(
            input.measuredCost(List.of()) + ROW_COST * input.measuredRows(), input.measuredRows())
        : new Move(input.cost + input.rows, input.rows);
  }

  Move move(JoinInput input, ImmutableBitSet joined, double outerRows) {
    Cancellation.check();
    List<Link> usable = usable(input, joined);
    List<RexNode> equated =
        usable.stream()
            .map(Link::key)
            .filter(key -> key != null && !key.isNullSafe())
            .map(key -> input.tableValue(key.own()))
            .toList();
    boolean hashed = usable.stream().anyMatch(link -> link.key() != null);
    if (!measured) {
      return guessed(input, equated, hashed, !usable.isEmpty(), outerRows);
    }
    double own = input.measuredRows();
    double rows = Math.max(1, outerRows * own * matchingShare(input, joined));
    double whole =
        input.measuredCost(List.of())
            + (hashed
                ? ROW_COST * Math.min(outerRows, own) + Math.max(outerRows, own)
                : outerRows * own);
    double lookups = equated.isEmpty() ? whole : outerRows * input.measuredCost(equated);
    return new Move(Math.min(whole, lookups) + ROW_COST * rows, rows);
  }

  private static Move guessed(
      JoinInput input, List<RexNode> equated, boolean hashed, boolean connected, double outerRows) {
    double perRow = equated.isEmpty() ? input.cost : input.costFor(equated);
    double passing = input.rows / Math.max(1, input.cost);
    if (perRow < input.cost) {
      double rows = outerRows * perRow * passing;
      return new Move(Math.min(outerRows * perRow, input.cost * LOOKUP_CEILING) + rows, rows);
    }
    double rows =
        hashed
            ? outerRows * Math.min(input.cost, MATCHES) * passing
            : outerRows * input.rows * CostModel.guessedShare(connected ? 1 : 0);
    return new Move(input.cost + rows, rows);
  }

  /** The share of all pairs of an input's rows and the joined rows that match; NaN if guessed. */
  double matchingShare(JoinInput input, ImmutableBitSet joined) {
    if (!measured) {
      return Double.NaN;
    }
    double share = 1;
    Map<JoinInput, Double> values = new LinkedHashMap<>();
    List<Link> all =
        links.get(input).stream().filter(link -> joined.contains(link.others())).toList();
    Multiset<@Nullable JoinInput> counts = HashMultiset.create();
    all.forEach(link -> counts.add(other(link)));
    Set<RexNode> equated = new HashSet<>();
    // A value that equals several is counted with the input that shares the most.
    for (Link link :
        all.stream().sorted(Comparator.comparingInt(link -> -counts.count(other(link)))).toList()) {
      JoinCondition key = link.key();
      JoinInput other = other(link);
      if (key != null && !equated.add(RexNodes.withoutIdleCasts(key.own()))) {
        continue;
      }
      if (key == null || other == null) {
        share *= link.others().isEmpty() ? 1 : CostModel.guessedShare(1);
        continue;
      }
      double distinct = Math.max(input.distinct(key.own()), other.distinct(key.other()));
      // Several columns together mostly are the smaller table's key.
      double most = Math.min(input.allRows(), other.allRows());
      values.merge(other, distinct, (a, b) -> Math.max(Math.max(a, b), Math.min(a * b, most)));
    }
    return share / values.values().stream().reduce(1.0, (a, b) -> a * b);
  }

  private @Nullable JoinInput other(Link link) {
    return Iterables.find(inputs, each -> each.fields.intersects(link.others()), null);
  }
}
