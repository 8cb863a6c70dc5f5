package io.keyway.frameworks;

import io.keyway.engine.servers.DynamoServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Where a test's database lives. */
public enum Backend {
  EMBEDDED,
  MOTO;

  /** The URL of an empty database. */
  public String emptyDatabase(Path folder) {
    return this == MOTO
        ? DynamoServer.url(DynamoServer.MOTO.emptied())
        : "jdbc:keyway:file:" + folder.resolve("db") + ";sync=false";
  }

  /** The same database. On moto this URL has a store of its own, as another process would. */
  static String elsewhere(String url) {
    return url.replace("127.0.0.1", "localhost");
  }

  /** Runs statements, and gives the last one's rows with their cells joined by spaces. */
  static List<String> run(String url, String... statements) throws SQLException {
    List<String> lines = new ArrayList<>();
    try (Connection db = DriverManager.getConnection(url);
        Statement statement = db.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
      for (ResultSet rows = statement.getResultSet(); rows != null && rows.next(); ) {
        StringJoiner line = new StringJoiner(" ");
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
          line.add(rows.getString(i));
        }
        lines.add(line.toString());
      }
    }
    return lines;
  }

  static List<String> tables(String url) throws SQLException {
    return run(
        url, "SELECT table_name FROM information_schema.tables WHERE table_schema = 'public'");
  }

  /** Runs two tasks at once, and gives their results. */
  static <T> List<T> race(Callable<T> one, Callable<T> other)
      throws InterruptedException, ExecutionException {
    ExecutorService threads = Executors.newFixedThreadPool(2);
    try {
      List<Future<T>> results = threads.invokeAll(List.of(one, other));
      return List.of(results.get(0).get(), results.get(1).get());
    } finally {
      threads.shutdownNow();
    }
  }
}
