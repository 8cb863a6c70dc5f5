package io.keyway.planner.sql.bind;

import com.google.common.collect.Sets;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.ColumnType.Kind;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.Sequence;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.store.Cancellation;
import io.keyway.planner.sql.ast.ExplainSubquery;
import io.keyway.planner.sql.ast.Name;
import io.keyway.planner.sql.ast.Source;
import io.keyway.planner.sql.function.DocumentLiterals;
import io.keyway.planner.sql.parse.StatementShape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * Prepares a parsed tree for Calcite's validator: lifts literals, resolves document paths and swaps
 * in {@link KeywayOperator}s.
 */
final class Rewriter {
  private static final int MAX_DEPTH = 300;

  /**
   * The parser repeats the value of a simple CASE for each WHEN. This is more than one CASE can
   * have.
   */
  private static final int MAX_COPIES = 7000;

  /** Calls whose meaning and type do not depend on a literal operand's value. */
  private static final Set<SqlKind> LIFTS_OPERANDS =
      Sets.union(SqlKind.BINARY_COMPARISON, EnumSet.of(SqlKind.BETWEEN, SqlKind.LIKE, SqlKind.ROW));

  private static final Set<SqlKind> COMPARES =
      Sets.union(SqlKind.BINARY_COMPARISON, EnumSet.of(SqlKind.BETWEEN, SqlKind.LIKE));

  private final Source source;
  private final Relations relations;
  private final ClauseRewriter clauses;
  private final NameMatcher names;
  private final LiteralLifter lifter;
  private final Parameters parameters;
  private final Set<SqlNode> values = Sets.newIdentityHashSet();
  private final DocumentPaths paths = new DocumentPaths();
  private final IdentityHashMap<SqlNode, Integer> copies = new IdentityHashMap<>();
  private int depth;
  private boolean varies;
  private boolean draws;

  Rewriter(
      Source source,
      Relations relations,
      NameMatcher names,
      LiteralLifter lifter,
      Parameters parameters) {
    this.source = source;
    this.relations = relations;
    this.parameters = parameters;
    this.clauses = new ClauseRewriter(this, relations, names, paths);
    this.names = names;
    this.lifter = lifter;
  }

  SqlNode query(SqlNode query) {
    return rewrite(query, new Scope(Map.of(), List.of(), true, false));
  }

  /** Notes the name of the table that an UPDATE's values may read. */
  void declare(SqlIdentifier table) {
    paths.declare(table);
  }

  /**
   * Whether an expression so far can differ from row to row though it reads none, as UUID() does.
   */
  boolean varies() {
    return varies;
  }

  /** Whether one draws from a sequence. */
  boolean draws() {
    return draws;
  }

  SqlNode nextValue(Sequence sequence) {
    varies = true;
    draws = true;
    return new KeywayOperator.NextValue(sequence).createCall(SqlParserPos.ZERO);
  }

  /** Rewrites a value to be stored. It is not rewritten again if it is later put in a query. */
  SqlNode value(SqlNode value, Column column, boolean typed) {
    SqlNode rewritten =
        operand(
            JsonAppends.isJson(column) ? JsonAppends.inValue(value) : value,
            new Scope(Map.of(), List.of(), typed, typed),
            Parameters.Use.CONVERTED);
    if (column.type().subtype() == ColumnType.Subtype.TIMESTAMPTZ
        && Binder.plain(rewritten) == null) {
      rewritten =
          new KeywayOperator.Cast(ColumnType.TIMESTAMPTZ)
              .createCall(value.getParserPosition(), rewritten);
    }
    values.add(rewritten);
    return rewritten;
  }

  SqlNode rewrite(SqlNode node, Scope scope) {
    Cancellation.check();
    if (node instanceof SqlIdentifier id) {
      names.note(id);
      return paths.resolve(id);
    }
    if (node instanceof SqlNodeList list) {
      return SqlNodeList.of(list.getParserPosition(), each(list, item -> rewrite(item, scope)));
    }
    if (values.contains(node)) {
      return node;
    }
    if (node instanceof SqlDynamicParam parameter) {
      return parameters.use(parameter, Parameters.Use.COMPUTED);
    }
    if (node instanceof SqlIntervalLiteral interval) {
      return CallRewriter.interval(interval);
    }
    if (node instanceof SqlLiteral literal) {
      return typedLiteral(literal, scope);
    }
    if (node instanceof SqlCall && copies.merge(node, 1, Integer::sum) > MAX_COPIES) {
      throw RepeatedOperands.refusal();
    }
    return node instanceof SqlCall call
        ? deeper(() -> call(CallRewriter.replace(call), scope))
        : node;
  }

  SqlNode deeper(Supplier<SqlNode> rewrite) {
    if (++depth > MAX_DEPTH) {
      throw new KeywayException(
          SqlState.TOO_COMPLEX,
          "The statement nests operators, joins or queries more than %s deep. Split it."
              .formatted(MAX_DEPTH));
    }
    SqlNode rewritten = rewrite.get();
    depth--;
    return rewritten;
  }

  private SqlNode call(SqlCall call, Scope scope) {
    SqlParserPos pos = call.getParserPosition();
    SqlKind kind = call.getKind();
    if (call instanceof SqlSelect select) {
      return select.getSelectList().get(0) instanceof ExplainSubquery explain
          ? explained(explain)
          : clauses.select(select, scope);
    }
    if (call instanceof SqlWith with) {
      return clauses.with(with, scope);
    }
    if (kind == SqlKind.NEXT_VALUE || call.getOperator().getName().equalsIgnoreCase("NEXTVAL")) {
      return nextValue(relations.sequence(call));
    }
    if (kind == SqlKind.CURRENT_VALUE || call.getOperator().getName().equalsIgnoreCase("CURRVAL")) {
      throw new KeywayException(
          SqlState.NOT_SUPPORTED,
          "A sequence keeps no current value for a connection. Get the value with RETURNING or getGeneratedKeys.");
    }
    varies |= !call.getOperator().isDeterministic();
    if (kind == SqlKind.EXPLICIT_TABLE) {
      return clauses.select(
          Binder.select(List.of(SqlIdentifier.star(pos)), call.operand(0), null), scope);
    }
    if (kind == SqlKind.AND || kind == SqlKind.OR) {
      return balance(call, each(flatten(call), term -> rewrite(term, scope)));
    }
    if ((kind == SqlKind.IN || kind == SqlKind.NOT_IN)
        && call.operand(1) instanceof SqlNodeList l) {
      List<SqlNode> operands = new ArrayList<>(l);
      operands.add(0, call.operand(0));
      SqlNode in =
          KeywayOperator.IN_LIST.createCall(
              pos, each(operands, item -> operand(item, scope, Parameters.Use.COMPARED)));
      return kind == SqlKind.IN ? in : SqlStdOperatorTable.NOT.createCall(pos, in);
    }
    if (call instanceof SqlOrderBy ordered) {
      SqlNode query = rewrite(ordered.query, scope.lifting(false));
      SqlNodeList keys = (SqlNodeList) rewrite(ordered.orderList, scope.lifting(false));
      return new SqlOrderBy(pos, query, keys, ordered.offset, ordered.fetch);
    }
    if (kind == SqlKind.DOT
        && call.operand(1) instanceof SqlIdentifier member
        && member.isSimple()) {
      return DocumentPaths.member(rewrite(call.operand(0), scope), Name.last(member), pos);
    }
    if (kind == SqlKind.UNNEST) {
      SqlOperator elements = new DocumentCall(DocumentCall.Function.ELEMENTS);
      return call.getOperator()
          .createCall(
              pos,
              each(call.getOperandList(), list -> elements.createCall(pos, rewrite(list, scope))));
    }
    if (kind == SqlKind.AS) {
      names.noteAlias(call.operand(1));
    }
    SqlOperator operator = call.getOperator();
    boolean lifts = operator instanceof KeywayOperator || LIFTS_OPERANDS.contains(kind);
    Scope inner =
        call.isA(SqlKind.QUERY) || lifter.pinsLiteralsOf(call) ? scope.lifting(false) : scope;
    Parameters.Use use = useOfOperands(call);
    SqlCall rewritten =
        operator.createCall(
            call.getFunctionQuantifier(),
            pos,
            each(
                call.getOperandList(),
                item ->
                    lifts || item instanceof SqlDynamicParam
                        ? operand(item, inner, use)
                        : rewrite(item, inner)));
    return operator instanceof KeywayOperator ? rewritten : Aggregates.retype(rewritten);
  }

  /** The query for an EXPLAIN's rows. Its literals stay pinned, since it has a plan of its own. */
  private SqlNode explained(ExplainSubquery explain) {
    StatementShape shape = new StatementShape(source.text(explain.getParserPosition()));
    parameters.delegate(explain.firstParameter(), shape.parameters());
    return Binder.select(
        List.of(SqlIdentifier.star(explain.getParserPosition())),
        relations.explanation(shape, explain),
        null);
  }

  private static Parameters.Use useOfOperands(SqlCall call) {
    if (call.getOperator() instanceof KeywayOperator.Cast
        || (call.getOperator() instanceof FunctionCall own
            && DocumentLiterals.includes(own.function()))
        || SqlStdOperatorTable.IS_NULL.equals(call.getOperator())
        || SqlStdOperatorTable.IS_NOT_NULL.equals(call.getOperator())) {
      return Parameters.Use.CONVERTED;
    }
    if (KeywayOperator.COALESCE.equals(call.getOperator())
        && call.operandCount() == 2
        && call.operand(1) instanceof SqlIdentifier) {
      return Parameters.Use.DEFAULTED;
    }
    return call.isA(COMPARES) ? Parameters.Use.COMPARED : Parameters.Use.COMPUTED;
  }

  private SqlNode operand(SqlNode node, Scope scope, Parameters.Use use) {
    if (node instanceof SqlDynamicParam parameter) {
      return parameters.use(parameter, use);
    }
    SqlNode rewritten = rewrite(node, scope);
    return scope.lifting() && rewritten instanceof SqlLiteral literal
        ? lifter.lift(literal)
        : rewritten;
  }

  /** Turns a date, time or UUID literal into a cast of its text. Calcite's stop at milliseconds. */
  private SqlNode typedLiteral(SqlLiteral literal, Scope scope) {
    String tag =
        literal instanceof SqlUnknownLiteral unknown ? unknown.tag : literal.getTypeName().name();
    ColumnType type =
        switch (tag) {
          case "DATE" -> ColumnType.of(Kind.DATE);
          case "TIME" -> ColumnType.of(Kind.TIME);
          case "TIMESTAMP", "DATETIME" -> ColumnType.of(Kind.TIMESTAMP);
          case "TIMESTAMP WITH TIME ZONE", "TIMESTAMP WITH LOCAL TIME ZONE" ->
              ColumnType.TIMESTAMPTZ;
          case "UUID" -> ColumnType.UUID;
          default -> null;
        };
    if (type == null) {
      return literal;
    }
    SqlParserPos pos = literal.getParserPosition();
    SqlNode text = SqlLiteral.createCharString(String.valueOf(literal.getValue()), pos);
    return new KeywayOperator.Cast(type)
        .createCall(pos, operand(text, scope, Parameters.Use.CONVERTED));
  }

  /** Lists the terms of a chain of ANDs or ORs, which the parser builds as a left-deep tree. */
  private static List<SqlNode> flatten(SqlCall chain) {
    List<SqlNode> terms = new ArrayList<>();
    SqlNode left = chain;
    while (left instanceof SqlCall link && link.getKind() == chain.getKind()) {
      terms.add(link.operand(1));
      left = link.operand(0);
    }
    terms.add(left);
    Collections.reverse(terms);
    return terms;
  }

  private static SqlNode balance(SqlCall chain, List<SqlNode> terms) {
    if (terms.size() == 1) {
      return terms.get(0);
    }
    int half = (terms.size() + 1) / 2;
    return chain
        .getOperator()
        .createCall(
            chain.getParserPosition(),
            balance(chain, terms.subList(0, half)),
            balance(chain, terms.subList(half, terms.size())));
  }

  /** Maps a call's operands, skipping the absent ones, which are null. */
  static List<SqlNode> each(List<SqlNode> nodes, UnaryOperator<SqlNode> change) {
    List<SqlNode> changed = new ArrayList<>(nodes);
    changed.replaceAll(node -> node == null ? node : change.apply(node));
    return changed;
  }
}
