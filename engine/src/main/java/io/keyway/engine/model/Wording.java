package io.keyway.engine.model;

import java.math.BigDecimal;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How error messages spell names, keys and DDL. */
public final class Wording {
  private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
  private static final int LONGEST = 60;

  private Wording() {}

  /** The statement that creates a GSI with this index's key and projection. */
  static String globalIndexDdl(Table table, Index index) {
    Projection projection = index.projection();
    return "CREATE INDEX %s ON %s (%s)%s"
        .formatted(
            name(index.name()),
            name(table.name()),
            names(index.key()),
            switch (projection.type()) {
              case ALL -> "";
              case KEYS_ONLY -> " PROJECTION KEYS_ONLY";
              case INCLUDE -> " INCLUDE (" + names(projection.included()) + ")";
            });
  }

  /** What metadata calls a table's primary key. */
  public static String primaryKey(String table) {
    return table + "_pkey";
  }

  /** An item's table key, as in {@code (id = 'a', n = 1)}. */
  public static String key(Table table, Item item) {
    return values(table.primary().key(), item);
  }

  public static String values(List<String> attributes, Item item) {
    StringJoiner values = new StringJoiner(", ", "(", ")");
    for (String attribute : attributes) {
      values.add(attribute + " = " + literal(item.get(attribute)));
    }
    return values.toString();
  }

  static String partitionKey(Table table, Value value) {
    return "(" + table.primary().partitionKey().get(0) + " = " + literal(value) + ")";
  }

  public static String type(AttributeType type) {
    return switch (type) {
      case S -> "a string";
      case N -> "a number";
      case B -> "a binary value";
      case BOOL -> "a boolean";
      case NULL -> "of the NULL type";
      case L -> "a list";
      case M -> "a map";
      case SS, NS, BS -> "a set";
    };
  }

  static String abridged(String text) {
    return text.codePointCount(0, text.length()) <= LONGEST
        ? text
        : text.substring(0, text.offsetByCodePoints(0, LONGEST)) + "...";
  }

  private static String literal(@Nullable Value value) {
    if (value instanceof Value.S s) {
      return "'" + abridged(s.value()).replace("'", "''") + "'";
    }
    if (value instanceof Value.N n) {
      BigDecimal number = n.value();
      boolean modest = number.scale() > -LONGEST && number.scale() < LONGEST;
      return abridged(modest ? number.toPlainString() : number.toString());
    }
    if (value instanceof Value.Bool truth) {
      return truth.value() ? "TRUE" : "FALSE";
    }
    return value instanceof Value.B b ? "x'" + abridged(b.value().toString()) + "'" : "NULL";
  }

  private static String names(List<String> names) {
    return names.stream().map(Wording::name).collect(Collectors.joining(", "));
  }

  public static String name(String name) {
    return PLAIN_NAME.matcher(name).matches() ? name : '"' + name.replace("\"", "\"\"") + '"';
  }
}
