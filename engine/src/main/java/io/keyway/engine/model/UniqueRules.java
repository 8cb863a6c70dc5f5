package io.keyway.engine.model;

import java.util.List;

/** Checks that a table's UNIQUE constraints can be enforced, by either store. */
final class UniqueRules {
  /** A change of one row, with two guards for each constraint, must fit a DynamoDB transaction. */
  private static final int MOST_CONSTRAINTS = 32;

  private static final int MOST_COLUMNS = 32;

  private UniqueRules() {}

  static void check(Table table) {
    List<Constraint.Unique> constraints = table.details().constraints(Constraint.Unique.class);
    if (constraints.size() > MOST_CONSTRAINTS) {
      throw new KeywayException(
          SqlState.LIMIT_EXCEEDED,
          "Table %s can have at most %s unique constraints. Drop another first."
              .formatted(table.name(), MOST_CONSTRAINTS));
    }
    for (Constraint.Unique unique : constraints) {
      String subject = "Unique constraint %s of %s".formatted(unique.name(), table.name());
      if (unique.columns().size() > MOST_COLUMNS) {
        throw new KeywayException(
            SqlState.LIMIT_EXCEEDED,
            "%s can have at most %s columns. Join some into one.".formatted(subject, MOST_COLUMNS));
      }
      unique.columns().forEach(name -> checkColumn(table, subject, name));
    }
  }

  private static void checkColumn(Table table, String subject, String name) {
    Column column = table.column(name);
    if (column == null) {
      throw new KeywayException(
          SqlState.UNKNOWN_COLUMN,
          "%s needs column %s, which the table would lack.".formatted(subject, name));
    }
    if (column.type().kind().attributeType() == null) {
      throw new KeywayException(
          SqlState.NOT_SUPPORTED,
          "%s cannot have %s, which is %s. Keep the value that must be unique in a column of another type."
              .formatted(subject, name, column.type()));
    }
  }
}
