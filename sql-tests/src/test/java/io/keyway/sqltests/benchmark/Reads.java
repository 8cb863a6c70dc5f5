package io.keyway.sqltests.benchmark;

import java.sql.SQLException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Reads on one thread, of rows drawn evenly from the whole table. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@Warmup(iterations = 10, time = 1)
@Measurement(iterations = 10, time = 1)
public class Reads {
  private Client client;
  private long aggregate;

  @Setup
  public void open(Fixture fixture) throws SQLException {
    client = fixture.open(false, true);
    aggregate = Client.expectedAggregate(fixture.rows);
  }

  @Benchmark
  public long get(Fixture fixture) throws SQLException {
    return client.get(fixture.anyRow());
  }

  @Benchmark
  public long getAsLiteralSql(Fixture fixture) throws SQLException {
    return client.getLiteral(fixture.anyRow());
  }

  @Benchmark
  public long rangeForward(Fixture fixture) throws SQLException {
    return client.forward(fixture.anyRowBefore(Client.RANGE), Client.RANGE);
  }

  @Benchmark
  public long rangeReverse(Fixture fixture) throws SQLException {
    return client.backward(fixture.anyRowBefore(Client.RANGE) + Client.RANGE, Client.RANGE);
  }

  @Benchmark
  public long lsiTopTen(Fixture fixture) throws SQLException {
    return client.topTen(fixture.anyRow());
  }

  @Benchmark
  public long gsiCovered(Fixture fixture) throws SQLException {
    return client.byEmail(fixture.anyRow());
  }

  @Benchmark
  public long gsiWithFetch(Fixture fixture) throws SQLException {
    return client.byEmailWithFetch(fixture.anyRow());
  }

  @Benchmark
  public void scanAggregate() throws SQLException {
    Client.require(client.aggregate(), aggregate);
  }

  @TearDown
  public void close() throws SQLException {
    client.close();
  }
}
