package io.keyway.sqltests.benchmark;

import com.google.common.io.MoreFiles;
import com.google.common.math.Quantiles;
import io.keyway.driver.connect.DatabaseLease;
import io.keyway.driver.connect.KeywayUrl;
import io.keyway.planner.api.Control;
import io.keyway.planner.api.Design;
import io.keyway.planner.api.DesignRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.stream.DoubleStream;

/**
 * Times the design of 200 statements over 20 tables. Each design is made in a new JVM that has run
 * no statement, as under {@code keyway design}, so class loading and JIT compilation count.
 */
final class DesignTime {
  private static final int SEEDS = 5;

  private DesignTime() {}

  /**
   * Designs for one seed on the database at a URL, and reports the seconds and the indexes added.
   */
  public static void main(String[] arguments) {
    DesignRequest request = new DesignInput(Long.parseLong(arguments[1])).request();
    try (DatabaseLease lease =
        DatabaseLease.open(KeywayUrl.parse(arguments[0], new Properties()))) {
      long start = System.nanoTime();
      Design design = lease.session().design(request, new Control(0, Duration.ZERO, warning -> {}));
      double seconds = (System.nanoTime() - start) / 1e9;
      Client.require(design.patterns().size(), DesignInput.STATEMENTS);
      Fork.report("seconds", seconds);
      Fork.report(
          "indexes",
          (double)
              design.indexes().stream()
                  .filter(index -> index.change() == Design.Change.ADD)
                  .count());
    }
  }

  /** Prints a line for empty tables and one for tables with sample data. */
  static void print() throws Exception {
    System.out.printf("%n| 200 statements, 20 tables | Median, s | Slowest, s | Indexes added |%n");
    System.out.println("|---|---|---|---|");
    print("no data", false);
    print("sample data", true);
  }

  private static void print(String name, boolean samples) throws Exception {
    double[] seconds = new double[SEEDS];
    double[] indexes = new double[SEEDS];
    Path folder = Files.createTempDirectory("keyway-design");
    try {
      String url = "jdbc:keyway:file:" + folder;
      try (Connection db = DriverManager.getConnection(url + ";sync=false")) {
        DesignInput input = new DesignInput(0);
        input.createTables(db);
        if (samples) {
          input.loadSamples(db);
        }
      }
      for (int run = 0; run < SEEDS; run++) {
        Map<String, Double> figures = Fork.run(DesignTime.class, "4g", url, run + 1);
        seconds[run] = figures.get("seconds");
        indexes[run] = figures.get("indexes");
      }
    } finally {
      MoreFiles.deleteRecursively(folder);
    }
    System.out.printf(
        "| %s | %.1f | %.1f | %.0f |%n",
        name,
        Quantiles.median().compute(seconds),
        DoubleStream.of(seconds).max().orElseThrow(),
        Quantiles.median().compute(indexes));
  }
}
