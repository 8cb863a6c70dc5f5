package io.keyway.cli;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.io.PrintWriter;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Aligned columns, for people. Widths come from the first page of rows; the rest are streamed. */
final class TablePrinter implements Printer {
  /** For {@link #expandPast}: no table is narrow enough, not even one of a single column. */
  static final int ALWAYS_EXPAND = 0;

  private static final String SEPARATOR = " | ";

  /** A longer value is printed whole, but does not widen the other rows. */
  private static final int WIDEST_PADDING = 80;

  private static final Set<Integer> NUMBERS =
      Set.of(
          Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT, Types.DECIMAL, Types.DOUBLE);

  private final PrintWriter out;
  private IntSupplier widest = () -> Integer.MAX_VALUE;

  TablePrinter(PrintWriter out) {
    this.out = out;
  }

  /** Has a result that is wider than this printed as one attribute a line. */
  void expandPast(IntSupplier columns) {
    widest = columns;
  }

  @Override
  public void count(long count) {
    out.println(count == 0 ? "OK" : "OK, " + rowCount(count));
  }

  @Override
  public void rows(ResultSet result) throws SQLException, IOException {
    List<String> labels = Printer.labels(result);
    if (RequestPrinter.isRequests(labels)) {
      new RequestPrinter(out).print(result);
      return;
    }
    if (PlanPrinter.isPlan(labels) && result.isBeforeFirst()) {
      new PlanPrinter(out).print(result);
      return;
    }
    List<List<@Nullable String>> page = readPage(result, labels.size());
    boolean[] numeric = new boolean[labels.size()];
    int[] widths = new int[labels.size()];
    long needed = (long) SEPARATOR.length() * (labels.size() - 1);
    for (int i = 0; i < widths.length; i++) {
      numeric[i] = NUMBERS.contains(result.getMetaData().getColumnType(i + 1));
      widths[i] = Terminal.width(Terminal.line(labels.get(i)));
      int longest = widths[i];
      for (List<@Nullable String> row : page) {
        for (String line : lines(row.get(i))) {
          longest = Math.max(longest, Terminal.width(line));
        }
      }
      widths[i] = Math.max(widths[i], Math.min(WIDEST_PADDING, longest));
      needed += longest;
    }
    int room = widest.getAsInt();
    boolean expanded = room == ALWAYS_EXPAND || (needed > room && labels.size() > 1);
    if (!expanded) {
      print(new ArrayList<>(labels), widths, numeric);
      out.println(Arrays.stream(widths).mapToObj("-"::repeat).collect(Collectors.joining("-+-")));
    }
    long count = 0;
    for (; !page.isEmpty(); page = readPage(result, labels.size())) {
      for (List<@Nullable String> row : page) {
        count++;
        if (expanded) {
          printExpanded(count, labels, row);
        } else {
          print(row, widths, numeric);
        }
      }
      Printer.checkWritten(out);
    }
    out.println("(" + rowCount(count) + ")");
  }

  /** One attribute a line. A NULL is an absent attribute, so it is left out. */
  private void printExpanded(long number, List<String> labels, List<@Nullable String> row) {
    out.println("-[ row " + number + " ]-");
    int[] present = IntStream.range(0, row.size()).filter(i -> row.get(i) != null).toArray();
    int labelWidth =
        Arrays.stream(present)
            .map(i -> Terminal.width(Terminal.line(labels.get(i))))
            .max()
            .orElse(0);
    for (int i : present) {
      print(Arrays.asList(labels.get(i), row.get(i)), new int[] {labelWidth, 0}, new boolean[2]);
    }
  }

  /** A value of several lines, such as SHOW CREATE TABLE's, continues below within its column. */
  private void print(List<@Nullable String> row, int[] widths, boolean[] numeric) {
    List<List<String>> cells = row.stream().map(TablePrinter::lines).toList();
    int height = cells.stream().mapToInt(List::size).max().orElse(0);
    for (int line = 0; line < height; line++) {
      StringJoiner text = new StringJoiner(SEPARATOR);
      for (int i = 0; i < widths.length; i++) {
        String cell = line < cells.get(i).size() ? cells.get(i).get(line) : "";
        String padding = " ".repeat(Math.max(0, widths[i] - Terminal.width(cell)));
        text.add(numeric[i] ? padding + cell : cell + padding);
      }
      out.println(text.toString().stripTrailing());
    }
  }

  private static List<String> lines(@Nullable String cell) {
    return Splitter.on('\n')
        .splitToStream(Objects.requireNonNullElse(cell, "NULL"))
        .map(Terminal::line)
        .toList();
  }

  private static List<List<@Nullable String>> readPage(ResultSet result, int columns)
      throws SQLException {
    List<List<@Nullable String>> page = new ArrayList<>();
    while (page.size() < PAGE && result.next()) {
      List<@Nullable String> row = new ArrayList<>();
      for (int i = 1; i <= columns; i++) {
        row.add(result.getString(i));
      }
      page.add(row);
    }
    return page;
  }

  private static String rowCount(long count) {
    return count + (count == 1 ? " row" : " rows");
  }
}
