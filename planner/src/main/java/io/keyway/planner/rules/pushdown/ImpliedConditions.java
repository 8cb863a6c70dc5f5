package io.keyway.planner.rules.pushdown;

import io.keyway.planner.sql.bind.Binder;
import io.keyway.planner.sql.bind.RexNodes;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Adds to a join what follows from an OR in its condition: each part that all its arms share, such
 * as the join's key, and for each table the OR of what the arms ask of it alone. The OR itself
 * stays, so these only let rows be dropped sooner.
 */
final class ImpliedConditions extends RelHomogeneousShuttle {
  @Override
  public RelNode visit(RelNode node) {
    RelNode visited = super.visit(node);
    if (!(visited instanceof LogicalJoin join)) {
      return visited;
    }
    List<RexNode> stated = RexNodes.conjuncts(join.getCondition());
    Set<RexNode> all = new LinkedHashSet<>(stated);
    for (RexNode condition : stated) {
      if (condition.isA(SqlKind.OR)) {
        all.addAll(implied(RelOptUtil.disjunctions(condition), join));
      }
    }
    return all.size() == Set.copyOf(stated).size()
        ? join
        : join.copy(
            join.getTraitSet(),
            RexUtil.composeConjunction(Binder.REX, all),
            join.getLeft(),
            join.getRight(),
            join.getJoinType(),
            false);
  }

  private static List<RexNode> implied(List<RexNode> or, LogicalJoin join) {
    // A part that can fail must not run ahead of those that guard it.
    List<List<RexNode>> arms =
        or.stream()
            .map(arm -> RexNodes.conjuncts(arm).stream().filter(ImpliedConditions::isSafe).toList())
            .toList();
    if (arms.size() < 2) {
      return List.of();
    }
    List<RexNode> shared = new ArrayList<>(arms.get(0));
    arms.forEach(shared::retainAll);
    List<RexNode> implied = new ArrayList<>(shared);
    for (ImmutableBitSet table : inputs(join, 0).toList()) {
      List<List<RexNode>> own =
          arms.stream()
              .map(
                  arm ->
                      arm.stream()
                          .filter(part -> !shared.contains(part) && isAbout(part, table))
                          .toList())
              .toList();
      if (own.stream().noneMatch(List::isEmpty)) {
        implied.add(
            RexUtil.composeDisjunction(
                Binder.REX,
                own.stream().map(parts -> RexUtil.composeConjunction(Binder.REX, parts)).toList()));
      }
    }
    return implied;
  }

  private static boolean isSafe(RexNode part) {
    return RexNodes.isHarmless(part) && RexNodes.isMovable(part);
  }

  private static boolean isAbout(RexNode part, ImmutableBitSet table) {
    ImmutableBitSet columns = RexNodes.columns(part);
    return !columns.isEmpty() && table.contains(columns);
  }

  /** The fields of each input beneath a run of inner joins. */
  private static Stream<ImmutableBitSet> inputs(LogicalJoin join, int offset) {
    int middle = offset + join.getLeft().getRowType().getFieldCount();
    return Stream.concat(leaves(join.getLeft(), offset), leaves(join.getRight(), middle));
  }

  private static Stream<ImmutableBitSet> leaves(RelNode input, int offset) {
    return input instanceof LogicalJoin below && below.getJoinType() == JoinRelType.INNER
        ? inputs(below, offset)
        : Stream.of(ImmutableBitSet.range(offset, offset + input.getRowType().getFieldCount()));
  }
}
