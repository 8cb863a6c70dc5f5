package io.keyway.planner.advice;

import io.keyway.engine.model.Index;
import io.keyway.engine.model.Projection;
import io.keyway.engine.model.Table;
import io.keyway.planner.advice.data.TableData;
import io.keyway.planner.advice.model.PlannedRead;
import io.keyway.planner.advice.model.PlannedStatement;
import io.keyway.planner.advice.model.WorkloadModel;
import io.keyway.planner.rules.index.Condition;
import io.keyway.planner.sql.ast.Name;
import io.keyway.planner.sql.parse.Identifiers;
import io.keyway.planner.sql.unparse.DdlText;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds statements that look for a rare value, such as a status that few items have. An index on
 * its column holds every item, where one on a column set only with that value would be sparse.
 */
record RareValues(WorkloadModel workload, Map<String, Table> design) {
  private static final double RARE = 0.1;

  /** It takes a change to the application, so must save this share of what the table costs. */
  private static final double WORTH_SAYING = 0.1;

  private record Rare(String column, double share) {}

  private record Use(PlannedStatement statement, PlannedStatement.Step step) {}

  List<Advice> advice() {
    List<Advice> advice = new ArrayList<>();
    for (Table table : design.values()) {
      List<Use> uses = new ArrayList<>();
      for (PlannedStatement statement : workload.statementsOn(table.name())) {
        workload.steps(statement, design).stream()
            .filter(step -> step.table().equals(table.name()))
            .forEach(step -> uses.add(new Use(statement, step)));
      }
      Set<String> told = new HashSet<>();
      for (Use use : uses) {
        Rare rare = rare(use.step().read().read());
        if (rare != null
            && !told.contains(rare.column())
            && advise(table, use, rare, uses).map(advice::add).isPresent()) {
          told.add(rare.column());
        }
      }
    }
    return advice;
  }

  private static @Nullable Rare rare(PlannedRead read) {
    TableData data = read.table().data();
    for (Condition condition : read.shape().conditions()) {
      List<String> columns = condition.columns();
      boolean ofOneKind =
          columns.size() == 1
              && data.table().column(columns.get(0)) != null
              && (condition instanceof Condition.Other other
                  ? other.needs().isEmpty() || data.distinct(columns.get(0)) <= 2
                  : condition.consistsOf(
                          c -> c.operator() == Condition.Operator.IN && c.source().isConstant())
                      && data.distinct(columns.get(0)) <= TableData.FEW_VALUES);
      if (ofOneKind) {
        double share = read.estimate().expectedItems(List.of(condition)) / data.rows();
        // One of many even values is not rare: the statement may ask for any of them.
        double even =
            condition instanceof Condition.Other ? 1 : 0.5 / data.distinct(columns.get(0));
        if (share <= Math.min(RARE, even)) {
          return new Rare(columns.get(0), share);
        }
      }
    }
    return null;
  }

  private Optional<Advice> advise(Table table, Use use, Rare rare, List<Use> uses) {
    PlannedRead read = use.step().read().read();
    Index used = use.step().path().index();
    String marker = markerFor(table, rare.column());
    double saving;
    Index sparse;
    if (!use.step().path().isKeyed()) {
      ReadColumns given = ReadColumns.of(read);
      List<String> sort =
          Stream.concat(given.order().stream(), given.ranged().stream()).limit(1).toList();
      Projections projections =
          new Projections(table, new CandidateKeys.Key(List.of(marker), sort));
      sparse =
          index(
              marker, List.of(marker), sort, projections.holding(projections.needs(read.shape())));
      saving =
          (1 - rare.share()) * workload.usd(use.statement().calls() * use.step().units(), 0)
              - rare.share() * workload.usd(workload.upkeep(table, table.primary()));
    } else if (used.kind() == Index.Kind.GSI
        && used.isKey(rare.column())
        && isOnlyFor(used, rare, uses)) {
      UnaryOperator<List<String>> marked =
          key -> key.stream().map(c -> c.equals(rare.column()) ? marker : c).toList();
      sparse =
          index(
              marker,
              marked.apply(used.partitionKey()),
              marked.apply(used.sortKey()),
              used.projection());
      saving = (1 - rare.share()) * workload.usd(workload.upkeep(table, used));
    } else {
      return Optional.empty();
    }
    if (saving <= WORTH_SAYING * workload.usd(workload.bill(table.name(), design))) {
      return Optional.empty();
    }
    String reason =
        "%s wants the %s of the items that have a rare %s. Have the application set a new column, %s, only while an item is one of them, and ask for that instead: an index on it is sparse, and %s saves up to %s."
            .formatted(
                Phrases.statements(List.of(use.statement())),
                Phrases.percent(rare.share()),
                Name.display(rare.column()),
                Name.display(marker),
                use.step().path().isKeyed() ? "in place of " + used.name() : "in place of the scan",
                Phrases.monthly(saving));
    String ddl =
        "ALTER TABLE %s ADD COLUMN %s VARCHAR; %s"
            .formatted(
                Identifiers.sql(table.name()),
                Identifiers.sql(marker),
                DdlText.createIndex(table, sparse, false));
    return Optional.of(Advice.optional(Advice.Kind.SPARSE_INDEX, table, reason, ddl, null));
  }

  private static boolean isOnlyFor(Index index, Rare rare, List<Use> uses) {
    return uses.stream()
        .filter(use -> use.step().path().index().equals(index))
        .map(use -> Optional.ofNullable(rare(use.step().read().read())).map(Rare::column))
        .allMatch(Optional.of(rare.column())::equals);
  }

  private static String markerFor(Table table, String column) {
    Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    table.columns().forEach(own -> taken.add(own.name()));
    return IndexNames.free("rare_" + column, taken);
  }

  private static Index index(
      String marker, List<String> partition, List<String> sort, Projection projection) {
    return Index.define("by_" + marker, Index.Kind.GSI, partition, sort, projection, null);
  }
}
