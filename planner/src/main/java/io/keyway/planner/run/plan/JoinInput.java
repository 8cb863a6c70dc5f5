package io.keyway.planner.run.plan;

import com.google.common.base.Suppliers;
import io.keyway.engine.model.Table;
import io.keyway.planner.rules.index.CostModel;
import io.keyway.planner.rules.pushdown.ColumnOrigin;
import io.keyway.planner.rules.pushdown.ReadRel;
import io.keyway.planner.run.expression.SqlText;
import io.keyway.planner.sql.bind.Binder;
import io.keyway.planner.sql.bind.RexNodes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** One of the inputs that a run of inner joins combines, with guesses at what it costs to read. */
final class JoinInput {
  final RelNode rel;
  final int offset;
  final ImmutableBitSet fields;

  /** Guesses at the rows read, and the rows given, when it is read by itself. */
  final double cost;

  final double rows;
  private final JoinSizes sizes;
  private final @Nullable ReadRel read;

  /** The results of {@link #costFor}, which a search for the best order asks for many times. */
  private final Map<List<RexNode>, Double> lookupCosts = new HashMap<>();

  private final Map<List<RexNode>, Double> measuredCosts = new HashMap<>();
  private final Map<RexNode, Double> distinctValues = new HashMap<>();
  private final Supplier<Double> measuredRows;

  JoinInput(RelNode rel, int offset, JoinSizes sizes) {
    int width = rel.getRowType().getFieldCount();
    this.rel = rel;
    this.offset = offset;
    this.fields = ImmutableBitSet.range(offset, offset + width);
    this.sizes = sizes;
    this.measuredRows = Suppliers.memoize(() -> measure(rel));
    this.read =
        IntStream.range(0, width)
            .mapToObj(f -> ColumnOrigin.of(rel, f))
            .filter(Objects::nonNull)
            .map(ColumnOrigin::read)
            .findFirst()
            .orElse(null);
    if (read == null) {
      this.cost = guess(rel);
      this.rows = cost;
      return;
    }
    Table table = read.relation().table();
    this.cost = sizes.itemsFor(table, read.known());
    int filters = read.conditions().size() - (cost < sizes.items(table) ? 1 : 0);
    this.rows = cost * CostModel.guessedShare(filters);
  }

  /** Whether it is one read, under nothing but select lists and filters. */
  boolean isPlainRead() {
    return read != null;
  }

  /**
   * An expression of the joined row as one of its table's row, if it has a table and can be;
   * otherwise NULL.
   */
  RexNode tableValue(RexNode joined) {
    ColumnOrigin origin = ColumnOrigin.of(rel, RexUtil.shift(joined, -offset));
    return origin == null ? Binder.REX.makeNullLiteral(joined.getType()) : origin.value();
  }

  /** The rows read by one lookup, when these results of {@link #tableValue} are given. */
  double costFor(List<RexNode> given) {
    ReadRel table = read;
    if (table == null) {
      return cost;
    }
    return lookupCosts.computeIfAbsent(
        given,
        absent -> sizes.itemsFor(table.relation().table(), table.known().and(supplied(given))));
  }

  /** Whether it reads a table that has enough items to go by. */
  boolean isLarge() {
    return isLarge(rel);
  }

  private boolean isLarge(RelNode node) {
    return node instanceof ReadRel leaf
        ? sizes.isLarge(leaf.relation().table())
        : node.getInputs().stream().anyMatch(this::isLarge);
  }

  /** The rows that it would give without its conditions. */
  double allRows() {
    return read == null ? measuredRows() : sizes.measure(read.relation().table()).items();
  }

  double measuredRows() {
    return measuredRows.get();
  }

  private double measure(RelNode node) {
    if (node instanceof ReadRel leaf && leaf.sort() == null) {
      return Math.max(1, sizes.measure(leaf.relation().table()).rows(leaf));
    }
    boolean single = node instanceof LogicalAggregate aggregate && aggregate.getGroupCount() == 0;
    if (single || node.getInputs().isEmpty()) {
      return guess(node);
    }
    double rows = node.getInputs().stream().mapToDouble(this::measure).max().orElseThrow();
    return Math.max(
        1,
        rows
            * CostModel.guessedShare(
                node instanceof LogicalAggregate || node instanceof Filter ? 1 : 0));
  }

  /** What one read costs, in rows scanned, when these results of {@link #tableValue} are given. */
  double measuredCost(List<RexNode> given) {
    ReadRel table = read;
    if (table == null) {
      return measuredRows();
    }
    return measuredCosts.computeIfAbsent(
        given,
        absent ->
            sizes.measure(table.relation().table()).readCost(table.known().and(supplied(given))));
  }

  /** How many values an expression of the joined row has in this input. */
  double distinct(RexNode joined) {
    ReadRel table = read;
    if (table == null || !fields.contains(RexNodes.columns(joined))) {
      return allRows();
    }
    return distinctValues.computeIfAbsent(
        joined,
        absent -> sizes.measure(table.relation().table()).distinct(tableValue(joined), table));
  }

  private static List<RexNode> supplied(List<RexNode> given) {
    return given.stream().map(value -> SqlText.equalsSupplied(value, 0)).toList();
  }

  private double guess(RelNode node) {
    if (node instanceof LogicalValues values) {
      return values.getTuples().size();
    }
    if (node instanceof LogicalAggregate aggregate && aggregate.getGroupCount() == 0) {
      return 1;
    }
    if (node instanceof Filter filter && filter.getInput() instanceof TableScan system) {
      return guess(system) * CostModel.guessedShare(1);
    }
    if (node instanceof ReadRel leaf) {
      return leaf.sort() == null
          ? new JoinInput(leaf, 0, sizes).rows
          : JoinSizes.LEAST_ITEMS * CostModel.guessedShare(1);
    }
    return node.getInputs().stream()
        .mapToDouble(this::guess)
        .max()
        .orElse(JoinSizes.LEAST_ITEMS * CostModel.guessedShare(1));
  }
}
