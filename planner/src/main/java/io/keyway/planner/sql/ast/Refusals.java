package io.keyway.planner.sql.ast;

import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import java.util.Locale;

/** The errors for SQL that the grammar knows and Keyway cannot honour, each with its cure. */
public final class Refusals {
  private Refusals() {}

  public static KeywayException referentialAction() {
    return unsupported(
        "A foreign key is recorded and not enforced, so its ON DELETE and ON UPDATE can only be NO ACTION or RESTRICT. Remove the action, and change the referring rows in the same transaction.");
  }

  public static KeywayException nullsNotDistinct() {
    return unsupported(
        "NULLS NOT DISTINCT is not supported: a row with a NULL is never a duplicate. Make the columns NOT NULL, with a DEFAULT that stands for none.");
  }

  public static KeywayException partialIndex() {
    return unsupported(
        "An index cannot have a WHERE. It leaves out the rows with a NULL in its key, so index a column that only the wanted rows have.");
  }

  public static KeywayException indexedExpression() {
    return unsupported(
        "A key is made of columns, not expressions. Store the computed value in a column, and use that.");
  }

  public static KeywayException computedColumn() {
    return unsupported(
        "A column cannot be computed from others. Store the value, or compute it in a view.");
  }

  public static KeywayException notMatchedBySource() {
    return unsupported(
        "MERGE has no WHEN NOT MATCHED BY SOURCE. Follow it with an UPDATE or a DELETE ... WHERE NOT EXISTS (...).");
  }

  public static KeywayException commentOnOther() {
    return unsupported(
        "Only a table and its columns keep a comment. Use COMMENT ON TABLE or COMMENT ON COLUMN.");
  }

  /** Either of PostgreSQL's ordinary methods finds the same rows as Keyway's one. */
  public static void unlessOrdinaryMethod(Name method) {
    if (!method.matches("btree") && !method.matches("hash")) {
      throw unsupported(
          "There is no index method %s. Remove USING, for an index that is ordered by its key."
              .formatted(method));
    }
  }

  /** Words that put off a constraint's check are true only of a foreign key, which has none. */
  public static void unlessForeignKey(Detail constraint, String words) {
    String upper = words.toUpperCase(Locale.ROOT);
    if (upper.startsWith("NOT ") && !upper.matches("NOT (VALID|ENFORCED)")) {
      throw new KeywayException(
          SqlState.SYNTAX, "Syntax error: unexpected %s. Did you mean NOT NULL?".formatted(words));
    }
    if (!(constraint instanceof Detail.ForeignKey)) {
      throw unsupported(
          "Only a foreign key can be %s. Any other constraint holds for every row after every statement. Remove those words."
              .formatted(upper));
    }
  }

  private static KeywayException unsupported(String message) {
    return new KeywayException(SqlState.NOT_SUPPORTED, message);
  }
}
