package io.keyway.sqltests.benchmark;

import java.sql.SQLException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Single autocommit writes on one thread. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@Warmup(iterations = 15, time = 1)
@Measurement(iterations = 5, time = 1)
public class Writes {
  @Param({"false", "true"})
  public boolean synced;

  private Client client;

  @Setup
  public void open(Fixture fixture) throws SQLException {
    client = fixture.open(synced, true);
  }

  @Benchmark
  public void insert(Fixture fixture) throws SQLException {
    client.insert(fixture.anyRow());
  }

  @Benchmark
  public void update(Fixture fixture) throws SQLException {
    client.update(fixture.anyRow());
  }

  @TearDown
  public void close() throws SQLException {
    client.close();
  }
}
