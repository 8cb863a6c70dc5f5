package io.keyway.planner.run.operator;

import static java.util.Objects.requireNonNull;

import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.expression.Expression;
import io.keyway.planner.run.expression.MemoryReservation;
import io.keyway.planner.sql.bind.Binder;
import io.keyway.planner.sql.bind.KeywayOperator;
import io.keyway.planner.sql.bind.RexNodes;
import io.keyway.planner.sql.value.Casts;
import io.keyway.planner.sql.value.SqlValues;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableIntList;
import org.jspecify.annotations.Nullable;

/** One function with an OVER clause. */
public final class WindowFunction {
  private static final Set<SqlKind> POSITIONAL =
      EnumSet.of(
          SqlKind.ROW_NUMBER,
          SqlKind.RANK,
          SqlKind.DENSE_RANK,
          SqlKind.PERCENT_RANK,
          SqlKind.CUME_DIST,
          SqlKind.NTILE,
          SqlKind.LAG,
          SqlKind.LEAD,
          SqlKind.FIRST_VALUE,
          SqlKind.LAST_VALUE,
          SqlKind.NTH_VALUE);

  private final RexOver over;
  private final CompiledExpressions inputs;
  private final int arguments;
  private final List<RelFieldCollation> order = new ArrayList<>();
  private final WindowFrame frame;

  /** The input that holds the FILTER's result, or -1. */
  private final int filter;

  /**
   * Its inputs are the arguments, then the partition keys, the order keys, the frame's offsets and
   * the FILTER.
   */
  public WindowFunction(RexOver over, Function<List<RexNode>, CompiledExpressions> compile) {
    RexWindow window = over.getWindow();
    List<RexNode> nodes = new ArrayList<>(over.getOperands());
    nodes.addAll(window.partitionKeys);
    for (RexFieldCollation key : window.orderKeys) {
      order.add(new RelFieldCollation(nodes.size(), key.getDirection(), key.getNullDirection()));
      nodes.add(key.getKey());
    }
    this.over = over;
    this.arguments = over.getOperands().size();
    this.frame = new WindowFrame(window, order, nodes);
    RexNode first = arguments == 0 ? null : RexNodes.withoutIdleCasts(nodes.get(0));
    if (first instanceof RexCall call && KeywayOperator.FILTERED.equals(call.getOperator())) {
      this.filter = nodes.size();
      RexNode condition = call.getOperands().get(1);
      // A non-deterministic condition must be evaluated only once, and the argument does that.
      nodes.add(RexNodes.isMovable(condition) ? condition : Binder.REX.makeLiteral(true));
    } else {
      this.filter = -1;
    }
    this.inputs = compile.apply(nodes);
    if (!POSITIONAL.contains(over.getKind())) {
      accumulator();
    } else if (filter >= 0) {
      throw new KeywayException(
          SqlState.INVALID_STATEMENT,
          "FILTER is for aggregate functions, and " + name() + " is none.");
    }
  }

  public CompiledExpressions inputs() {
    return inputs;
  }

  String name() {
    return over.getAggOperator().getName().replace("$SUM0", "SUM");
  }

  /** Whether it has a PARTITION BY that gives the same each time that it is worked out. */
  boolean canDivide() {
    List<RexNode> keys = over.getWindow().partitionKeys;
    return !keys.isEmpty() && keys.stream().allMatch(RexNodes::isMovable);
  }

  List<@Nullable Object> partitionOf(@Nullable Object[] row, Execution execution) {
    int end = arguments + over.getWindow().partitionKeys.size();
    return SqlValues.rowKey(
        Expression.evalAll(inputs.expressions().subList(arguments, end), row, execution));
  }

  /** Computes the function for each row, into the given field. */
  void fill(List<@Nullable Object[]> rows, int field, Execution execution) {
    MemoryReservation reservation = execution.hold(this);
    int partitionEnd = arguments + over.getWindow().partitionKeys.size();
    Map<List<@Nullable Object>, List<@Nullable Object[]>> partitions = new HashMap<>();
    for (@Nullable Object[] row : rows) {
      // The last cell points back to the row.
      @Nullable Object[] values =
          Arrays.copyOf(inputs.eval(row, execution), inputs.nodes().size() + 1);
      execution.tick();
      values[values.length - 1] = row;
      partitions
          .computeIfAbsent(
              SqlValues.rowKey(Arrays.copyOfRange(values, arguments, partitionEnd)),
              key -> new ArrayList<>())
          .add(values);
    }
    for (List<@Nullable Object[]> members : partitions.values()) {
      WindowPartition partition = new WindowPartition(members, SortOperator.comparator(order));
      @Nullable Object[] results =
          POSITIONAL.contains(over.getKind())
              ? positions(partition, execution)
              : aggregates(partition, reservation, execution);
      for (int i = 0; i < results.length; i++) {
        ((@Nullable Object[]) requireNonNull(partition.cell(i, inputs.nodes().size())))[field] =
            results[i];
      }
    }
  }

  private @Nullable Object[] positions(WindowPartition partition, Execution execution) {
    int size = partition.size();
    @Nullable Object[] results = new Object[size];
    long groups = 0;
    for (int i = 0; i < size; i++) {
      execution.tick();
      int before = partition.firstPeer(i);
      groups += before == i ? 1 : 0;
      results[i] =
          switch (over.getKind()) {
            case ROW_NUMBER -> (Object) (i + 1L);
            case RANK -> (Object) (before + 1L);
            case DENSE_RANK -> (Object) groups;
            case PERCENT_RANK -> (Object) ((double) before / Math.max(1, size - 1));
            case CUME_DIST -> (Object) ((double) partition.afterPeers(i) / size);
            case NTILE -> (Object) tile(i, size, count(partition.cell(i, 0), 1));
            case LAG -> neighbour(partition, i, -1);
            case LEAD -> neighbour(partition, i, 1);
            case FIRST_VALUE -> nth(partition, i, 1, false);
            case LAST_VALUE -> nth(partition, i, 1, true);
            default -> nth(partition, i, count(partition.cell(i, 1), 1), false);
          };
    }
    return results;
  }

  /** NTILE's bucket for a row. The larger buckets come first. */
  private static long tile(int row, int size, long tiles) {
    long small = size / tiles;
    long inLarge = (size % tiles) * (small + 1);
    return 1 + (row < inLarge ? row / (small + 1) : size % tiles + (row - inLarge) / small);
  }

  private @Nullable Object neighbour(WindowPartition partition, int row, int direction) {
    long left = arguments > 1 ? count(partition.cell(row, 1), 0) : 1;
    long at = over.ignoreNulls() ? row : row + direction * Math.min(left, partition.size());
    while (over.ignoreNulls() && left > 0 && (at += direction) >= 0 && at < partition.size()) {
      left -= partition.cell((int) at, 0) == null ? 0 : 1;
    }
    if (at >= 0 && at < partition.size()) {
      return partition.cell((int) at, 0);
    }
    return arguments > 2 ? partition.cell(row, 2) : null;
  }

  private @Nullable Object nth(WindowPartition partition, int row, long n, boolean fromEnd) {
    int start = frame.start(partition, row);
    int end = frame.end(partition, row);
    long left = n;
    for (int i = 0; i < end - start; i++) {
      int at = fromEnd ? end - 1 - i : start + i;
      Object value = partition.cell(at, 0);
      if (!frame.excludes(partition, row, at)
          && (value != null || !over.ignoreNulls())
          && --left == 0) {
        return value;
      }
    }
    return null;
  }

  /** Aggregates each row's frame. The accumulator is reused while the frame grows or slides. */
  private @Nullable Object[] aggregates(
      WindowPartition partition, MemoryReservation reservation, Execution execution) {
    @Nullable Object[] results = new Object[partition.size()];
    Accumulator accumulator = accumulator();
    int from = 0;
    int to = 0;
    for (int row = 0; row < results.length; row++) {
      int start = frame.start(partition, row);
      int end = Math.max(start, frame.end(partition, row));
      if (row > 0 && start == from && end == to && !frame.hasExclusion()) {
        results[row] = results[row - 1];
        continue;
      }
      while (from < Math.min(start, to)
          && !frame.hasExclusion()
          && accumulator instanceof Accumulator.Sliding sliding) {
        if (passesFilter(partition, from)) {
          sliding.removeOldest(partition.row(from));
        }
        from++;
      }
      if (start != from || end < to || frame.hasExclusion()) {
        accumulator = accumulator();
        from = start;
        to = start;
      }
      for (; to < end; to++) {
        execution.tick();
        if (!frame.excludes(partition, row, to) && passesFilter(partition, to)) {
          accumulator.add(partition.row(to));
        }
      }
      results[row] = accumulator.result();
      // Each result of a STRING_AGG may be as large as its whole partition.
      reservation.add(MemoryReservation.sizeOf(results[row]));
      execution.control().check();
    }
    return results;
  }

  private boolean passesFilter(WindowPartition partition, int row) {
    return (filter < 0 || Boolean.TRUE.equals(partition.cell(row, filter)))
        && !(over.ignoreNulls() && partition.cell(row, 0) == null);
  }

  private Accumulator accumulator() {
    return switch (over.getKind()) {
      case MIN -> new SlidingExtreme(1);
      case MAX -> new SlidingExtreme(-1);
      default ->
          // The window has already reserved memory for its rows.
          new Accumulators(row -> {})
              .of(
                  over.getAggOperator(),
                  ImmutableIntList.range(0, arguments),
                  over.isDistinct(),
                  over.getType());
    };
  }

  private long count(@Nullable Object cell, int least) {
    if (cell != null
        && SqlValues.hashKey(Casts.number(cell)) instanceof Long count
        && count >= least) {
      return count;
    }
    throw new KeywayException(
        SqlState.OUT_OF_RANGE,
        "%s needs a whole number, %s or more, not %s."
            .formatted(name(), least, SqlValues.sql(cell)));
  }
}
