package io.keyway.planner.sql.parse;

import io.keyway.planner.sql.ast.Name;
import io.keyway.planner.sql.ast.Quoting;

/** Writes names and text into a script. Each stays on one line, so it is safe in a comment too. */
public final class ScriptText {
  private ScriptText() {}

  /** A name, in quotes only if it needs them. */
  public static String name(String name) {
    return Identifiers.sql(name);
  }

  /** A name that matches only in this exact case. */
  public static String quotedName(String name) {
    return Name.quote(name);
  }

  public static String literal(String text) {
    return Quoting.quoted(text, "'");
  }
}
