package io.keyway.sqltests.benchmark;

import java.sql.SQLException;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.commons.math3.distribution.ZipfDistribution;
import org.apache.commons.math3.random.Well19937c;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.annotations.Warmup;

/** YCSB's mixes, on two threads with a connection each. */
@BenchmarkMode(Mode.Throughput)
@Warmup(iterations = 15, time = 1)
@Measurement(iterations = 5, time = 1)
@Threads(2)
public class Mixes {
  /** Holds the database open, and the rows to ask for: Zipfian at YCSB's 0.99, and scattered. */
  @State(Scope.Benchmark)
  public static class Shared {
    private Client first;
    private int[] popular;

    @Setup
    public void open(Fixture fixture) throws SQLException {
      first = fixture.open(false, false);
      int[] byRank = Events.shuffled(fixture.rows);
      ZipfDistribution ranks = new ZipfDistribution(new Well19937c(3), fixture.rows, 0.99);
      popular = Arrays.stream(ranks.sample(1 << 22)).map(rank -> byRank[rank - 1]).toArray();
    }

    @TearDown
    public void close() throws SQLException {
      first.close();
    }
  }

  /** One thread's connection. */
  @State(Scope.Thread)
  public static class User {
    private Client client;
    private int[] popular;
    private int next;

    @Setup
    public void open(Fixture fixture, Shared shared) throws SQLException {

      client = new Client(fixture.engine, fixture.path(), false, false);
      popular = shared.popular;
      next = ThreadLocalRandom.current().nextInt(popular.length);
    }

    int row() {
      next = (next + 1) % popular.length;
      return popular[next];
    }

    @TearDown
    public void close() throws SQLException {
      client.close();
    }
  }

  @Benchmark
  public long ycsbA(User user) throws SQLException {
    return readOrUpdate(user, 50);
  }

  @Benchmark
  public long ycsbB(User user) throws SQLException {
    return readOrUpdate(user, 95);
  }

  /** A range has 1 to 100 rows, but ends with its partition. */
  @Benchmark
  public long ycsbE(User user) throws SQLException {
    int row = user.row();
    if (percent() < 5) {
      user.client.insert(row);
      return 0;
    }
    int left = Events.PER_PARTITION - row % Events.PER_PARTITION;
    return user.client.forward(row, Math.min(left, 1 + percent()));
  }

  private static long readOrUpdate(User user, int percentReads) throws SQLException {
    if (percent() < percentReads) {
      return user.client.get(user.row());
    }
    user.client.update(user.row());
    return 0;
  }

  private static int percent() {
    return ThreadLocalRandom.current().nextInt(100);
  }
}
