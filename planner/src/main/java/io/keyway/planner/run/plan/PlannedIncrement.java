package io.keyway.planner.run.plan;

import static java.util.Objects.requireNonNull;

import io.keyway.engine.model.AttributeType;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.Constraint;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.Value;
import io.keyway.engine.request.RequestValues;
import io.keyway.engine.store.Filter;
import io.keyway.engine.store.Increment;
import io.keyway.planner.rules.pushdown.PushDownRules;
import io.keyway.planner.rules.pushdown.ReadRel;
import io.keyway.planner.run.explain.KnownValues;
import io.keyway.planner.run.explain.StandIn;
import io.keyway.planner.run.expression.Compiler;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.expression.Expression;
import io.keyway.planner.sql.bind.FunctionCall;
import io.keyway.planner.sql.bind.Relation;
import io.keyway.planner.sql.bind.RexNodes;
import io.keyway.planner.sql.value.Attributes;
import io.keyway.planner.sql.value.SqlValues;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * An UPDATE of one item by its key that adds to numbers, and so can be sent without a read.
 * Whatever would make the result differ from a read and a write, such as a NULL or an overflow,
 * fails the request's condition, and the statement then runs in the ordinary way.
 */
final class PlannedIncrement {
  private static final Map<SqlKind, Filter.Operator> OPERATORS =
      Map.of(
          SqlKind.EQUALS,
          Filter.Operator.EQUAL,
          SqlKind.LESS_THAN,
          Filter.Operator.LESS,
          SqlKind.LESS_THAN_OR_EQUAL,
          Filter.Operator.AT_MOST,
          SqlKind.GREATER_THAN,
          Filter.Operator.GREATER,
          SqlKind.GREATER_THAN_OR_EQUAL,
          Filter.Operator.AT_LEAST);

  /** The most digits on either side of the point, so that a bound is a number that can be sent. */
  private static final int DIGITS = 18;

  /** More would risk the limit on the length of an expression. */
  private static final int MOST_TERMS = 40;

  /** A column, and a value that is the same for the whole statement. */
  private record Term(Column column, Expression value) {}

  private record Sum(Term term, boolean subtracts) {}

  private record Test(Term term, Filter.Operator operator) {}

  private final Table table;
  private final Relation relation;
  private final Compiler compiler;
  private final Map<String, Term> key = new HashMap<>();
  private final List<Test> tests = new ArrayList<>();
  private final List<Sum> sums = new ArrayList<>();
  private final List<Term> constants = new ArrayList<>();

  private PlannedIncrement(Relation relation, Compiler compiler) {
    this.table = relation.table();
    this.relation = relation;
    this.compiler = compiler;
  }

  /**
   * Null unless the update is of that kind. The query gives each item, and then the targets'
   * values.
   */
  static @Nullable PlannedIncrement of(
      TableChange.Update update, RelNode query, Compiler compiler) {
    if (!update.removals().targets().isEmpty()
        || !(query instanceof Project bound)
        || bound.getProjects().stream().noneMatch(PlannedIncrement::isSum)
        || !(PushDownRules.apply(query) instanceof Project project)
        || !(project.getInput() instanceof ReadRel read)
        || read.relation().steering() != Relation.Steering.NONE
        || read.conditions().size() + update.targets().size() > MOST_TERMS) {
      return null;
    }
    PlannedIncrement planned = new PlannedIncrement(read.relation(), compiler);
    boolean fits =
        read.conditions().stream().allMatch(planned::addCondition)
            && IntStream.range(0, update.targets().size())
                .allMatch(
                    i ->
                        planned.addTarget(
                            update.targets().get(i).column(), project.getProjects().get(i + 1)));
    return fits
            && !planned.sums.isEmpty()
            && planned.key.size() == planned.table.primary().key().size()
        ? planned
        : null;
  }

  private static boolean isSum(RexNode node) {
    return node instanceof RexCall call
        && call.getOperator() instanceof FunctionCall own
        && Set.of("+", "-").contains(own.function().name());
  }

  private boolean addCondition(RexNode condition) {
    if (!(condition instanceof RexCall call) || !OPERATORS.containsKey(call.getKind())) {
      return false;
    }
    boolean swapped = RexNodes.field(call.getOperands().get(0)) < 0;
    Term term = term(call, swapped);
    if (term == null) {
      return false;
    }
    Column column = term.column();
    if (table.primary().isKey(column.name())) {
      return call.isA(SqlKind.EQUALS)
          && !column.type().holdsDates()
          && key.putIfAbsent(column.name(), term) == null;
    }
    return isExact(column)
        && tests.add(
            new Test(
                term,
                requireNonNull(
                    OPERATORS.get(swapped ? call.getKind().reverse() : call.getKind()))));
  }

  private boolean addTarget(Column column, RexNode value) {
    if (column.type().kind() == ColumnType.Kind.JSON || isConstrained(column.name())) {
      return false;
    }
    if (RexNodes.isConstant(value)) {
      return table.allIndexes().stream().noneMatch(index -> index.isKey(column.name()))
          && constants.add(new Term(column, compiler.compile(value)));
    }
    if (!isSum(value) || !isExact(column)) {
      return false;
    }
    RexCall sum = (RexCall) value;
    boolean subtracts = sum.getOperator().getName().equals("-");
    Term term = term(sum, !subtracts && RexNodes.field(sum.getOperands().get(0)) < 0);
    return term != null && term.column().equals(column) && sums.add(new Sum(term, subtracts));
  }

  /** Whether a rule needs the column's old or new value before it is written. */
  private boolean isConstrained(String column) {
    return table.primary().isKey(column)
        || table.details().identities().containsKey(column)
        || table.indexes().stream().anyMatch(index -> index.keysTogether() && index.isKey(column))
        || table.details().constraints().stream()
            .anyMatch(
                each ->
                    !(each instanceof Constraint.ForeignKey) && each.columns().contains(column));
  }

  private static boolean isExact(Column column) {
    return column.type().kind().attributeType() == AttributeType.N
        && column.type().kind() != ColumnType.Kind.DOUBLE;
  }

  /** The operands of a call, if they are a column and a constant. */
  private @Nullable Term term(RexCall call, boolean swapped) {
    int field = RexNodes.field(call.getOperands().get(swapped ? 1 : 0));
    RexNode other = call.getOperands().get(swapped ? 0 : 1);
    return field >= 0 && relation.isAttribute(field) && RexNodes.isConstant(other)
        ? new Term(relation.columns().get(field), compiler.compile(other))
        : null;
  }

  /** The increment for an execution's values; null if they need the ordinary way. */
  @Nullable Increment bind(Execution execution) {
    return bind(term -> term.value().eval(Expression.noRow(), execution), null);
  }

  /** The same for EXPLAIN, with a stand-in for each value that is not known. */
  @Nullable Increment sketch(KnownValues known) {
    return bind(term -> known.cell(term.value(), Expression.noRow()), known);
  }

  private @Nullable Increment bind(
      Function<Term, @Nullable Object> cells, @Nullable KnownValues known) {
    Binding binding = new Binding(cells, known);
    try {
      return table.primary().key().stream()
                  .allMatch(name -> binding.addKey(requireNonNull(key.get(name))))
              && sums.stream().allMatch(binding::addSum)
              && tests.stream().allMatch(binding::addTest)
              && constants.stream().allMatch(binding::addConstant)
              && RequestValues.fitsKey(table, table.primary(), binding.increment.key())
          ? binding.increment
          : null;
    } catch (KeywayException e) {
      // The statement fails in the same way, if it finds its item.
      return null;
    }
  }

  /** Fills an increment with one execution's values. Each method says whether its value suits. */
  private static final class Binding {
    private final Increment increment =
        new Increment(
            new ArrayList<>(), new LinkedHashMap<>(), new LinkedHashMap<>(), new ArrayList<>());
    private final Function<Term, @Nullable Object> cells;
    private final @Nullable KnownValues known;

    Binding(Function<Term, @Nullable Object> cells, @Nullable KnownValues known) {
      this.cells = cells;
      this.known = known;
    }

    boolean addKey(Term term) {
      Object cell = cells.apply(term);
      Value value =
          cell instanceof StandIn unknown
              ? standIn(unknown, term)
              : Attributes.toBound(cell, term.column().type());
      return value != null && increment.key().add(value);
    }

    boolean addTest(Test test) {
      Object cell = cells.apply(test.term());
      Value value = cell instanceof StandIn unknown ? standIn(unknown, test.term()) : modest(cell);
      return value != null && require(test.term(), test.operator(), value);
    }

    boolean addConstant(Term term) {
      Object cell = cells.apply(term);
      Value value =
          cell instanceof StandIn unknown
              ? standIn(unknown, term)
              : cell == null ? null : Attributes.assign(cell, term.column());
      increment.assigned().put(term.column().name(), Optional.ofNullable(value));
      return value == null
          ? term.column().nullable()
          : cell instanceof StandIn
              || !(value instanceof Value.N number)
              || modest(number.value()) != null;
    }

    /** The bounds are those between which the sum fits the column. */
    boolean addSum(Sum sum) {
      Term term = sum.term();
      ColumnType type = term.column().type();
      Object cell = cells.apply(term);
      if (cell instanceof StandIn unknown) {
        increment
            .amounts()
            .put(
                term.column().name(),
                ((Value.N)
                        standIn(sum.subtracts() ? unknown.qualified(", negated") : unknown, term))
                    .value());
        return require(
                term,
                Filter.Operator.GREATER,
                standIn(StandIn.of("the lower bound for the sum to fit"), term))
            && require(
                term,
                Filter.Operator.LESS,
                standIn(StandIn.of("the upper bound for the sum to fit"), term));
      }
      Value.N given = cell instanceof Double ? null : modest(cell);
      int scale =
          type.kind() != ColumnType.Kind.DECIMAL
              ? 0
              : type.scale() == ColumnType.UNSPECIFIED ? DIGITS : type.scale();
      if (given == null || given.value().scale() > scale) {
        return false;
      }
      BigDecimal amount = sum.subtracts() ? given.value().negate() : given.value();
      increment.amounts().put(term.column().name(), amount);
      BigDecimal limit = limit(type);
      return require(term, Filter.Operator.GREATER, new Value.N(limit.negate().subtract(amount)))
          && require(term, Filter.Operator.LESS, new Value.N(limit.subtract(amount)));
    }

    /** A magnitude below which every value fits the type. */
    private static BigDecimal limit(ColumnType type) {
      return switch (type.kind()) {
        case TINYINT -> BigDecimal.valueOf(1 << 7);
        case SMALLINT -> BigDecimal.valueOf(1 << 15);
        case INTEGER -> BigDecimal.valueOf(1L << 31);
        default ->
            BigDecimal.TEN.pow(
                type.precision() == ColumnType.UNSPECIFIED
                    ? DIGITS
                    : Math.min(DIGITS, type.precision() - type.scale()));
      };
    }

    private static Value.@Nullable N modest(@Nullable Object cell) {
      Value.N number = cell instanceof Number given ? new Value.N(SqlValues.decimal(given)) : null;
      return number != null
              && number.value().scale() <= DIGITS
              && number.value().precision() - number.value().scale() <= DIGITS
          ? number
          : null;
    }

    private boolean require(Term term, Filter.Operator operator, Value value) {
      return increment
          .conditions()
          .add(new Filter.Comparison(term.column().name(), operator, value));
    }

    private Value standIn(StandIn unknown, Term term) {
      return requireNonNull(known).typed(unknown, term.column().type());
    }
  }
}
