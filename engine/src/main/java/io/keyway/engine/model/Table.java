package io.keyway.engine.model;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table's definition. Every key attribute of every index is a declared column.
 *
 * @param primary the table's own key and capacity
 * @param indexes its LSIs and GSIs
 * @param ttl the attribute that holds each item's expiry, in epoch seconds
 */
public record Table(
    List<Column> columns,
    Index primary,
    List<Index> indexes,
    @Nullable String ttl,
    TableDetails details) {
  /**
   * A new table with no details. To change a table, use a {@code with} method, which keeps them.
   */
  public Table(List<Column> columns, Index primary, List<Index> indexes, @Nullable String ttl) {
    this(columns, primary, indexes, ttl, TableDetails.NONE);
  }

  public String name() {
    return primary.name();
  }

  /** The column of this exact name. */
  public @Nullable Column column(String name) {
    for (Column column : columns) {
      if (column.name().equals(name)) {
        return column;
      }
    }
    return null;
  }

  /** The secondary index of this exact name. */
  public @Nullable Index index(String name) {
    return indexes.stream().filter(index -> index.name().equals(name)).findFirst().orElse(null);
  }

  /** The table's own ordering, then its secondary indexes. */
  public List<Index> allIndexes() {
    List<Index> all = new ArrayList<>(indexes);
    all.add(0, primary);
    return all;
  }

  /**
   * A key for each list of columns that is declared UNIQUE, unless the primary key already makes it
   * so. Each has its constraint's name and the table's id, and is not among the {@link #indexes}.
   */
  public List<Index> uniqueKeys() {
    if (details.constraints().isEmpty()) {
      return List.of();
    }
    Map<List<String>, Index> keys = new LinkedHashMap<>();
    for (Constraint.Unique unique : details.constraints(Constraint.Unique.class)) {
      if (!unique.columns().containsAll(primary.key())) {
        Index key =
            Index.define(
                unique.name(),
                Index.Kind.UNIQUE,
                unique.columns(),
                List.of(),
                Projection.ALL,
                null);
        keys.putIfAbsent(unique.columns(), key.with(primary.id(), Index.State.ACTIVE));
      }
    }
    return List.copyOf(keys.values());
  }

  /** Every key by which items can be found: {@link #allIndexes}, then {@link #uniqueKeys}. */
  public List<Index> lookupKeys() {
    List<Index> all = allIndexes();
    all.addAll(uniqueKeys());
    return all;
  }

  /** The date columns in the key of the table or of any index. */
  public List<Column> dateKeys() {
    return columns.stream()
        .filter(column -> column.type().holdsDates())
        .filter(column -> allIndexes().stream().anyMatch(index -> index.isKey(column.name())))
        .toList();
  }

  /** The primary key as a constraint; null if the key is a hidden, generated one. */
  public Constraint.@Nullable PrimaryKey primaryKey() {
    // The name is tested first, since listing the columns may have to sample the table.
    if (primary.partitionKey().get(0).startsWith(Column.GENERATED_KEY)
        && columns.stream().anyMatch(Column::hidden)) {
      return null;
    }
    return details.constraints(Constraint.PrimaryKey.class).stream()
        .findFirst()
        .orElse(new Constraint.PrimaryKey(Wording.primaryKey(name()), primary.key()));
  }

  /** The primary key, if one was declared, and then the other constraints. */
  public List<Constraint> constraints() {
    return Stream.concat(
            Stream.<Constraint>ofNullable(primaryKey()),
            details.constraints().stream().filter(c -> !(c instanceof Constraint.PrimaryKey)))
        .toList();
  }

  /** The primary key or UNIQUE constraint on just these columns, in any order; null if none. */
  public @Nullable Constraint keyOn(List<String> names) {
    return constraints().stream()
        .filter(each -> each instanceof Constraint.PrimaryKey || each instanceof Constraint.Unique)
        .filter(each -> Set.copyOf(each.columns()).equals(Set.copyOf(names)))
        .findFirst()
        .orElse(null);
  }

  /**
   * Whether the text of a column's DEFAULT has this name in it, as one that uses a sequence does.
   */
  public boolean defaultsMention(String name) {
    return columns.stream()
        .map(Column::defaultSql)
        .anyMatch(
            sql ->
                sql != null
                    && sql.toLowerCase(Locale.ROOT).contains(name.toLowerCase(Locale.ROOT)));
  }

  public Table withColumns(List<Column> newColumns) {
    return new Table(newColumns, primary, indexes, ttl, details);
  }

  public Table withIndexes(List<Index> newIndexes) {
    return new Table(columns, primary, newIndexes, ttl, details);
  }

  public Table withDetails(TableDetails newDetails) {
    return new Table(columns, primary, indexes, ttl, newDetails);
  }

  public boolean projects(Index index, String attribute) {
    return index.projection().type() == Projection.Type.ALL
        || index.isKey(attribute)
        || primary.isKey(attribute)
        || index.projection().included().contains(attribute);
  }

  /** The table key of an item or an index entry. */
  public List<Value> keyOf(Item item) {
    Value partition = requireNonNull(item.get(primary.partitionKey().get(0)));
    return primary.sortKey().isEmpty()
        ? List.of(partition)
        : List.of(partition, requireNonNull(item.get(primary.sortKey().get(0))));
  }
}
