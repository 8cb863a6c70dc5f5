package io.keyway.planner.sql.unparse;

import static io.keyway.planner.sql.unparse.DdlText.names;

import io.keyway.engine.model.Constraint;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.Wording;
import io.keyway.planner.sql.parse.Identifiers;

/** A constraint as an entry in CREATE TABLE's list. */
final class ConstraintText {
  private ConstraintText() {}

  static String of(Table table, Constraint constraint) {
    String name = Identifiers.sql(constraint.name());
    String columns = "(" + names(constraint.columns()) + ")";
    if (constraint instanceof Constraint.Unique unique) {
      return (unique.isIndex() ? "UNIQUE INDEX %s %s" : "CONSTRAINT %s UNIQUE %s")
          .formatted(name, columns);
    }
    if (constraint instanceof Constraint.Check check) {
      return "CONSTRAINT %s CHECK (%s)".formatted(name, check.sql());
    }
    if (constraint instanceof Constraint.ForeignKey key) {
      return "CONSTRAINT %s FOREIGN KEY %s REFERENCES %s (%s)"
          .formatted(name, columns, Identifiers.sql(key.table()), names(key.referenced()));
    }
    boolean usual = constraint.name().equals(Wording.primaryKey(table.name()));
    return (usual ? "" : "CONSTRAINT " + name + " ") + "PRIMARY KEY " + columns;
  }
}
