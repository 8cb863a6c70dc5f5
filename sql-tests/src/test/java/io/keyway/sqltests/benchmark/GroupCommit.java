package io.keyway.sqltests.benchmark;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Synced inserts from 16 connections, timed as a whole. JMH's own threads would add up their rates,
 * and one that was locked out for an iteration would then count as if it had run alone.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@Warmup(iterations = 15, time = 1)
@Measurement(iterations = 5, time = 1)
public class GroupCommit {
  private static final int WRITERS = 16;
  private static final int INSERTS = 1000;

  private final List<Client> clients = new ArrayList<>();
  private ExecutorService threads;

  @Setup
  public void open(Fixture fixture) throws SQLException {
    clients.add(fixture.open(true, false));
    while (clients.size() < WRITERS) {
      clients.add(new Client(fixture.engine, fixture.path(), true, false));
    }
    threads = Executors.newFixedThreadPool(WRITERS);
  }

  @Benchmark
  @OperationsPerInvocation(INSERTS)
  public void insertFrom16Threads(Fixture fixture) throws InterruptedException, ExecutionException {
    AtomicInteger left = new AtomicInteger(INSERTS);
    List<Callable<Void>> writers = new ArrayList<>();
    for (Client client : clients) {
      writers.add(
          () -> {
            while (left.getAndDecrement() > 0) {
              client.insert(fixture.anyRow());
            }
            return null;
          });
    }
    for (Future<Void> writer : threads.invokeAll(writers)) {
      writer.get();
    }
  }

  @TearDown
  public void close() throws SQLException {
    threads.shutdown();
    for (Client client : clients) {
      client.close();
    }
  }
}
