package io.keyway.sqltests.dynamo;

import static io.keyway.sqltests.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.keyway.engine.servers.DynamoServer;
import io.keyway.sqltests.Rows;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLTransactionRollbackException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Sixteen threads race on one value, on both stores. */
class RacesTest extends WithProxy {
  private static final int THREADS = 16;

  enum Place {
    EMBEDDED,
    MOTO
  }

  private interface Turn {
    void take(Statement statement, int thread, int round) throws SQLException;
  }

  @TempDir Path folder;
  private Place place;

  RacesTest() {
    super(DynamoServer.MOTO);
  }

  /** DynamoDB makes each request atomic, and moto does so only for one at a time. */
  private void open(Place chosen, String... definitions) throws SQLException {
    place = chosen;
    if (place == Place.EMBEDDED) {
      connection.close();
      connection = DriverManager.getConnection(urlOf(0));
    }
    proxy.oneAtATime();
    run(definitions);
  }

  /** On moto, half of the threads have a store of their own, as another process would. */
  private String urlOf(int thread) {
    return place == Place.EMBEDDED
        ? "jdbc:keyway:file:" + folder + ";sync=false"
        : thread % 2 == 0 ? url() : url().replace("127.0.0.1", "localhost");
  }

  /** Each thread takes each round at once. A turn that loses a conflict is taken again. */
  private void race(int rounds, Turn turn) throws Exception {
    Phaser start = new Phaser(THREADS);
    List<Callable<Void>> tasks = new ArrayList<>();
    for (int i = 0; i < THREADS; i++) {
      int thread = i;
      tasks.add(
          () -> {
            try (Connection own = DriverManager.getConnection(urlOf(thread));
                Statement statement = own.createStatement()) {
              for (int round = 0; round < rounds; round++) {
                start.arriveAndAwaitAdvance();
                takeUntilDone(turn, statement, thread, round);
              }
              return null;
            } finally {
              start.arriveAndDeregister();
            }
          });
    }
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try {
      for (Future<Void> done : threads.invokeAll(tasks)) {
        done.get();
      }
    } finally {
      threads.shutdownNow();
    }
  }

  private static void takeUntilDone(Turn turn, Statement statement, int thread, int round)
      throws SQLException {
    while (true) {
      try {
        turn.take(statement, thread, round);
        return;
      } catch (SQLTransactionRollbackException conflict) {
        assertThat(conflict.getSQLState()).isEqualTo("40001");
      }
    }
  }

  private int rounds() {
    return place == Place.EMBEDDED ? 50 : 2;
  }

  @ParameterizedTest
  @EnumSource
  void oneThreadGetsEachUniqueValue(Place where) throws Exception {
    open(
        where,
        "CREATE TABLE users (id BIGSERIAL PRIMARY KEY, name VARCHAR UNIQUE, winner INTEGER)");
    Queue<String> won = new ConcurrentLinkedQueue<>();
    race(
        rounds(),
        (statement, thread, round) -> {
          try {
            statement.execute(
                "INSERT INTO users (name, winner) VALUES ('n%d', %d)".formatted(round, thread));
            won.add("n%d | %d".formatted(round, thread));
          } catch (SQLIntegrityConstraintViolationException taken) {
            assertThat(taken.getMessage()).contains("name = 'n" + round);
          }
        });
    assertThat(query("SELECT name, winner FROM users"))
        .hasSize(rounds())
        .containsExactlyInAnyOrderElementsOf(won);
  }

  @ParameterizedTest
  @EnumSource
  void aCounterLosesAndDoublesNothing(Place where) throws Exception {
    open(
        where,
        "CREATE TABLE counters (id INTEGER PRIMARY KEY, n BIGINT)",
        "INSERT INTO counters VALUES (-1, 0)");
    Queue<String> seen = new ConcurrentLinkedQueue<>();
    race(
        rounds(),
        (statement, thread, round) ->
            seen.addAll(
                Rows.of(
                        statement.executeQuery(
                            "UPDATE counters SET n = n + 1 WHERE id = -1 RETURNING n"))
                    .lines()));
    assertThat(seen).hasSize(THREADS * rounds()).doesNotHaveDuplicates();

    race(
        rounds(),
        (statement, thread, round) ->
            statement.execute(
                "INSERT INTO counters VALUES (%d, 1) ON CONFLICT (id) DO UPDATE SET n = counters.n + 1"
                    .formatted(round)));
    assertThat(query("SELECT n FROM counters WHERE id >= 0"))
        .hasSize(rounds())
        .containsOnly("" + THREADS);
    assertThat(query("SELECT n FROM counters WHERE id = -1"))
        .containsExactly("" + THREADS * rounds());
  }

  @ParameterizedTest
  @EnumSource
  void aSequenceGivesNoValueTwice(Place where) throws Exception {
    open(where, "CREATE SEQUENCE tickets CACHE 3");
    Queue<String> drawn = new ConcurrentLinkedQueue<>();
    race(
        rounds() * 4,
        (statement, thread, round) ->
            drawn.addAll(Rows.of(statement.executeQuery("SELECT NEXT VALUE FOR tickets")).lines()));
    assertThat(drawn).hasSize(THREADS * rounds() * 4).doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @EnumSource
  void aCommitFailsIfARowReadForUpdateHasChanged(Place where) throws Exception {
    open(
        where,
        "CREATE TABLE seats (id INTEGER PRIMARY KEY, n INTEGER)",
        "INSERT INTO seats VALUES (1, 0), (2, 0), (3, 0)");
    try (Connection reader = DriverManager.getConnection(urlOf(1));
        Statement statement = reader.createStatement()) {
      reader.setAutoCommit(false);
      for (String change :
          List.of("UPDATE seats SET n = 7 WHERE id = 1", "DELETE FROM seats WHERE id = 1")) {
        assertThat(Rows.query(reader, "SELECT id FROM seats WHERE id = 1 FOR UPDATE"))
            .containsExactly("1");
        statement.execute("UPDATE seats SET n = n + 1 WHERE id = 2");
        run(change);
        assertFails(reader::commit, "40001");
      }
      // A row that the WHERE left out is not held.
      assertThat(Rows.query(reader, "SELECT id FROM seats WHERE id + 0 = 2 FOR UPDATE"))
          .containsExactly("2");
      run("UPDATE seats SET n = 9 WHERE id = 3");
      reader.commit();
    }
    assertThat(query("SELECT id, n FROM seats ORDER BY id")).containsExactly("2 | 0", "3 | 9");
  }
}
