package io.keyway.engine.model;

import java.util.List;

/** A named rule about a table's rows. Its name is unique in the table. */
public sealed interface Constraint {
  String name();

  /** The table's own columns that it is about. */
  List<String> columns();

  default Constraint withColumns(List<String> columns) {
    if (this instanceof Unique unique) {
      return new Unique(name(), columns, unique.isIndex());
    } else if (this instanceof Check check) {
      return new Check(name(), columns, check.sql());
    } else if (this instanceof ForeignKey key) {
      return new ForeignKey(name(), columns, key.table(), key.referenced());
    }
    return new PrimaryKey(name(), columns);
  }

  /** The name that was given to the primary key. */
  record PrimaryKey(String name, List<String> columns) implements Constraint {}

  /**
   * No two items that have all of these columns have the same values in them.
   *
   * @param isIndex whether it was declared by CREATE UNIQUE INDEX
   */
  record Unique(String name, List<String> columns, boolean isIndex) implements Constraint {}

  /** No item makes this SQL condition false. */
  record Check(String name, List<String> columns, String sql) implements Constraint {}

  /** A reference to another table's columns. It is recorded, and not enforced. */
  record ForeignKey(String name, List<String> columns, String table, List<String> referenced)
      implements Constraint {}
}
