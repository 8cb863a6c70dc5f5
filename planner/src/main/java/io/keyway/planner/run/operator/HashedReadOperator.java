package io.keyway.planner.run.operator;

import com.google.common.collect.Lists;
import io.keyway.engine.model.KeywayException;
import io.keyway.planner.api.RowCursor;
import io.keyway.planner.run.explain.PlanStep;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.expression.Expression;
import io.keyway.planner.run.expression.MemoryReservation;
import io.keyway.planner.sql.value.SqlValues;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * A read that a correlated subquery repeats for each outer row. Where that would be a scan each
 * time, it scans once, hashes the rows by the values that the outer row equals, and sorts them by
 * one that it is compared with.
 */
public final class HashedReadOperator extends Operator {
  /**
   * What the conditions on the outer row ask of a row.
   *
   * @param keys expressions of the row that must match {@code values}, or be NULL where those are
   * @param sorted an expression of the row, or none
   * @param comparisons how that must compare with each of the {@code bounds}
   */
  public record Search(
      CompiledExpressions keys,
      CompiledExpressions values,
      CompiledExpressions sorted,
      List<SqlKind> comparisons,
      CompiledExpressions bounds) {}

  @SuppressWarnings("ArrayRecordComponent") // They are never compared.
  private record Entry(@Nullable Object order, @Nullable Object[] row) {}

  /** Without {@code rows}, they did not fit in memory, or their order could not be worked out. */
  private record Hashed(@Nullable Map<List<@Nullable Object>, List<Entry>> rows) {}

  private final ReadOperator each;
  private final ReadOperator once;
  private final Search search;
  private final CompiledExpressions conditions;

  /**
   * Stands in for {@code each}.
   *
   * @param once the same read without its {@code conditions} on the outer row
   */
  public HashedReadOperator(
      ReadOperator each, ReadOperator once, Search search, CompiledExpressions conditions) {
    this.each = each;
    this.once = once;
    this.search = search;
    this.conditions = conditions;
  }

  @Override
  public double estimate(Execution execution) {
    return each.estimate(execution);
  }

  @Override
  boolean givesOrder(Execution execution) {
    return each.givesOrder(execution);
  }

  @Override
  boolean mayStopEarly(Execution execution) {
    return each.mayStopEarly(execution);
  }

  private boolean applies(Execution execution) {
    return each.choice(execution).isScan() && !once.choice(execution).isRefused();
  }

  @Override
  RowCursor rows(Execution execution) {
    Map<List<@Nullable Object>, List<Entry>> hashed =
        applies(execution) ? execution.share(this, Hashed.class, this::hash).rows() : null;
    if (hashed == null) {
      return each.open(execution);
    }
    List<Entry> entries =
        hashed.getOrDefault(
            SqlValues.rowKey(search.values().eval(Expression.noRow(), execution)), List.of());
    return RowCursors.filter(
        RowCursor.of(Lists.transform(between(entries, execution), Entry::row)),
        row -> {
          execution.tick();
          return conditions.holds(row, execution);
        });
  }

  /** Without a key, a scan for each outer row may well end early, so it can stand in for this. */
  private Hashed hash(Execution execution) {
    boolean optional = search.keys().isEmpty();
    MemoryReservation reservation =
        optional ? execution.hold(this).spilling() : execution.hold(this);
    Map<List<@Nullable Object>, List<Entry>> hashed = new HashMap<>();
    try (RowCursor rows = once.open(execution)) {
      for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
        reservation.hash(row);
        if (optional && reservation.isFull()) {
          reservation.clear();
          return new Hashed(null);
        }
        Object order;
        try {
          order = search.sorted().isEmpty() ? null : search.sorted().eval(row, execution)[0];
        } catch (KeywayException e) {
          // Another condition may guard this one.
          reservation.clear();
          return new Hashed(null);
        }
        hashed
            .computeIfAbsent(
                SqlValues.rowKey(search.keys().eval(row, execution)), key -> new ArrayList<>(1))
            .add(new Entry(order, row));
      }
    }
    for (List<Entry> entries : hashed.values()) {
      entries.removeIf(entry -> entry.order() == null && !search.sorted().isEmpty());
      entries.sort(
          (a, b) -> {
            execution.tick();
            return SqlValues.compare(a.order(), b.order());
          });
    }
    return new Hashed(hashed);
  }

  /** The entries within the bounds. */
  private List<Entry> between(List<Entry> all, Execution execution) {
    List<Entry> entries = all;
    try {
      @Nullable Object[] bounds = search.bounds().eval(Expression.noRow(), execution);
      for (int i = 0; i < bounds.length; i++) {
        SqlKind kind = search.comparisons().get(i);
        boolean upper = kind == SqlKind.LESS_THAN || kind == SqlKind.LESS_THAN_OR_EQUAL;
        boolean afterEquals = kind == SqlKind.GREATER_THAN || kind == SqlKind.LESS_THAN_OR_EQUAL;
        int edge = countBelow(entries, bounds[i], afterEquals ? 1 : 0);
        entries =
            bounds[i] == null
                ? List.of()
                : upper ? entries.subList(0, edge) : entries.subList(edge, entries.size());
      }
    } catch (KeywayException ignored) {
      // The condition fails in the same way, unless another guards it.
    }
    return entries;
  }

  /** How many entries compare with the value as less than {@code sign}. */
  private static int countBelow(List<Entry> entries, @Nullable Object value, int sign) {
    int low = 0;
    int high = entries.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (SqlValues.compare(entries.get(middle).order(), value) < sign) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  @Override
  public PlanStep explain(Execution execution) {
    String text = (search.keys().isEmpty() ? "Sort" : "Hash") + " once, for every outer row";
    return applies(execution)
        ? PlanStep.of(this, text, List.of(once.explain(execution)))
            .withFilter(conditions.condition(execution))
            .withInputs(conditions.subquerySteps(execution))
        : each.explain(execution);
  }
}
