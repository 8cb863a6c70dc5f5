package io.keyway.planner.run.operator;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import io.keyway.planner.api.RowCursor;
import io.keyway.planner.run.explain.PlanStep;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.expression.MemoryReservation;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** GROUP BY, with grouping sets, and DISTINCT. */
public final class AggregateOperator extends Operator {
  private static final double ROWS_PER_GROUP = 10;

  /** A thread hands on its partial groups when it has this many. */
  private static final int MOST_PARTIAL_GROUPS = 4096;

  private final Operator input;
  private final ImmutableBitSet keys;
  private final List<ImmutableBitSet> sets;
  private final List<AggregateCall> calls;
  private final List<String> columns;

  /** Whether threads can each group a part of the rows, and their groups be merged. */
  private final boolean mergeable;

  public AggregateOperator(
      Operator input,
      ImmutableBitSet keys,
      List<ImmutableBitSet> sets,
      List<AggregateCall> calls,
      List<String> columns) {
    this.input = input;
    this.keys = keys;
    this.sets = sets;
    this.calls = calls;
    this.columns = columns;
    // Refuses an unknown function now, and not at the first row.
    List<Accumulator> samples =
        layout(keys, row -> {}, null).functions().stream().map(Supplier::get).toList();
    this.mergeable =
        sets.equals(List.of(keys))
            && samples.stream().allMatch(Accumulator.Mergeable.class::isInstance);
  }

  @Override
  public double estimate(Execution execution) {
    return keys.isEmpty()
        ? 1
        : Math.max(1, input.estimate(execution) / (calls.isEmpty() ? 2 : ROWS_PER_GROUP));
  }

  @Override
  RowCursor rows(Execution execution) {
    MemoryReservation reservation = execution.hold(this).spilling();
    RowCursor rows = input.open(execution);
    if (calls.isEmpty() && sets.size() == 1 && !keys.isEmpty()) {
      int[] fields = keys.toArray();
      return new DistinctCursor(
          RowCursors.map(rows, row -> cells(row, fields)), reservation, 0, execution);
    }
    if (ParallelCursor.hasParts(rows, 0) && hasGroupsWithinParts(execution)) {
      return ParallelCursor.staged(
          rows,
          execution,
          (part, own) -> {
            MemoryReservation held = own.hold(this).spilling();
            return group(
                part, List.of(layout(keys, held::hash, new WaitingValues(held, own))), held, own);
          });
    }
    List<GroupTable.Layout> layouts =
        sets.stream()
            .map(set -> layout(set, reservation::hash, new WaitingValues(reservation, execution)))
            .toList();
    if (mergeable && ParallelCursor.hasParts(rows, 0)) {
      GroupTable.Layout partial = layouts.get(0);
      rows =
          ParallelCursor.staged(rows, execution, (part, own) -> partialGroups(part, partial, own));
      int[] first = IntStream.range(0, keys.cardinality()).toArray();
      layouts =
          List.of(
              new GroupTable.Layout(
                  first, first, partial.functions(), partial.filters(), true, null));
    }
    return group(rows, layouts, reservation, execution);
  }

  private boolean hasGroupsWithinParts(Execution execution) {
    ImmutableBitSet divided = input.dividedBy(execution);
    return !divided.isEmpty() && sets.equals(List.of(keys)) && keys.contains(divided);
  }

  private static RowCursor group(
      RowCursor rows,
      List<GroupTable.Layout> layouts,
      MemoryReservation reservation,
      Execution execution) {
    List<GroupTable> tables =
        layouts.stream().map(layout -> new GroupTable(layout, reservation, 0, execution)).toList();
    RowCursors.forEach(
        ParallelCursor.whole(rows),
        row -> {
          for (int i = 0; i < tables.size(); i++) {
            execution.tick();
            tables.get(i).add(row);
          }
        });
    return RowCursors.concat(
        List.<Function<GroupTable, RowCursor>>of(GroupTable::results, GroupTable::laterResults),
        stage -> RowCursors.concat(tables, stage));
  }

  static @Nullable Object[] cells(@Nullable Object[] row, int[] fields) {
    @Nullable Object[] cells = new Object[fields.length];
    for (int i = 0; i < cells.length; i++) {
      cells[i] = row[fields[i]];
    }
    return cells;
  }

  private static RowCursor partialGroups(RowCursor rows, GroupTable.Layout layout, Execution own) {
    return RowCursors.concat(
        new RowCursors.Series() {
          private boolean ended;

          @Override
          public @Nullable RowCursor next() {
            if (ended) {
              return null;
            }
            GroupTable groups = new GroupTable(layout, null, 0, own);
            while (!ended && groups.size() < MOST_PARTIAL_GROUPS) {
              @Nullable Object[] row = rows.next();
              ended = row == null;
              if (row != null) {
                groups.add(row);
              }
            }
            return groups.states();
          }
        },
        rows);
  }

  private GroupTable.Layout layout(
      ImmutableBitSet set, Consumer<@Nullable Object[]> kept, @Nullable WaitingValues waiting) {
    return new GroupTable.Layout(
        set.toArray(),
        keys.asList().stream().mapToInt(field -> set.get(field) ? field : -1).toArray(),
        calls.stream().map(call -> function(call, set, new Accumulators(kept, waiting))).toList(),
        calls.stream().mapToInt(call -> call.filterArg).toArray(),
        false,
        waiting);
  }

  private static Supplier<Accumulator> function(
      AggregateCall call, ImmutableBitSet set, Accumulators accumulators) {
    if (call.getAggregation().getKind() != SqlKind.GROUPING) {
      return accumulators.factory(call);
    }
    long mask = 0;
    for (int field : call.getArgList()) {
      mask = 2 * mask + (set.get(field) ? 0 : 1);
    }
    return Suppliers.ofInstance(Accumulators.constant(mask));
  }

  /** A call as SQL, given the names of the input's columns. */
  public static String sql(AggregateCall call, List<String> columns) {
    String arguments = call.getArgList().stream().map(columns::get).collect(joining(", "));
    return "%s(%s%s)"
        .formatted(
            call.getAggregation().getName(),
            call.isDistinct() ? "DISTINCT " : "",
            arguments.isEmpty() ? "*" : arguments);
  }

  @Override
  public PlanStep explain(Execution execution) {
    String by = keys.asList().stream().map(columns::get).collect(joining(", "));
    String what = calls.stream().map(call -> sql(call, columns)).collect(joining(", "));
    String text =
        calls.isEmpty()
            ? "Distinct " + by
            : "Aggregate " + what + (keys.isEmpty() ? "" : " by " + by);
    return PlanStep.of(this, text.strip(), List.of(input.explain(execution)));
  }
}
