package io.keyway.planner.run.plan;

import static java.util.stream.Collectors.joining;

import io.keyway.engine.model.Capacity;
import io.keyway.engine.model.GuardTable;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Table;
import io.keyway.planner.run.explain.Access;
import io.keyway.planner.run.explain.PlanStep;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.usage.WriteShape;
import io.keyway.planner.sql.ast.Name;
import java.util.List;
import java.util.function.Predicate;

/** EXPLAIN's row for the guards that a change of so many items writes. */
record GuardSteps(TableChange change, double items, Execution execution) {
  /** What EXPLAIN ANALYZE counts a table's guards under. Steps are told apart by identity. */
  static Object id(Table table) {
    return table.details();
  }

  boolean areWritten() {
    return !keys().isEmpty();
  }

  private List<Index> keys() {
    return change.table().uniqueKeys().stream().filter(key -> guardsPerItem(key) > 0).toList();
  }

  private int guardsPerItem(Index key) {
    Table table = change.table();
    WriteShape write = change.shape();
    Predicate<String> mayHaveValue =
        name -> write.columns().contains(name) || table.primary().isKey(name);
    return switch (write.kind()) {
      case INSERT -> key.key().stream().allMatch(mayHaveValue) ? 1 : 0;
      case UPSERT, DELETE -> 1;
      case UPDATE ->
          write.columns().stream().anyMatch(key::isKey)
              ? 2
              : write.columns().stream().anyMatch(table.primary()::isKey) ? 1 : 0;
    };
  }

  List<PlanStep> steps() {
    if (!areWritten()) {
      return List.of();
    }
    Table table = change.table();
    Table guards = GuardTable.of(table);
    double written = items * keys().stream().mapToInt(this::guardsPerItem).sum();
    String effect =
        switch (change.shape().kind()) {
          case INSERT -> "Each value has a guard put";
          case UPSERT ->
              "Each item is read first. A new value has a guard put, and one that it replaces has its guard deleted";
          case UPDATE ->
              "A changed value has one guard deleted and another put, and a changed primary key has its guards rewritten";
          case DELETE -> "Each value has its guard deleted";
        };
    Access access =
        new Access(
            Access.Type.WRITE,
            guards,
            guards.primary(),
            null,
            null,
            written,
            written * Capacity.writeFactor(guards.primary(), true) * Capacity.write(0),
            "For UNIQUE: %s. %s, in the item's transaction, at twice the cost of a write."
                .formatted(
                    keys().stream().map(key -> Name.display(key.name())).collect(joining(", ")),
                    effect),
            null);
    return List.of(PlanStep.of(id(table), "Write guards of " + Name.display(table.name()), access));
  }
}
