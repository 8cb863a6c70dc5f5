package io.keyway.sqltests.dynamo;

import static io.keyway.sqltests.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.keyway.engine.servers.DynamoServer;
import io.keyway.sqltests.Rows;
import io.keyway.sqltests.dynamo.Proxy.Reply;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * A workload costs the same embedded as the requests that it sends to DynamoDB. moto's own figures
 * are constant, so the proxy bills each request by AWS's rules for items under 1 KB.
 */
class SameUnitsTest extends WithProxy {
  private static final String USAGE = "SELECT read_units, write_units FROM sys.tables";
  private static final String BY_STATEMENT =
      "SELECT sql_text, read_units, write_units FROM sys.statements ORDER BY 1";

  private interface Workload {
    void run(Connection connection) throws SQLException;
  }

  private Connection embedded;

  SameUnitsTest() {
    super(DynamoServer.MOTO);
  }

  private static double readUnits(JsonNode request) {
    return request.path("ConsistentRead").asBoolean() ? 1 : 0.5;
  }

  private void bill(String operation, ToDoubleFunction<JsonNode> units) {
    proxy.always(
        operation,
        (request, real) -> {
          Reply reply = real.apply(request.body());
          ObjectNode bill =
              operation.matches("Batch.*|Transact.*")
                  ? reply.body().putArray("ConsumedCapacity").addObject()
                  : reply.body().putObject("ConsumedCapacity");
          bill.put("TableName", "log").put("CapacityUnits", units.applyAsDouble(request.body()));
          return reply;
        });
  }

  @BeforeEach
  void create() throws SQLException {
    Stream.of("GetItem", "Query", "Scan").forEach(read -> bill(read, SameUnitsTest::readUnits));
    Stream.of("PutItem", "UpdateItem", "DeleteItem").forEach(write -> bill(write, request -> 1));
    bill(
        "BatchGetItem",
        r -> r.at("/RequestItems/log/Keys").size() * readUnits(r.at("/RequestItems/log")));
    bill("BatchWriteItem", request -> request.at("/RequestItems/log").size());
    bill("TransactWriteItems", request -> 2 * request.path("TransactItems").size());
    embedded = DriverManager.getConnection("jdbc:keyway:mem:");
    for (Connection each : List.of(embedded, connection)) {
      sql(
              "CREATE TABLE log (dev VARCHAR, seq INTEGER, n INTEGER, PRIMARY KEY (dev, seq))",
              "INSERT INTO log" + values(3, i -> "'a', " + i + ", 0"))
          .run(each);
    }
  }

  @AfterEach
  void closeEmbedded() throws SQLException {
    if (embedded != null) {
      embedded.close();
    }
  }

  private static Workload sql(String... statements) {
    return connection -> {
      for (String sql : statements) {
        try (Statement statement = connection.createStatement()) {
          if (statement.execute(sql)) {
            Rows.of(statement.getResultSet());
          }
        }
      }
    };
  }

  /** Asserts the table's read and write units on each store, and that each statement's agree. */
  private void assertCosts(String units, Workload workload) throws SQLException {
    for (Connection each : List.of(connection, embedded)) {
      sql("RESET USAGE").run(each);
      workload.run(each);
      assertThat(Rows.query(each, USAGE)).as(each.getMetaData().getURL()).containsExactly(units);
    }
    assertThat(Rows.query(embedded, BY_STATEMENT)).isEqualTo(query(BY_STATEMENT));
  }

  @Test
  void statements() throws SQLException {
    assertCosts("0.5 | 0", sql("SELECT * FROM log WHERE dev = 'a' AND seq = 1"));
    assertCosts("0 | 0", sql("SELECT * FROM log WHERE dev = '' AND seq = 1"));
    assertCosts("0 | 1", sql("INSERT INTO log VALUES ('b', 0, 0)"));
    assertCosts("0 | 6", sql("INSERT INTO log" + values(3, i -> "'b', " + i + ", 0")));
    assertCosts("0 | 1", sql("UPSERT INTO log VALUES ('b', 0, 1), ('b', 0, 2)"));
    assertCosts("0 | 1", sql("UPDATE log SET n = n + 1 WHERE dev = 'a' AND seq = 1"));
    assertCosts("1 | 1", sql("UPDATE log SET n = n * 2 WHERE dev = 'a' AND seq = 1"));
    assertCosts("1 | 6", sql("UPDATE log SET n = n + 1 WHERE dev = 'a'"));
    assertCosts("1 | 4", sql("UPDATE log SET seq = 9 WHERE dev = 'b' AND seq = 0"));
    assertCosts("1 | 8", sql("UPDATE log SET seq = seq + 1 WHERE dev = 'a'"));
    assertCosts("1 | 6", sql("INSERT INTO log SELECT 'c', seq, n FROM log WHERE dev = 'a'"));
    assertCosts("1 | 1", sql("DELETE FROM log WHERE dev = 'b' AND seq = 9"));
    assertCosts(
        "0 | 1",
        each -> assertFails(() -> sql("INSERT INTO log VALUES ('b', 1, 0)").run(each), "23505"));
  }

  @Test
  void statementsTooLargeForATransaction() throws SQLException {
    assertCosts("0 | 101", sql("UPSERT INTO log" + values(101, i -> "'b', " + i + ", 0")));
    assertCosts("1 | 101", sql("DELETE FROM log WHERE dev = 'b'"));
    assertCosts("101 | 101", sql("INSERT INTO log" + values(101, i -> "'b', " + i + ", 0")));
    assertCosts("52 | 204", sql("UPDATE log SET dev = 'c' WHERE dev = 'b' AND seq <= 51"));
  }

  @Test
  void transactions() throws SQLException {
    String first = " WHERE dev = 'a' AND seq = 1";
    String add = "UPDATE log SET n = n + 1" + first;
    assertCosts("1 | 0", sql("BEGIN", "SELECT * FROM log" + first, "COMMIT"));
    assertCosts("1 | 0", sql("BEGIN", "SELECT * FROM log WHERE dev = 'a'", "COMMIT"));
    assertCosts("1 | 1", sql("BEGIN", add, "COMMIT"));
    assertCosts("1 | 1", sql("BEGIN", add, add, "SELECT n FROM log" + first, "COMMIT"));
    assertCosts("1 | 1", sql("BEGIN", "INSERT INTO log VALUES ('b', 1, 0)", "COMMIT"));
    assertCosts("2 | 4", sql("BEGIN", add, "INSERT INTO log VALUES ('b', 2, 0)", "COMMIT"));
    assertCosts("2 | 6", sql("BEGIN", add, "DELETE FROM log WHERE dev = 'a'", "COMMIT"));
    assertCosts("1 | 0", sql("BEGIN", "DELETE FROM log WHERE dev = 'b'", "ROLLBACK"));
  }

  @Test
  void aBatchOfInserts() throws SQLException {
    assertCosts(
        "0 | 201",
        each -> {
          try (PreparedStatement insert =
              each.prepareStatement("INSERT INTO log VALUES ('b', ?, 0)")) {
            for (int seq = 0; seq < 101; seq++) {
              insert.setInt(1, seq);
              insert.addBatch();
            }
            insert.executeBatch();
          }
        });
  }
}
