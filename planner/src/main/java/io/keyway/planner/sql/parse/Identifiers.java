package io.keyway.planner.sql.parse;

import io.keyway.planner.sql.ast.Name;

/** Writes names into SQL. */
public final class Identifiers {
  private Identifiers() {}

  /** A name as SQL: in quotes only if it needs them, as a reserved word does. */
  public static String sql(String name) {
    return Name.display(name).equals(name) && Parser.isIdentifier(name) ? name : Name.quote(name);
  }
}
