package io.keyway.sqltests.dynamo;

import static io.keyway.sqltests.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.keyway.engine.servers.DynamoServer;
import io.keyway.sqltests.Plans;
import io.keyway.sqltests.Rows;
import io.keyway.sqltests.dynamo.Proxy.Handler;
import io.keyway.sqltests.dynamo.Proxy.Reply;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.GlobalSecondaryIndex;
import software.amazon.awssdk.services.dynamodb.model.KeyType;
import software.amazon.awssdk.services.dynamodb.model.ProjectionType;

/** Tables that other tools made, and what Keyway keeps of its own. */
class ExistingTablesTest extends WithProxy {
  ExistingTablesTest() {
    super(DynamoServer.DYNALITE);
  }

  private void createPeople() {
    createElsewhere(
        "people",
        table ->
            table
                .attributeDefinitions(
                    attribute("id", "S"), attribute("city", "S"), attribute("since", "N"))
                .globalSecondaryIndexes(
                    GlobalSecondaryIndex.builder()
                        .indexName("by-city")
                        .keySchema(key("city", KeyType.HASH), key("since", KeyType.RANGE))
                        .projection(p -> p.projectionType(ProjectionType.KEYS_ONLY))
                        .build()));
    putElsewhere("people", "id", "a", "name", "Ann", "age", 31, "city", "Oslo", "mixed", 1);
    putElsewhere(
        "people", "id", "b", "name", "Bob", "vip", AttributeValue.fromBool(true), "mixed", "one");
  }

  private List<String> columns(String table) throws SQLException {
    return Rows.of(connection.getMetaData().getColumns(null, null, table, "%"))
        .lines("COLUMN_NAME", "TYPE_NAME");
  }

  @Test
  void keysComeFromTheServiceAndColumnsFromASampleAndReadingWritesNothing() throws SQLException {
    createPeople();
    assertThat(query("SELECT name, age FROM people WHERE city = 'Oslo'"))
        .containsExactly("Ann | 31");
    assertThat(columns("people"))
        .containsExactly(
            "id | VARCHAR",
            "city | VARCHAR",
            "since | DECIMAL",
            "age | DECIMAL",
            "mixed | JSON",
            "name | VARCHAR",
            "vip | BOOLEAN");
    assertThat(Plans.whyNot(connection, "SELECT id FROM people WHERE city = 'Oslo'", "by-city"))
        .singleElement()
        .asString()
        .contains("sparse", "add AND since IS NOT NULL");
    assertThat(
            Plans.reads(
                connection, "SELECT id FROM people WHERE city = 'Oslo' AND since IS NOT NULL"))
        .containsExactly("QUERY by-city");
    assertThat(query("SELECT index_name, kind, projection FROM sys.indexes"))
        .containsExactly("by-city | GSI | KEYS_ONLY");
    assertThat(query("SELECT calls FROM sys.statements WHERE sql_text LIKE 'SELECT name%'"))
        .containsExactly("1");
    run("SELECT * FROM sys.advice", "SELECT * FROM sys.costs");
    connection.close();
    assertThat(proxy.drainOperations())
        .isSubsetOf("ListTables", "DescribeTable", "DescribeTimeToLive", "Scan");
    assertThat(server.tableNames()).containsExactly("people");
  }

  @Test
  void fiveHundredTablesOpenWithTheirNamesAloneAndEachIsSampledOnce() throws SQLException {
    createPeople();
    proxy.always(
        "ListTables",
        (request, real) -> {
          int first =
              Integer.parseInt(
                      request.body().path("ExclusiveStartTableName").asText("t0").substring(1))
                  + 1;
          ObjectNode page = Proxy.JSON.createObjectNode();
          ArrayNode names = page.putArray("TableNames");
          IntStream.range(first, first + 100)
              .forEach(i -> names.add(i == 500 ? "people" : "t%03d".formatted(i)));
          return Reply.ok(
              first < 400 ? page.put("LastEvaluatedTableName", "t" + (first + 99)) : page);
        });
    proxy.drain();
    reconnect("");
    assertThat(Rows.of(connection.getMetaData().getTables(null, "public", "%", null)).cells())
        .hasSize(500);
    assertThat(proxy.drainOperations()).containsOnly("ListTables");
    assertThat(query("SELECT name FROM people WHERE id = 'a'")).containsExactly("Ann");
    assertThat(columns("people")).hasSize(7);
    assertThat(
            Rows.of(connection.getMetaData().getPrimaryKeys(null, null, "people"))
                .lines("COLUMN_NAME"))
        .containsExactly("id");
    assertThat(proxy.drainOperations())
        .containsExactly("DescribeTable", "DescribeTimeToLive", "Scan", "GetItem");
    run("CREATE VIEW names AS SELECT name FROM people");
    assertThat(proxy.drain())
        .noneMatch(r -> r.operation().equals("Scan") || r.text("TableName").startsWith("t"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT column_name FROM information_schema.columns WHERE table_name = 'people'",
        "SELECT column_name FROM information_schema.columns WHERE UPPER(table_name) IN ('PEOPLE') AND is_nullable = 'NO'",
        "SELECT partition_key FROM sys.tables WHERE table_name LIKE 'peo%'",
        """
        SELECT k.column_name FROM information_schema.key_column_usage k
        JOIN information_schema.table_constraints c ON c.constraint_name = k.constraint_name
        WHERE c.table_name = 'people'""",
        """
        SELECT c.column_name FROM information_schema.columns c
        JOIN information_schema.key_column_usage k USING (table_schema, table_name, column_name)
        JOIN information_schema.table_constraints p ON p.constraint_name = k.constraint_name
        WHERE p.table_name = 'people'""",
        """
        SELECT k.column_name FROM information_schema.tables t
        LEFT JOIN information_schema.key_column_usage k ON k.table_name = t.table_name
        WHERE t.table_name = 'people'""",
        """
        SELECT k.column_name FROM information_schema.key_column_usage k WHERE EXISTS (
          SELECT 1 FROM information_schema.columns c WHERE c.table_name = k.table_name)
        AND k.table_name = 'people'"""
      })
  void askingAboutOneTableDescribesNoOther(String sql) throws SQLException {
    createPeople();
    createElsewhere("other", table -> {});
    reconnect("");
    proxy.drain();
    assertThat(
            query("SELECT table_name FROM information_schema.tables WHERE table_schema = 'public'"))
        .containsExactlyInAnyOrder("people", "other");
    assertThat(query(sql)).contains("id");
    assertThat(proxy.drain("DescribeTable").stream().map(r -> r.text("TableName")))
        .containsOnly("people");
  }

  @Test
  void theSampleIsBoundedAndSpreadOverALargeTable() throws SQLException {
    createElsewhere("big", table -> {});
    IntStream.range(0, 60).forEach(i -> putElsewhere("big", "id", "k" + i));
    proxy.always(
        "DescribeTable", Handler.editing(reply -> reply.withObject("/Table").put("ItemCount", 60)));
    reconnect("sample_size=8");
    assertThat(columns("big")).containsExactly("id | VARCHAR");
    assertThat(proxy.drain("Scan").stream().map(r -> r.text("Segment") + ":" + r.text("Limit")))
        .containsExactly("0:2", "1:2", "2:2", "3:2");
  }

  @Test
  void anAttributeOrATypeThatTheSampleMissedIsStillRead() throws SQLException {
    createPeople();
    assertThat(columns("people")).hasSize(7);
    putElsewhere("people", "id", "c", "age", "unknown", "name", 7, "nick", "Cy");
    assertThat(query("SELECT nick, age, name FROM people WHERE nick = 'Cy'"))
        .containsExactly("Cy | unknown | 7");
    assertThat(run("SELECT nmae FROM people"))
        .singleElement()
        .asString()
        .contains("no attribute nmae", "name");
    assertThat(
            query(
                "SELECT b.nick FROM people a JOIN people b ON a.id = b.id ORDER BY b.nick LIMIT 1"))
        .containsExactly("Cy");
    assertThat(query("SELECT id FROM people WHERE age IS NOT NULL ORDER BY id"))
        .containsExactly("a", "c");
    assertThat(query("SELECT id FROM people WHERE age > 30")).containsExactly("a");
    assertFails(() -> query("SELECT SUM(age) FROM people"), "22018", "unknown");
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT age FROM people WHERE id = 'c'")) {
      assertThat(row.next()).isTrue();
      assertThat(row.getObject(1)).isEqualTo("unknown");
      assertFails(() -> row.getInt(1), "22018", "unknown");
    }
  }

  @Test
  void aMisspeltNameCannotMakeAWriteMatchEveryRow() throws SQLException {
    createPeople();
    assertFails(() -> run("DELETE FROM people WHERE nmae IS NULL"), "42S22", "\"nmae\"");
    putElsewhere("people", "id", "c", "nick", "Cy");
    run("DELETE FROM people WHERE \"nick\" = 'Cy'");
    assertThat(query("SELECT id FROM people ORDER BY id")).containsExactly("a", "b");
  }

  @Test
  void anEmptyTableTakesAnyAttributeAndThenShowsIt() throws SQLException {
    createElsewhere("fresh", table -> {});
    run("INSERT INTO fresh (id, zip, n) VALUES ('a', '123', 5)", "UPDATE fresh SET more = TRUE");
    assertThat(columns("fresh"))
        .containsExactly("id | VARCHAR", "more | BOOLEAN", "n | DECIMAL", "zip | VARCHAR");
    assertThat(query("SELECT * FROM fresh")).containsExactly("a | true | 5 | 123");
    assertThat(server.tableNames()).containsExactly("fresh");
  }

  @Test
  void declaredTypesAndViewsReachAnotherConnectionThatIsAlreadyOpen() throws SQLException {
    createPeople();
    putElsewhere("people", "id", "c", "born", "1990-05-01");
    assertThat(columns("people")).contains("born | VARCHAR");
    elsewhere(
        "CREATE TABLE events (id INTEGER PRIMARY KEY, at TIMESTAMP(3) NOT NULL, fee DECIMAL(6, 2) DEFAULT 1)");
    elsewhere("ALTER TABLE people ADD born DATE");
    elsewhere("CREATE VIEW years AS SELECT YEAR(born) AS y FROM people WHERE id = 'c'");
    assertThat(query("SELECT y FROM years")).containsExactly("1990");
    assertThat(query("SHOW CREATE TABLE events").get(0))
        .contains("id INTEGER", "TIMESTAMP(3) NOT NULL", "DECIMAL(6, 2) DEFAULT 1");
    assertThat(columns("people")).contains("born | DATE", "name | VARCHAR");
    assertFails(() -> query("SELECT other FROM events"), "42S22", "other");
    assertFails(() -> run("ALTER TABLE people ADD city INTEGER"), "42000", "is a key");
    assertThat(query("SELECT table_name FROM sys.tables")).containsExactly("events", "people");
    assertThat(server.tableNames()).contains("keyway_catalog");
  }

  @Test
  void aTableMadeAgainElsewhereLosesItsDeclaration() throws SQLException {
    run(
        "CREATE TABLE notes (id VARCHAR PRIMARY KEY, body VARCHAR NOT NULL)",
        "SELECT * FROM notes");
    server.client().deleteTable(r -> r.tableName("notes"));
    while (server.tableNames().contains("notes")) {
      Thread.onSpinWait();
    }
    assertFails(() -> query("SELECT * FROM notes"), "42S02", "notes");
    createElsewhere("notes", table -> {});
    assertThat(columns("notes")).containsExactly("id | VARCHAR");
  }

  @Test
  void aNewerOrDamagedDeclarationIsRefused() throws SQLException {
    run("CREATE TABLE notes (id VARCHAR PRIMARY KEY)");
    putElsewhere("keyway_catalog", "kind", "table", "name", "notes", "format", 4);
    assertFails(() -> query("SELECT * FROM notes"), "0A000", "format 4", "Upgrade");
    putElsewhere("keyway_catalog", "kind", "table", "name", "notes", "format", 1);
    assertFails(() -> query("SELECT * FROM notes"), "XX001", "keyway_catalog");
  }

  @Test
  void credentialsThatMayNeitherListNorScanStillGetByKey() throws SQLException {
    createPeople();
    proxy.always("ListTables", Handler.DENY);
    proxy.always("Scan", Handler.DENY);
    proxy.always("DescribeTimeToLive", Handler.DENY);
    assertFails(() -> reconnect(""), "42501", ";tables=");
    reconnect("tables=people");
    assertThat(query("SELECT name FROM people WHERE id = 'a'")).containsExactly("Ann");
    assertFails(() -> query("SELECT * FROM people"), "42501", "table people", "IAM");
  }
}
