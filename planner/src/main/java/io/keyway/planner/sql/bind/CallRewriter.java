package io.keyway.planner.sql.bind;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Enums;
import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.ColumnType.Kind;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.planner.sql.ast.TypeNames;
import io.keyway.planner.sql.function.DateFormats;
import io.keyway.planner.sql.function.DateFunctions;
import io.keyway.planner.sql.function.DateUnit;
import io.keyway.planner.sql.function.Functions;
import io.keyway.planner.sql.function.Intervals;
import io.keyway.planner.sql.function.Operators;
import io.keyway.planner.sql.function.Periods;
import io.keyway.planner.sql.function.ScalarFunction;
import java.time.DayOfWeek;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlJdbcDataTypeName;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlBasicAggFunction;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlOverlapsOperator;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.fun.SqlTrimFunction;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Optionality;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the operators that Calcite's parser produces with Keyway's own. A unit or a keyword
 * among the operands, such as YEAR in {@code EXTRACT(YEAR FROM d)}, becomes part of the operator.
 */
final class CallRewriter {
  /** Calcite's ARRAY_AGG, changed to accept WITHIN GROUP too. */
  static final SqlAggFunction ARRAY_AGG =
      ((SqlBasicAggFunction) SqlLibraryOperators.ARRAY_AGG).withGroupOrder(Optionality.OPTIONAL);

  /** The names in JDBC's {@code {fn ...}} that differ from SQL's. */
  private static final Map<String, String> JDBC_NAMES =
      Map.of(
          "UCASE", "UPPER",
          "LCASE", "LOWER",
          "LOCATE", "POSITION",
          "CHAR", "CHR",
          "CONCAT", "||",
          "LOG", "LN");

  private static final Pattern JDBC_ESCAPE = Pattern.compile("\\{FN (.*)}");

  /** Calcite's own operators, whose names are not worth loading every function to look for. */
  private static final Set<SqlKind> KEPT =
      EnumSet.of(
          SqlKind.AND,
          SqlKind.OR,
          SqlKind.NOT,
          SqlKind.EQUALS,
          SqlKind.NOT_EQUALS,
          SqlKind.LESS_THAN,
          SqlKind.LESS_THAN_OR_EQUAL,
          SqlKind.GREATER_THAN,
          SqlKind.GREATER_THAN_OR_EQUAL,
          SqlKind.BETWEEN,
          SqlKind.IN,
          SqlKind.AS,
          SqlKind.DESCENDING,
          SqlKind.IS_NULL,
          SqlKind.IS_NOT_NULL);

  private CallRewriter() {}

  /** The call with Keyway's operator, if there is one for it. Operands are not rewritten. */
  static SqlCall replace(SqlCall call) {
    if (call.getOperator() instanceof KeywayOperator || call.getFunctionQuantifier() != null) {
      return call;
    }
    SqlCall replaced = JsonCallRewriter.replace(call);
    replaced = replaced == null ? bySyntax(call) : replaced;
    boolean mayBeOurs = call instanceof SqlBasicCall && !call.isA(KEPT);
    return requireNonNullElse(replaced == null && mayBeOurs ? byName(call) : replaced, call);
  }

  /** Turns an interval literal into a call that parses its text. */
  static SqlCall interval(SqlIntervalLiteral literal) {
    SqlIntervalLiteral.IntervalValue value =
        literal.getValueAs(SqlIntervalLiteral.IntervalValue.class);
    SqlParserPos pos = literal.getParserPosition();
    SqlCall call =
        interval(
            SqlLiteral.createCharString(value.getIntervalLiteral(), pos),
            value.getIntervalQualifier(),
            pos);
    return value.getSign() < 0 ? FunctionCall.of(Operators.NEGATE, pos, List.of(call)) : call;
  }

  private static @Nullable SqlCall bySyntax(SqlCall call) {
    SqlParserPos pos = call.getParserPosition();
    List<SqlNode> operands = call.getOperandList();
    SqlNode last = Iterables.getLast(operands, null);
    if (call.getOperator() instanceof SqlOverlapsOperator) {
      return periods(call);
    }
    if (call.isA(SqlKind.BINARY_COMPARISON)
        && operands.stream().allMatch(side -> side.getKind() == SqlKind.ROW)) {
      return new KeywayOperator.RowComparison(call.getOperator()).createCall(pos, operands);
    }
    return switch (call.getKind()) {
      case SOME, ALL -> last instanceof SqlNodeList list ? quantified(call, list) : null;
      case FILTER -> orderedUnderFilter(call);
      case MINUS_PREFIX -> FunctionCall.of(Operators.NEGATE, pos, operands);
      case PLUS_PREFIX -> FunctionCall.of(Operators.KEEP_SIGN, pos, operands);
      case MINUS ->
          last instanceof SqlIntervalQualifier units
              ? FunctionCall.of(
                  Intervals.difference(firstUnit(units), lastUnit(units)),
                  pos,
                  operands.subList(0, 2))
              : null;
      case INTERVAL, CAST ->
          operands.size() == 2 ? cast(call.operand(0), call.operand(1), pos) : formatted(call);
      case CONVERT, TRANSLATE -> recoded(call);
      case FLOOR, CEIL -> last instanceof SqlIntervalQualifier unit ? rounding(call, unit) : null;
      case TRIM -> trim(call);
      case IS_NULL, IS_NOT_NULL ->
          call.operand(0).getKind() == SqlKind.ROW ? everyField(call) : null;
      case OVER -> filteredWindow(call);
      default -> null;
    };
  }

  private static @Nullable SqlCall byName(SqlCall call) {
    SqlParserPos pos = call.getParserPosition();
    List<SqlNode> operands = call.getOperandList();
    String name = call.getOperator().getName().toUpperCase(Locale.ROOT);
    Matcher escape = JDBC_ESCAPE.matcher(name);
    if (escape.matches()) {
      name = escape.group(1);
      if (name.equals("INSERT") && operands.size() == 4) {
        return named("OVERLAY", pos, Stream.of(0, 3, 1, 2).map(operands::get).toList());
      }
      if (name.equals("CONVERT") && call.operand(1) instanceof SqlLiteral type) {
        return cast(
            call.operand(0), type.getValueAs(SqlJdbcDataTypeName.class).createDataType(pos), pos);
      }
      name = JDBC_NAMES.getOrDefault(name, name);
    }
    if (name.equals("NOT SIMILAR TO") || name.startsWith("IS NOT JSON")) {
      return SqlStdOperatorTable.NOT.createCall(
          pos, named(name.replace("NOT ", ""), pos, operands));
    }
    if (!operands.isEmpty() && operands.get(0) instanceof SqlIntervalQualifier unit) {
      return withUnit(name, firstUnit(unit), pos, Util.skip(operands));
    }
    SqlOperator operator =
        switch (name) {
          case "COALESCE", "IFNULL", "NVL" -> operands.isEmpty() ? null : KeywayOperator.COALESCE;
          case "NULLIF" -> operands.size() == 2 ? KeywayOperator.NULLIF : null;
          default -> DocumentCall.named(name, operands.size());
        };
    if (operator != null) {
      return operator.createCall(pos, operands);
    }
    if (name.equals("MSSQL_CONVERT")
        || (name.equals("CONVERT")
            && !operands.isEmpty()
            && operands.get(0) instanceof SqlDataTypeSpec)) {
      return operands.size() == 2 ? cast(call.operand(1), call.operand(0), pos) : null;
    }
    ScalarFunction function =
        Functions.find(name.equals("RAND") && operands.isEmpty() ? "RANDOM" : name);
    return function == null ? null : FunctionCall.of(function, pos, operands);
  }

  private static SqlCall named(String name, SqlParserPos pos, List<SqlNode> operands) {
    return FunctionCall.of(Functions.named(name), pos, operands);
  }

  private static @Nullable SqlCall cast(SqlNode value, SqlNode type, SqlParserPos pos) {
    if (type instanceof SqlIntervalQualifier units) {
      return interval(value, units, pos);
    }
    ColumnType target = type instanceof SqlDataTypeSpec spec ? TypeNames.find(spec) : null;
    return target == null ? null : new KeywayOperator.Cast(target).createCall(pos, value);
  }

  private static SqlCall formatted(SqlCall cast) {
    SqlParserPos pos = cast.getParserPosition();
    if (!(cast.operand(1) instanceof SqlDataTypeSpec spec)) {
      throw new KeywayException(SqlState.NOT_SUPPORTED, "An interval takes no FORMAT.");
    }
    ColumnType target = TypeNames.columnType(spec);
    return new KeywayOperator.Cast(target)
        .createCall(
            pos,
            FunctionCall.of(
                DateFormats.cast(target.kind()), pos, List.of(cast.operand(0), cast.operand(2))));
  }

  /** CONVERT or TRANSLATE. All text is Unicode, so UTF-8 is a no-op and any other set an error. */
  private static SqlCall recoded(SqlCall call) {
    if (!Util.skip(call.getOperandList()).stream()
        .allMatch(set -> set.toString().matches("(?i)utf-?8"))) {
      throw new KeywayException(
          SqlState.NOT_SUPPORTED,
          "Text is always Unicode, and cannot be converted to another character set.");
    }
    return new KeywayOperator.Cast(ColumnType.of(Kind.VARCHAR))
        .createCall(call.getParserPosition(), call.<SqlNode>operand(0));
  }

  private static SqlCall interval(SqlNode value, SqlIntervalQualifier units, SqlParserPos pos) {
    return FunctionCall.of(
        Intervals.literal(firstUnit(units), lastUnit(units)), pos, List.of(value));
  }

  private static @Nullable SqlCall withUnit(
      String name, DateUnit unit, SqlParserPos pos, List<SqlNode> operands) {
    return switch (name) {
      case "EXTRACT" -> FunctionCall.of(DateFunctions.extract(unit), pos, operands);
      case "TIMESTAMPADD" -> FunctionCall.of(DateFunctions.add(unit), pos, operands);
      case "TIMESTAMPDIFF" -> FunctionCall.of(DateFunctions.difference(unit), pos, operands);
      default -> null;
    };
  }

  /** A week starts on Sunday, unless it is an ISOWEEK or names its day, as WEEK(MONDAY) does. */
  private static SqlCall rounding(SqlCall call, SqlIntervalQualifier unit) {
    String name = Strings.nullToEmpty(unit.timeFrameName).toUpperCase(Locale.ROOT);
    DayOfWeek named = Enums.getIfPresent(DayOfWeek.class, name.replace("WEEK_", "")).orNull();
    DayOfWeek usual = name.equals("ISOWEEK") ? DayOfWeek.MONDAY : DayOfWeek.SUNDAY;
    return FunctionCall.of(
        DateFunctions.round(
            call.getKind() == SqlKind.CEIL,
            named == null ? firstUnit(unit) : DateUnit.WEEK,
            requireNonNullElse(named, usual)),
        call.getParserPosition(),
        call.getOperandList().subList(0, 1));
  }

  private static DateUnit firstUnit(SqlIntervalQualifier units) {
    String name = units.timeFrameName == null ? units.getStartUnit().name() : units.timeFrameName;
    DateUnit unit = DateUnit.find(name);
    if (unit == null) {
      throw new KeywayException(
          SqlState.INVALID_STATEMENT,
          name + " is not a unit of time here. Use one such as YEAR, MONTH, DAY, HOUR or SECOND.");
    }
    return unit;
  }

  private static DateUnit lastUnit(SqlIntervalQualifier units) {
    return units.isSingleDatetimeField()
        ? firstUnit(units)
        : DateUnit.valueOf(units.getEndUnit().name());
  }

  private static SqlCall trim(SqlCall call) {
    String name =
        switch (call.<SqlLiteral>operand(0).getValueAs(SqlTrimFunction.Flag.class)) {
          case LEADING -> "LTRIM";
          case TRAILING -> "RTRIM";
          case BOTH -> "BTRIM";
        };
    return named(name, call.getParserPosition(), List.of(call.operand(2), call.operand(1)));
  }

  /** Expands {@code (a, b) IS NULL} field by field, so that each test can be pushed down. */
  private static SqlCall everyField(SqlCall test) {
    SqlParserPos pos = test.getParserPosition();
    return test.<SqlCall>operand(0).getOperandList().stream()
        .map(field -> test.getOperator().createCall(pos, field))
        .reduce((a, b) -> SqlStdOperatorTable.AND.createCall(pos, a, b))
        .orElseThrow();
  }

  /** Rewrites OVERLAPS and its relatives. A single moment counts as a period of zero length. */
  private static SqlCall periods(SqlCall call) {
    List<SqlNode> ends = new ArrayList<>();
    for (SqlNode side : call.getOperandList()) {
      ends.addAll(
          side.getKind() == SqlKind.ROW
              ? ((SqlCall) side).getOperandList()
              : List.of(side, SqlTrees.copy(side)));
    }
    String name = call.getKind().name().replace("PERIOD_", "").replace('_', ' ');
    return FunctionCall.of(Periods.predicate(name), call.getParserPosition(), ends);
  }

  /** Calcite has no FILTER on a window, so the condition moves into the first argument. */
  private static @Nullable SqlCall filteredWindow(SqlCall over) {
    if (!(over.operand(0) instanceof SqlCall filter
        && filter.getKind() == SqlKind.FILTER
        && filter.operand(0) instanceof SqlBasicCall function
        && function.operandCount() > 0)) {
      return null;
    }
    SqlParserPos pos = filter.getParserPosition();
    SqlNode argument =
        function.operand(0) instanceof SqlIdentifier id && id.isStar()
            ? SqlLiteral.createBoolean(true, pos)
            : function.operand(0);
    function.setOperand(0, KeywayOperator.FILTERED.createCall(pos, argument, filter.operand(1)));
    return over.getOperator().createCall(over.getParserPosition(), function, over.operand(1));
  }

  /** Calcite takes an aggregate's ORDER BY beside a FILTER only as WITHIN GROUP. */
  private static @Nullable SqlCall orderedUnderFilter(SqlCall filter) {
    if (!(filter.operand(0) instanceof SqlCall function
        && (function.getKind() == SqlKind.STRING_AGG || function.getKind() == SqlKind.ARRAY_AGG)
        && Util.last(function.getOperandList()) instanceof SqlNodeList order)) {
      return null;
    }
    SqlParserPos pos = filter.getParserPosition();
    SqlOperator operator =
        function.getKind() == SqlKind.STRING_AGG ? SqlStdOperatorTable.LISTAGG : ARRAY_AGG;
    SqlCall unordered =
        operator.createCall(
            function.getFunctionQuantifier(), pos, Util.skipLast(function.getOperandList()));
    return filter
        .getOperator()
        .createCall(
            pos,
            SqlStdOperatorTable.WITHIN_GROUP.createCall(pos, unordered, order),
            filter.operand(1));
  }

  /** Rewrites {@code x < ALL (a, b)} or {@code x < ALL (ARRAY[a, b])}; null for other arrays. */
  private static @Nullable SqlCall quantified(SqlCall call, SqlNodeList list) {
    boolean array = list.size() == 1 && list.get(0).getKind() == SqlKind.ARRAY_VALUE_CONSTRUCTOR;
    if (list.size() == 1 && !array) {
      return null;
    }
    List<SqlNode> operands =
        new ArrayList<>(array ? ((SqlCall) list.get(0)).getOperandList() : list);
    operands.add(0, call.operand(0));
    return new KeywayOperator.Quantified((SqlQuantifyOperator) call.getOperator())
        .createCall(call.getParserPosition(), operands);
  }
}
