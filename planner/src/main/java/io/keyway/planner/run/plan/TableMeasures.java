package io.keyway.planner.run.plan;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.Projection;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.Value;
import io.keyway.engine.store.Capability;
import io.keyway.engine.store.Store;
import io.keyway.planner.rules.index.CostModel;
import io.keyway.planner.rules.keyparts.KnownConditions;
import io.keyway.planner.rules.pushdown.ReadRel;
import io.keyway.planner.sql.bind.KeywayOperator;
import io.keyway.planner.sql.bind.RexNodes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.DoubleStream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;

/**
 * Estimates for ordering joins, from a table's size and its columns' distinct values. They use no
 * value of the statement's, since the order is kept for all of them.
 */
final class TableMeasures {
  /** A get or a query takes about as long as scanning this many rows, and costs as many units. */
  private static final double REQUEST_COST = 30;

  /** The share of rows that a LIKE is guessed to pass, or an equality where nothing tells. */
  private static final double PATTERN = 0.1;

  /** The guessed kinds of item in a table that views divide. */
  private static final double KINDS = 3;

  private final Table table;
  private final Store store;
  private final Map<String, Double> distinct = new HashMap<>();

  TableMeasures(Table table, Store store) {
    this.table = table;
    this.store = store;
  }

  double items() {
    return (double) Math.max(1, store.statistics(table, table.primary()).items());
  }

  /** The rows that pass a read's conditions. */
  double rows(ReadRel read) {
    double rows = items();
    for (RexNode condition : read.conditions()) {
      rows *= share(condition, read);
    }
    KnownConditions known = read.known();
    for (Index index : keysGiven(known)) {
      rows = Math.min(rows, entries(index, known));
    }
    return rows;
  }

  /** What the cheapest read costs, in rows scanned, under these conditions. */
  double readCost(KnownConditions known) {
    double least = items();
    for (Index index : keysGiven(known)) {
      boolean fetches =
          index.kind() == Index.Kind.UNIQUE || index.projection().type() != Projection.Type.ALL;
      least = Math.min(least, REQUEST_COST + entries(index, known) * (fetches ? REQUEST_COST : 1));
    }
    return least;
  }

  private List<Index> keysGiven(KnownConditions known) {
    Set<String> given = known.givenAttributes();
    return table.lookupKeys().stream()
        .filter(index -> given.containsAll(index.partitionKey()))
        .toList();
  }

  private double entries(Index index, KnownConditions known) {
    if (index.kind() == Index.Kind.UNIQUE) {
      return 1;
    }
    Set<String> given = known.givenAttributes();
    Set<String> chosen = known.chosenAttributes();
    double entries = items();
    for (String attribute : index.key().stream().takeWhile(given::contains).toList()) {
      // A value that a view names is one kind of item, and no average value.
      entries /=
          chosen.contains(attribute) ? distinct(attribute) : Math.min(distinct(attribute), KINDS);
    }
    return Math.max(1, entries);
  }

  /** How many values an expression of a read's row has. */
  double distinct(RexNode value, ReadRel read) {
    int field = RexNodes.field(value) < 0 ? read.known().keyField(value) : RexNodes.field(value);
    return field >= 0 && read.relation().isAttribute(field)
        ? distinct(read.relation().columns().get(field).name())
        : Math.max(1, items() * PATTERN);
  }

  private double share(RexNode condition, ReadRel read) {
    if (!(condition instanceof RexCall call) || RexNodes.isRowInvariant(condition)) {
      return 1;
    }
    List<RexNode> operands = call.getOperands();
    if (KeywayOperator.IN_LIST.equals(call.getOperator())) {
      return Math.min(1, (operands.size() - 1) * equalShare(operands.subList(0, 1), read));
    }
    DoubleStream parts = operands.stream().mapToDouble(part -> share(part, read));
    return switch (call.getKind()) {
      case AND -> parts.reduce(1, (a, b) -> a * b);
      case OR -> Math.min(1, parts.sum());
      case NOT -> Math.max(PATTERN, 1 - parts.sum());
      case EQUALS, IS_NOT_DISTINCT_FROM ->
          Math.max(
              operands.stream().anyMatch(RexNodes::isPinnedLiteral) ? 1 / KINDS : 0,
              equalShare(operands, read));
      case NOT_EQUALS, IS_DISTINCT_FROM, IS_NOT_NULL -> 1 - PATTERN;
      case LIKE, IS_NULL, IN -> PATTERN;
      default -> CostModel.guessedShare(1);
    };
  }

  private double equalShare(List<RexNode> sides, ReadRel read) {
    return sides.stream()
        .filter(side -> RexNodes.field(side) >= 0)
        .mapToDouble(side -> 1 / distinct(side, read))
        .min()
        .orElse(PATTERN);
  }

  private double distinct(String attribute) {
    return distinct.computeIfAbsent(attribute, this::count);
  }

  private double count(String attribute) {
    if (table.primary().key().equals(List.of(attribute))) {
      return items();
    }
    // Across a network a sample takes requests, and comes from only a few partitions.
    boolean remote = store.has(Capability.PUSH_DOWN);
    for (Index index : table.allIndexes()) {
      if (index.partitionKey().equals(List.of(attribute)) && index.state() == Index.State.ACTIVE) {
        return (double) Math.max(1, store.statistics(table, index).partitionKeys());
      }
    }
    List<Item> sample = remote ? List.of() : store.sample(table).items();
    Multiset<Value> seen = HashMultiset.create();
    sample.stream().map(item -> item.get(attribute)).filter(Objects::nonNull).forEach(seen::add);
    if (seen.isEmpty()) {
      return Math.min(items(), 1 / PATTERN);
    }
    // Haas and Stokes' estimator: the more values were seen only once, the more were missed.
    double size = seen.size();
    double once = (double) seen.entrySet().stream().filter(value -> value.getCount() == 1).count();
    return size
        * seen.elementSet().size()
        / (size - once + once * Math.min(1, sample.size() / items()));
  }
}
