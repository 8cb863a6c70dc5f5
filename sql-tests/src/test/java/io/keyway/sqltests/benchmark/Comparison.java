package io.keyway.sqltests.benchmark;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Joiner;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs the parts that its arguments name, and prints the tables of docs/performance.md. */
public final class Comparison {
  private static final int ROWS = 1_000_000;
  private static final int FEWER_ROWS = 200_000;

  /** H2 keeps its cache on the heap, so the heap has room for the whole database. */
  private static final String HEAP = "4g";

  private interface Measure<T> {
    Map<String, Double> of(T column) throws Exception;
  }

  private Comparison() {}

  public static void main(String[] arguments) throws Exception {
    for (String part : arguments) {
      long start = System.nanoTime();
      run(part);
      System.out.printf("%n%s took %.0f s%n", part, (System.nanoTime() - start) / 1e9);
    }
  }

  private static void run(String part) throws Exception {
    List<Engine> engines = List.of(Engine.values());
    switch (part) {
      case "main" ->
          compare(
              "A million rows, microseconds",
              List.of(Engine.KEYWAY, Engine.SQLITE),
              engine -> Fork.run(Workloads.class, HEAP, engine, ROWS, "reads", "scan", "writes"));
      case "small" ->
          compare(
              "200,000 rows, microseconds",
              engines,
              engine ->
                  Fork.run(Workloads.class, HEAP, engine, FEWER_ROWS, "reads", "scan", "writes"));
      case "early" ->
          compare(
              "The first two seconds, microseconds",
              List.of(Engine.KEYWAY, Engine.SQLITE),
              Comparison::early);
      case "latency" ->
          compare(
              "Microseconds",
              List.of(Engine.KEYWAY, Engine.SQLITE),
              engine -> Fork.run(Workloads.class, HEAP, engine, ROWS, "latency"));
      case "start" ->
          print(
              "Start",
              List.of("Milliseconds"),
              table(List.of(part), any -> FirstRow.millis()),
              false);
      case "scale" -> {
        List<Integer> sizes = List.of(10_000, ROWS, 10 * ROWS);
        print(
            "In 512 MB, microseconds",
            sizes,
            table(
                sizes,
                rows -> Fork.run(Workloads.class, "512m", Engine.KEYWAY, rows, "get", "scan")),
            false);
      }
      case "growth" -> {
        List<Integer> sizes = List.of(20_000, 200_000);
        print(
            "Milliseconds", sizes, table(sizes, rows -> Fork.run(Growth.class, HEAP, rows)), false);
      }
      case "tpch" -> {
        tpch(0.1, "few");
        tpch(0.1, "all");
      }
      case "tpch1" -> {
        tpch(1, "few");
        print(
            "Scale 1, milliseconds",
            List.of("In 256 MB"),
            table(
                List.of(TpchEngine.KEYWAY),
                engine -> Fork.run(TpchRun.class, "256m", engine, 1.0, "few", "once")),
            false);
      }
      case "design" -> DesignTime.print();
      default -> throw new IllegalArgumentException("No such part: " + part);
    }
  }

  /** Each read has a JVM and a load of its own, so that none is warmed by another. */
  private static Map<String, Double> early(Engine engine) throws Exception {
    Map<String, Double> figures = new LinkedHashMap<>();
    for (Read read : Read.values()) {
      figures.put(
          read.title,
          Fork.run(Workloads.class, HEAP, engine, FEWER_ROWS, read.name()).get(read.title));
    }
    return figures;
  }

  /** DuckDB runs first, since the others' answers are checked against its own. */
  private static void tpch(double scale, String indexes) throws Exception {
    Map<String, List<Double>> lines =
        table(
            List.of(TpchEngine.values()),
            engine -> {
              Fork.run(TpchRun.class, HEAP, engine, scale, indexes, "load");
              return Fork.run(TpchRun.class, HEAP, engine, scale, indexes, "time");
            });
    System.out.printf(
        "%n| Scale %s, %s indexes, milliseconds | DuckDB | SQLite | Keyway | SQLite / Keyway |%n|---|---|---|---|---|%n",
        scale, indexes);
    lines.forEach(
        (name, line) ->
            System.out.printf(
                "| %s | %s | %.2f× |%n", name, cells(line), line.get(1) / line.get(2)));
  }

  private static void compare(String title, List<Engine> engines, Measure<Engine> measure)
      throws Exception {
    print(title, engines, table(engines, measure), true);
  }

  private static <T> Map<String, List<Double>> table(List<T> columns, Measure<T> measure)
      throws Exception {
    Map<String, List<Double>> lines = new LinkedHashMap<>();
    for (T column : columns) {
      measure
          .of(column)
          .forEach(
              (name, figure) ->
                  lines.computeIfAbsent(name, first -> new ArrayList<>()).add(figure));
    }
    return lines;
  }

  /** The ratios are those of each later column to the first. */
  private static void print(
      String title, List<?> columns, Map<String, List<Double>> lines, boolean ratios) {
    List<Object> headings = new ArrayList<>(columns);
    if (ratios) {
      columns.stream().skip(1).forEach(peer -> headings.add(peer + " / " + columns.get(0)));
    }
    System.out.printf(
        "%n| %s | %s |%n|---|%s%n",
        title, Joiner.on(" | ").join(headings), "---|".repeat(headings.size()));
    lines.forEach(
        (name, line) ->
            System.out.printf(
                "| %s | %s |%s%n",
                name,
                cells(line),
                line.stream()
                    .skip(1)
                    .filter(peer -> ratios)
                    .map(peer -> " %.2f× |".formatted(peer / line.get(0)))
                    .collect(joining())));
  }

  private static String cells(List<Double> figures) {
    return figures.stream()
        .map(figure -> BigDecimal.valueOf(figure).round(new MathContext(3)).toPlainString())
        .collect(joining(" | "));
  }
}
