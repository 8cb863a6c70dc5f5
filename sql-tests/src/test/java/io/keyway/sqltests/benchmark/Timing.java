package io.keyway.sqltests.benchmark;

import com.google.common.math.Quantiles;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** The statistics of the benchmarks. Each gives microseconds for an operation. */
final class Timing {
  private static final int SAMPLES = 7;

  interface Operation {
    void run() throws SQLException;
  }

  private Timing() {}

  /** A read does the same work all the time, so a median leaves out only the machine's noise. */
  static double ofRead(Operation read) throws SQLException {
    mean(2.5, read);
    double[] samples = new double[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
      samples[i] = mean(0.5, read);
    }
    return Quantiles.median().compute(samples);
  }

  /** A median of writes would leave out their flushes and merges. Each runs on its own thread. */
  static double ofWrites(List<Operation> writes) throws InterruptedException, ExecutionException {
    together(3, writes);
    return together(5, writes);
  }

  static double mean(double seconds, Operation operation) throws SQLException {
    long start = System.nanoTime();
    long count = repeat(start + (long) (seconds * 1e9), operation);
    return (System.nanoTime() - start) / 1e3 / count;
  }

  private static double together(double seconds, List<Operation> operations)
      throws InterruptedException, ExecutionException {
    long start = System.nanoTime();
    List<FutureTask<Long>> tasks = new ArrayList<>();
    for (Operation operation : operations) {
      FutureTask<Long> task =
          new FutureTask<>(() -> repeat(start + (long) (seconds * 1e9), operation));
      tasks.add(task);
      new Thread(task).start();
    }
    long count = 0;
    for (FutureTask<Long> task : tasks) {
      count += task.get();
    }
    return (System.nanoTime() - start) / 1e3 / count;
  }

  private static long repeat(long until, Operation operation) throws SQLException {
    long count = 0;
    do {
      operation.run();
      count++;
    } while (System.nanoTime() < until);
    return count;
  }

  static double once(Operation operation) throws SQLException {
    return mean(0, operation);
  }
}
