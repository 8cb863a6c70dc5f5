package io.keyway.planner.advice.model;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Item;
import io.keyway.planner.advice.data.DatabaseData;
import io.keyway.planner.advice.data.TableData;
import io.keyway.planner.api.DesignRequest;
import io.keyway.planner.api.Settings;
import io.keyway.planner.rules.index.Condition;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.usage.KnownRead;
import io.keyway.planner.run.usage.ReadGraph;
import io.keyway.planner.run.usage.ReadSite;
import io.keyway.planner.run.usage.StatementOutline;
import io.keyway.planner.run.usage.WriteShape;
import io.keyway.planner.sql.bind.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes the model of the statements in a file, which have not been run. */
public final class StatedWorkload {
  private static final double ASSUMED_LIMIT = 20;

  /** A literal that no sampled item has is taken to be had by this part of one. */
  private static final double NEARLY_NONE = 0.3;

  /** Fewer sampled matches than this do not show how conditions go together. */
  private static final int TELLING_MATCHES = 5;

  /**
   * A pattern as it was planned.
   *
   * @param known one for each read of the outline
   * @param rows how many it writes, if it reads no table
   */
  public record Planned(
      DesignRequest.Pattern pattern,
      StatementOutline outline,
      List<KnownRead> known,
      double rows,
      boolean addsInPlace) {}

  private final Catalog catalog;
  private final WorkloadModel model;

  private StatedWorkload(Execution execution, DatabaseData data) {
    this.catalog = execution.snapshot().catalog();
    this.model = new WorkloadModel(execution, data, false, 1);
  }

  public static WorkloadModel of(
      List<Planned> statements, List<DesignRequest.Expectation> expectations, Execution execution) {
    List<StatementOutline> outlines = statements.stream().map(Planned::outline).toList();
    StatedWorkload stated =
        new StatedWorkload(execution, new DatabaseData(execution, expectations, outlines));
    statements.forEach(stated::add);
    return stated.model;
  }

  private void add(Planned planned) {
    DesignRequest.Pattern pattern = planned.pattern();
    ReadGraph graph = planned.outline().graph();
    WriteShape write = planned.outline().write();
    Settings settings = write == null ? pattern.settings() : pattern.settings().forWrites();
    List<PlannedRead> reads = new ArrayList<>();
    for (ReadGraph.Node node : graph.reads()) {
      TableModel table = table(node.shape().table());
      reads.add(
          new PlannedRead(table, node.shape(), ReadSite.Strength.of(settings, table.today())));
      if (node.feed() != null && node.feed().rows() == null) {
        model
            .assumptions()
            .note(
                "A join with rows of no table, such as a recursive query's or an array's, is taken to look up %s values."
                    .formatted(JoinPlans.ASSUMED_FEED_ROWS));
      }
      if (node.shape().steered()) {
        table.today().indexes().forEach(index -> model.hold(table.name(), index.name()));
      }
    }
    ReadPlanBuilder builder = new ReadPlanBuilder(graph, reads, evidence(planned));
    if (pattern.perSecond() == null) {
      model.assumptions().note("A statement with no @rate is taken to run once a second.");
    }
    if (write != null && write.kind() == WriteShape.Kind.UPDATE) {
      model.assumptions().note("An UPDATE is taken to change every column that it sets.");
    }
    if (write != null && write.kind() == WriteShape.Kind.UPSERT) {
      model
          .assumptions()
          .note(
              "An UPSERT is taken to add a new row. If it mostly replaces one, write it as an UPDATE of the columns that change.");
    }
    model.add(
        new PlannedStatement(
            pattern.name(),
            pattern.sql(),
            requireNonNullElse(pattern.perSecond(), 1.0),
            builder.build(),
            write == null
                ? null
                : new PlannedWrite(
                    write, table(write.table()), written(planned, reads, builder), Map.of()),
            write != null && planned.addsInPlace() ? Map.of(write.table(), 0.0) : Map.of()));
  }

  private static double written(Planned planned, List<PlannedRead> reads, ReadPlanBuilder builder) {
    return reads.stream()
        .filter(read -> read.shape().output().contains(Relation.ITEM.name()))
        .mapToDouble(PlannedRead::rows)
        .findFirst()
        .orElse(reads.isEmpty() ? planned.rows() : builder.rows());
  }

  private ReadPlanBuilder.Evidence evidence(Planned planned) {
    List<ReadGraph.Node> nodes = planned.outline().graph().reads();
    int main =
        IntStream.range(0, nodes.size())
            .filter(i -> nodes.get(i).within() < 0 && nodes.get(i).hashed() == null)
            .filter(i -> !nodes.get(i).shape().conditions().isEmpty())
            .findFirst()
            .orElse(-1);
    return new ReadPlanBuilder.Evidence() {
      @Override
      public void fit(int position, PlannedRead read, @Nullable PlannedRead hashed) {
        KnownRead known = planned.known().get(position);
        if (read.shape().limited()) {
          read.estimate().setLimit(limit(known));
        }
        List<Condition> open = fitLiterals(read, known);
        List<Condition> all = read.shape().conditions();
        Double matches = position == main ? planned.pattern().matches() : null;
        if (matches != null) {
          read.estimate().fit(all, open.isEmpty() ? all : open, matches);
        } else {
          noteGuesses(open);
        }
      }

      @Override
      public double times(int position) {
        return Double.NaN;
      }
    };
  }

  private double limit(KnownRead known) {
    if (known.limit() == null) {
      model
          .assumptions()
          .note("A LIMIT that is a parameter is taken to be 20. Write it out to change that.");
    }
    return requireNonNullElse(known.limit(), ASSUMED_LIMIT);
  }

  /**
   * Fits the conditions that have literals to the sample, and returns the others. A literal for a
   * column of many values, as in {@code customer = 7}, is only an example and stands for any.
   */
  private static List<Condition> fitLiterals(PlannedRead read, KnownRead known) {
    TableData data = read.table().data();
    List<Condition> conditions = read.shape().conditions();
    List<Condition> tested = new ArrayList<>();
    List<Predicate<Item>> tests = new ArrayList<>();
    for (int i = 0; i < conditions.size(); i++) {
      Condition condition = conditions.get(i);
      Predicate<Item> test = known.tests().get(i);
      boolean example =
          condition.mentions(
              c ->
                  c.operator() == Condition.Operator.IN
                      && c.source() != Condition.Source.VIEW
                      && data.distinct(c.column()) > TableData.FEW_VALUES);
      if (test == null || example) {
        continue;
      }
      if (condition instanceof Condition.Comparison c
          && c.operator() == Condition.Operator.IN
          && c.listed() == 1) {
        read.estimate().setLiteral(c.column());
      }
      if (data.sampleSize() > 0) {
        double share = Math.max(NEARLY_NONE / data.sampleSize(), data.sampledShare(test));
        read.estimate().fit(List.of(condition), List.of(condition), share * data.rows());
        tested.add(condition);
        tests.add(test);
      }
    }
    if (tested.size() > 1) {
      double share = data.sampledShare(item -> tests.stream().allMatch(test -> test.test(item)));
      if (share * data.sampleSize() >= TELLING_MATCHES) {
        read.estimate().fit(tested, tested, share * data.rows());
      }
    }
    return conditions.stream().filter(condition -> !tested.contains(condition)).toList();
  }

  private void noteGuesses(List<Condition> conditions) {
    for (Condition leaf : conditions.stream().flatMap(Condition::leaves).toList()) {
      if (leaf instanceof Condition.Comparison c && c.operator() == Condition.Operator.IN) {
        model
            .assumptions()
            .note("A key's values are taken to be asked for as often as the data holds them.");
      } else if (!(leaf instanceof Condition.NotNull)) {
        model
            .assumptions()
            .note(
                "Each end of a range is taken to pass a quarter of the rows, and any other filter a third. State what a statement matches with @matches.");
      }
    }
  }

  private TableModel table(String name) {
    return model.include(requireNonNull(catalog.find(name)));
  }
}
