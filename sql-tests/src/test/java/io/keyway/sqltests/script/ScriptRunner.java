package io.keyway.sqltests.script;

import io.keyway.sqltests.Rows;
import io.keyway.sqltests.TestDatabase;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Runs a script to its end, and reports every step that went otherwise than it says. */
final class ScriptRunner {
  private static final Pattern ORDER_BY = Pattern.compile("(?i)\\bORDER\\s+BY\\b");
  private static final Pattern PARENTHESES = Pattern.compile("\\([^()]*\\)");
  private static final Set<String> NEGATABLE =
      Set.of("warning", "key", "filter", "fetches", "rejected", "sort", "step");

  private final TestDatabase database;

  ScriptRunner(TestDatabase database) {
    this.database = database;
  }

  void run(String name, List<String> lines) {
    List<String> failures = new ArrayList<>();
    Throwable firstCause = null;
    for (Step step : ScriptParser.parse(name, lines)) {
      try {
        if (step instanceof Step.Sql sql) {
          check(sql);
        } else {
          obey((Step.Command) step);
        }
      } catch (AssertionError | SQLException e) {
        String text = step instanceof Step.Sql sql ? sql.sql() : step.toString();
        failures.add("%s:%d: %s%n%s".formatted(name, step.line(), text, e.getMessage().indent(2)));
        firstCause = firstCause == null ? e.getCause() : firstCause;
      }
    }
    if (!failures.isEmpty()) {
      throw new AssertionError("\n" + String.join("\n", failures), firstCause);
    }
  }

  private void obey(Step.Command command) throws SQLException {
    switch (command.word()) {
      case "restart" -> database.restart(command.argument());
      case "begin" -> database.connection().setAutoCommit(false);
      case "commit" -> {
        database.connection().commit();
        database.connection().setAutoCommit(true);
      }
      case "rollback" -> {
        database.connection().rollback();
        database.connection().setAutoCommit(true);
      }
      default -> throw new AssertionError("unknown command ! " + command.word());
    }
  }

  private void check(Step.Sql step) {
    // The plan is taken first, since a write may change it, but judged last, so that the statement
    // runs whatever its plan and the later steps still find the rows that they expect.
    List<Step.Expectation> aboutPlan =
        step.expectations().stream().filter(e -> PlanCheck.WORDS.contains(e.word())).toList();
    Outcome plan = aboutPlan.isEmpty() ? null : execute(step, "EXPLAIN " + step.sql());
    Outcome requests = plan == null ? null : execute(step, "EXPLAIN REQUESTS " + step.sql());
    Outcome outcome = execute(step, step.sql());
    if (requests != null && outcome.error() == null) {
      requireSuccess(requests, "under EXPLAIN REQUESTS, ");
    }
    checkOutcome(step, outcome, "");
    boolean repeatable =
        !step.sql().matches("(?is)\\s*(EXPLAIN\\s+ANALYZE|INSERT|UPSERT|UPDATE|DELETE|MERGE)\\b.*");
    if (outcome.rows() != null && repeatable && step.argument("params").isEmpty()) {
      Outcome again = Outcome.ofPrepared(database.connection(), step.sql(), "");
      checkOutcome(step, again, "as a PreparedStatement, ");
    }
    for (Step.Expectation expectation : aboutPlan) {
      requireSuccess(plan, "under EXPLAIN, ");
      if (new PlanCheck(plan.rows()).holds(expectation) == expectation.negated()) {
        throw mismatch("", expectation, block(plan.rows().lines()));
      }
    }
  }

  private Outcome execute(Step.Sql step, String sql) {
    return step.argument("params")
        .map(parameters -> Outcome.ofPrepared(database.connection(), sql, parameters))
        .orElseGet(() -> Outcome.ofPlain(database.connection(), sql));
  }

  private static void checkOutcome(Step.Sql step, Outcome outcome, String how) {
    if (step.argument("error").isEmpty()) {
      requireSuccess(outcome, how);
    }
    for (Step.Expectation expectation : step.expectations()) {
      checkExpectation(expectation, outcome, how);
    }
    Rows rows = outcome.rows();
    if (step.argument("rows").isEmpty()) {
      List<String> actual =
          rows == null ? List.of() : rows.lines().stream().map(ScriptParser::cells).toList();
      boolean ordered = step.argument("ordered").isPresent() || endsOrdered(step.sql());
      if (ordered ? !actual.equals(step.rows()) : !sorted(actual).equals(sorted(step.rows()))) {
        throw mismatch(how, block(step.rows()), block(actual));
      }
    }
  }

  private static void checkExpectation(Step.Expectation expected, Outcome outcome, String how) {
    if (expected.negated() && !NEGATABLE.contains(expected.word())) {
      throw new AssertionError("no cannot go before " + expected.word());
    }
    String argument = expected.argument();
    Rows rows = outcome.rows() == null ? new Rows(List.of(), List.of(), List.of()) : outcome.rows();
    switch (expected.word()) {
      case "count" -> same(expected, Long.toString(outcome.count()), how);
      case "rows" -> same(expected, Integer.toString(rows.cells().size()), how);
      case "columns" -> same(expected, String.join(Rows.SEPARATOR, rows.labels()), how);
      case "types" -> same(expected, String.join(Rows.SEPARATOR, rows.types()), how);
      case "warning" -> {
        if (outcome.warnings().stream().anyMatch(w -> w.contains(argument)) == expected.negated()) {
          throw mismatch(how, expected, outcome.warnings());
        }
      }
      case "error" -> {
        String[] parts = argument.split("\\s+", 2);
        SQLException error = outcome.error();
        if (error == null
            || !parts[0].equals(error.getSQLState())
            || !error.getMessage().contains(parts.length > 1 ? parts[1] : "")) {
          throw mismatch(how, expected, error == null ? "success" : describe(error));
        }
      }
      case "params", "ordered" -> {}
      default -> {
        if (!PlanCheck.WORDS.contains(expected.word())) {
          throw new AssertionError("unknown expectation " + expected);
        }
      }
    }
  }

  /** Whether the outermost query has an ORDER BY; a window's or a subquery's orders nothing. */
  private static boolean endsOrdered(String sql) {
    String outer = PARENTHESES.matcher(sql).replaceAll(" ");
    return outer.equals(sql) ? ORDER_BY.matcher(sql).find() : endsOrdered(outer);
  }

  private static void same(Step.Expectation expected, String actual, String how) {
    if (!ScriptParser.cells(expected.argument()).equals(actual)) {
      throw mismatch(how, expected, actual);
    }
  }

  private static void requireSuccess(Outcome outcome, String how) {
    if (outcome.error() != null) {
      throw new AssertionError(how + "failed: " + describe(outcome.error()), outcome.error());
    }
  }

  private static String describe(SQLException error) {
    return error.getSQLState() + " " + error.getMessage();
  }

  private static AssertionError mismatch(String how, Object expected, Object actual) {
    return new AssertionError(how + "expected: " + expected + "\nactual: " + actual);
  }

  private static String block(List<String> rows) {
    return rows.isEmpty() ? "no rows" : "\n| " + String.join("\n| ", rows);
  }

  private static List<String> sorted(List<String> rows) {
    return rows.stream().sorted().toList();
  }
}
