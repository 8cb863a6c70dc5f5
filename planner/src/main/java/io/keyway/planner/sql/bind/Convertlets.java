package io.keyway.planner.sql.bind;

import static java.util.Objects.requireNonNull;

import io.keyway.engine.model.AttributeType;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.ColumnType.Kind;
import io.keyway.planner.sql.function.Operators;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlAvgAggFunction;
import org.apache.calcite.sql.fun.SqlBetweenOperator;
import org.apache.calcite.sql.fun.SqlCovarAggFunction;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.apache.calcite.sql2rel.SqlRexConvertlet;
import org.apache.calcite.sql2rel.SqlRexConvertletTable;
import org.apache.calcite.sql2rel.StandardConvertletTable;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Converts comparisons and {@link KeywayOperator}s to RexNodes, and leaves the rest to Calcite. */
final class Convertlets implements SqlRexConvertletTable {
  /** Never folds a cast of a literal, which Calcite would pad, cut or round by its own rules. */
  static final RexBuilder REX =
      new RexBuilder(Types.FACTORY) {
        @Override
        public RexNode makeCast(
            SqlParserPos pos,
            RelDataType type,
            RexNode value,
            boolean matchNullability,
            boolean safe,
            RexLiteral format) {
          return value instanceof RexLiteral && Types.kind(value.getType()) != null
              ? makeAbstractCast(pos, type, value, safe, format)
              : super.makeCast(pos, type, value, matchNullability, safe, format);
        }
      };

  @Override
  public @Nullable SqlRexConvertlet get(SqlCall call) {
    SqlOperator operator = call.getOperator();
    if (operator instanceof KeywayOperator.Slot slot) {
      return (cx, c) -> slot(slot, cx.getValidator().getValidatedNodeType(c));
    }
    if (KeywayOperator.IN_LIST.equals(operator)) {
      return (cx, c) -> in(operands(cx, c));
    }
    if (KeywayOperator.CONSTANT.equals(operator)) {
      return (cx, c) -> cx.convertExpression(c.operand(0));
    }
    if (operator instanceof DocumentCall own
        && own.function() == DocumentCall.Function.BEGINS_WITH) {
      return (cx, c) ->
          REX.makeCall(
              cx.getValidator().getValidatedNodeType(c),
              operator,
              operands(cx, c).stream().map(Convertlets::asString).toList());
    }
    if (KeywayOperator.NULLIF.equals(operator)) {
      return (cx, c) -> nullIf(cx.getValidator().getValidatedNodeType(c), operands(cx, c));
    }
    if (operator instanceof KeywayOperator.Quantified own) {
      return (cx, c) -> quantified(own.quantifier(), operands(cx, c));
    }
    if (operator instanceof SqlBetweenOperator between) {
      return (cx, c) -> between(between, operands(cx, c));
    }
    if (call.isA(SqlKind.BINARY_COMPARISON) || operator instanceof KeywayOperator.RowComparison) {
      SqlKind kind =
          operator instanceof KeywayOperator.RowComparison rows
              ? rows.comparison()
              : operator.getKind();
      return (cx, c) -> {
        List<RexNode> sides = operands(cx, c);
        return compare(kind, sides.get(0), sides.get(1));
      };
    }
    if (operator instanceof KeywayOperator.Cast cast
        && cast.target().subtype() == ColumnType.Subtype.TIMESTAMPTZ) {
      return (cx, c) ->
          REX.makeCall(
              cx.getValidator().getValidatedNodeType(c),
              operator,
              List.of(UtcClock.in(cx.convertExpression(c.operand(0)))));
    }
    if (call.getKind() == SqlKind.CASE) {
      return (cx, c) -> {
        RexNode choice = requireNonNull(StandardConvertletTable.INSTANCE.get(c)).convertCall(cx, c);
        return Types.isZoned(choice.getType()) ? UtcClock.in(choice) : choice;
      };
    }
    if (operator instanceof KeywayOperator
        || operator instanceof SqlAvgAggFunction
        || operator instanceof SqlCovarAggFunction) {
      return (cx, c) ->
          REX.makeCall(cx.getValidator().getValidatedNodeType(c), operator, operands(cx, c));
    }
    return StandardConvertletTable.INSTANCE.get(call);
  }

  static RexNode slot(KeywayOperator.Slot slot, RelDataType type) {
    RexNode value = REX.makeDynamicParam(type, slot.slot());
    return slot.negated()
        ? REX.makeCall(value.getType(), new FunctionCall(Operators.NEGATE), List.of(value))
        : value;
  }

  private static List<RexNode> operands(SqlRexContext cx, SqlCall call) {
    return UtcClock.besideZoned(call.getOperandList().stream().map(cx::convertExpression).toList());
  }

  private static RexNode in(List<RexNode> operands) {
    RexNode tested = operands.get(0);
    List<RexNode> items = operands.subList(1, operands.size());
    if (tested.getType().isStruct()
        || items.size() == 1
        || items.stream().anyMatch(item -> !towards(tested, item).equals(tested))) {
      return or(items.stream().map(item -> compare(SqlKind.EQUALS, tested, item)).toList());
    }
    return REX.makeCall(
        KeywayOperator.IN_LIST, operands.stream().map(o -> towards(o, tested)).toList());
  }

  /** A number or a date as its text. A string, a binary and a JSON value are left as they are. */
  private static RexNode asString(RexNode value) {
    Kind kind = Types.kind(value.getType());
    return (kind == null || kind == Kind.VARCHAR || kind == Kind.VARBINARY)
        ? value
        : REX.makeCall(new KeywayOperator.Cast(ColumnType.of(Kind.VARCHAR)), value);
  }

  private static RexNode nullIf(RelDataType type, List<RexNode> operands) {
    RexNode value = operands.get(0);
    RexNode other = operands.get(1);
    // A document can equal text that spells it, which only a comparison knows.
    return towards(value, other).equals(value)
            && value.getType().getSqlTypeName() != SqlTypeName.ANY
        ? REX.makeCall(type, KeywayOperator.NULLIF, List.of(value, towards(other, value)))
        : REX.makeCall(
            type,
            SqlStdOperatorTable.CASE,
            List.of(compare(SqlKind.EQUALS, value, other), REX.makeNullLiteral(type), value));
  }

  private static RexNode quantified(SqlQuantifyOperator quantifier, List<RexNode> operands) {
    List<RexNode> tests =
        Util.skip(operands).stream()
            .map(item -> compare(quantifier.comparisonKind, operands.get(0), item))
            .toList();
    return quantifier.getKind() == SqlKind.SOME ? or(tests) : and(tests);
  }

  private static RexNode between(SqlBetweenOperator operator, List<RexNode> operands) {
    RexNode within = within(operands.get(0), operands.get(1), operands.get(2));
    if (operator.flag == SqlBetweenOperator.Flag.SYMMETRIC) {
      within = or(List.of(within, within(operands.get(0), operands.get(2), operands.get(1))));
    }
    return operator.isNegated() ? REX.makeCall(SqlStdOperatorTable.NOT, within) : within;
  }

  private static RexNode within(RexNode tested, RexNode low, RexNode high) {
    return and(
        List.of(
            compare(SqlKind.GREATER_THAN_OR_EQUAL, tested, low),
            compare(SqlKind.LESS_THAN_OR_EQUAL, tested, high)));
  }

  private static RexNode compare(SqlKind kind, RexNode left, RexNode right) {
    if (left.isA(SqlKind.ROW) && right.isA(SqlKind.ROW) && !isNullSafe(kind)) {
      return compareRows(kind, ((RexCall) left).getOperands(), ((RexCall) right).getOperands());
    }
    SqlOperator operator =
        switch (kind) {
          case IS_DISTINCT_FROM -> SqlStdOperatorTable.IS_DISTINCT_FROM;
          case IS_NOT_DISTINCT_FROM -> SqlStdOperatorTable.IS_NOT_DISTINCT_FROM;
          default -> RelOptUtil.op(kind, SqlStdOperatorTable.EQUALS);
        };
    return REX.makeCall(operator, towards(left, right), towards(right, left));
  }

  static boolean isNullSafe(SqlKind kind) {
    return kind == SqlKind.IS_DISTINCT_FROM || kind == SqlKind.IS_NOT_DISTINCT_FROM;
  }

  /** Expands a row comparison field by field, so that index selection sees the key conditions. */
  private static RexNode compareRows(SqlKind kind, List<RexNode> left, List<RexNode> right) {
    if (left.size() == 1) {
      return compare(kind, left.get(0), right.get(0));
    }
    RexNode rest = compareRows(kind, left.subList(1, left.size()), right.subList(1, right.size()));
    RexNode tie = and(List.of(compare(SqlKind.EQUALS, left.get(0), right.get(0)), rest));
    Function<SqlKind, RexNode> first = strict -> compare(strict, left.get(0), right.get(0));
    return switch (kind) {
      case EQUALS -> tie;
      case NOT_EQUALS -> or(List.of(first.apply(kind), rest));
      case LESS_THAN, LESS_THAN_OR_EQUAL -> or(List.of(first.apply(SqlKind.LESS_THAN), tie));
      default -> or(List.of(first.apply(SqlKind.GREATER_THAN), tie));
    };
  }

  /**
   * Casts text to the type that it is compared with. A literal or parameter that cannot be cast is
   * an error; stored text that cannot is just unequal. Numbers, dates and timestamps need no cast.
   */
  private static RexNode towards(RexNode value, RexNode other) {
    Kind from = Types.kind(value.getType());
    Kind to = Types.kind(other.getType());
    if (Types.isUuid(value.getType()) && to == Kind.VARBINARY) {
      return value;
    }
    // Text that is stored is compared as it is, so that a key on it can serve a join.
    if (Types.isUuid(other.getType())
        && !Types.isUuid(value.getType())
        && (from == Kind.VARBINARY || (from == Kind.VARCHAR && RexNodes.isConstant(value)))) {
      return REX.makeCall(new KeywayOperator.Cast(ColumnType.UUID, true), value);
    }
    if (value instanceof RexCall cast && cast.isA(SqlKind.CAST)) {
      // Drop Calcite's implicit cast: it would hide a DATE key, and fail on non-boolean text.
      RexNode plain = cast.getOperands().get(0);
      Kind own = Types.kind(plain.getType());
      if ((from == Kind.TIMESTAMP && own == Kind.DATE)
          || (from == Kind.BOOLEAN && own == Kind.VARCHAR)) {
        return towards(plain, other);
      }
    }
    // A document holds a date as text.
    boolean text =
        from == Kind.VARCHAR
            || (value.getType().getSqlTypeName() == SqlTypeName.ANY
                && SqlTypeUtil.isDatetime(other.getType()));
    if (to == null || !text || to == Kind.VARCHAR) {
      return value;
    }
    Kind target =
        to.attributeType() == AttributeType.N
            ? Kind.DECIMAL
            : to == Kind.DATE ? Kind.TIMESTAMP : to;
    boolean typed = value instanceof RexLiteral || value instanceof RexDynamicParam;
    return REX.makeCall(new KeywayOperator.Cast(ColumnType.of(target), !typed), value);
  }

  private static RexNode and(List<RexNode> terms) {
    return RexUtil.composeConjunction(REX, terms);
  }

  private static RexNode or(List<RexNode> terms) {
    return RexUtil.composeDisjunction(REX, terms);
  }
}
