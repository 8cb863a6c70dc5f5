package io.keyway.sqltests.tpch;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** TPC-H's tables, with their primary keys and indexes. */
public final class TpchData {
  private static final int BATCH = 1000;

  private static final Map<String, String> KEYS =
      Map.of(
          "region", "r_regionkey",
          "nation", "n_nationkey",
          "supplier", "s_suppkey",
          "customer", "c_custkey",
          "part", "p_partkey",
          "partsupp", "ps_partkey, ps_suppkey",
          "orders", "o_orderkey",
          "lineitem", "l_orderkey, l_linenumber");

  /** The indexes without which a query would scan a large table for each row of another. */
  public static final List<String> FEW_INDEXES =
      List.of(
          "CREATE INDEX orders_customer ON orders (o_custkey)",
          "CREATE INDEX lineitem_part ON lineitem (l_partkey, l_suppkey)");

  /** An index on each foreign key that no primary key starts with. */
  public static final List<String> ALL_INDEXES =
      ImmutableList.<String>builder()
          .addAll(FEW_INDEXES)
          .add(
              "CREATE INDEX nation_region ON nation (n_regionkey)",
              "CREATE INDEX supplier_nation ON supplier (s_nationkey)",
              "CREATE INDEX customer_nation ON customer (c_nationkey)",
              "CREATE INDEX partsupp_supplier ON partsupp (ps_suppkey)",
              "CREATE INDEX lineitem_supplier ON lineitem (l_suppkey)")
          .build();

  private TpchData() {}

  public static String create(TpchTable<?> table) {
    String columns =
        table.getColumns().stream()
            .map(column -> column.getColumnName() + " " + type(column) + " NOT NULL")
            .collect(joining(", "));
    return "CREATE TABLE %s (%s, PRIMARY KEY (%s))"
        .formatted(table.getTableName(), columns, KEYS.get(table.getTableName()));
  }

  private static String type(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER, INTEGER -> "INTEGER";
      case DATE -> "DATE";
      case DOUBLE -> "DECIMAL(15, 2)";
      case VARCHAR -> "VARCHAR";
    };
  }

  /** Inserts a table's rows, a thousand to a commit. Dates and decimals are bound as text. */
  public static <E extends TpchEntity> void insert(Connection db, TpchTable<E> table, double scale)
      throws SQLException {
    List<TpchColumn<E>> columns = table.getColumns();
    String marks = String.join(", ", Collections.nCopies(columns.size(), "?"));
    db.setAutoCommit(false);
    try (PreparedStatement insert =
        db.prepareStatement("INSERT INTO %s VALUES (%s)".formatted(table.getTableName(), marks))) {
      for (List<E> batch : Iterables.partition(table.createGenerator(scale, 1, 1), BATCH)) {
        for (E row : batch) {
          for (int i = 0; i < columns.size(); i++) {
            insert.setObject(i + 1, cell(columns.get(i), row));
          }
          insert.addBatch();
        }
        insert.executeBatch();
        db.commit();
      }
    }
    db.setAutoCommit(true);
  }

  public static <E extends TpchEntity> Object cell(TpchColumn<E> column, E row) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> column.getIdentifier(row);
      case INTEGER -> column.getInteger(row);
      case DATE -> LocalDate.ofEpochDay(column.getDate(row)).toString();
      case DOUBLE -> BigDecimal.valueOf(Math.round(100 * column.getDouble(row)), 2).toString();
      case VARCHAR -> column.getString(row);
    };
  }
}
