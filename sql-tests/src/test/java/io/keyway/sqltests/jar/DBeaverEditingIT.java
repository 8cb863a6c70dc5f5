package io.keyway.sqltests.jar;

import static io.keyway.sqltests.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.keyway.jdbc.KeywayDriver;
import io.keyway.sqltests.Rows;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** DBeaver's calls to save the grid, import a CSV file and commit by hand. */
class DBeaverEditingIT extends AsDBeaver {
  private static final String INSERT = "INSERT INTO public.order_items (shop,id) VALUES (?,?)";
  private static final String COUNT = "SELECT COUNT(*) FROM order_items";

  @Test
  void aResultNamesItsTableAndItsKeyIsNotNull() throws SQLException {
    // The second is read from an index, which must not show.
    for (String where : List.of("", " WHERE status = 'held'")) {
      try (Statement statement = connection.createStatement()) {
        ResultSetMetaData columns =
            statement.executeQuery("SELECT * FROM public.order_items" + where).getMetaData();
        assertThat(columns.getColumnCount()).isEqualTo(7);
        for (int i = 1; i <= 7; i++) {
          assertThat(columns.getColumnName(i)).isEqualTo(columns.getColumnLabel(i));
          assertThat(columns.getTableName(i)).isEqualTo("order_items");
          assertThat(columns.getSchemaName(i)).isEqualTo("public");
          assertThat(columns.getCatalogName(i)).isEmpty();
          assertThat(columns.isWritable(i)).isTrue();
          assertThat(columns.isAutoIncrement(i)).isFalse();
          assertThat(columns.getColumnDisplaySize(i)).isBetween(10, 25);
        }
        assertThat(List.of(columns.isNullable(1), columns.isNullable(2)))
            .containsOnly(ResultSetMetaData.columnNoNulls);
        assertThat(List.of(columns.getPrecision(4), columns.getScale(4))).containsExactly(10, 2);
        // The value panel offers its JSON viewer for text that may be longer than 31.
        assertThat(columns.getColumnType(5)).isEqualTo(Types.VARCHAR);
        assertThat(columns.getPrecision(5)).isGreaterThan(31);
      }
    }
  }

  @Test
  void savingTheGridDeletesInsertsAndUpdates() throws SQLException {
    fill(3);
    String byKey = " WHERE shop=? AND id=?";
    save("DELETE FROM public.order_items" + byKey, "a", 1);
    save(INSERT, "b", 1);
    save(
        "UPDATE public.order_items SET placed=?,price=?,doc=?,\"GSI1-PK\"=?" + byKey,
        Timestamp.valueOf("2025-03-01 08:15:00.12"),
        new BigDecimal("9.5"),
        "{\"tags\": [1, \"ı\"]}",
        "x",
        "a",
        2);
    save("UPDATE public.order_items SET id=?,price=?" + byKey, 30, null, "a", 3);
    assertThat(grid("SELECT * FROM public.order_items ORDER BY shop, id"))
        .containsExactly(
            "a | 2 | 2025-03-01 08:15:00.12 | 9.50 | {\"tags\":[1,\"ı\"]} | x | new",
            "a | 30 | NULL | NULL | NULL | NULL | new",
            "b | 1 | NULL | NULL | NULL | NULL | new");
    assertFails(() -> save(INSERT, "b", 1), "23505");
    assertFails(() -> save("UPDATE public.order_items SET id=?" + byKey, 2, "a", 30), "23505");
    try (var insert = connection.prepareStatement(INSERT, Statement.RETURN_GENERATED_KEYS)) {
      insert.setString(1, "c");
      insert.setInt(2, 7);
      insert.execute();
      assertThat(Rows.of(insert.getGeneratedKeys()).lines()).containsExactly("c | 7");
    }
  }

  @Test
  void everyKindOfValueComesBackAndFindsItsRow() throws SQLException {
    List<Map.Entry<String, Object>> values =
        List.of(
            Map.entry("DATE", Date.valueOf("2025-04-06")),
            Map.entry("DATE", LocalDate.of(1582, 10, 10)),
            Map.entry("TIME", Time.valueOf("23:59:58")),
            Map.entry("TIME", LocalTime.of(0, 0, 0, 1)),
            Map.entry("TIMESTAMP(6)", Timestamp.valueOf("1969-12-31 23:59:59.999999")),
            // The clocks of the JVM's zone skip this hour.
            Map.entry("TIMESTAMP", LocalDateTime.of(2025, 9, 28, 3, 0, 0, 123_456_789)),
            Map.entry("TIMESTAMP", Instant.parse("2025-04-05T13:59:59.000000001Z")),
            Map.entry("DECIMAL", new BigDecimal("-1234567890123456789.0123456789012345678")),
            Map.entry("BIGINT", Long.MIN_VALUE),
            Map.entry("DOUBLE", 0.1),
            Map.entry("VARBINARY", new byte[] {0, -1, -128, 127}),
            Map.entry("VARCHAR", "İı ß 🔑"),
            Map.entry("VARCHAR", new UUID(1, 2)));
    for (Map.Entry<String, Object> entry : values) {
      Object value = entry.getValue();
      run("CREATE TABLE kept (k %s PRIMARY KEY)".formatted(entry.getKey()));
      save("INSERT INTO public.kept (k) VALUES (?)", value);
      try (PreparedStatement select = connection.prepareStatement("SELECT k FROM kept WHERE k=?")) {
        ParameterMetaData parameters = select.getParameterMetaData();
        assertThat(entry.getKey()).startsWith(parameters.getParameterTypeName(1));
        select.setObject(1, value, JDBCType.valueOf(parameters.getParameterType(1)));
        ResultSet row = select.executeQuery();
        assertThat(row.next()).as("%s", entry).isTrue();
        assertThat((Object) row.getObject(1, value.getClass())).isEqualTo(value);
        assertThat(row.getObject(1).getClass().getName())
            .isEqualTo(row.getMetaData().getColumnClassName(1))
            .isEqualTo(parameters.getParameterClassName(1));
      }
      run("DROP TABLE public.kept");
    }
  }

  @Test
  void theCsvWizardCreatesATableWithoutAKeyAndFillsIt() throws SQLException {
    assertThat(Rows.of(connection.getMetaData().getTypeInfo()).lines("TYPE_NAME"))
        .contains("INTEGER", "REAL", "BOOLEAN", "VARCHAR");
    run(
        "CREATE TABLE public.people (\n\tid INTEGER,\n\tscore REAL,\n\tactive BOOLEAN,\n\t\"Full Name\" VARCHAR(50)\n)");
    run("ALTER TABLE public.people ADD city VARCHAR(50)");
    connection.setAutoCommit(false);
    for (int flush = 0; flush < 11; flush++) {
      // Each change in which cells are null makes a new statement.
      String last = flush % 2 == 0 ? "\"Full Name\"" : "city";
      try (PreparedStatement insert =
          connection.prepareStatement(
              "INSERT INTO public.people (id,score,active,%s)\n\tVALUES (?,?,?,?)"
                  .formatted(last))) {
        for (int id = 0; id < 1000; id++) {
          insert.setInt(1, id);
          insert.setDouble(2, 1234567.125);
          insert.setBoolean(3, id < 10);
          insert.setString(4, "");
          insert.addBatch();
        }
        assertThat(insert.executeLargeBatch()).hasSize(1000).containsOnly(1);
      }
      if (flush == 9) {
        connection.commit();
      }
    }
    connection.commit();
    connection.setAutoCommit(true);
    assertThat(grid("SELECT COUNT(*), COUNT(city), MAX(score) FROM people WHERE active"))
        .containsExactly("110 | 50 | 1234567.125");
    assertFails(() -> save("INSERT INTO people (id) VALUES (?)", 1L << 40), "22003", "BIGINT");
    assertThat(run("DELETE FROM public.people")).isEqualTo(11_000);
    fill(5);
    run("TRUNCATE TABLE public.order_items");
    assertThat(grid(COUNT)).containsExactly("0");
  }

  @Test
  void manualCommitAcrossAnEditorAndTheNavigator() throws SQLException {
    try (Connection navigator = connect()) {
      connection.setAutoCommit(false);
      connection.commit();
      assertThat(connection.getAutoCommit()).isFalse();
      save(INSERT, "a", 1);
      assertThat(grid(COUNT)).containsExactly("1");
      assertThat(Rows.query(navigator, COUNT)).containsExactly("0");
      connection.commit();
      assertThat(Rows.query(navigator, COUNT)).containsExactly("1");

      save(INSERT, "a", 2);
      assertFails(() -> save(INSERT, "a", 1), "23505");
      connection.rollback();
      save(INSERT, "a", 3);
      connection.close();
      assertThat(Rows.query(navigator, COUNT)).containsExactly("1");
    }
  }

  /** Editing the driver's definition loads the jar anew, and the old loader is never closed. */
  @Test
  void disconnectingFreesTheFolderForAnotherCopyOfTheDriver() throws SQLException {
    fill(2);
    assertFails(() -> new KeywayDriver().connect(url, null), "08001");
    connection.close();
    try (Connection other = new KeywayDriver().connect(url, null)) {
      assertThat(Rows.query(other, COUNT)).containsExactly("2");
    }
  }

  private void save(String sql, Object... values) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 1; i <= values.length; i++) {
        bind(statement, i, values[i - 1]);
      }
      assertThat(statement.execute()).isFalse();
      assertThat(statement.getLargeUpdateCount()).isEqualTo(1);
    }
  }

  private static void bind(PreparedStatement statement, int i, Object value) throws SQLException {
    if (value == null) {
      statement.setNull(i, Types.DECIMAL);
    } else if (value instanceof String text) {
      statement.setString(i, text);
    } else if (value instanceof Integer number) {
      statement.setInt(i, number);
    } else if (value instanceof BigDecimal number) {
      statement.setBigDecimal(i, number);
    } else if (value instanceof Timestamp time) {
      statement.setTimestamp(i, time);
    } else if (value instanceof byte[] bytes) {
      statement.setBytes(i, bytes);
    } else {
      statement.setObject(i, value);
    }
  }
}
