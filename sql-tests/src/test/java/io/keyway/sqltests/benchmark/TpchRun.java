package io.keyway.sqltests.benchmark;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.math.Quantiles;
import io.keyway.sqltests.tpch.TpchData;
import io.keyway.sqltests.tpch.TpchQueries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/**
 * One engine's part in TPC-H. The arguments are the engine, the scale, {@code few} or {@code all}
 * indexes, and what to do: {@code load}, {@code time}, or run each query {@code once}.
 */
final class TpchRun {
  private TpchRun() {}

  public static void main(String[] arguments) throws Exception {
    TpchEngine engine = TpchEngine.valueOf(arguments[0]);
    double scale = Double.parseDouble(arguments[1]);
    String name = "tpch-" + scale + "-" + arguments[2] + "-";
    boolean load = arguments[3].equals("load");
    Path folder = load ? Fork.emptyFolder(name + engine) : Fork.folder(name + engine);
    try (Connection db = DriverManager.getConnection(engine.url(folder));
        Statement sql = db.createStatement()) {
      if (load) {
        engine.load(
            db,
            sql,
            scale,
            arguments[2].equals("few") ? TpchData.FEW_INDEXES : TpchData.ALL_INDEXES,
            folder);
      } else if (arguments[3].equals("once")) {
        time(engine, db, Fork.folder(name + TpchEngine.DUCKDB), 0, 1);
      } else {
        time(
            engine,
            db,
            Fork.folder(name + TpchEngine.DUCKDB),
            scale < 1 ? 5 : 1,
            scale < 1 ? 5 : 3);
      }
    }
  }

  /** Each round runs all 22 queries, and a query's figure is the median of its timed rounds. */
  private static void time(TpchEngine engine, Connection db, Path answers, int warmUps, int rounds)
      throws SQLException, IOException {
    double[][] millis = new double[TpchQueries.COUNT][rounds];
    for (int round = -warmUps; round < rounds; round++) {
      for (int number = 1; number <= TpchQueries.COUNT; number++) {
        String query = engine.query(number);
        long start = System.nanoTime();
        List<List<String>> answer = TpchQueries.answer(db, query);
        millis[number - 1][Math.max(0, round)] = (System.nanoTime() - start) / 1e6;
        check(engine, number, answer, answers.resolve("q" + number + ".txt"));
      }
    }
    double logarithms = 0;
    for (int number = 1; number <= TpchQueries.COUNT; number++) {
      double median = Quantiles.median().compute(millis[number - 1]);
      Fork.report("Q" + number, median);
      logarithms += Math.log(median);
    }
    Fork.report("geometric mean", Math.exp(logarithms / TpchQueries.COUNT));
  }

  private static void check(TpchEngine engine, int number, List<List<String>> answer, Path file)
      throws IOException {
    if (engine == TpchEngine.DUCKDB) {
      Files.write(file, Lists.transform(answer, row -> String.join("|", row)));
    } else if (!TpchQueries.agree(
        number, answer, Lists.transform(Files.readAllLines(file), Splitter.on('|')::splitToList))) {
      throw new IllegalStateException(
          engine + " answers query " + number + " otherwise than DuckDB");
    }
  }
}
