package io.keyway.planner.run.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.keyway.engine.model.Constraint;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.planner.sql.ast.Command;
import io.keyway.planner.sql.ast.Name;
import io.keyway.planner.sql.bind.CatalogLookup;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the keys that an ON CONFLICT is about, among the primary key and the UNIQUE constraints.
 */
final class ConflictKeys {
  private ConflictKeys() {}

  /** Each key's columns. */
  static List<List<String>> of(Command.OnConflict conflict, Table table) {
    if (conflict.insert().isUpsert()) {
      throw invalid("UPSERT replaces an item, so it takes no ON CONFLICT. Write INSERT.");
    }
    Name constraint = conflict.constraint();
    if (constraint != null) {
      return List.of(named(constraint, table));
    }
    if (!conflict.columns().isEmpty()) {
      return List.of(withColumns(conflict.columns(), table));
    }
    return all(table);
  }

  /**
   * Whether every key is looked up and none is assigned, so that only a race can make a duplicate.
   */
  static boolean leaveNoDuplicate(
      List<List<String>> keys, List<AssignmentTarget> assigned, Table table) {
    return keys.containsAll(all(table))
        && assigned.stream()
            .noneMatch(
                target -> keys.stream().anyMatch(key -> key.contains(target.column().name())));
  }

  /** A generated key is left out, since it never conflicts. */
  private static List<List<String>> all(Table table) {
    boolean generated = requireNonNull(table.column(table.primary().key().get(0))).hidden();
    return Stream.concat(
            generated ? Stream.empty() : Stream.of(table.primary().key()),
            table.details().constraints(Constraint.Unique.class).stream().map(Constraint::columns))
        .distinct()
        .toList();
  }

  private static List<String> withColumns(List<Name> columns, Table table) {
    Set<String> given =
        columns.stream().map(name -> CatalogLookup.column(table, name).name()).collect(toSet());
    return Stream.concat(Stream.of(table.primary().key()), all(table).stream())
        .filter(key -> given.equals(Set.copyOf(key)))
        .findFirst()
        .orElseThrow(
            () ->
                invalid(
                    "ON CONFLICT (%s) names neither the primary key of %s, which is (%s), nor a UNIQUE constraint. Name one of those, or use MERGE."
                        .formatted(
                            columns.stream().map(Name::toString).collect(joining(", ")),
                            table.name(),
                            text(table.primary().key()))));
  }

  private static List<String> named(Name name, Table table) {
    Map<String, List<String>> keys = new LinkedHashMap<>();
    for (Constraint key : table.constraints()) {
      if (key instanceof Constraint.PrimaryKey || key instanceof Constraint.Unique) {
        keys.put(key.name(), key.columns());
      }
    }
    String exact = name.among(keys.keySet());
    if (exact == null) {
      throw invalid(
          "Table %s has no primary key or UNIQUE constraint named %s. It has %s."
              .formatted(table.name(), name, text(keys.keySet())));
    }
    return requireNonNull(keys.get(exact));
  }

  private static String text(Collection<String> names) {
    return names.stream().map(Name::display).collect(joining(", "));
  }

  private static KeywayException invalid(String message) {
    return new KeywayException(SqlState.INVALID_STATEMENT, message);
  }
}
