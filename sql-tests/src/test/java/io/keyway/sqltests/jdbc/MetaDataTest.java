package io.keyway.sqltests.jdbc;

import static io.keyway.sqltests.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.keyway.sqltests.Rows;
import io.keyway.sqltests.WithDatabase;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.sql.DatabaseMetaData;
import java.sql.JDBCType;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MetaDataTest extends WithDatabase {
  private DatabaseMetaData metaData;

  @BeforeEach
  void createTables() throws SQLException {
    database.run(
        """
        CREATE TABLE a_b (
          shop VARCHAR(20), id INTEGER, placed TIMESTAMP NOT NULL, total DECIMAL(10, 2) DEFAULT 0,
          flag VARCHAR, doc JSON,
          PRIMARY KEY (shop, id),
          LOCAL INDEX by_time (shop, placed) PROJECTION KEYS_ONLY,
          GLOBAL INDEX by_flag (flag) INCLUDE (total))
        """,
        "CREATE TABLE axb (other VARCHAR)");
    metaData = connection.getMetaData();
  }

  @Test
  void schemasAndTables() throws SQLException {
    assertThat(Rows.of(metaData.getCatalogs()).lines()).isEmpty();
    assertThat(Rows.of(metaData.getSchemas(null, "%")).lines("TABLE_SCHEM"))
        .containsExactly("information_schema", "public", "sys");
    assertThat(
            Rows.of(metaData.getTables(null, "public", "a_b", null))
                .lines("TABLE_NAME", "TABLE_TYPE", "REMARKS"))
        .containsExactly(
            "a_b | TABLE | LSI by_time (shop, placed) KEYS_ONLY; GSI by_flag (flag) INCLUDE (total). DDL that a tool generates loses index kinds, projections and options: use SHOW CREATE TABLE a_b",
            "axb | TABLE | NULL");
    assertThat(Rows.of(metaData.getTables(null, null, "a\\_%", null)).lines("TABLE_NAME"))
        .containsExactly("a_b");
    assertThat(Rows.of(metaData.getTables(null, null, "%", new String[] {"VIEW"})).lines())
        .isEmpty();
  }

  @Test
  void columnsOfTheNamedTableOnly() throws SQLException {
    assertThat(
            Rows.of(metaData.getColumns(null, "public", "a_b", "%"))
                .lines(
                    "ORDINAL_POSITION",
                    "COLUMN_NAME",
                    "DATA_TYPE",
                    "TYPE_NAME",
                    "COLUMN_SIZE",
                    "DECIMAL_DIGITS",
                    "IS_NULLABLE",
                    "COLUMN_DEF"))
        .containsExactly(
            "1 | shop | 12 | VARCHAR | 20 | NULL | NO | NULL",
            "2 | id | 4 | INTEGER | 10 | 0 | NO | NULL",
            "3 | placed | 93 | TIMESTAMP | 29 | 9 | NO | NULL",
            "4 | total | 3 | DECIMAL | 10 | 2 | YES | 0",
            "5 | flag | 12 | VARCHAR | 409600 | NULL | YES | NULL",
            "6 | doc | 12 | JSON | 409600 | NULL | YES | NULL");
  }

  @Test
  void keysAndIndexes() throws SQLException {
    assertThat(
            Rows.of(metaData.getPrimaryKeys(null, "public", "a_b"))
                .lines("COLUMN_NAME", "KEY_SEQ", "PK_NAME"))
        .containsExactly("id | 2 | a_b_pkey", "shop | 1 | a_b_pkey");
    assertThat(
            Rows.of(metaData.getIndexInfo(null, "public", "a_b", false, true))
                .lines(
                    "INDEX_NAME",
                    "NON_UNIQUE",
                    "COLUMN_NAME",
                    "INDEX_KIND",
                    "KEY_ROLE",
                    "PROJECTION",
                    "FILTER_CONDITION"))
        .containsExactly(
            "a_b_pkey | false | shop | TABLE | PARTITION | ALL | NULL",
            "a_b_pkey | false | id | TABLE | SORT | ALL | NULL",
            "by_flag | true | flag | GSI | PARTITION | INCLUDE (total) | \"flag\" IS NOT NULL",
            "by_time | true | shop | LSI | PARTITION | KEYS_ONLY | NULL",
            "by_time | true | placed | LSI | SORT | KEYS_ONLY | NULL");
    assertThat(Rows.of(metaData.getIndexInfo(null, null, "a_b", true, true)).lines()).hasSize(2);
  }

  @Test
  void aGeneratedKeyStaysHidden() throws SQLException {
    assertThat(
            Rows.of(metaData.getColumns(null, null, "axb", null))
                .lines("COLUMN_NAME", "ORDINAL_POSITION"))
        .containsExactly("other | 1");
    assertThat(Rows.of(metaData.getPrimaryKeys(null, null, "axb")).lines()).isEmpty();
  }

  @Test
  void everyListedTypeCanBeDeclared() throws SQLException {
    List<String> types = Rows.of(metaData.getTypeInfo()).lines("TYPE_NAME");
    String columns =
        types.stream()
            .map(t -> "c_" + t.replace(' ', '_') + " " + t)
            .collect(Collectors.joining(", "));
    database.run("CREATE TABLE kinds (" + columns + ")");
    assertThat(Rows.of(metaData.getColumns(null, null, "kinds", "%")).lines("TYPE_NAME"))
        .hasSize(16)
        .isEqualTo(types.stream().map(type -> type.replace("REAL", "DOUBLE")).toList());
  }

  @Test
  void everyConversionClaimedWorks() throws SQLException {
    Map<JDBCType, String> samples =
        Map.of(
            JDBCType.INTEGER, "1",
            JDBCType.BIGINT, "CAST(1 AS BIGINT)",
            JDBCType.DECIMAL, "1.0",
            JDBCType.DOUBLE, "1e0",
            JDBCType.BOOLEAN, "TRUE",
            JDBCType.VARBINARY, "X'61'",
            JDBCType.DATE, "DATE '2025-01-02'",
            JDBCType.TIME, "TIME '03:04:05'",
            JDBCType.TIMESTAMP, "TIMESTAMP '2025-01-02 03:04:05'");
    for (JDBCType from : samples.keySet()) {
      int code = from.getVendorTypeNumber();
      assertThat(metaData.supportsConvert(code, Types.VARCHAR)).isTrue();
      assertThat(metaData.supportsConvert(Types.VARCHAR, code)).isTrue();
      String text = "{fn CONVERT(%s, SQL_VARCHAR)}".formatted(samples.get(from));
      assertThat(database.query("SELECT {fn CONVERT(%s, SQL_%s)}".formatted(text, from)))
          .doesNotContain("NULL");
      for (JDBCType to : samples.keySet()) {
        if (metaData.supportsConvert(code, to.getVendorTypeNumber())) {
          String sql = "SELECT {fn CONVERT(%s, SQL_%s)}".formatted(samples.get(from), to);
          assertThat(database.query(sql)).doesNotContain("NULL");
        }
      }
    }
    assertThat(metaData.supportsConvert(Types.DATE, Types.BOOLEAN)).isFalse();
    assertThat(metaData.supportsConvert(Types.CLOB, Types.VARCHAR)).isFalse();
  }

  @Test
  void theWholeItemIsAPseudoColumn() throws SQLException {
    assertThat(
            Rows.of(metaData.getPseudoColumns(null, null, "a_b", "%"))
                .lines("TABLE_NAME", "COLUMN_NAME"))
        .containsExactly("a_b | _item");
    assertThat(database.query("SELECT _item FROM a_b WHERE _item IS NULL")).isEmpty();
    assertThat(Rows.of(metaData.getPseudoColumns(null, "sys", "%", "%")).lines()).isEmpty();
    assertThat(Rows.of(metaData.getPseudoColumns(null, null, "%", "id")).lines()).isEmpty();
  }

  @Test
  void resultColumnsNameTheirOrigin() throws SQLException {
    ResultSetMetaData columns =
        connection
            .createStatement()
            .executeQuery("SELECT id AS n, total + 1 FROM public.a_b")
            .getMetaData();
    assertThat(
            List.of(
                columns.getColumnLabel(1),
                columns.getColumnName(1),
                columns.getTableName(1),
                columns.getSchemaName(1)))
        .containsExactly("n", "id", "a_b", "public");
    assertThat(columns.isNullable(1)).isEqualTo(ResultSetMetaData.columnNoNulls);
    assertThat(columns.isWritable(1)).isTrue();
    assertThat(columns.getTableName(2)).isEmpty();
    assertThat(columns.isReadOnly(2)).isTrue();
    assertFails(() -> columns.getColumnLabel(3), "42S22");
  }

  @Test
  void parametersHaveTheirColumnsTypes() throws SQLException {
    PreparedStatement update =
        connection.prepareStatement("UPDATE a_b SET placed = ? WHERE id = ?");
    ParameterMetaData parameters = update.getParameterMetaData();
    assertThat(parameters.getParameterCount()).isEqualTo(2);
    assertThat(parameters.getParameterType(1)).isEqualTo(Types.TIMESTAMP);
    assertThat(parameters.getParameterTypeName(2)).isEqualTo("INTEGER");
    assertThat(update.getMetaData()).isNull();
  }

  @Test
  void whatToolsAskAtConnect() throws SQLException {
    assertThat(metaData.getDatabaseProductName()).isEqualTo("Keyway");
    assertThat(metaData.getDriverVersion()).matches("\\d+\\.\\d+\\.\\d+.*");
    assertThat(metaData.isReadOnly()).isFalse();
    assertThat(metaData.supportsTransactions()).isTrue();
    assertThat(metaData.nullsAreSortedHigh()).isTrue();
    assertThat(metaData.storesMixedCaseIdentifiers()).isTrue();
    assertThat(metaData.storesUpperCaseIdentifiers()).isFalse();
    assertThat(metaData.getSQLKeywords()).contains("UPSERT");
    assertThat(metaData.getSQLKeywords().split(",", -1)).doesNotHaveDuplicates();
    assertThat(connection.getCatalog()).isNull();
    assertThat(connection.getSchema()).isEqualTo("public");
  }

  /** Tools call the whole interface, and Avatica leaves parts of it throwing. */
  @Test
  void everyMethodAnswers() throws Exception {
    int listings = 0;
    for (Method method : DatabaseMetaData.class.getDeclaredMethods()) {
      Object[] arguments =
          Arrays.stream(method.getParameterTypes())
              .map(type -> type == int.class ? 0 : type == boolean.class ? (Object) false : null)
              .toArray();
      if (Modifier.isPublic(method.getModifiers())
          && method.invoke(metaData, arguments) instanceof ResultSet rows) {
        assertThat(Rows.of(rows).labels()).as(method.getName()).isNotEmpty();
        listings++;
      }
    }
    assertThat(listings).isEqualTo(26);
  }
}
