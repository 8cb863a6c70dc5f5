package io.keyway.sqltests.dynamo;

import static io.keyway.sqltests.Failures.assertFails;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.keyway.engine.servers.DynamoServer;
import io.keyway.sqltests.Rows;
import io.keyway.sqltests.dynamo.Proxy.Handler;
import io.keyway.sqltests.dynamo.Proxy.Reply;
import io.keyway.sqltests.dynamo.Proxy.Request;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The requests that reads make, on the server that refuses bad ones. */
class ReadsTest extends WithProxy {
  private static final int ROWS = 250;

  ReadsTest() {
    super(DynamoServer.DYNALITE);
  }

  @BeforeEach
  void fill() throws SQLException {
    run(
        """
        CREATE TABLE log (dev VARCHAR, seq INTEGER, tag VARCHAR, n INTEGER NOT NULL, note VARCHAR,
          PRIMARY KEY (dev, seq), GLOBAL INDEX by_tag (tag, n) PROJECTION KEYS_ONLY)""",
        "UPSERT INTO log" + values(ROWS, i -> "'d', %d, 't', %d, 'note %d'".formatted(i, -i, i)));
    proxy.drain();
  }

  private static List<String> countingDown(int from, int count) {
    return IntStream.range(0, count).mapToObj(i -> "note " + (from - i)).toList();
  }

  @Test
  void keysFiltersAndProjectionsAreSent() throws SQLException {
    assertThat(
            query(
                "SELECT n FROM log WHERE dev = 'd' AND seq > 2 AND seq < 6 AND note <> 'note 4' AND MOD(n, 5) <> 0"))
        .containsExactly("-3");
    Request sent = Iterables.getOnlyElement(proxy.drain());
    assertThat(sent.expression("KeyConditionExpression"))
        .isEqualTo("dev = ? AND seq BETWEEN ? AND ?");
    assertThat(sent.expression("FilterExpression")).isEqualTo("note <> ?");
    assertThat(sent.expression("ProjectionExpression")).isEqualTo("dev,seq,n,note");
    assertThat(sent.text("ConsistentRead")).isEqualTo("false");

    assertThat(
            query(
                "SELECT seq FROM log WHERE note LIKE 'note 25%' OR NOT (n < -1 AND tag IS NOT NULL) ORDER BY seq"))
        .containsExactly("1", "25", "250");
    assertThat(Iterables.getOnlyElement(proxy.drain()).expression("FilterExpression"))
        .contains("begins_with(note, ?)", "n >= ?", "attribute_not_exists(tag)");

    run("SET consistency = strong");
    assertThat(query("SELECT note FROM log WHERE dev = 'd' AND seq = 7")).containsExactly("note 7");
    assertThat(proxy.drain("GetItem"))
        .singleElement()
        .matches(r -> r.text("ConsistentRead").equals("true"));
  }

  @Test
  void whatTheServiceWouldRefuseIsNeverSent() throws SQLException {
    for (String never :
        List.of(
            "dev = ''",
            "dev = '' AND seq = 1",
            "dev = 'd' AND seq BETWEEN 9 AND 3",
            "dev = 'd' AND seq = 1E200",
            "dev = REPEAT('x', 3000)")) {
      assertThat(query("SELECT seq FROM log WHERE " + never)).as(never).isEmpty();
    }
    assertThat(proxy.drain()).isEmpty();
    assertThat(
            query(
                "SELECT seq FROM log WHERE dev = 'd' AND seq BETWEEN -1E200 AND 2 AND n > -1E200"))
        .containsExactly("1", "2");
    assertThat(query("SELECT seq FROM log WHERE dev IN ('d', '', '\ud800') AND seq IN (1, 1E200)"))
        .containsExactly("1");
    assertThat(query("SELECT seq FROM log WHERE note BETWEEN 'z' AND 'a'")).isEmpty();
    assertThat(query("SELECT seq FROM log WHERE dev = 'd' AND MOD(seq, 200) = 0 AND seq <> 1"))
        .containsExactly("200");
    for (int size : List.of(150, 3000)) {
      String list =
          IntStream.range(0, size).mapToObj(i -> "'note " + 100 * i + "'").collect(joining(", "));
      proxy.drain();
      assertThat(query("SELECT seq FROM log WHERE note IN (" + list + ") ORDER BY seq"))
          .containsExactly("100", "200");
      assertThat(proxy.drain().get(0).text("FilterExpression").length())
          .isBetween(size == 150 ? 500 : 0, 4096);
    }
  }

  @Test
  void reservedWordsAndOddNamesGoThroughPlaceholders() throws SQLException {
    run(
        """
        CREATE TABLE "odd.names" ("size" VARCHAR, "a.b" VARCHAR, "#n0" VARCHAR, ":v0" VARCHAR, "x y[0]" INTEGER, "名" VARCHAR,
          PRIMARY KEY ("size", "a.b"))""",
        "INSERT INTO \"odd.names\" VALUES ('k', '#n0 = :v0', 'p', 'q', 1, 'r')",
        "UPDATE \"odd.names\" SET \"x y[0]\" = \"x y[0]\" + 1, \"名\" = NULL WHERE \"#n0\" = 'p'");
    assertThat(
            query(
                "SELECT * FROM \"odd.names\" WHERE \"size\" = 'k' AND \"a.b\" LIKE '#%' AND \"a.b\" > '' AND \":v0\" = 'q'"))
        .containsExactly("k | #n0 = :v0 | p | q | 2 | NULL");
  }

  @Test
  void limitAndMaxRowsStopTheRead() throws SQLException {
    assertThat(query("SELECT note FROM log WHERE dev = 'd' ORDER BY seq DESC LIMIT 3"))
        .isEqualTo(countingDown(ROWS, 3));
    assertThat(proxy.drain()).singleElement().matches(r -> r.text("Limit").equals("3"));
    try (Statement statement = connection.createStatement()) {
      statement.setMaxRows(5);
      assertThat(Rows.of(statement.executeQuery("SELECT * FROM log")).cells()).hasSize(5);
      assertThat(proxy.drain()).singleElement().matches(r -> r.text("Limit").equals("5"));
      assertThat(Rows.of(statement.executeQuery("SELECT COUNT(*) FROM log")).lines())
          .containsExactly("250");
    }
  }

  @Test
  void pagesAreReadAsRowsAreTakenAndOnlyAMissingKeyEndsThem() throws SQLException {
    reconnect("page_size=10");
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SELECT * FROM log")) {
      for (int i = 0; i < 11; i++) {
        assertThat(rows.next()).isTrue();
      }
      assertThat(proxy.drain("Scan")).hasSize(2);
      statement.cancel();
      assertFails(rows::next, "57014");
    }
    assertThat(proxy.drain()).isEmpty();
    assertThat(query("SELECT seq FROM log WHERE note = 'note 249'")).containsExactly("249");
    assertThat(proxy.drain("Scan")).hasSizeGreaterThanOrEqualTo(25);
  }

  @Test
  void cancelCutsOffARequestThatGetsNoReply() throws SQLException {
    try (Statement statement = connection.createStatement()) {
      proxy.next(
          "Scan",
          (request, real) -> {
            statement.cancel();
            new CountDownLatch(1).await();
            return Reply.LOST;
          });
      assertFails(() -> Rows.of(statement.executeQuery("SELECT * FROM log")), "57014");
    }
    assertThat(proxy.drain()).hasSize(1);
  }

  @Test
  void aLargeTableIsScannedInSegmentsAtOnce() throws SQLException {
    proxy.always(
        "DescribeTable",
        Handler.editing(
            reply ->
                reply.withObject("/Table").put("TableSizeBytes", 6 << 20).put("ItemCount", ROWS)));
    reconnect("");
    CountDownLatch together = new CountDownLatch(5);
    proxy.always(
        "Scan",
        (request, real) -> {
          if (!request.text("Segment").equals("0")) {
            together.countDown();
            together.await();
          }
          return real.apply(request.body());
        });
    assertThat(query("SELECT COUNT(note), COUNT(DISTINCT seq) FROM log"))
        .containsExactly("250 | 250");
    assertThat(proxy.drain("Scan").stream().map(r -> r.text("Segment")))
        .containsExactlyInAnyOrder("0", "1", "2", "3", "4", "5");
  }

  @Test
  void fetchesGoInBatchesAndKeepTheIndexsOrder() throws SQLException {
    proxy.always(
        "BatchGetItem",
        Handler.editing(
            reply -> {
              var items = Lists.newArrayList(reply.at("/Responses/log"));
              Collections.shuffle(items, new Random(1));
              reply.withObject("/Responses").putArray("log").addAll(items);
            }));
    assertThat(query("SELECT note FROM log WHERE tag = 't' ORDER BY n"))
        .isEqualTo(countingDown(ROWS, ROWS));
    assertThat(proxy.drainOperations())
        .containsExactly("Query", "BatchGetItem", "BatchGetItem", "BatchGetItem");
    assertThat(query("SELECT note FROM log WHERE tag = 't' ORDER BY n LIMIT 4"))
        .isEqualTo(countingDown(ROWS, 4));
    assertThat(proxy.drain("BatchGetItem"))
        .singleElement()
        .matches(r -> r.body().at("/RequestItems/log/Keys").size() == 4);
    assertThat(query("SELECT note FROM log WHERE tag = 't' ORDER BY n LIMIT 130")).hasSize(130);
    assertThat(proxy.drain().stream().map(r -> r.body().at("/RequestItems/log/Keys").size()))
        .containsExactly(0, 100, 30);
    assertThat(
            query(
                "SELECT note FROM log WHERE dev = 'd' AND seq IN (3, 1, 2, 2, 999) ORDER BY seq DESC"))
        .isEqualTo(countingDown(3, 3));
    assertThat(proxy.drainOperations()).containsExactly("BatchGetItem");
  }

  @Test
  void aFetchDropsEntriesThatHaveGoneStale() throws SQLException {
    proxy.next(
        "BatchGetItem",
        Handler.after(
            () -> {
              elsewhere("UPDATE log SET tag = 'other' WHERE dev = 'd' AND seq = 1");
              elsewhere("DELETE FROM log WHERE dev = 'd' AND seq = 2");
              elsewhere("UPDATE log SET note = 'x' WHERE dev = 'd' AND seq = 3");
            }));
    assertThat(query("SELECT note FROM log WHERE tag = 't' AND n >= -4 AND note LIKE 'n%'"))
        .containsExactly("note 4");
  }

  @Test
  void explainAnalyzeGivesTheUnitsThatTheServiceReports() throws SQLException {
    proxy.next(
        "Query",
        Handler.editing(reply -> reply.withObject("/ConsumedCapacity").put("CapacityUnits", 40.5)));
    proxy.next(
        "BatchGetItem",
        Handler.editing(
            reply -> reply.putArray("ConsumedCapacity").addObject().put("CapacityUnits", 2)));
    assertThat(
            explain(
                "EXPLAIN ANALYZE SELECT note FROM log WHERE tag = 't' AND n >= -3",
                "access",
                "rows_read",
                "units"))
        .contains("QUERY | 3 | 42.5");
    assertThat(
            explain(
                "EXPLAIN ANALYZE SELECT seq FROM log WHERE note = 'note 1'",
                "access",
                "rows_read",
                "rows_out"))
        .contains("SCAN | 250 | 1");

    proxy.next(
        "UpdateItem",
        Handler.editing(
            reply -> {
              ObjectNode consumed =
                  reply
                      .putObject("ConsumedCapacity")
                      .put("TableName", "log")
                      .put("CapacityUnits", 9);
              consumed
                  .putObject("GlobalSecondaryIndexes")
                  .putObject("by_tag")
                  .put("CapacityUnits", 2);
            }));
    assertThat(
            explain(
                "EXPLAIN ANALYZE UPDATE log SET n = 1 WHERE dev = 'd' AND seq = 1",
                "access",
                "index_name",
                "units"))
        .contains("WRITE | NULL | 7", "WRITE | by_tag | 2");

    proxy.next("Query", Handler.editing(reply -> reply.remove("ConsumedCapacity")));
    assertThat(
            explain(
                "EXPLAIN ANALYZE SELECT note FROM log WHERE dev = 'd' LIMIT 1", "access", "units"))
        .contains("QUERY | 0.5");
  }

  @Test
  void adviceComesFromThisProcessAndSaysSo() throws SQLException {
    // dynalite reports no sizes, and no index's write units.
    proxy.always(
        "DescribeTable",
        Handler.editing(
            reply ->
                reply.withObject("/Table").put("TableSizeBytes", 10_000).put("ItemCount", ROWS)));
    proxy.always(
        "UpdateItem",
        Handler.editing(
            reply ->
                reply
                    .withObject("/ConsumedCapacity")
                    .put("CapacityUnits", 3)
                    .withObject("/GlobalSecondaryIndexes/by_tag")
                    .put("CapacityUnits", 2)));
    reconnect("");
    run("UPDATE log SET n = 1 WHERE dev = 'd' AND seq = 1");
    assertThat(query("SELECT reason FROM sys.advice WHERE kind = 'unused_index'"))
        .singleElement()
        .asString()
        .contains("other clients");
    for (int i = 0; i < 10; i++) {
      assertThat(query("SELECT seq FROM log WHERE note = 'note 3'")).containsExactly("3");
    }
    assertThat(query("SELECT ddl FROM sys.advice WHERE kind = 'add_index'"))
        .singleElement()
        .asString()
        .contains("ON log (note)");
  }

  @Test
  void theGuardsHold() throws SQLException {
    run("SET scans = deny");
    assertFails(() -> query("SELECT * FROM log"), "42000", "scans log");
    assertThat(proxy.drain()).isEmpty();
    reconnect("max_read_units=1;page_size=10;read_only=true");
    assertFails(() -> query("SELECT * FROM log"), "54000", "max_read_units");
    assertThat(proxy.drain("Scan")).hasSize(3);
    assertFails(() -> run("DELETE FROM log"), "25006");
  }
}
