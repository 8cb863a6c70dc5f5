package io.keyway.sqltests.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Streams;
import com.google.common.io.Resources;
import com.google.common.primitives.Doubles;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The 22 queries, as the generator's jar has them, and their answers. */
public final class TpchQueries {
  public static final int COUNT = 22;

  /** SQLite sums money as doubles, and each engine has its own digits in a quotient. */
  private static final double TOLERANCE = 1e-9;

  private static final Pattern DATE =
      Pattern.compile(
          "(?i)date[ (]'([\\d-]+)'(?:(?<=\\('.{11})\\))?(?: ([+-]) interval '(\\d+)' (\\w+))?");

  private TpchQueries() {}

  /** Query 15's view is written as a WITH, so that each query is one statement. */
  public static String sql(int number) throws IOException {
    return Resources.toString(
            Resources.getResource("io/trino/tpch/queries/q" + number + ".sql"), UTF_8)
        .replaceFirst("--.*", "")
        .replaceFirst("(?s)CREATE OR REPLACE VIEW revenue AS(.*?);", "WITH revenue AS ($1)")
        .replace(";", "");
  }

  /** The query with its constants worked out, for engines that lack these forms. */
  public static String plain(int number) throws IOException {
    return DATE.matcher(sql(number))
        .replaceAll(TpchQueries::date)
        .replace("decimal '0.06' - decimal '0.01'", "0.05")
        .replace("decimal '0.06' + decimal '0.01'", "0.07")
        .replaceAll(
            "extract\\(YEAR FROM (\\w+)\\)", "CAST(substr(CAST($1 AS VARCHAR), 1, 4) AS INTEGER)")
        .replace("count(o_orderkey)", "count(o_orderkey) AS c_count")
        .replace("c_orders (c_custkey, c_count)", "c_orders")
        .replaceAll("\\bvalue\\b", "worth");
  }

  private static String date(MatchResult found) {
    LocalDate date = LocalDate.parse(found.group(1));
    if (found.group(2) != null) {
      date =
          date.plus(
              Long.parseLong(found.group(2) + found.group(3)),
              ChronoUnit.valueOf(found.group(4) + "S"));
    }
    return "'" + date + "'";
  }

  /** Runs a query and reads every value. */
  public static List<List<String>> answer(Connection db, String sql) throws SQLException {
    try (Statement statement = db.createStatement();
        ResultSet found = statement.executeQuery(sql)) {
      int width = found.getMetaData().getColumnCount();
      List<List<String>> rows = new ArrayList<>();
      while (found.next()) {
        List<String> row = new ArrayList<>();
        for (int i = 1; i <= width; i++) {
          row.add(String.valueOf(found.getString(i)));
        }
        rows.add(row);
      }
      return rows;
    }
  }

  /** Whether two answers have the same rows in the same order. Ties may be in any order. */
  public static boolean agree(int number, List<List<String>> one, List<List<String>> other) {
    List<List<String>> a = number == 11 ? withTiesSorted(one) : one;
    List<List<String>> b = number == 11 ? withTiesSorted(other) : other;
    return a.size() == b.size()
        && Streams.zip(
                a.stream().flatMap(List::stream),
                b.stream().flatMap(List::stream),
                TpchQueries::same)
            .allMatch(Boolean::booleanValue);
  }

  /** Query 11 alone is ordered by a value that two of its rows can share. */
  private static List<List<String>> withTiesSorted(List<List<String>> rows) {
    Map<Long, Integer> places = new HashMap<>();
    rows.forEach(row -> places.putIfAbsent(cents(row), places.size()));
    return rows.stream()
        .sorted(
            Comparator.comparing((List<String> row) -> places.get(cents(row)))
                .thenComparing(row -> row.get(0)))
        .toList();
  }

  private static long cents(List<String> row) {
    return Math.round(100 * Double.parseDouble(row.get(1)));
  }

  private static boolean same(String one, String other) {
    Double a = Doubles.tryParse(one);
    Double b = Doubles.tryParse(other);
    return (a == null || b == null)
        ? one.equals(other)
        : (Math.abs(a - b) <= TOLERANCE * Math.abs(a));
  }
}
