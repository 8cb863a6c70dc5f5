package io.keyway.sqltests.differential;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** A table's definition. H2 gets its columns and constraints, and none of its indexes. */
record Table(
    String name,
    List<Column> columns,
    Set<Column> notNull,
    Key primary,
    List<Index> indexes,
    List<Key> unique) {

  enum Kind {
    LOCAL,
    GLOBAL,
    /** A GSI that is created and dropped while the table holds items. */
    LATE
  }

  record Index(String name, Kind kind, Key key, String projection) {}

  List<Key> keys() {
    return Streams.concat(Stream.of(primary), indexes.stream().map(Index::key), unique.stream())
        .toList();
  }

  List<Index> lateIndexes() {
    return indexes.stream().filter(index -> index.kind() == Kind.LATE).toList();
  }

  boolean isNullable(Column column) {
    return !notNull.contains(column) && !primary.columns().contains(column);
  }

  Step create() {
    List<String> parts = definitions(c -> c.type().name());
    for (Index index : indexes) {
      if (index.kind() != Kind.LATE) {
        parts.add(
            "%s INDEX %s %s %s"
                .formatted(index.kind(), index.name(), index.key().sql(), index.projection()));
      }
    }
    return new Step.Definition(statement(parts), statement(definitions(c -> c.type().inH2())));
  }

  /** The table without indexes, and with these columns as VARCHAR. */
  String createWithText(List<Column> texts) {
    return statement(definitions(c -> (texts.contains(c) ? Type.VARCHAR : c.type()).name()));
  }

  Step create(Index index) {
    return new Step.IndexChange(
        "CREATE INDEX IF NOT EXISTS %s ON %s %s %s"
            .formatted(index.name(), name, index.key().sql(), index.projection()));
  }

  Step drop(Index index) {
    return new Step.IndexChange("DROP INDEX IF EXISTS %s ON %s".formatted(index.name(), name));
  }

  private List<String> definitions(Function<Column, String> typeName) {
    List<String> parts = new ArrayList<>();
    for (Column column : columns) {
      String constraint = notNull.contains(column) ? " NOT NULL" : "";
      parts.add(column.name() + " " + typeName.apply(column) + constraint);
    }
    parts.add("PRIMARY KEY " + primary.sql());
    unique.forEach(key -> parts.add("UNIQUE (" + Column.names(key.columns()) + ")"));
    return parts;
  }

  private String statement(List<String> parts) {
    return "CREATE TABLE " + name + " (" + String.join(", ", parts) + ")";
  }
}
