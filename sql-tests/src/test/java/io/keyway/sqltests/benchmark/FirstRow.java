package io.keyway.sqltests.benchmark;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.math.Quantiles;
import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;

/** A program that connects, reads one row by its key, and says so at once. */
final class FirstRow {
  private static final int RUNS = 15;
  private static final int ROWS = 10_000;
  private static final String JAR = "../driver/target/keyway.jar";

  private FirstRow() {}

  public static void main(String[] arguments) throws SQLException {
    try (Connection db = DriverManager.getConnection(arguments[0]);
        PreparedStatement get =
            db.prepareStatement("SELECT payload FROM events WHERE pk = ? AND sk = ?")) {
      get.setString(1, arguments[1]);
      get.setLong(2, Long.parseLong(arguments[2]));
      ResultSet row = get.executeQuery();
      System.out.println(row.next() ? row.getString(1).length() : 0);
    }
  }

  /** The median time from starting a JVM, with only the engine's jar, until it has the row. */
  static double millis(Engine engine) throws Exception {
    String url = load(engine);
    String jar = engine == Engine.KEYWAY ? JAR : location(DriverManager.getDriver(url).getClass());
    return median(
        false,
        Fork.JAVA,
        "-cp",
        location(FirstRow.class) + File.pathSeparator + jar,
        FirstRow.class.getName(),
        url,
        Events.pk(0),
        Long.toString(Events.sk(0)));
  }

  /** The median times until {@code keyway sql} has printed a row and ended. */
  static Map<String, Double> commandLine() throws Exception {
    String url = load(Engine.KEYWAY);
    String sql =
        "SELECT LENGTH(payload) FROM events WHERE pk = '%s' AND sk = %s"
            .formatted(Events.pk(0), Events.sk(0));
    return ImmutableMap.of(
        "java -jar keyway.jar sql -e",
            median(true, Fork.JAVA, "-jar", JAR, "sql", url, "--format=csv", "-e", sql),
        "./keyway sql -e",
            median(
                true, Path.of("..", "keyway").toString(), "sql", url, "--format=csv", "-e", sql));
  }

  private static String load(Engine engine) throws Exception {
    Fork.run(Workloads.class, "1g", engine, ROWS);
    return engine.url(Fork.folder(engine + "-" + ROWS), Engine.Durability.SYNCED, true);
  }

  private static double median(boolean toTheEnd, String... command) throws Exception {
    double[] millis = new double[RUNS];
    for (int run = 0; run < RUNS; run++) {
      long start = System.nanoTime();
      Process process =
          new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
      String length =
          toTheEnd
              ? Iterables.getLast(process.inputReader().lines().toList())
              : process.inputReader().readLine();
      millis[run] = (System.nanoTime() - start) / 1e6;
      Client.require(Long.parseLong(length), Events.payload(0).length());
      Client.require(process.waitFor(), 0);
    }
    return Quantiles.median().compute(millis);
  }

  private static String location(Class<?> type) throws URISyntaxException {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()).toString();
  }
}
