package io.keyway.sqltests.jdbc;

import static io.keyway.sqltests.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.keyway.planner.sql.parse.Script;
import io.keyway.sqltests.Rows;
import io.keyway.sqltests.TestDatabase;
import io.keyway.sqltests.WithDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Constraints, identities and comments in JDBC's metadata, and through files. */
class TableDetailsTest extends WithDatabase {
  @BeforeEach
  void create() throws SQLException {
    database.run(
        "CREATE SEQUENCE tickets INCREMENT BY 10",
        "CREATE TABLE shops (region VARCHAR, id INT GENERATED ALWAYS AS IDENTITY COMMENT 'From 1', name VARCHAR UNIQUE, size INT CHECK (size > 0), CONSTRAINT shop_key PRIMARY KEY (region, id)) COMMENT 'Where we sell'",
        "CREATE TABLE sales (id BIGINT DEFAULT NEXT VALUE FOR tickets PRIMARY KEY, area VARCHAR, shop INT, sign VARCHAR REFERENCES shops (name), CONSTRAINT sold_in FOREIGN KEY (area, shop) REFERENCES shops)");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void metadataShowsThem(boolean served) throws SQLException {
    database.close();
    database = new TestDatabase(folder.resolve("db"), served);
    DatabaseMetaData meta = database.connection().getMetaData();
    for (ResultSet keys :
        List.of(
            meta.getImportedKeys(null, "public", "sales"),
            meta.getExportedKeys(null, null, "shops"),
            meta.getCrossReference(null, null, "shops", null, null, "sales"))) {
      assertThat(
              Rows.of(keys)
                  .lines("FK_NAME", "KEY_SEQ", "FKCOLUMN_NAME", "PKCOLUMN_NAME", "PK_NAME"))
          .containsExactly(
              "sold_in | 1 | area | region | shop_key",
              "sold_in | 2 | shop | id | shop_key",
              "sales_sign_fkey | 1 | sign | name | shops_name_key");
    }
    assertThat(Rows.of(meta.getImportedKeys(null, null, "shops")).lines()).isEmpty();
    assertThat(Rows.of(meta.getExportedKeys(null, null, "sales")).lines()).isEmpty();
    assertThat(
            Rows.of(meta.getIndexInfo(null, null, "shops", true, true))
                .lines("INDEX_NAME", "COLUMN_NAME", "NON_UNIQUE"))
        .containsExactly(
            "shop_key | region | false", "shop_key | id | false", "shops_name_key | name | false");
    assertThat(
            Rows.of(meta.getColumns(null, null, "shops", "i%"))
                .lines("IS_AUTOINCREMENT", "REMARKS"))
        .containsExactly("YES | From 1");
    assertThat(Rows.of(meta.getTables(null, null, "shops", null)).lines("REMARKS"))
        .containsExactly("Where we sell");
    try (Statement statement = database.connection().createStatement()) {
      statement.execute(
          "INSERT INTO shops (region) VALUES ('north')", Statement.RETURN_GENERATED_KEYS);
      assertThat(Rows.of(statement.getGeneratedKeys()).lines()).containsExactly("1 | north");
      ResultSetMetaData columns =
          statement.executeQuery("SELECT id, size FROM shops").getMetaData();
      assertThat(List.of(columns.isAutoIncrement(1), columns.isAutoIncrement(2)))
          .containsExactly(true, false);
    }
  }

  @Test
  void anExportedSchemaRunsAndItsSequencesGoOn(@TempDir Path other) throws Exception {
    database.run("INSERT INTO sales (area) VALUES ('a'), ('b')");
    Path file = other.resolve("schema.sql");
    database.run("EXPORT SCHEMA TO '" + file + "'");
    try (TestDatabase copy = new TestDatabase(other.resolve("db"))) {
      for (Script.Statement statement : Script.split(Files.readString(file))) {
        copy.run(statement.sql());
      }
      for (String table : List.of("shops", "sales")) {
        assertThat(copy.query("SHOW CREATE TABLE " + table))
            .isEqualTo(database.query("SHOW CREATE TABLE " + table));
      }
      assertThat(copy.query("SELECT NEXT VALUE FOR tickets")).containsExactly("21");
    }
  }

  @Test
  void anImportIsNumberedAndChecked(@TempDir Path files) throws Exception {
    String load = "IMPORT FROM '" + files.resolve("shops.csv") + "' INTO shops";
    Files.writeString(files.resolve("shops.csv"), "region,id,name,size\nn,,a,1\nn,7,b,2\nn,,c,\n");
    database.run(load);
    assertThat(database.query("SELECT id, name FROM shops ORDER BY name"))
        .containsExactly("8 | a", "7 | b", "9 | c");

    Files.writeString(files.resolve("shops.csv"), "region,name,size\nn,d,1\nn,e,0\n");
    assertFails(() -> database.run(load), "23514", "shops_size_check", "line 3");
    Files.writeString(files.resolve("shops.csv"), "region,name\nn,d\nn,a\n");
    assertFails(() -> database.run(load), "23505", "shops_name_key", "line 3");
    assertThat(database.query("SELECT COUNT(*) FROM shops")).containsExactly("3");
  }
}
