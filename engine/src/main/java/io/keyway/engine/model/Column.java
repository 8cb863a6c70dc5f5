package io.keyway.engine.model;

import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A declared attribute.
 *
 * @param defaultSql the SQL expression that INSERT uses when it names no value
 * @param hidden whether this is the generated key of a table declared without one
 * @param promised whether NOT NULL comes from a file that binds only one connection, so that a read
 *     may still meet a NULL
 */
public record Column(
    String name,
    ColumnType type,
    boolean nullable,
    @Nullable String defaultSql,
    boolean hidden,
    boolean promised) {
  static final String GENERATED_KEY = "_id";

  public Column(
      String name, ColumnType type, boolean nullable, @Nullable String defaultSql, boolean hidden) {
    this(name, type, nullable, defaultSql, hidden, false);
  }

  /** A visible, nullable column with no default. */
  public static Column of(String name, ColumnType type) {
    return new Column(name, type, true, null, false);
  }

  /** The hidden key of a table that declares none, named unlike its other columns. */
  public static Column generatedKey(Collection<String> others) {
    Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    taken.addAll(others);
    String name = GENERATED_KEY;
    while (taken.contains(name)) {
      name += "_";
    }
    return new Column(name, ColumnType.of(ColumnType.Kind.VARCHAR), false, null, true);
  }

  public Column notNull() {
    return new Column(name, type, false, defaultSql, hidden);
  }
}
