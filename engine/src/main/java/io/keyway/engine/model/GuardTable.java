package io.keyway.engine.model;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The table that holds the guards of another table's {@link UniqueKey}s. It is in no catalog. Its
 * index has the other table's id, so that what the guards cost counts as that table's usage.
 */
public final class GuardTable {
  public static final String SUFFIX = ".keyway_unique";

  /** A guard's partition key. */
  public static final String ID = "id";

  /** The attributes that hold the primary key of the item with the value. */
  private static final List<String> HOLDER = List.of("partition_key", "sort_key");

  private GuardTable() {}

  public static Table of(Table table) {
    Index key =
        Index.define(
                table.name() + SUFFIX,
                Index.Kind.TABLE,
                List.of(ID),
                List.of(),
                Projection.ALL,
                null)
            .with(table.primary().id(), Index.State.ACTIVE);
    List<Column> columns = new ArrayList<>();
    columns.add(Column.of(ID, ColumnType.of(ColumnType.Kind.VARCHAR)));
    for (String name : HOLDER.subList(0, table.primary().key().size())) {
      columns.add(Column.of(name, ColumnType.of(ColumnType.Kind.JSON)));
    }
    return new Table(List.copyOf(columns), key, List.of(), null);
  }

  public static boolean isNameOfOne(String table) {
    return table.endsWith(SUFFIX);
  }

  /** The name of the table whose guards the table of this name holds. */
  public static String guardedName(String guards) {
    return guards.substring(0, guards.length() - SUFFIX.length());
  }

  public static List<Value> key(String id) {
    return List.of(new Value.S(id));
  }

  /** The guard that gives a value to the item with this primary key. */
  public static Item guard(String id, List<Value> holder) {
    Map<String, Value> attributes = new LinkedHashMap<>();
    attributes.put(ID, new Value.S(id));
    for (int i = 0; i < holder.size(); i++) {
      attributes.put(HOLDER.get(i), holder.get(i));
    }
    return Item.of(attributes);
  }

  public static String idOf(Item guard) {
    return ((Value.S) requireNonNull(guard.get(ID))).value();
  }

  /** The primary key of the item that a guard names. */
  public static List<Value> holder(Item guard) {
    return HOLDER.stream().map(guard::get).filter(Objects::nonNull).toList();
  }
}
