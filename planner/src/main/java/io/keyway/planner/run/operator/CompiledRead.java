package io.keyway.planner.run.operator;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import io.keyway.engine.model.Item;
import io.keyway.planner.rules.index.AccessPath;
import io.keyway.planner.rules.index.Bindings;
import io.keyway.planner.rules.index.ComparedValues;
import io.keyway.planner.rules.index.Condition;
import io.keyway.planner.rules.index.IndexChooser;
import io.keyway.planner.rules.index.ReadRequest;
import io.keyway.planner.rules.index.SparseWarnings;
import io.keyway.planner.rules.keyparts.KnownConditions;
import io.keyway.planner.run.expression.Compiler;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.expression.Expression;
import io.keyway.planner.run.expression.SqlText;
import io.keyway.planner.sql.bind.Relation;
import io.keyway.planner.sql.bind.RexNodes;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** The part of a {@link ReadOperator} that is built once: its choosers, and code for each path. */
final class CompiledRead {
  /** A condition that can be tested on a sampled item, since it reads nothing else. */
  private record SampleTest(ItemDecoder columns, Expression condition) {}

  /** About what a plan keeps for a path, and for each of its columns and conditions. */
  private static final int PATH_BYTES = 4000;

  private static final int PART_BYTES = 400;

  private final Relation relation;
  private final ConditionTranslator translator;
  private final OptionalFilters optionalFilters;
  private final Map<AccessPath, RowBuilder> builders = new HashMap<>();
  private final IdentityHashMap<Condition, SampleTest> sampleTests = new IdentityHashMap<>();

  /** {@code conditions} take the place of the read's own. */
  CompiledRead(TableRead read, CompiledExpressions conditions, boolean limited, Compiler compiler) {
    ConditionTranslator terms = new ConditionTranslator(read.relation(), compiler);
    this.relation = read.relation();
    this.translator = terms;
    List<ReadRequest.SortKey> order =
        read.order().stream()
            .map(
                key ->
                    new ReadRequest.SortKey(
                        terms.name(key.getFieldIndex()), key.getDirection().isDescending()))
            .toList();
    this.optionalFilters =
        new OptionalFilters(
            conditions.nodes(),
            relation,
            compiler,
            nodes -> new IndexChooser(request(read, nodes, order, limited)));
    IdentityHashMap<RexNode, Expression> known = new IdentityHashMap<>();
    Streams.forEachPair(conditions.nodes().stream(), conditions.expressions().stream(), known::put);
    Function<RexNode, Expression> compiled = node -> known.computeIfAbsent(node, compiler::compile);
    for (IndexChooser chooser : optionalFilters.all()) {
      for (AccessPath path : chooser.paths()) {
        compiler
            .slots()
            .weigh(
                PATH_BYTES
                    + (long) PART_BYTES
                        * (read.output().cardinality() + path.request().conditions().size()));
        builders.put(path, new RowBuilder(read, path, chooser.request(), terms, compiled));
        path.request().conditions().forEach(condition -> addSampleTest(condition, compiled));
      }
    }
  }

  private ReadRequest request(
      TableRead read, List<RexNode> nodes, List<ReadRequest.SortKey> order, boolean limited) {
    List<RexNode> supplied =
        IntStream.range(0, read.joinKeys().size())
            .mapToObj(position -> SqlText.equalsSupplied(read.joinKeys().get(position), position))
            .toList();
    KnownConditions stated = new KnownConditions(relation, nodes);
    List<RexNode> conditions = Stream.concat(nodes.stream(), stated.inferred().stream()).toList();
    KnownConditions joined = new KnownConditions(relation, conditions).and(supplied);
    List<RexNode> keys = Stream.concat(supplied.stream(), joined.inferred().stream()).toList();
    KnownConditions known = joined.and(keys);
    return new ReadRequest(
        relation.table(),
        conditions.stream().map(node -> translator.translate(node, known)).toList(),
        keys.stream()
            .map(key -> translator.translate(key, known))
            .filter(key -> key.mentions(c -> c.source() == Condition.Source.JOIN))
            .toList(),
        relation.attributesFor(read.output()),
        order,
        read.orderKind(),
        limited,
        new ReadRequest.Hint(relation.steering(), relation.index()));
  }

  boolean mayWarn() {
    return optionalFilters.all().stream().anyMatch(SparseWarnings::arePossible);
  }

  IndexChooser chooser(Execution execution) {
    return optionalFilters.chooser(execution);
  }

  /** Whether some key can look up the values that a join supplies. */
  boolean canLookUp() {
    return optionalFilters.all().stream().anyMatch(IndexChooser::hasKeyedPath)
        && optionalFilters.all().stream().noneMatch(each -> each.request().joinKeys().isEmpty());
  }

  boolean hasOptionalFilters() {
    return optionalFilters.all().size() > 1;
  }

  RowBuilder builder(AccessPath path) {
    return requireNonNull(builders.get(path));
  }

  /** Builders of picked rows, for the keyed paths that test nothing and give their order whole. */
  Map<AccessPath, RowBuilder> buildersFor(Operator.Pick pick) {
    Map<AccessPath, RowBuilder> picking = new HashMap<>();
    if (pick.fields().stream().allMatch(relation::isAttribute)) {
      ItemDecoder decoder = new ItemDecoder(relation, pick);
      builders.forEach(
          (path, builder) -> {
            if (path.isKeyed()
                && path.checks().isEmpty()
                && (path.givesOrder() || path.orderedKeys() == 0)) {
              picking.put(path, new RowBuilder(builder, decoder, pick.width()));
            }
          });
    }
    return picking;
  }

  ConditionTranslator translator() {
    return translator;
  }

  /** An execution's values, as index choice asks for them. */
  Bindings bindings(Execution execution, double limit) {
    return new Bindings() {
      @Override
      public @Nullable ComparedValues constants() {
        return execution.isBound() ? translator.values(Expression.noRow(), execution) : null;
      }

      @Override
      public double listed(Condition.Comparison comparison) {
        return translator.listed(comparison, execution);
      }

      @Override
      public @Nullable Predicate<Item> test(Condition condition) {
        SampleTest test = execution.isBound() ? sampleTests.get(condition) : null;
        return test == null ? null : item -> passes(item, test, execution);
      }

      @Override
      public double limit() {
        return limit;
      }
    };
  }

  /** The request when every optional filter is in use. */
  ReadRequest fullRequest() {
    return optionalFilters.all().get(0).request();
  }

  /** Tests of those conditions of {@link #fullRequest} whose values are known, by position. */
  Map<Integer, Predicate<Item>> knownTests(Execution execution) {
    Predicate<RexNode> isUnbound =
        node ->
            node instanceof RexDynamicParam slot
                && Execution.UNBOUND.equals(execution.get(slot.getIndex()));
    List<Condition> conditions = fullRequest().conditions();
    Map<Integer, Predicate<Item>> tests = new HashMap<>();
    for (int i = 0; i < conditions.size(); i++) {
      SampleTest test = sampleTests.get(conditions.get(i));
      if (test != null && !RexNodes.contains(translator.sql(conditions.get(i)), isUnbound)) {
        tests.put(i, item -> passes(item, test, execution));
      }
    }
    return tests;
  }

  private void addSampleTest(Condition condition, Function<RexNode, Expression> compiled) {
    if (sampleTests.containsKey(condition)) {
      return;
    }
    RexNode node = translator.sql(condition);
    if (RexNodes.readsOnlyItsRow(node)) {
      sampleTests.put(
          condition,
          new SampleTest(new ItemDecoder(relation, RexNodes.columns(node)), compiled.apply(node)));
    }
  }

  private boolean passes(Item item, SampleTest test, Execution execution) {
    execution.tick();
    @Nullable Object[] row = new Object[relation.columns().size()];
    try {
      test.columns().decode(item, row);
      return test.condition().holds(row, execution);
    } catch (RuntimeException | StackOverflowError e) {
      // The statement may never read this item, so a failure on it, such as a division by zero,
      // must not fail the statement.
      return false;
    }
  }
}
