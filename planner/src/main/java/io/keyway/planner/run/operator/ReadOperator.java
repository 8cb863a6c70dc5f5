package io.keyway.planner.run.operator;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.Value;
import io.keyway.engine.store.KeyRange;
import io.keyway.planner.api.RowCursor;
import io.keyway.planner.rules.index.AccessPath;
import io.keyway.planner.rules.index.Attempt;
import io.keyway.planner.rules.index.Bindings;
import io.keyway.planner.rules.index.Candidate;
import io.keyway.planner.rules.index.Choice;
import io.keyway.planner.rules.index.ComparedValues;
import io.keyway.planner.rules.index.CostRule;
import io.keyway.planner.rules.index.IndexChooser;
import io.keyway.planner.rules.index.SparseWarnings;
import io.keyway.planner.rules.index.TableStatistics;
import io.keyway.planner.rules.index.Verdict;
import io.keyway.planner.run.explain.PlanStep;
import io.keyway.planner.run.explain.RequestSource;
import io.keyway.planner.run.expression.Compiler;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.expression.Expression;
import io.keyway.planner.run.expression.MemoryReservation;
import io.keyway.planner.run.usage.KnownRead;
import io.keyway.planner.run.usage.ReadShape;
import io.keyway.planner.sql.ast.Name;
import io.keyway.planner.sql.bind.Relation;
import io.keyway.planner.sql.bind.RexNodes;
import io.keyway.planner.sql.value.Document;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Reads one table, by whichever path {@link IndexChooser} picks for this execution. */
public final class ReadOperator extends Operator {
  private final Table table;
  private final List<RelFieldCollation> order;
  private final LimitOperator.Bounds bounds;

  /** The conditions that do not read the row, and so let all rows through or none. */
  private final CompiledExpressions gates;

  private final CompiledExpressions conditions;
  private final CompiledRead compiled;
  private final int choiceSlot;
  private final int watchSlot;
  private final int batchSlot;
  private final int datesSlot;
  private final int filtersSlot;
  private final Relation relation;

  /** The tuples that a lookup join wants next. */
  private record Batch(List<@Nullable Object[]> tuples) {}

  /** The keys that a join will accept in the next opening, by field. */
  private record Narrowed(Map<Integer, Supplier<Predicate<@Nullable Object>>> keys) {}

  private record Expected(double lookups, List<String> names) {}

  /** The key after which a scan resumes; empty for its first page. */
  private record Start(List<Value> key) {}

  /** No row past {@code bounds} will be asked for. */
  public ReadOperator(TableRead read, LimitOperator.Bounds bounds, Compiler compiler) {
    List<String> names =
        read.relation().columns().stream().map(c -> Name.display(c.name())).toList();
    Map<Boolean, List<RexNode>> invariant =
        read.conditions().stream().collect(Collectors.partitioningBy(RexNodes::isRowInvariant));
    this.table = read.relation().table();
    this.order = read.order();
    this.bounds = bounds;
    this.gates = new CompiledExpressions(requireNonNull(invariant.get(true)), names, compiler);
    this.conditions =
        new CompiledExpressions(requireNonNull(invariant.get(false)), names, compiler);
    this.compiled = new CompiledRead(read, conditions, bounds.fetch() != null, compiler);
    this.choiceSlot = compiler.slots().newSlot();
    this.watchSlot = compiler.slots().newSlot();
    this.batchSlot = compiler.slots().newSlot();
    this.datesSlot = compiler.slots().newSlot();
    this.filtersSlot = compiler.slots().newSlot();
    this.relation = read.relation();
  }

  public boolean canLookUp() {
    return compiled.canLookUp();
  }

  public Table table() {
    return table;
  }

  public ReadShape shape() {
    return ReadShape.of(compiled.fullRequest());
  }

  public KnownRead known(Execution execution) {
    return new KnownRead(
        bounds.isKnown(execution) ? bounds.estimateEnd(execution) : null,
        compiled.knownTests(execution));
  }

  /** Whether any execution can have {@link #sparseWarnings}. */
  public boolean mayWarn() {
    return compiled.mayWarn();
  }

  /** What to say of the indexes that it passes over, if the plan scans its table. */
  public List<String> sparseWarnings(Execution execution) {
    return singleGet(execution) == null ? SparseWarnings.of(choice(execution)) : List.of();
  }

  boolean isSmall(Execution execution) {
    return CostRule.isSmall(statistics(execution).of(table.primary()));
  }

  /** Gives a lookup the tuples to read next. */
  void supply(List<@Nullable Object[]> tuples, Execution execution) {
    execution.set(batchSlot, new Batch(tuples));
  }

  /** Makes a scan go through the table in one order, from just past a key. */
  void startAfter(List<Value> key, Execution execution) {
    execution.set(batchSlot, new Start(key));
  }

  /** Tells a lookup how many tuples to price in {@link #explain}, and what their values are. */
  void expect(double lookups, List<String> names, Execution execution) {
    execution.set(batchSlot, new Expected(lookups, names));
  }

  /** Made once in an execution, however often it is opened. For a lookup, it prices one tuple. */
  Choice choice(Execution execution) {
    Choice choice = (Choice) execution.get(choiceSlot);
    if (choice == null) {
      choice =
          compiled
              .chooser(execution)
              .choose(bindings(execution), statistics(execution), execution.settings());
      execution.set(choiceSlot, choice);
    }
    return choice;
  }

  @Override
  public double estimate(Execution execution) {
    return singleGet(execution) == null ? choice(execution).rows() : 1;
  }

  @Override
  boolean givesOrder(Execution execution) {
    return singleGet(execution) != null || choice(execution).givesOrder();
  }

  @Override
  boolean mayStopEarly(Execution execution) {
    return givesOrder(execution) || choice(execution).attempt() != null;
  }

  /** One date can have several spellings, and so be in several partitions. */
  @Override
  ImmutableBitSet dividedBy(Execution execution) {
    if (singleGet(execution) != null || !choice(execution).isScan()) {
      return ImmutableBitSet.of();
    }
    List<Column> key =
        choice(execution).reads().get(0).path().index().partitionKey().stream()
            .map(table::column)
            .toList();
    return key.stream()
            .allMatch(column -> relation.columns().contains(column) && !column.type().holdsDates())
        ? ImmutableBitSet.of(Lists.transform(key, relation.columns()::indexOf))
        : ImmutableBitSet.of();
  }

  @Override
  void narrow(int field, Supplier<Predicate<@Nullable Object>> keys, Execution execution) {
    if (relation.isAttribute(field) && bounds.equals(LimitOperator.Bounds.NONE)) {
      Narrowed all =
          execution.get(filtersSlot) instanceof Narrowed known
              ? known
              : new Narrowed(new TreeMap<>());
      all.keys().put(field, keys);
      execution.set(filtersSlot, all);
    }
  }

  /** It serves one key range that needs no test and no merging, as most reads by key are. */
  @Override
  PickedRows picking(Pick pick) {
    Map<AccessPath, RowBuilder> builders = compiled.buildersFor(pick);
    if (builders.isEmpty() || !gates.nodes().isEmpty()) {
      return PickedRows.NEVER;
    }
    return execution -> {
      if (execution.get(batchSlot) != null || execution.get(filtersSlot) != null) {
        return null;
      }
      AccessPath path = singleGet(execution);
      List<KeyRange> ranges;
      if (path != null) {
        ranges = requireNonNull(path.key()).ranges(keyValues(execution));
      } else {
        Choice choice = allowed(execution);
        if (choice.reads().size() > 1 || choice.attempt() != null) {
          return null;
        }
        path = choice.reads().get(0).path();
        ranges = choice.reads().get(0).ranges();
      }
      RowBuilder builder = builders.get(path);
      return builder == null || ranges == null || ranges.size() != 1
          ? null
          : new PathReader(path, builder, null, null, bindings(execution), execution)
              .read(ranges.get(0), execution);
    };
  }

  @Override
  RowCursor rows(Execution execution) {
    Narrowed narrowed = (Narrowed) execution.get(filtersSlot);
    execution.set(filtersSlot, null);
    if (!gates.holds(Expression.noRow(), execution)) {
      return RowCursors.EMPTY;
    }
    AccessPath singleGet = singleGet(execution);
    if (singleGet != null) {
      return read(singleGet, null, reader(singleGet, null, null, execution), execution);
    }
    Choice choice = allowed(execution);
    if (choice.reads().size() > 1) {
      Predicate<Item> isNew = eachItemOnce(execution);
      return RowCursors.concat(
          choice.reads(),
          side ->
              side.equals(choice.reads().get(0))
                  ? read(side, isNew, null, execution)
                  : readOn(side, isNew, execution));
    }
    Attempt attempt = choice.attempt();
    if (attempt != null) {
      return attempt(attempt, choice.givesOrder(), execution);
    }
    Candidate read = choice.reads().get(0);
    PathReader reader = reader(read.path(), null, null, execution);
    if (narrowed != null && choice.isScan() && !isSmall(execution)) {
      reader.narrow(
          narrowed.keys().entrySet().stream()
              .map(
                  key ->
                      new JoinFilter(
                          new ItemDecoder(relation, ImmutableBitSet.of(key.getKey())),
                          key.getKey(),
                          key.getValue().get()))
              .toList());
    }
    return read(read, reader, execution);
  }

  /** A test that each item passes only the first time. */
  private Predicate<Item> eachItemOnce(Execution execution) {
    MemoryReservation reservation = execution.hold(this);
    Set<List<@Nullable Object>> seen = new HashSet<>();
    return item ->
        reservation.isNew(table.keyOf(item).stream().map(Document::cell).toArray(), seen);
  }

  /**
   * The attempt's rows and then, if it was given up, the fallback's rows that it had not reached.
   */
  private RowCursor attempt(Attempt attempt, boolean inOrder, Execution execution) {
    SpendingWatch watch =
        new SpendingWatch(
            attempt,
            statistics(execution).of(table.primary()),
            execution.settings().readsStrongly(attempt.read().path().index()));
    execution.set(watchSlot, watch);
    Predicate<Item> isNew = eachItemOnce(execution);
    Supplier<RowCursor> first = () -> read(attempt.read(), isNew, watch, execution);
    Supplier<RowCursor> rest =
        () -> {
          Candidate fallback = watch.givenUpFor();
          if (fallback == null) {
            return RowCursors.EMPTY;
          }
          RowCursor rows = readOn(fallback, isNew, execution);
          return inOrder && !fallback.path().givesOrder()
              ? SortOperator.firstRows(
                  rows, order, bounds.end(execution), execution.hold(compiled), execution)
              : rows;
        };
    return RowCursors.concat(List.of(first, rest), Supplier::get);
  }

  private RowCursor read(
      Candidate read,
      @Nullable Predicate<Item> isNew,
      @Nullable SpendingWatch watch,
      Execution execution) {
    return read(read, reader(read.path(), isNew, watch, execution), execution);
  }

  /** Reads a path after another has been read for the same call. */
  private RowCursor readOn(Candidate read, Predicate<Item> isNew, Execution execution) {
    PathReader reader = reader(read.path(), isNew, null, execution);
    reader.continues();
    return read(read, reader, execution);
  }

  private RowCursor read(Candidate read, PathReader reader, Execution execution) {
    AccessPath path = read.path();
    if (execution.get(batchSlot) instanceof Start start) {
      return RowCursors.counted(
          path,
          execution,
          e -> start.key().isEmpty() ? reader.scan(0, 1, e) : reader.scanAfter(start.key()));
    }
    return path.isKeyed()
        ? read(path, read.ranges(), reader, execution)
        : RowCursors.counted(path, execution, e -> reader.scan(read, e));
  }

  private RowCursor read(
      AccessPath path, @Nullable List<KeyRange> known, PathReader reader, Execution execution) {
    List<KeyRange> ranges =
        known == null ? requireNonNull(path.key()).ranges(keyValues(execution)) : known;
    return RowCursors.counted(
        path, execution, e -> reader.read(ranges, !(e.get(batchSlot) instanceof Batch)));
  }

  private List<ComparedValues> keyValues(Execution execution) {
    ConditionTranslator translator = compiled.translator();
    return execution.get(batchSlot) instanceof Batch batch
        ? Lists.transform(batch.tuples(), tuple -> translator.values(tuple, execution))
        : List.of(translator.values(Expression.noRow(), execution));
  }

  private PathReader reader(
      AccessPath path,
      @Nullable Predicate<Item> isNew,
      @Nullable SpendingWatch watch,
      Execution execution) {
    return new PathReader(
        path, compiled.builder(path), isNew, watch, bindings(execution), execution);
  }

  private @Nullable AccessPath singleGet(Execution execution) {
    return compiled.chooser(execution).singleGet(statistics(execution));
  }

  private Bindings bindings(Execution execution) {
    return compiled.bindings(execution, bounds.estimateEnd(execution));
  }

  private TableStatistics statistics(Execution execution) {
    return new StoreStatistics(table, execution, datesSlot);
  }

  private RequestSource requests(Candidate read, boolean gatesHold, Execution execution) {
    return new PathRequests(
        read,
        compiled,
        gatesHold ? List.of() : gates.nodes(),
        execution.get(batchSlot) instanceof Expected expected ? expected.names() : List.of(),
        conditions.text(execution),
        bounds.isKnown(execution) ? (double) bounds.end(execution) : Double.POSITIVE_INFINITY,
        choice(execution),
        execution.get(batchSlot) instanceof Start,
        execution);
  }

  private Choice allowed(Execution execution) {
    Choice choice = choice(execution);
    if (choice.isRefused()) {
      throw choice.refusal();
    }
    return choice;
  }

  @Override
  public PlanStep explain(Execution execution) {
    boolean decided = execution.isBound() && gates.nodes().stream().allMatch(RexNodes::isConstant);
    if (decided && !gates.holds(Expression.noRow(), execution)) {
      return PlanStep.of(this, "No rows: the WHERE is never true", List.of())
          .withFilter(gates.condition(execution));
    }
    List<Verdict> verdicts =
        execution.get(watchSlot) instanceof SpendingWatch watch
            ? allowed(execution).verdictsAfterAttempt(watch.givenUpFor())
            : allowed(execution).verdicts();
    double times = execution.get(batchSlot) instanceof Expected expected ? expected.lookups() : 1;
    return new ReadSteps(
            compiled.translator(),
            gates.nodes(),
            conditions.text(execution),
            bindings(execution),
            times,
            read -> requests(read, decided, execution))
        .of(this, verdicts, execution.get(watchSlot) != null)
        .withInputs(gates.subquerySteps(execution))
        .withInputs(conditions.subquerySteps(execution));
  }
}
