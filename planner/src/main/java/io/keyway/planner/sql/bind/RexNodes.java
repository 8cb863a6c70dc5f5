package io.keyway.planner.sql.bind;

import com.google.common.collect.Sets;
import io.keyway.engine.store.Cancellation;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** Questions about Calcite's expressions that the planner asks in several places. */
public final class RexNodes {
  private static final Set<SqlKind> HARMLESS =
      Sets.union(
          SqlKind.BINARY_COMPARISON,
          EnumSet.of(
              SqlKind.AND,
              SqlKind.OR,
              SqlKind.NOT,
              SqlKind.IS_NULL,
              SqlKind.IS_NOT_NULL,
              SqlKind.LIKE));

  private RexNodes() {}

  public static boolean contains(RexNode node, Predicate<RexNode> wanted) {
    if (wanted.test(node)) {
      return true;
    }
    if (node instanceof RexFieldAccess access) {
      return contains(access.getReferenceExpr(), wanted);
    }
    return node instanceof RexCall call
        && call.getOperands().stream().anyMatch(operand -> contains(operand, wanted));
  }

  /** The columns of its own row that an expression reads, outside subqueries. */
  public static ImmutableBitSet columns(List<RexNode> nodes) {
    return RelOptUtil.InputFinder.bits(nodes, null);
  }

  public static ImmutableBitSet columns(RexNode node) {
    return RelOptUtil.InputFinder.bits(node);
  }

  /** The parts of an AND, or the condition itself. TRUE has none. */
  public static List<RexNode> conjuncts(RexNode condition) {
    Cancellation.check();
    if (condition.isA(SqlKind.AND)) {
      return ((RexCall) condition)
          .getOperands().stream().flatMap(part -> conjuncts(part).stream()).toList();
    }
    return condition instanceof RexLiteral && condition.isAlwaysTrue()
        ? List.of()
        : List.of(condition);
  }

  /** Whether it has one value for all rows of its own query. */
  public static boolean isRowInvariant(RexNode node) {
    return !contains(node, part -> part instanceof RexInputRef || isVolatile(part));
  }

  /** Whether it has one value for a whole execution, and needs nothing read to find it. */
  public static boolean isConstant(RexNode node) {
    return isRowInvariant(node) && readsOnlyItsRow(node);
  }

  /**
   * Whether it is a literal that stayed in the plan. In a WHERE, that is nearly always a view's.
   */
  public static boolean isPinnedLiteral(RexNode node) {
    return withoutIdleCasts(node) instanceof RexLiteral;
  }

  /** Whether its value follows from its own row and the statement's parameters alone. */
  public static boolean readsOnlyItsRow(RexNode node) {
    return isMovable(node)
        && !readsOuterRow(node)
        && !contains(node, RexSubQuery.class::isInstance);
  }

  /** Whether it gives the same rows wherever in the plan it is evaluated. */
  public static boolean isMovable(RexNode node) {
    return !contains(node, RexNodes::isVolatile);
  }

  /** Whether it reads a column of an enclosing query's row. */
  public static boolean readsOuterRow(RexNode node) {
    return contains(
        node,
        part ->
            part instanceof RexCorrelVariable
                || (part instanceof RexCall call
                    && call.getOperator() instanceof KeywayOperator.Outer));
  }

  /** Whether no row can make it fail, so that it may run before the conditions that guard it. */
  public static boolean isHarmless(RexNode node) {
    return !contains(
        node,
        part ->
            part instanceof RexCall call
                && !isConstant(call)
                && !call.isA(HARMLESS)
                && !KeywayOperator.IN_LIST.equals(call.getOperator()));
  }

  public static List<RexSubQuery> subqueries(List<RexNode> nodes) {
    List<RexSubQuery> found = new ArrayList<>();
    nodes.forEach(
        node -> contains(node, part -> part instanceof RexSubQuery query && !found.add(query)));
    return found;
  }

  /** Whether the call itself, whatever its operands, can give another value each time. */
  public static boolean isVolatile(RexNode node) {
    return node instanceof RexOver
        || (node instanceof RexCall call
            && (!call.getOperator().isDeterministic()
                || call.getOperator().getName().startsWith("RAND")));
  }

  /** Removes the casts that Calcite added to make types agree, where they change no value. */
  public static RexNode withoutIdleCasts(RexNode node) {
    if (node instanceof RexCall call && KeywayOperator.Retype.NULLABLE.equals(call.getOperator())) {
      return withoutIdleCasts(call.getOperands().get(0));
    }
    if (!(node instanceof RexCall cast) || !node.isA(SqlKind.CAST) || cast.operandCount() != 1) {
      return node;
    }
    RelDataType from = cast.getOperands().get(0).getType();
    RelDataType to = cast.getType();
    boolean widens =
        SqlTypeUtil.isNumeric(from)
            && SqlTypeUtil.isNumeric(to)
            && (!SqlTypeUtil.isIntType(to)
                || (SqlTypeUtil.isIntType(from) && from.getPrecision() <= to.getPrecision()));
    boolean alike =
        (Types.kind(from) != null && Types.kind(from) == Types.kind(to))
            || (SqlTypeUtil.isInterval(from) && SqlTypeUtil.isInterval(to));
    return widens || alike || SqlTypeUtil.isNull(from) || to.getSqlTypeName() == SqlTypeName.ANY
        ? withoutIdleCasts(cast.getOperands().get(0))
        : node;
  }

  /** The field that an expression reads unchanged, or -1. */
  public static int field(RexNode node) {
    return withoutIdleCasts(node) instanceof RexInputRef column ? column.getIndex() : -1;
  }
}
