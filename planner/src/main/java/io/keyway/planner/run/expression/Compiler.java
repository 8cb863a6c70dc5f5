package io.keyway.planner.run.expression;

import static java.util.Objects.requireNonNull;

import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.ColumnType.Kind;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.StoredDates;
import io.keyway.engine.store.Cancellation;
import io.keyway.planner.api.Setting;
import io.keyway.planner.sql.ast.Name;
import io.keyway.planner.sql.bind.DocumentCall;
import io.keyway.planner.sql.bind.FunctionCall;
import io.keyway.planner.sql.bind.KeywayOperator;
import io.keyway.planner.sql.bind.RexNodes;
import io.keyway.planner.sql.bind.Types;
import io.keyway.planner.sql.function.JsonNodes;
import io.keyway.planner.sql.function.Type;
import io.keyway.planner.sql.value.Casts;
import io.keyway.planner.sql.value.Document;
import io.keyway.planner.sql.value.LikePattern;
import io.keyway.planner.sql.value.SqlValues;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Turns Calcite's expressions into closures. An operator that Keyway does not implement is refused.
 */
public final class Compiler {
  private static final Object NULL = new Object();

  /** About what a plan keeps for a part of an expression: its closure, and Calcite's node. */
  private static final int NODE_BYTES = 400;

  private static final Set<SqlKind> EQUALITIES =
      EnumSet.of(
          SqlKind.EQUALS,
          SqlKind.NOT_EQUALS,
          SqlKind.IS_DISTINCT_FROM,
          SqlKind.IS_NOT_DISTINCT_FROM);

  private final SlotAllocator slots;
  private final BiFunction<RelNode, ImmutableBitSet, RowSource> queries;
  private final IdentityHashMap<RelNode, Subquery> subqueries = new IdentityHashMap<>();

  /** {@code queries} builds a subquery, of which only some fields are needed. */
  public Compiler(SlotAllocator slots, BiFunction<RelNode, ImmutableBitSet, RowSource> queries) {
    this.slots = slots;
    this.queries = queries;
  }

  public SlotAllocator slots() {
    return slots;
  }

  public List<Expression> compile(List<RexNode> nodes) {
    return nodes.stream().map(this::compile).toList();
  }

  public Expression compile(RexNode original) {
    Cancellation.check();
    slots.weigh(NODE_BYTES);
    RexNode node = RexNodes.withoutIdleCasts(original);
    if (node instanceof RexInputRef column) {
      return Expression.column(column.getIndex());
    }
    if (node instanceof RexDynamicParam parameter) {
      int slot = parameter.getIndex();
      return (row, execution) -> {
        Object value = execution.get(slot);
        return value instanceof UnsetParameter unset ? unset.standIn().get() : value;
      };
    }
    if (node instanceof RexLiteral literal) {
      Object value = Literals.cell(literal);
      return (row, execution) -> value;
    }
    if (node instanceof RexFieldAccess access) {
      return field(access);
    }
    if (node instanceof RexSubQuery query) {
      return subquery(query).as(query, compile(query.getOperands()));
    }
    if (node instanceof RexCall call) {
      if (RexNodes.isVolatile(call)) {
        slots.requireOneThread();
      }
      return RexNodes.isConstant(call) ? once(call(call)) : call(call);
    }
    throw new KeywayException(SqlState.NOT_SUPPORTED, node.getKind() + " is not supported.");
  }

  /** The subquery, compiled once however many access paths evaluate it. */
  public Subquery subquery(RexSubQuery query) {
    Subquery compiled = subqueries.get(query.rel);
    if (compiled == null) {
      Set<SlotAllocator.Outer> reads = new LinkedHashSet<>();
      ImmutableBitSet needed =
          ImmutableBitSet.range(
              query.isA(SqlKind.EXISTS) ? 0 : query.rel.getRowType().getFieldCount());
      RowSource source = slots.watching(reads, () -> queries.apply(query.rel, needed));
      compiled = new Subquery(source, reads, slots);
      subqueries.put(query.rel, compiled);
    } else if (compiled.isCorrelated()) {
      slots.noteOuterRead();
    }
    return compiled;
  }

  private Expression field(RexFieldAccess access) {
    int field = access.getField().getIndex();
    if (access.getReferenceExpr() instanceof RexCorrelVariable variable) {
      return slots.read(new SlotAllocator.Outer(variable.id, field));
    }
    return strict(compile(access.getReferenceExpr()), record -> ((List<?>) record).get(field));
  }

  private Expression call(RexCall call) {
    SqlOperator operator = call.getOperator();
    List<RexNode> nodes = call.getOperands();
    if (KeywayOperator.IN_LIST.equals(operator)) {
      return inList(nodes);
    }
    if (operator instanceof KeywayOperator.Outer outer) {
      return slots.read(new SlotAllocator.Outer(outer.variable(), outer.position()));
    }
    if (operator instanceof KeywayOperator.NextValue next) {
      slots.requireOneThread();
      return (row, execution) -> execution.draw(next.sequence());
    }
    if (KeywayOperator.IN_UTC.equals(operator)) {
      RexCall clock = (RexCall) nodes.get(0);
      return clock(
          requireNonNull(Types.kind(clock.getType())),
          clock,
          execution -> LocalDateTime.ofInstant(execution.instant(), ZoneOffset.UTC));
    }
    List<Expression> operands =
        call.isA(EQUALITIES)
            ? List.of(
                DocumentText.compile(nodes.get(0), nodes.subList(1, 2), this),
                DocumentText.compile(nodes.get(1), nodes.subList(0, 1), this))
            : compile(nodes);
    if (operator instanceof KeywayOperator.Correlated correlated) {
      slots.bind(correlated.variable());
      return correlated(slots.slotOf(correlated.variable()), operands);
    }
    if (call.isA(SqlKind.OR)) {
      return KeyedOr.of(call, requireNonNull(Logic.compile(SqlKind.OR, operands)), this);
    }
    if (operator instanceof DocumentCall document) {
      return DocumentFunctions.compile(document.function(), operands);
    }
    if (operator instanceof FunctionCall function) {
      return FunctionCalls.compile(function.function(), call, operands);
    }
    if (operator instanceof KeywayOperator.Cast cast) {
      return strict(operands.get(0), cell -> cast(cell, cast));
    }
    if (operator instanceof KeywayOperator.Retype) {
      return widened(operands.get(0), call);
    }
    if (KeywayOperator.FILTERED.equals(operator)) {
      return (row, execution) ->
          operands.get(1).holds(row, execution) ? operands.get(0).eval(row, execution) : null;
    }
    if (operator instanceof KeywayOperator) {
      return KeywayOperator.COALESCE.equals(operator)
          ? coalesce(call, operands)
          : Logic.nullIf(operands);
    }
    if (operator instanceof SqlQuantifyOperator quantifier) {
      return Logic.quantified(quantifier, operands);
    }
    if ((call.isA(SqlKind.IS_NULL) || call.isA(SqlKind.IS_NOT_NULL))
        && nodes.get(0).getType().isStruct()) {
      return Logic.everyField(operands.get(0), call.isA(SqlKind.IS_NULL));
    }
    if (call.isA(SqlKind.CASE)) {
      return widened(Logic.cases(operands), call);
    }
    Expression own = Logic.compile(call.getKind(), operands);
    return own == null ? other(call, operands) : own;
  }

  private static Object cast(Object cell, KeywayOperator.Cast cast) {
    try {
      return Casts.cast(cell, cast.target());
    } catch (KeywayException e) {
      if (cast.isLenient()) {
        return cell;
      }
      throw e;
    }
  }

  private static Expression coalesce(RexCall call, List<Expression> operands) {
    Type type = Types.type(call.getType());
    List<Expression> converted = new ArrayList<>(operands);
    for (int i = 0; i < operands.size(); i++) {
      if (type != Type.VARCHAR && Types.type(call.getOperands().get(i).getType()) == Type.VARCHAR) {
        converted.set(i, strict(operands.get(i), type::fromText));
      }
    }
    return widened(Logic.coalesce(converted), call);
  }

  /** For a call that gives one of its operands, which may be of a narrower type than its own. */
  private static Expression widened(Expression choice, RexCall call) {
    Type type = Types.type(call.getType());
    return type == Type.DOUBLE || type == Type.TIMESTAMP ? strict(choice, type::widen) : choice;
  }

  private static Expression correlated(int slot, List<Expression> operands) {
    List<Expression> arguments = Util.skipLast(operands);
    Expression body = Util.last(operands);
    return (row, execution) -> {
      execution.set(slot, Expression.evalAll(arguments, row, execution));
      return body.eval(row, execution);
    };
  }

  private Expression other(RexCall call, List<Expression> operands) {
    return switch (call.getOperator().getName()) {
      case "CAST" -> strict(operands.get(0), cell -> cast(cell, call.getType()));
      case "PI" -> (row, execution) -> Math.PI;
      case "LIKE", "ILIKE" -> like(call, operands);
      case "ROW", "ARRAY" ->
          (row, execution) -> Arrays.asList(Expression.evalAll(operands, row, execution));
      case "CURRENT_TIMESTAMP", "LOCALTIMESTAMP", "NOW" -> clock(Kind.TIMESTAMP, call);
      case "CURRENT_DATE" -> clock(Kind.DATE, call);
      case "CURRENT_TIME", "LOCALTIME" -> clock(Kind.TIME, call);
      case "USER", "CURRENT_USER", "SESSION_USER", "SYSTEM_USER" ->
          (row, execution) -> execution.settings().get(Setting.USER);
      case "CURRENT_SCHEMA" -> (row, execution) -> Name.PUBLIC;
      case "CURRENT_CATALOG", "CURRENT_PATH", "CURRENT_ROLE" -> (row, execution) -> "";
      case "RAND", "RAND_INTEGER" -> random(call, operands);
      case "MAP" ->
          (row, execution) ->
              Casts.cast(
                  JsonNodes.object(
                      Arrays.asList(Expression.evalAll(operands, row, execution)), true),
                  ColumnType.of(Kind.JSON));
      default ->
          throw new KeywayException(
              SqlState.NOT_SUPPORTED,
              call.getOperator().getName().replace("$SLICE", "MULTISET") + " is not supported.");
    };
  }

  /**
   * {@code RAND(seed)} and {@code RAND_INTEGER([seed,] bound)}. A seed starts one sequence in each
   * execution.
   */
  private Expression random(RexCall call, List<Expression> operands) {
    boolean bounded = call.getOperator().getName().equals("RAND_INTEGER");
    Expression generator =
        operands.size() == (bounded ? 1 : 0)
            ? (row, execution) -> ThreadLocalRandom.current()
            : once(strict(operands.get(0), seed -> new Random(Casts.number(seed).longValue())));
    if (!bounded) {
      return strict(generator, random -> ((Random) random).nextDouble());
    }
    return strict(
        List.of(generator, Util.last(operands)),
        (random, bound) -> {
          long limit = Casts.number(bound).longValue();
          if (limit < 1) {
            throw new KeywayException(
                SqlState.OUT_OF_RANGE, "RAND_INTEGER needs a bound of 1 or more.");
          }
          return ((Random) random).nextLong(limit);
        });
  }

  /** The statement's time, to as many digits as an operand asks for. */
  private static Expression clock(Kind kind, RexCall call) {
    return clock(kind, call, Execution::now);
  }

  private static Expression clock(Kind kind, RexCall call, Function<Execution, LocalDateTime> now) {
    int digits =
        call.getOperands().isEmpty()
            ? ColumnType.UNSPECIFIED
            : Math.min(StoredDates.NANO_DIGITS, RexLiteral.intValue(call.getOperands().get(0)));
    ColumnType type = new ColumnType(kind, digits, ColumnType.UNSPECIFIED);
    return (row, execution) -> Casts.cast(now.apply(execution), type);
  }

  /** A cast that Calcite added, or one to an array or a row. */
  private static @Nullable Object cast(@Nullable Object cell, RelDataType type) {
    if (cell instanceof List<?> list && (type.isStruct() || type.getComponentType() != null)) {
      return Arrays.asList(
          IntStream.range(0, list.size())
              .mapToObj(
                  i ->
                      cast(
                          list.get(i),
                          type.isStruct()
                              ? type.getFieldList().get(i).getType()
                              : requireNonNull(type.getComponentType())))
              .toArray());
    }
    if (cell instanceof Document document && type.getComponentType() != null) {
      return cast(document.elements(), type);
    }
    Kind kind = Types.kind(Types.requireStorable(type));
    return cell == null || kind == null ? cell : Casts.cast(cell, ColumnType.of(kind));
  }

  private Expression like(RexCall call, List<Expression> operands) {
    boolean anyCase = call.getOperator().getName().equals("ILIKE");
    List<Expression> parts = operands.subList(1, operands.size());
    Expression pattern =
        (row, execution) -> LikePattern.of(Expression.evalAll(parts, row, execution), anyCase);
    boolean constant = call.getOperands().stream().skip(1).allMatch(RexNodes::isConstant);
    Expression compiled = constant ? once(pattern) : pattern;
    return (row, execution) -> {
      Object cell = operands.get(0).eval(row, execution);
      if (cell == null || !(compiled.eval(row, execution) instanceof LikePattern like)) {
        return null;
      }
      return cell instanceof String text && like.matches(text, execution.control()::check);
    };
  }

  private Expression inList(List<RexNode> nodes) {
    List<RexNode> itemNodes = nodes.subList(1, nodes.size());
    Expression tested = DocumentText.compile(nodes.get(0), itemNodes, this);
    List<Expression> items = compile(itemNodes);
    Expression members =
        (row, execution) ->
            new HashSet<>(SqlValues.rowKey(Expression.evalAll(items, row, execution)));
    return strict(
        List.of(
            tested, itemNodes.stream().allMatch(RexNodes::isConstant) ? once(members) : members),
        (cell, built) -> {
          Set<?> set = (Set<?>) built;
          return set.contains(SqlValues.hashKey(cell))
              ? Boolean.TRUE
              : set.contains(null) ? null : Boolean.FALSE;
        });
  }

  /** Evaluates at most once in an execution. */
  Expression once(Expression expression) {
    int slot = slots.newInheritedSlot();
    return (row, execution) -> {
      Object value = execution.get(slot);
      if (value == null) {
        value = Objects.requireNonNullElse(expression.eval(row, execution), NULL);
        execution.set(slot, value);
      }
      return value == NULL ? null : value;
    };
  }

  /** A function of one value that is NULL when the value is. */
  interface Unary {
    @Nullable Object apply(Object value);
  }

  /** A function of two values that is NULL when either is. */
  interface Binary {
    @Nullable Object apply(Object a, Object b);
  }

  static Expression strict(Expression operand, Unary function) {
    return (row, execution) -> {
      Object value = operand.eval(row, execution);
      return value == null ? null : function.apply(value);
    };
  }

  static Expression strict(List<Expression> operands, Binary function) {
    Expression left = operands.get(0);
    Expression right = operands.get(1);
    return (row, execution) -> {
      Object a = left.eval(row, execution);
      Object b = a == null ? null : right.eval(row, execution);
      return a == null || b == null ? null : function.apply(a, b);
    };
  }
}
