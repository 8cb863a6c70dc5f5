package io.keyway.sqltests.benchmark;

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.math.Quantiles;
import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Times a new JVM. */
final class FirstRow {
  private static final int RUNS = 15;
  private static final int ROWS = 10_000;
  private static final String JAR = "../driver/target/keyway.jar";

  private FirstRow() {}

  /**
   * Connects, reads one row by its key, and says so at once. It has no library on its class path.
   */
  static final class Program {
    private Program() {}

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
  }

  /**
   * Median times from starting a JVM, with only the engine's jar, until it has the row; and until
   * {@code keyway sql} has printed it and ended. The commands take turns, so that a noisy minute
   * slows them all.
   */
  static Map<String, Double> millis() throws Exception {
    Map<String, List<String>> commands = new LinkedHashMap<>();
    for (Engine engine : Engine.values()) {
      String url = load(engine);
      String jar =
          engine == Engine.KEYWAY ? JAR : location(DriverManager.getDriver(url).getClass());
      commands.put(
          "first row, " + engine,
          List.of(
              Fork.JAVA,
              "-cp",
              location(FirstRow.class) + File.pathSeparator + jar,
              Program.class.getName(),
              url,
              Events.pk(0),
              Long.toString(Events.sk(0))));
    }
    String url = load(Engine.KEYWAY);
    String sql =
        "SELECT LENGTH(payload) FROM events WHERE pk = '%s' AND sk = %s"
            .formatted(Events.pk(0), Events.sk(0));
    commands.put(
        "java -jar keyway.jar sql -e",
        List.of(Fork.JAVA, "-jar", JAR, "sql", url, "--format=csv", "-e", sql));
    commands.put("./keyway sql -e", List.of("../keyway", "sql", url, "--format=csv", "-e", sql));
    ListMultimap<String, Double> millis = LinkedListMultimap.create();
    for (int run = 0; run < RUNS; run++) {
      for (Map.Entry<String, List<String>> command : commands.entrySet()) {
        millis.put(command.getKey(), time(command.getValue()));
      }
    }
    return Maps.transformValues(millis.asMap(), Quantiles.median()::compute);
  }

  private static String load(Engine engine) throws Exception {
    Fork.run(Workloads.class, "1g", engine, ROWS);
    return engine.url(Fork.folder(engine + "-" + ROWS), Engine.Durability.SYNCED, true);
  }

  private static double time(List<String> command) throws Exception {
    long start = System.nanoTime();
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String length =
        command.contains("sql")
            ? Iterables.getLast(process.inputReader().lines().toList())
            : process.inputReader().readLine();
    double millis = (System.nanoTime() - start) / 1e6;
    Client.require(Long.parseLong(length), Events.payload(0).length());
    Client.require(process.waitFor(), 0);
    return millis;
  }

  private static String location(Class<?> type) throws URISyntaxException {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()).toString();
  }
}
