package io.keyway.planner.run.plan;

import io.keyway.engine.model.Index;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.planner.rules.keyparts.KeyPartOrder;
import io.keyway.planner.rules.pushdown.ColumnOrigin;
import io.keyway.planner.rules.pushdown.PushDownRules;
import io.keyway.planner.rules.pushdown.ReadRel;
import io.keyway.planner.run.expression.Compiler;
import io.keyway.planner.run.expression.SlotAllocator;
import io.keyway.planner.run.operator.AggregateOperator;
import io.keyway.planner.run.operator.CompiledExpressions;
import io.keyway.planner.run.operator.FilterOperator;
import io.keyway.planner.run.operator.HashedReadOperator;
import io.keyway.planner.run.operator.LimitOperator;
import io.keyway.planner.run.operator.MinMaxOperator;
import io.keyway.planner.run.operator.Operator;
import io.keyway.planner.run.operator.ProjectOperator;
import io.keyway.planner.run.operator.ReadOperator;
import io.keyway.planner.run.operator.RecursiveUnionOperator;
import io.keyway.planner.run.operator.SetOperator;
import io.keyway.planner.run.operator.SortOperator;
import io.keyway.planner.run.operator.SystemReadOperator;
import io.keyway.planner.run.operator.SystemTable;
import io.keyway.planner.run.operator.TableRead;
import io.keyway.planner.run.operator.UnnestOperator;
import io.keyway.planner.run.operator.ValuesOperator;
import io.keyway.planner.run.operator.WindowFunction;
import io.keyway.planner.run.operator.WindowOperator;
import io.keyway.planner.sql.bind.Relation;
import io.keyway.planner.sql.bind.RexNodes;
import io.keyway.planner.sql.bind.Types;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.TableSpool;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Builds one statement's operators. Rows keep every column, but only those needed above are filled.
 */
final class OperatorBuilder {
  /** Builds the table read that lies beneath a chain of select lists and filters. */
  interface Reads {
    Operator read(ReadRel rel, ImmutableBitSet needed);
  }

  private final Compiler compiler;
  private final JoinBuilder joins;
  private final Reads plain = this::repeatable;
  private final List<ReadOperator> reads = new ArrayList<>();
  private final ReadGraphBuilder graph = new ReadGraphBuilder();

  OperatorBuilder(JoinSizes sizes, SlotAllocator slots) {
    this.compiler = new Compiler(slots, this::query);
    this.joins = new JoinBuilder(this, sizes);
  }

  Compiler compiler() {
    return compiler;
  }

  /** The operator for a whole query or subquery. */
  Operator query(RelNode query) {
    return query(query, all(query));
  }

  Operator query(RelNode query, ImmutableBitSet needed) {
    RelNode pushed = PushDownRules.apply(query);
    graph.joins(pushed);
    return build(pushed, needed);
  }

  ReadGraphBuilder graph() {
    return graph;
  }

  Operator build(RelNode rel, ImmutableBitSet needed) {
    return build(rel, needed, plain);
  }

  Operator build(RelNode rel, ImmutableBitSet needed, Reads reads) {
    if (rel instanceof ReadRel read) {
      Sort sort = read.sort();
      if (sort == null) {
        return reads.read(read, needed);
      }
      Operator byParts = sortedByKeyParts(sort, read.sorted(null, null), needed);
      return byParts != null
          ? byParts
          : sorted(sort, read, reads.read(read, withKeys(needed, sort)), true);
    }
    if (rel instanceof Project project) {
      return project(project, needed, reads);
    }
    if (rel instanceof Filter filter) {
      CompiledExpressions conditions =
          code(RexNodes.conjuncts(filter.getCondition()), filter.getInput());
      return new FilterOperator(
          filter.getInput() instanceof TableScan scan
              ? unstored(scan, RexNodes.conjuncts(filter.getCondition()))
              : build(filter.getInput(), needed.union(conditions.reads()), reads),
          conditions);
    }
    if (rel instanceof Sort sort) {
      Operator byParts = sortedByKeyParts(sort, sort.getInput(), needed);
      return byParts != null
          ? byParts
          : sorted(sort, sort.getInput(), build(sort.getInput(), withKeys(needed, sort)), false);
    }
    if (rel instanceof LogicalJoin join) {
      return joins.build(join, needed);
    }
    if (rel instanceof Correlate lateral) {
      return joins.lateral(lateral, needed);
    }
    if (rel instanceof LogicalAggregate aggregate) {
      return aggregate(aggregate);
    }
    if (rel instanceof SetOp operation) {
      ImmutableBitSet compared =
          operation.kind == SqlKind.UNION && operation.all ? needed : all(rel);
      return new SetOperator(
          operation.kind,
          operation.all,
          rel.getInputs().stream().map(in -> build(in, compared)).toList(),
          RelOptUtil.getFieldTypeList(rel.getRowType()).stream().map(Types::type).toList());
    }
    return source(rel);
  }

  private Operator source(RelNode rel) {
    if (rel instanceof LogicalValues values) {
      return new ValuesOperator(
          values.getTuples().stream()
              .map(row -> compiler.compile(List.<RexNode>copyOf(row)))
              .toList(),
          List.of());
    }
    if (rel instanceof TableScan scan) {
      return unstored(scan, List.of());
    }
    if (rel instanceof RepeatUnion repeat && repeat.getSeedRel() instanceof TableSpool seed) {
      String name = Util.last(seed.getTable().getQualifiedName());
      RelNode step = repeat.getIterativeRel().getInput(0);
      return new RecursiveUnionOperator(
          build(seed.getInput(), all(rel)),
          build(step, all(rel)),
          repeat.all,
          compiler.slots().slotOf(name));
    }
    if (rel instanceof Uncollect unnest) {
      List<Integer> fields =
          unnest.getInput().getRowType().getFieldList().stream()
              .map(list -> list.getType().getComponentType())
              .map(element -> element != null && element.isStruct() ? element.getFieldCount() : 0)
              .toList();
      return new UnnestOperator(
          build(unnest.getInput(), all(unnest.getInput())), fields, unnest.withOrdinality);
    }
    throw new KeywayException(
        SqlState.NOT_SUPPORTED,
        "Keyway does not run MATCH_RECOGNIZE, ASOF joins, TABLESAMPLE, MULTISET or table functions (%s)."
            .formatted(rel.getRelTypeName()));
  }

  /** The read of a system table, or of a recursive query's last round, under these conditions. */
  private Operator unstored(TableScan scan, List<RexNode> conditions) {
    Relation relation = scan.getTable().unwrap(Relation.class);
    if (relation == null) {
      String name = Util.last(scan.getTable().getQualifiedName());
      compiler.slots().noteOuterRead();
      return RecursiveUnionOperator.lastRound(name, compiler.slots().slotOf(name));
    }
    compiler.slots().requireOneThread();
    String schema = relation.schema().isEmpty() ? "" : relation.schema() + ".";
    return new SystemReadOperator(
        "List " + schema + relation.name(), (SystemTable) relation.system(), conditions, compiler);
  }

  /** A read, ready to be repeated cheaply if it depends on an outer row. */
  private Operator repeatable(ReadRel rel, ImmutableBitSet needed) {
    ReadOperator each = read(rel, needed, List.of());
    List<RexNode> outer = rel.conditions().stream().filter(RexNodes::readsOuterRow).toList();
    List<JoinCondition> comparisons =
        outer.stream()
            .map(condition -> JoinCondition.of(condition, all(rel)))
            .filter(found -> found != null && !RexNodes.readsOuterRow(found.own()))
            .toList();
    if (comparisons.isEmpty()) {
      return each;
    }
    List<RexNode> others =
        rel.conditions().stream().filter(condition -> !outer.contains(condition)).toList();
    TableRead whole =
        new TableRead(
            rel.relation(),
            others,
            needed.union(RexNodes.columns(outer)),
            List.of(),
            null,
            List.of());
    ReadOperator once = newRead(whole, LimitOperator.Bounds.NONE);
    graph.hashed(rel, once);
    return new HashedReadOperator(each, once, search(comparisons, rel), code(outer, rel));
  }

  private HashedReadOperator.Search search(List<JoinCondition> comparisons, ReadRel rel) {
    List<JoinCondition> keys = comparisons.stream().filter(JoinCondition::isKey).toList();
    List<JoinCondition> ranges = comparisons.stream().filter(each -> !each.isKey()).toList();
    List<RexNode> sorted = ranges.stream().limit(1).map(JoinCondition::own).toList();
    List<JoinCondition> bounds =
        ranges.stream().filter(each -> sorted.contains(each.own())).toList();
    return new HashedReadOperator.Search(
        code(keys.stream().map(JoinCondition::own).toList(), rel),
        code(keys.stream().map(JoinCondition::other).toList(), rel),
        code(sorted, rel),
        bounds.stream().map(JoinCondition::kind).toList(),
        code(bounds.stream().map(JoinCondition::other).toList(), rel));
  }

  ReadOperator read(ReadRel rel, ImmutableBitSet needed, List<RexNode> lookup) {
    Sort sort = rel.sort();
    KeyPartOrder parts = rel.partOrder();
    List<RelFieldCollation> stated =
        sort == null ? List.of() : sort.getCollation().getFieldCollations();
    List<RelFieldCollation> order = parts == null ? stated : parts.keys();
    ImmutableBitSet output = needed.union(ImmutableBitSet.of(RelCollations.ordinals(order)));
    TableRead read = new TableRead(rel.relation(), rel.conditions(), output, order, parts, lookup);
    return graph.read(
        rel, () -> newRead(read, sort == null ? LimitOperator.Bounds.NONE : bounds(sort)));
  }

  private ReadOperator newRead(TableRead read, LimitOperator.Bounds bounds) {
    ReadOperator operator = new ReadOperator(read, bounds, compiler);
    reads.add(operator);
    return operator;
  }

  /** Every table read built so far, including those that an execution may choose against. */
  List<ReadOperator> reads() {
    return reads;
  }

  private CompiledExpressions code(List<RexNode> nodes, RelNode input) {
    return new CompiledExpressions(nodes, ColumnNames.of(input), compiler);
  }

  /**
   * A sort of one table's rows by parts of its keys, which the read is told of so that a key may
   * give that order. Null for any other sort.
   */
  private @Nullable Operator sortedByKeyParts(Sort sort, RelNode input, ImmutableBitSet needed) {
    List<RelFieldCollation> order = sort.getCollation().getFieldCollations();
    List<RexNode> values = new ArrayList<>();
    for (RelFieldCollation key : order) {
      ColumnOrigin origin = ColumnOrigin.of(input, key.getFieldIndex());
      if (origin == null) {
        return null;
      }
      values.add(origin.value());
    }
    KeyPartOrder keys =
        belowProjects(input) instanceof ReadRel read && !order.isEmpty()
            ? KeyPartOrder.of(read.known(), values, order)
            : null;
    if (keys == null || (keys.ties() != null && sort.fetch == null)) {
      return null;
    }
    Reads inOrder = (read, fields) -> repeatable(read.sorted(sort, keys), fields);
    return sorted(sort, input, build(input, withKeys(needed, sort), inOrder), true);
  }

  private static RelNode belowProjects(RelNode rel) {
    return rel instanceof Project project ? belowProjects(project.getInput()) : rel;
  }

  /** If the order was pushed down, the read beneath the rows knows of it. */
  private Operator sorted(Sort sort, RelNode input, Operator rows, boolean pushedDown) {
    List<RelFieldCollation> order = sort.getCollation().getFieldCollations();
    LimitOperator.Bounds bounds = bounds(sort);
    return LimitOperator.of(
        order.isEmpty()
            ? rows
            : new SortOperator(rows, order, ColumnNames.of(input), bounds, pushedDown),
        bounds);
  }

  private LimitOperator.Bounds bounds(Sort sort) {
    return new LimitOperator.Bounds(
        sort.offset == null ? null : compiler.compile(sort.offset),
        sort.fetch == null ? null : compiler.compile(sort.fetch));
  }

  private Operator project(Project project, ImmutableBitSet needed, Reads reads) {
    RelNode input = project.getInput();
    int inputWidth = input.getRowType().getFieldCount();
    int width = project.getProjects().size();
    if (width == inputWidth
        && needed.asList().stream()
            .allMatch(i -> RexNodes.field(project.getProjects().get(i)) == i)) {
      return build(input, needed, reads);
    }
    List<RexOver> windows = new ArrayList<>();
    RexShuttle afterWindows =
        new RexShuttle() {
          @Override
          public RexNode visitOver(RexOver over) {
            if (!windows.contains(over)) {
              windows.add(over);
            }
            return new RexInputRef(inputWidth + windows.indexOf(over), over.getType());
          }
        };
    List<RexNode> nodes =
        afterWindows.apply(needed.asList().stream().map(project.getProjects()::get).toList());
    List<WindowFunction> functions =
        windows.stream()
            .map(over -> new WindowFunction(over, parts -> code(parts, input)))
            .toList();
    List<String> names = new ArrayList<>(ColumnNames.of(input));
    windows.forEach(over -> names.add(ColumnNames.of(over)));
    CompiledExpressions values = new CompiledExpressions(nodes, names, compiler);
    ImmutableBitSet read =
        functions.stream()
            .map(f -> f.inputs().reads())
            .reduce(values.reads().intersect(all(input)), ImmutableBitSet::union);
    Operator rows = build(input, read, reads);
    return new ProjectOperator(
        functions.isEmpty() ? rows : new WindowOperator(rows, functions, inputWidth),
        values,
        needed,
        width);
  }

  private Operator aggregate(LogicalAggregate aggregate) {
    RelNode input = aggregate.getInput();
    Operator whole =
        new AggregateOperator(
            build(input, ImmutableBitSet.of(RelOptUtil.getAllFields(aggregate))),
            aggregate.getGroupSet(),
            aggregate.getGroupSets(),
            aggregate.getAggCallList(),
            ColumnNames.of(input));
    List<Extreme> extremes = new ArrayList<>();
    for (AggregateCall call : aggregate.getAggCallList()) {
      ColumnOrigin origin = extremeOf(aggregate, call);
      if (origin == null) {
        return whole;
      }
      extremes.add(new Extreme(origin, call.getAggregation().getKind() == SqlKind.MAX));
    }
    if (extremes.isEmpty()) {
      return whole;
    }
    if (extremes.stream().allMatch(Extreme::isOfColumn)) {
      graph.extremes(
          extremes.get(0).origin().read(), extremes.stream().map(Extreme::order).toList());
    }
    return extremes.stream().allMatch(extreme -> extreme.origin().isKey(Index::sortKey))
        ? new MinMaxOperator(
            graph.unnoted(() -> extremes.stream().map(e -> query(e.first())).toList()), whole)
        : whole;
  }

  /** What a call is the MIN or MAX of, if that is a value of one table's rows. */
  private static @Nullable ColumnOrigin extremeOf(LogicalAggregate aggregate, AggregateCall call) {
    SqlKind kind = call.getAggregation().getKind();
    boolean simple =
        (kind == SqlKind.MIN || kind == SqlKind.MAX)
            && !call.hasFilter()
            && aggregate.getGroupSets().equals(List.of(ImmutableBitSet.of()))
            && belowProjects(aggregate.getInput()) instanceof ReadRel;
    return simple ? ColumnOrigin.of(aggregate.getInput(), call.getArgList().get(0)) : null;
  }

  private static ImmutableBitSet withKeys(ImmutableBitSet needed, Sort sort) {
    return needed.union(ImmutableBitSet.of(sort.getCollation().getKeys()));
  }

  static ImmutableBitSet all(RelNode rel) {
    return ImmutableBitSet.range(rel.getRowType().getFieldCount());
  }
}
