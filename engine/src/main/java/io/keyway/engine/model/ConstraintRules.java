package io.keyway.engine.model;

import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a table's constraints have names of their own, and that its details suit its columns.
 */
final class ConstraintRules {
  private ConstraintRules() {}

  static void check(Table table) {
    table
        .details()
        .identities()
        .keySet()
        .forEach(column -> checkIdentity(table, table.column(column), column));
    Set<String> names = new HashSet<>();
    for (Constraint constraint : table.details().constraints()) {
      String name = constraint.name();
      TableRules.checkName("constraint", name);
      if (!names.add(name)
          || (constraint instanceof Constraint.Unique && table.index(name) != null)) {
        throw new KeywayException(
            SqlState.CONSTRAINT_EXISTS,
            "Table %s already has a constraint or an index %s. Drop it first, or choose another name."
                .formatted(table.name(), name));
      }
      Set<String> seen = new HashSet<>();
      for (String column : constraint.columns()) {
        if (table.column(column) == null) {
          throw new KeywayException(
              SqlState.UNKNOWN_COLUMN,
              "Constraint %s needs column %s of %s, which is not declared in the database."
                  .formatted(name, column, table.name()));
        }
        if (!seen.add(column)) {
          throw new KeywayException(
              SqlState.INVALID_STATEMENT,
              "Constraint %s of %s lists %s twice.".formatted(name, table.name(), column));
        }
      }
    }
  }

  private static void checkIdentity(Table table, @Nullable Column column, String name) {
    if (column == null
        || column.nullable()
        || column.defaultSql() != null
        || column.type().kind().attributeType() != AttributeType.N
        || column.type().kind() == ColumnType.Kind.DOUBLE) {
      throw new KeywayException(
          SqlState.INVALID_STATEMENT,
          "Column %s of %s is an identity, so it must be a whole number, NOT NULL, with no DEFAULT."
              .formatted(name, table.name()));
    }
  }
}
