package io.keyway.planner.run.plan;

import com.google.common.collect.Lists;
import io.keyway.planner.sql.bind.Binder;
import io.keyway.planner.sql.bind.RexNodes;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A comparison of a value of some fields with one that reads none of them.
 *
 * @param kind how {@code own} compares with {@code other}
 */
record JoinCondition(RexNode other, SqlKind kind, RexNode own) {
  private static final Set<SqlKind> KINDS =
      EnumSet.of(
          SqlKind.EQUALS,
          SqlKind.IS_NOT_DISTINCT_FROM,
          SqlKind.LESS_THAN,
          SqlKind.LESS_THAN_OR_EQUAL,
          SqlKind.GREATER_THAN,
          SqlKind.GREATER_THAN_OR_EQUAL);

  /** Null for any other condition. */
  static @Nullable JoinCondition of(RexNode written, ImmutableBitSet fields) {
    RexNode condition = collapsed(written);
    if (!condition.isA(KINDS) || !RexNodes.isMovable(condition)) {
      return null;
    }
    List<RexNode> sides = ((RexCall) condition).getOperands();
    return Stream.of(
            new JoinCondition(sides.get(0), condition.getKind().reverse(), sides.get(1)),
            new JoinCondition(sides.get(1), condition.getKind(), sides.get(0)))
        .filter(each -> each.isAbout(fields))
        .findFirst()
        .orElse(null);
  }

  /** The condition if rows can be hashed by it; else null. */
  static @Nullable JoinCondition key(RexNode condition, ImmutableBitSet fields) {
    JoinCondition found = of(condition, fields);
    return found != null && found.isKey() ? found : null;
  }

  /** Reads {@code a = b OR (a IS NULL AND b IS NULL)} as IS NOT DISTINCT FROM. */
  private static RexNode collapsed(RexNode condition) {
    if (condition instanceof RexCall or && or.isA(SqlKind.OR) && or.operandCount() == 2) {
      for (List<RexNode> arms : List.of(or.getOperands(), Lists.reverse(or.getOperands()))) {
        if (arms.get(0) instanceof RexCall equal
            && equal.isA(SqlKind.EQUALS)
            && testsForNull(arms.get(1), equal.getOperands())) {
          return Binder.REX.makeCall(SqlStdOperatorTable.IS_NOT_DISTINCT_FROM, equal.getOperands());
        }
      }
    }
    return condition;
  }

  private static boolean testsForNull(RexNode condition, List<RexNode> values) {
    List<RexNode> tests = RexNodes.conjuncts(condition);
    return tests.stream().allMatch(test -> test.isA(SqlKind.IS_NULL))
        && bare(tests.stream().map(test -> ((RexCall) test).getOperands().get(0)))
            .equals(bare(values.stream()));
  }

  private static Set<RexNode> bare(Stream<RexNode> values) {
    return values.map(RexNodes::withoutIdleCasts).collect(Collectors.toSet());
  }

  private boolean isAbout(ImmutableBitSet fields) {
    ImmutableBitSet read = RexNodes.columns(own);
    return !read.isEmpty()
        && fields.contains(read)
        && !RexNodes.columns(other).intersects(fields)
        && !other.getType().isStruct();
  }

  boolean isKey() {
    return kind == SqlKind.EQUALS || isNullSafe();
  }

  boolean isNullSafe() {
    return kind == SqlKind.IS_NOT_DISTINCT_FROM;
  }
}
