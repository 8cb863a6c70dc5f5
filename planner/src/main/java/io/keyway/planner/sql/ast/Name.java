package io.keyway.planner.sql.ast;

import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Wording;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlIdentifier;
import org.jspecify.annotations.Nullable;

/** A name as it was typed. Quoted, it is exact; unquoted, it matches whatever the case. */
public record Name(String text, boolean quoted) {
  public static final String PUBLIC = "public";
  public static final String SYS = "sys";
  public static final String INFORMATION_SCHEMA = "information_schema";

  public static Name of(SqlIdentifier id, int part) {
    return new Name(id.names.get(part), id.getComponentParserPosition(part).isQuoted());
  }

  public static Name last(SqlIdentifier id) {
    return of(id, id.names.size() - 1);
  }

  /** The name of an object to be changed. Refuses one outside schema public. */
  public static Name inPublic(SqlIdentifier id) {
    if (id.names.size() == 1 || (id.names.size() == 2 && of(id, 0).matches(PUBLIC))) {
      return last(id);
    }
    throw new KeywayException(
        SqlState.INVALID_STATEMENT,
        "Cannot change %s: only what is in schema public can be, and an index changes with its table. A name that holds a dot needs double quotes."
            .formatted(id));
  }

  /** The table in a column's name, which must have one. */
  public static Name tableOf(SqlIdentifier column) {
    if (column.isSimple()) {
      throw new KeywayException(
          SqlState.SYNTAX,
          "Name the column with its table, as in table_name.%s.".formatted(column));
    }
    return inPublic(column.skipLast(1));
  }

  /** A declared name as SQL, in quotes unless it is a plain word. Keywords are not recognised. */
  public static String display(String name) {
    return Wording.name(name);
  }

  public static String quote(String name) {
    return Quoting.quoted(name, "\"");
  }

  public boolean matches(String declared) {
    return quoted ? text.equals(declared) : text.equalsIgnoreCase(declared);
  }

  /** The declared name that this one means. An exact match wins; two inexact ones are an error. */
  public @Nullable String among(Collection<String> declared) {
    if (declared.contains(text)) {
      return text;
    }
    List<String> matches = declared.stream().filter(this::matches).distinct().sorted().toList();
    if (matches.size() > 1) {
      throw new KeywayException(
          SqlState.AMBIGUOUS_NAME,
          "The name %s could mean %s. Spell it exactly."
              .formatted(
                  text, matches.stream().map(Name::quote).collect(Collectors.joining(" or "))));
    }
    return matches.isEmpty() ? null : matches.get(0);
  }

  @Override
  public String toString() {
    return quoted ? quote(text) : text;
  }
}
