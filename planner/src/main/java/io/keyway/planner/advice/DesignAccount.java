package io.keyway.planner.advice;

import static java.util.stream.Collectors.joining;

import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Table;
import io.keyway.planner.advice.model.PlannedStatement;
import io.keyway.planner.advice.model.PlannedWrite;
import io.keyway.planner.advice.model.WorkloadModel;
import io.keyway.planner.api.Design;
import io.keyway.planner.api.Export;
import io.keyway.planner.rules.index.AccessPath;
import io.keyway.planner.rules.index.Condition;
import io.keyway.planner.run.explain.Access;
import io.keyway.planner.sql.ast.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sets a design out beside today's, statement by statement. */
record DesignAccount(WorkloadModel workload, Map<String, Table> design) {
  Design of(
      List<IndexChanges.Change> changes,
      List<Advice> findings,
      Function<Catalog, Export.Schema> schema) {
    List<Design.Pattern> patterns =
        workload.statements().stream()
            .map(
                statement ->
                    new Design.Pattern(
                        statement.name(),
                        statement.sql(),
                        workload.perSecond(statement.calls()),
                        steps(statement, workload.today()),
                        steps(statement, design)))
            .toList();
    Design.MonthlyCost before = cost(workload.today());
    Design.MonthlyCost after = cost(design);
    noteAssumptions();
    return new Design(
        patterns,
        changes.stream().map(IndexChanges.Change::planned).toList(),
        before,
        after,
        findings.stream()
            .map(
                advice ->
                    new Design.Finding(
                        advice.kind().word(),
                        advice.table(),
                        advice.index(),
                        advice.reason(),
                        advice.ddl() == null ? advice.optionalDdl() : advice.ddl()))
            .toList(),
        workload.assumptions().sentences(),
        schema.apply(catalog()));
  }

  private void noteAssumptions() {
    for (String table : design.keySet()) {
      if (workload.itemsWritten(table) == 0) {
        workload
            .assumptions()
            .note(
                "No statement writes to ",
                Name.display(table),
                ", so an index there costs only its storage.");
      }
    }
    workload
        .assumptions()
        .note("A month has 730 hours of even load, at the on-demand prices in sys.prices.");
  }

  private Catalog catalog() {
    Catalog today = workload.execution().snapshot().catalog();
    Map<String, Table> tables =
        new TreeMap<>(today.only(List.copyOf(today.tables().keySet())).tables());
    design.forEach((name, table) -> tables.put(name, Tables.created(table)));
    return today.withTables(tables);
  }

  private Design.MonthlyCost cost(Map<String, Table> tables) {
    WorkloadModel.Bill bill = workload.bill(tables);
    return new Design.MonthlyCost(
        workload.usd(bill.readUnits(), 0), workload.usd(0, bill.writeUnits()), bill.storageUsd());
  }

  private List<Design.Step> steps(PlannedStatement statement, Map<String, Table> tables) {
    List<Design.Step> steps = new ArrayList<>();
    for (PlannedStatement.Step step : workload.steps(statement, tables)) {
      AccessPath path = step.path();
      List<Condition> key = path.keyConditions(step.read().read().estimate());
      steps.add(
          new Design.Step(
              step.table(),
              nameOf(path.index()),
              Access.Type.of(path).name(),
              key.isEmpty() ? null : text(new Condition.Junction(true, key), true),
              path.fetchedNames(),
              step.units()));
    }
    PlannedWrite write = statement.write();
    if (write != null) {
      Table table = Tables.in(tables, write.shape().table());
      for (Index index : table.allIndexes()) {
        double units = write.units(table, index);
        if (units > 0) {
          steps.add(new Design.Step(table.name(), nameOf(index), "WRITE", null, null, units));
        }
      }
    }
    return steps;
  }

  private static @Nullable String nameOf(Index index) {
    return index.kind() == Index.Kind.TABLE ? null : index.name();
  }

  /** A key condition as SQL, with {@code ?} for its values. */
  private static String text(Condition condition, boolean outermost) {
    if (condition instanceof Condition.Junction junction) {
      boolean single = junction.parts().size() == 1;
      String parts =
          junction.parts().stream()
              .map(part -> text(part, outermost && single))
              .collect(joining(junction.all() ? " AND " : " OR "));
      return outermost || single ? parts : "(" + parts + ")";
    }
    Condition.Comparison comparison = (Condition.Comparison) condition;
    return Name.display(comparison.column())
        + switch (comparison.operator()) {
          case IN -> comparison.listed() == 1 ? " = ?" : " IN (?, ...)";
          case LESS -> " < ?";
          case AT_MOST -> " <= ?";
          case GREATER -> " > ?";
          case AT_LEAST -> " >= ?";
          case LIKE -> " LIKE ?";
        };
  }
}
