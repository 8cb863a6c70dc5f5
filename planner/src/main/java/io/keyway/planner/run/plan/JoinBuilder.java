package io.keyway.planner.run.plan;

import com.google.common.collect.Lists;
import io.keyway.planner.rules.pushdown.ColumnOrigin;
import io.keyway.planner.run.expression.Compiler;
import io.keyway.planner.run.expression.SlotAllocator;
import io.keyway.planner.run.operator.CompiledExpressions;
import io.keyway.planner.run.operator.JoinOperator;
import io.keyway.planner.run.operator.LateralJoinOperator;
import io.keyway.planner.run.operator.Operator;
import io.keyway.planner.run.operator.ReadOperator;
import io.keyway.planner.sql.bind.RexNodes;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Builds joins. A run of inner joins is taken apart and put together again in a better order. */
final class JoinBuilder {
  private final OperatorBuilder operators;
  private final JoinSizes sizes;

  /** The joined row that a run of joins shares. */
  private record Row(List<String> names, ImmutableBitSet needed) {}

  /** What has been joined so far, and where its cells go in the joined row. */
  private record Outer(Operator rows, int offset, boolean invariant) {}

  JoinBuilder(OperatorBuilder operators, JoinSizes sizes) {
    this.operators = operators;
    this.sizes = sizes;
  }

  Operator build(LogicalJoin join, ImmutableBitSet needed) {
    List<JoinInput> inputs = new ArrayList<>();
    List<RexNode> conditions = new ArrayList<>();
    JoinRelType type = join.getJoinType();
    gather(join, 0, isReorderable(join), inputs, conditions);
    List<String> names =
        join.getInputs().stream()
            .flatMap(input -> ColumnNames.names(input, true).stream())
            .toList();
    Row row = new Row(names, needed.union(RexNodes.columns(conditions)));
    JoinEstimates estimates = new JoinEstimates(inputs, conditions, type == JoinRelType.INNER);
    List<JoinInput> order =
        type == JoinRelType.INNER
            ? new JoinOrder(inputs, estimates).best()
            : type == JoinRelType.RIGHT ? Lists.reverse(inputs) : inputs;
    SlotAllocator slots = operators.compiler().slots();
    int outerReads = slots.outerReads();
    JoinInput first = order.get(0);
    Operator rows = operators.build(first.rel, own(first, row));
    int offset = first.offset;
    ImmutableBitSet joined = first.fields;
    for (JoinInput input : order.subList(1, order.size())) {
      ImmutableBitSet known = joined.union(input.fields);
      List<RexNode> ready = new ArrayList<>(conditions);
      ready.removeIf(condition -> !known.contains(RexNodes.columns(condition)));
      conditions.removeAll(ready);
      ready.addAll(estimates.implied(input, joined));
      rows =
          join(
              type == JoinRelType.RIGHT ? JoinRelType.LEFT : type,
              new Outer(rows, offset, slots.outerReads() == outerReads),
              input,
              ready,
              estimates.matchingShare(input, joined),
              row);
      offset = 0;
      joined = known;
    }
    return rows;
  }

  Operator lateral(Correlate lateral, ImmutableBitSet needed) {
    ImmutableBitSet left = OperatorBuilder.all(lateral.getLeft());
    SlotAllocator slots = operators.compiler().slots();
    Operator right = operators.build(lateral.getRight(), needed.except(left).shift(-left.length()));
    ImmutableBitSet read = slots.bind(lateral.getCorrelationId());
    return new LateralJoinOperator(
        operators.build(lateral.getLeft(), needed.intersect(left).union(read)),
        right,
        slots.slotOf(lateral.getCorrelationId()),
        left.length(),
        lateral.getRowType().getFieldCount(),
        lateral.getJoinType() == JoinRelType.LEFT);
  }

  private void gather(
      LogicalJoin join,
      int start,
      boolean deeply,
      List<JoinInput> inputs,
      List<RexNode> conditions) {
    int offset = start;
    for (RelNode input : join.getInputs()) {
      if (deeply && input instanceof LogicalJoin below && isReorderable(below)) {
        gather(below, offset, true, inputs, conditions);
      } else {
        inputs.add(new JoinInput(input, offset, sizes));
      }
      offset += input.getRowType().getFieldCount();
    }
    conditions.addAll(RexNodes.conjuncts(RexUtil.shift(join.getCondition(), start)));
  }

  static boolean isReorderable(LogicalJoin join) {
    return join.getJoinType() == JoinRelType.INNER && RexNodes.isMovable(join.getCondition());
  }

  private Operator join(
      JoinRelType type,
      Outer outer,
      JoinInput input,
      List<RexNode> conditions,
      double matchingShare,
      Row row) {
    List<RexNode> outerKeys = new ArrayList<>();
    List<RexNode> innerKeys = new ArrayList<>();
    List<RexNode> others = new ArrayList<>();
    ImmutableBitSet nullSafe = ImmutableBitSet.of();
    for (RexNode condition : conditions) {
      JoinCondition key = JoinCondition.key(condition, input.fields);
      if (key == null) {
        others.add(condition);
      } else {
        nullSafe = nullSafe.setIf(outerKeys.size(), key.isNullSafe());
        outerKeys.add(RexUtil.shift(key.other(), -outer.offset()));
        innerKeys.add(RexUtil.shift(key.own(), -input.offset));
      }
    }
    Compiler compiler = operators.compiler();
    SlotAllocator slots = compiler.slots();
    int outerReads = slots.outerReads();
    JoinOperator.Keyed whole = keyed(input, row, List.of());
    JoinOperator.Side inner =
        new JoinOperator.Side(
            whole == null ? operators.build(input.rel, own(input, row)) : whole.rows(),
            input.offset,
            new CompiledExpressions(innerKeys, List.of(), compiler),
            nullSafe,
            slots.outerReads() == outerReads);
    outerReads = slots.outerReads();
    return new JoinOperator(
        type,
        new JoinOperator.Side(
            outer.rows(),
            outer.offset(),
            new CompiledExpressions(outerKeys, Util.skip(row.names(), outer.offset()), compiler),
            nullSafe,
            outer.invariant() && slots.outerReads() == outerReads),
        inner,
        whole == null || type == JoinRelType.FULL
            ? null
            : lookup(input, innerKeys, nullSafe, whole, row),
        new CompiledExpressions(others, row.names(), compiler),
        new CompiledExpressions(conditions, row.names(), compiler),
        row.names().size(),
        matchingShare,
        slots);
  }

  private JoinOperator.@Nullable Lookup lookup(
      JoinInput input,
      List<RexNode> innerKeys,
      ImmutableBitSet nullSafe,
      JoinOperator.Keyed whole,
      Row row) {
    List<Integer> keys = new ArrayList<>();
    List<RexNode> values = new ArrayList<>();
    for (int key = 0; key < innerKeys.size(); key++) {
      ColumnOrigin origin = ColumnOrigin.of(input.rel, innerKeys.get(key));
      if (origin != null && origin.mayBeKey() && !nullSafe.get(key)) {
        keys.add(key);
        values.add(origin.value());
      }
    }
    JoinOperator.Keyed byKey = keys.isEmpty() ? null : keyed(input, row, values);
    return byKey == null || !byKey.read().canLookUp()
        ? null
        : new JoinOperator.Lookup(byKey, keys, whole.read());
  }

  /**
   * The input and the table read beneath it, if it is one plain read in which a join could look
   * values up.
   */
  private JoinOperator.@Nullable Keyed keyed(JoinInput input, Row row, List<RexNode> keys) {
    if (!input.isPlainRead()) {
      return null;
    }
    List<ReadOperator> foot = new ArrayList<>(1);
    Operator rows =
        operators.build(
            input.rel,
            own(input, row),
            (rel, needed) -> {
              foot.add(operators.read(rel, needed, keys));
              return foot.get(0);
            });
    return new JoinOperator.Keyed(rows, foot.get(0));
  }

  private static ImmutableBitSet own(JoinInput input, Row row) {
    return row.needed().intersect(input.fields).shift(-input.offset);
  }
}
