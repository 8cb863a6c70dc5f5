package io.keyway.sqltests.dynamo;

import static io.keyway.sqltests.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.keyway.engine.servers.DynamoServer;
import io.keyway.sqltests.dynamo.Proxy.Handler;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * What counters, unique values, identities and pages send to DynamoDB, and what a fault does to
 * them.
 */
class ApplicationRequestsTest extends WithProxy {
  private static final String ADD = "UPDATE users SET n = n + 1 WHERE id = 1";
  private static final String READ = "SELECT n FROM users WHERE id = 1";

  ApplicationRequestsTest() {
    super(DynamoServer.MOTO);
  }

  @BeforeEach
  void create() throws SQLException {
    run(
        "CREATE TABLE users (id SERIAL PRIMARY KEY, email VARCHAR UNIQUE, n INTEGER DEFAULT 0)",
        "INSERT INTO users (email) VALUES ('ann')");
    proxy.drain();
  }

  @Test
  void anIncrementIsOneRequest() throws SQLException {
    assertThat(query(ADD + " RETURNING n")).containsExactly("1");
    assertThat(proxy.drainOperations()).containsExactly("UpdateItem");
  }

  @Test
  void anIncrementIsSentAgainOnlyIfItSurelyFailed() throws SQLException {
    proxy.next("UpdateItem", Handler.THROTTLE);
    run(ADD);
    proxy.next("UpdateItem", Handler.LOSE_REPLY);
    assertFails(() -> run(ADD), "08007");
    assertThat(query(READ)).containsExactly("2");
  }

  @Test
  void aUniqueValueIsWrittenWithItsRowAndFoundWithoutAScan() throws SQLException {
    proxy.next("TransactWriteItems", Handler.LOSE_REQUEST);
    run("INSERT INTO users (email) VALUES ('bob')");
    assertThat(proxy.drainOperations()).containsExactly("TransactWriteItems", "TransactWriteItems");
    assertThat(query("SELECT id FROM users WHERE email = 'bob'")).containsExactly("2");
    assertThat(proxy.drainOperations()).hasSize(2).doesNotContain("Scan");
    assertThat(
            explain("EXPLAIN INSERT INTO users (email) VALUES ('eve')", "table_name", "est_units"))
        .contains("users | 2", "users.keyway_unique | 2");
  }

  @Test
  void aLostReservationNeverGivesAValueTwice() throws SQLException {
    run("CREATE SEQUENCE tickets CACHE 2");
    List<String> drawn = new ArrayList<>(query("SELECT NEXT VALUE FOR tickets"));
    elsewhere("INSERT INTO users (id) VALUES (NEXT VALUE FOR tickets + 100)");
    proxy.next("PutItem", Handler.LOSE_REPLY, Handler.LOSE_REQUEST);
    for (int i = 0; i < 6; i++) {
      drawn.addAll(query("SELECT NEXT VALUE FOR tickets"));
    }
    drawn.addAll(query("SELECT id - 100 FROM users WHERE id > 100"));
    assertThat(drawn).hasSize(8).doesNotHaveDuplicates();
  }

  @Test
  void aLaterPageCostsOneRequestOfItsOwnSize() throws SQLException {
    run(
        "CREATE TABLE events (id INTEGER PRIMARY KEY)",
        "INSERT INTO events" + values(40, i -> "" + i));
    List<String> all = new ArrayList<>();
    for (String last = "NULL"; all.size() < 40; last = all.get(all.size() - 1)) {
      proxy.drain();
      all.addAll(query("SELECT id FROM events LIMIT 10 START AFTER (" + last + ")"));
      assertThat(proxy.drain("Scan"))
          .singleElement()
          .satisfies(scan -> assertThat(scan.body().path("Limit").asInt()).isEqualTo(10));
    }
    assertThat(all).hasSize(40).doesNotHaveDuplicates();
  }
}
