package io.keyway.planner.run.expression;

import io.keyway.planner.sql.ast.Name;
import io.keyway.planner.sql.ast.PartiQl;
import io.keyway.planner.sql.bind.Binder;
import io.keyway.planner.sql.bind.DocumentCall;
import io.keyway.planner.sql.bind.FunctionCall;
import io.keyway.planner.sql.bind.KeywayOperator;
import io.keyway.planner.sql.bind.RexNodes;
import io.keyway.planner.sql.bind.Types;
import io.keyway.planner.sql.function.DocumentLiterals;
import io.keyway.planner.sql.function.ScalarFunction;
import io.keyway.planner.sql.value.SqlValues;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlBasicFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Expressions as SQL for EXPLAIN, with the values that this execution has. */
public final class SqlText {
  private static final int LISTED = 10;
  private static final int SUPPLIED = -1;
  private static final int ATOM = 100;

  private final List<String> columns;
  private final Execution execution;

  /** The columns are named as they should be shown, quotes included. */
  public SqlText(List<String> columns, Execution execution) {
    this.columns = columns;
    this.execution = execution;
  }

  /**
   * What shows as {@code column = ?}, for the value at a position of a tuple that a join supplies.
   */
  public static RexNode equalsSupplied(RexNode column, int position) {
    return Binder.REX.makeCall(
        SqlStdOperatorTable.EQUALS, column, new RexDynamicParam(Types.any(), SUPPLIED - position));
  }

  /** The position of such a value in its tuple; negative for any other expression. */
  public static int suppliedPosition(RexNode node) {
    return node instanceof RexDynamicParam parameter ? SUPPLIED - parameter.getIndex() : -1;
  }

  /** A condition that shows as this text, and cannot be evaluated. */
  public static RexNode verbatim(String sql) {
    return Binder.REX.makeCall(
        Types.any(),
        SqlBasicFunction.create(sql, ReturnTypes.BOOLEAN, OperandTypes.NILADIC)
            .withSyntax(SqlSyntax.FUNCTION_ID),
        List.of());
  }

  /** The conditions joined by AND; null when there are none. */
  public @Nullable String all(List<RexNode> conditions) {
    if (conditions.size() <= 1) {
      return conditions.isEmpty() ? null : of(conditions.get(0));
    }
    return conjunction(conditions);
  }

  private String of(RexNode original) {
    RexNode node = RexNodes.withoutIdleCasts(original);
    if (node instanceof RexInputRef column) {
      return columns.get(column.getIndex());
    }
    if (node instanceof RexDynamicParam parameter) {
      int slot = parameter.getIndex();
      Object value = slot <= SUPPLIED ? Execution.UNBOUND : execution.get(slot);
      return value == Execution.UNBOUND ? "?" : SqlValues.sql(value);
    }
    if (node instanceof RexLiteral literal) {
      return SqlValues.sql(Literals.cell(literal));
    }
    if (node instanceof RexFieldAccess access) {
      RexNode owner = access.getReferenceExpr();
      return (owner instanceof RexCorrelVariable ? "outer" : of(owner))
          + "."
          + Name.display(access.getField().getName());
    }
    return node instanceof RexCall call ? call(call) : node.toString();
  }

  private String call(RexCall call) {
    SqlOperator operator = call.getOperator();
    List<RexNode> operands = call.getOperands();
    String name = operator.getName();
    if (operator instanceof KeywayOperator.NextValue) {
      return name;
    }
    if (operator instanceof KeywayOperator.Outer outer) {
      return outer.sql();
    }
    if (DocumentCall.is(DocumentCall.Function.AT, call)) {
      return of(operands.get(0)) + "[" + of(operands.get(1)) + "]";
    }
    if (DocumentCall.is(DocumentCall.Function.MEMBER, call)) {
      return of(operands.get(0)) + "." + Literals.cell((RexLiteral) operands.get(1));
    }
    if (operator instanceof KeywayOperator.Correlated) {
      return of(Util.last(operands));
    }
    if (operator instanceof KeywayOperator.Retype || KeywayOperator.FILTERED.equals(operator)) {
      return of(operands.get(0));
    }
    if (operator instanceof FunctionCall own && DocumentLiterals.includes(own.function())) {
      return name.replace(
          "...", name.equals(PartiQl.MAP.getName()) ? members(operands) : list(operands));
    }
    ScalarFunction.Notation notation = notation(call);
    if (notation != null) {
      // An operator's right operand needs brackets if it binds no tighter: a - (b - c).
      int outer = notation.precedence();
      String text =
          notation
              .format()
              .formatted(
                  IntStream.range(0, operands.size())
                      .mapToObj(
                          i ->
                              within(
                                  operands.get(i),
                                  outer > 0 && (i > 0 || operands.size() == 1) ? outer + 1 : outer))
                      .toArray());
      return name.equals("SIMILAR TO") && operands.size() == 3
          ? text + " ESCAPE " + of(operands.get(2))
          : text;
    }
    if (call instanceof RexSubQuery) {
      String tested = operands.size() > 1 ? "(" + list(operands) + ")" : list(operands);
      return (tested + (call.isA(SqlKind.SCALAR_QUERY) ? "" : " " + name) + " (subquery)").strip();
    }
    if (KeywayOperator.IN_LIST.equals(operator)) {
      return of(operands.get(0)) + " IN (" + list(operands.subList(1, operands.size())) + ")";
    }
    if (operator instanceof KeywayOperator.Cast || call.isA(SqlKind.CAST)) {
      Object type =
          operator instanceof KeywayOperator.Cast own
              ? own.target()
              : call.getType().getSqlTypeName();
      String value = of(operands.get(0));
      return SqlTypeUtil.isDatetime(call.getType())
              && !(operands.get(0) instanceof RexCall)
              && value.startsWith("'")
          ? type + " " + value
          : "CAST(" + value + " AS " + type + ")";
    }
    if (call.isA(SqlKind.AND)) {
      return conjunction(operands);
    }
    if (call.isA(SqlKind.CASE)) {
      StringBuilder text = new StringBuilder("CASE");
      for (int i = 0; i + 1 < operands.size(); i += 2) {
        text.append(" WHEN " + of(operands.get(i)) + " THEN " + of(operands.get(i + 1)));
      }
      return text + " ELSE " + of(operands.get(operands.size() - 1)) + " END";
    }
    if (call.isA(SqlKind.LIKE) && operands.size() == 3) {
      return "%s %s %s ESCAPE %s"
          .formatted(of(operands.get(0)), name, of(operands.get(1)), of(operands.get(2)));
    }
    if (precedence(call) == ATOM) {
      return operator.getSyntax() == SqlSyntax.FUNCTION_ID
          ? name
          : name + "(" + list(operands) + ")";
    }
    String first = within(operands.get(0), operator.getLeftPrec());
    if (operands.size() == 1) {
      return operator.getSyntax() == SqlSyntax.POSTFIX
          ? first + " " + name
          : name
              + (call.isA(SqlKind.NOT) ? " " : "")
              + within(operands.get(0), operator.getRightPrec());
    }
    return shorten(
        operands.size(),
        i -> i == 0 ? first : within(operands.get(i), operator.getRightPrec()),
        " " + name + " ");
  }

  private String conjunction(List<RexNode> terms) {
    StringJoiner text = new StringJoiner(" AND ");
    for (int i = 0; i < terms.size(); i++) {
      if (i + 1 < terms.size() && isBetween(terms.get(i), terms.get(i + 1))) {
        List<RexNode> low = ((RexCall) terms.get(i)).getOperands();
        List<RexNode> high = ((RexCall) terms.get(++i)).getOperands();
        text.add(of(low.get(0)) + " BETWEEN " + of(low.get(1)) + " AND " + of(high.get(1)));
      } else {
        text.add(within(terms.get(i), SqlStdOperatorTable.AND.getLeftPrec()));
      }
    }
    return text.toString();
  }

  private static boolean isBetween(RexNode low, RexNode high) {
    return low.isA(SqlKind.GREATER_THAN_OR_EQUAL)
        && high.isA(SqlKind.LESS_THAN_OR_EQUAL)
        && ((RexCall) low).getOperands().get(0).equals(((RexCall) high).getOperands().get(0));
  }

  public String list(List<RexNode> nodes) {
    return shorten(nodes.size(), i -> of(nodes.get(i)), ", ");
  }

  /** The first few of so many parts, joined. */
  public static String shorten(int count, IntFunction<String> part, String separator) {
    String shown =
        IntStream.range(0, Math.min(count, LISTED))
            .mapToObj(part)
            .collect(Collectors.joining(separator));
    return count <= LISTED ? shown : shown + separator + "... " + (count - LISTED) + " more";
  }

  private String members(List<RexNode> pairs) {
    return shorten(
        pairs.size() / 2, i -> of(pairs.get(2 * i)) + ": " + of(pairs.get(2 * i + 1)), ", ");
  }

  private String within(RexNode node, int surrounding) {
    return precedence(RexNodes.withoutIdleCasts(node)) < surrounding
        ? "(" + of(node) + ")"
        : of(node);
  }

  private static int precedence(RexNode node) {
    if (!(node instanceof RexCall call) || call.operandCount() == 0) {
      return ATOM;
    }
    SqlOperator operator = call.getOperator();
    if (KeywayOperator.IN_LIST.equals(operator)) {
      return SqlStdOperatorTable.NOT.getLeftPrec();
    }
    ScalarFunction.Notation notation = notation(call);
    if (notation != null && notation.precedence() > 0) {
      return notation.precedence();
    }
    return switch (operator.getSyntax()) {
      case BINARY, POSTFIX -> operator.getLeftPrec();
      case PREFIX -> operator.getRightPrec();
      default -> call.isA(SqlKind.LIKE) ? operator.getLeftPrec() : ATOM;
    };
  }

  private static ScalarFunction.@Nullable Notation notation(RexCall call) {
    return call.getOperator() instanceof FunctionCall own ? own.function().notation() : null;
  }
}
