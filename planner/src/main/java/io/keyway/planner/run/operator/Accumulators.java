package io.keyway.planner.run.operator;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.collect.TreeMultiset;
import com.google.common.primitives.Ints;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.planner.sql.bind.Types;
import io.keyway.planner.sql.function.JsonNodes;
import io.keyway.planner.sql.value.Casts;
import io.keyway.planner.sql.value.SqlValues;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlJsonConstructorNullClause;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlJsonArrayAggAggFunction;
import org.apache.calcite.sql.fun.SqlJsonObjectAggAggFunction;
import org.jspecify.annotations.Nullable;

/**
 * The aggregate functions. Unless the SQL asks for an order, none depends on the order of its rows.
 */
final class Accumulators {
  private final Consumer<@Nullable Object[]> kept;

  private final @Nullable WaitingValues waiting;

  /** Creates accumulators that pass each row they retain to {@code kept}, for memory accounting. */
  Accumulators(Consumer<@Nullable Object[]> kept) {
    this(kept, null);
  }

  /** Their results are not to be asked for until {@code waiting} has delivered its values. */
  Accumulators(Consumer<@Nullable Object[]> kept, @Nullable WaitingValues waiting) {
    this.kept = kept;
    this.waiting = waiting;
  }

  static Accumulator constant(Object value) {
    return new Accumulators(row -> {}).new Buffering(row -> false, rows -> value);
  }

  /** Makes a call's accumulators, without its FILTER. There is one for each of many groups. */
  Supplier<Accumulator> factory(AggregateCall call) {
    SqlKind kind = call.getAggregation().getKind();
    int[] fields = Ints.toArray(call.getArgList());
    ColumnType.Kind type = Types.kind(call.getType());
    Accumulator sample = of(call);
    return sample instanceof Counting
        ? () -> new Counting(fields)
        : sample instanceof SumAccumulator
            ? () -> new SumAccumulator(kind, fields[0], type)
            : () -> of(call);
  }

  /** The function with its WITHIN GROUP. */
  private Accumulator of(AggregateCall call) {
    if (call.distinctKeys != null) {
      throw unsupported("WITHIN DISTINCT");
    }
    List<RelFieldCollation> order = call.getCollation().getFieldCollations();
    SqlAggFunction function = call.getAggregation();

    Accumulator accumulator;
    if (function.isPercentile()) {
      int field = order.get(0).getFieldIndex();
      accumulator =
          new Buffering(
              row -> row[field] != null,
              rows ->
                  percentile(
                      function.getKind(), sorted(rows, order), field, call.getArgList().get(0)));
    } else if (order.isEmpty()) {
      accumulator = of(function, call.getArgList(), call.isDistinct(), call.getType());
    } else {
      accumulator =
          new Buffering(
              row -> true,
              rows -> {
                Accumulator inOrder =
                    new Accumulators(kept)
                        .of(function, call.getArgList(), call.isDistinct(), call.getType());
                sorted(rows, order).forEach(inOrder::add);
                return inOrder.result();
              });
    }
    if (call.ignoreNulls() && function.getKind() == SqlKind.ARRAY_AGG) {
      accumulator = new Filtered(accumulator, row -> row[call.getArgList().get(0)] != null);
    }
    return accumulator;
  }

  Accumulator of(
      SqlAggFunction function, List<Integer> fields, boolean distinct, RelDataType type) {
    Accumulator accumulator = plain(function, fields, Types.kind(type));
    return distinct ? new Distinct(accumulator, Ints.toArray(fields)) : accumulator;
  }

  private Accumulator plain(
      SqlAggFunction function, List<Integer> fields, ColumnType.@Nullable Kind type) {
    int first = fields.isEmpty() ? -1 : fields.get(0);
    Predicate<@Nullable Object[]> present = row -> row[first] != null;
    SqlKind kind = function.getKind();
    return switch (kind) {
      case COUNT, REGR_COUNT -> new Counting(Ints.toArray(fields));
      case SUM, SUM0, AVG -> new SumAccumulator(kind, first, type);
      case STDDEV_POP, STDDEV_SAMP, VAR_POP, VAR_SAMP, COVAR_POP, COVAR_SAMP, REGR_SXX, REGR_SYY ->
          new VarianceAccumulator(kind, fields, type);
      case MIN, ANY_VALUE -> new Least(first, 1);
      case MAX -> new Least(first, -1);
      case ARG_MIN -> new Extreme(first, fields.get(1), 1);
      case ARG_MAX -> new Extreme(first, fields.get(1), -1);
      case BIT_AND -> new Buffering(present, rows -> bits(rows, first, (a, b) -> a & b));
      case BIT_OR -> new Buffering(present, rows -> bits(rows, first, (a, b) -> a | b));
      case BIT_XOR -> new Buffering(present, rows -> bits(rows, first, (a, b) -> a ^ b));
      case MODE -> new Buffering(present, rows -> mode(cells(rows, first)));
      case ARRAY_AGG ->
          new Buffering(row -> true, rows -> rows.isEmpty() ? null : cells(rows, first));
      case JSON_ARRAYAGG -> {
        boolean keepsNulls =
            ((SqlJsonArrayAggAggFunction) function).getNullClause()
                == SqlJsonConstructorNullClause.NULL_ON_NULL;
        yield new Buffering(
            row -> true,
            rows ->
                rows.isEmpty()
                    ? null
                    : JsonNodes.array(
                        cells(rows, first).stream()
                            .filter(cell -> keepsNulls || cell != null)
                            .toList()));
      }
      case JSON_OBJECTAGG -> {
        boolean keepsNulls =
            ((SqlJsonObjectAggAggFunction) function).getNullClause()
                == SqlJsonConstructorNullClause.NULL_ON_NULL;
        yield new Buffering(
            row -> row[first] != null, rows -> object(rows, first, fields.get(1), keepsNulls));
      }
      case COLLECT -> new Buffering(present, rows -> cells(rows, first));
      case LISTAGG, STRING_AGG -> new Buffering(present, rows -> joined(rows, fields));
      default -> throw unsupported("The aggregate function " + function.getName());
    };
  }

  private static KeywayException unsupported(String what) {
    return new KeywayException(SqlState.NOT_SUPPORTED, what + " is not supported.");
  }

  private static List<@Nullable Object[]> sorted(
      List<@Nullable Object[]> rows, List<RelFieldCollation> order) {
    rows.sort(SortOperator.comparator(order));
    return rows;
  }

  private static List<@Nullable Object> cells(List<@Nullable Object[]> rows, int field) {
    return Arrays.asList(rows.stream().map(row -> row[field]).toArray());
  }

  private static @Nullable Object bits(
      List<@Nullable Object[]> rows, int field, BinaryOperator<Long> operation) {
    return rows.stream()
        .map(row -> Casts.number(requireNonNull(row[field])).longValue())
        .reduce(operation)
        .orElse(null);
  }

  /** Members are in the order of their names. Of two with one name, the greater value stays. */
  private static @Nullable String object(
      List<@Nullable Object[]> rows, int name, int value, boolean keepsNulls) {
    List<@Nullable Object> members = new ArrayList<>();
    for (@Nullable Object[] row :
        sorted(rows, List.of(new RelFieldCollation(name), new RelFieldCollation(value)))) {
      members.add(row[name]);
      members.add(row[value]);
    }
    return rows.isEmpty() ? null : JsonNodes.object(members, keepsNulls);
  }

  /** The least of the most frequent values. */
  private static @Nullable Object mode(List<@Nullable Object> cells) {
    Multiset<Object> counts = TreeMultiset.create(SqlValues::compare);
    counts.addAll(cells);
    return Iterables.getFirst(Multisets.copyHighestCountFirst(counts), null);
  }

  private static @Nullable Object joined(List<@Nullable Object[]> rows, List<Integer> fields) {
    if (rows.isEmpty()) {
      return null;
    }
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < rows.size(); i++) {
      Object separator = i == 0 ? null : fields.size() > 1 ? rows.get(i)[fields.get(1)] : ",";
      text.append(separator == null ? "" : SqlValues.text(separator));
      text.append(SqlValues.text(requireNonNull(rows.get(i)[fields.get(0)])));
    }
    return text.toString();
  }

  private static @Nullable Object percentile(
      SqlKind kind, List<@Nullable Object[]> rows, int field, int fractionField) {
    if (rows.isEmpty()) {
      return null;
    }
    BigDecimal fraction = Casts.decimal(requireNonNull(rows.get(0)[fractionField]));
    if (kind == SqlKind.PERCENTILE_DISC) {
      int rank =
          fraction
              .multiply(BigDecimal.valueOf(rows.size()))
              .setScale(0, RoundingMode.CEILING)
              .intValue();
      return rows.get(Math.max(0, rank - 1))[field];
    }
    BigDecimal position = fraction.multiply(BigDecimal.valueOf(rows.size() - 1L));
    int below = position.intValue();
    BigDecimal low = Casts.decimal(requireNonNull(rows.get(below)[field]));
    BigDecimal high =
        Casts.decimal(requireNonNull(rows.get(Math.min(below + 1, rows.size() - 1))[field]));
    return low.add(high.subtract(low).multiply(position.subtract(BigDecimal.valueOf(below))))
        .doubleValue();
  }

  private record Filtered(Accumulator inner, Predicate<@Nullable Object[]> test)
      implements Accumulator {
    @Override
    public void add(@Nullable Object[] row) {
      if (test.test(row)) {
        inner.add(row);
      }
    }

    @Override
    public @Nullable Object result() {
      return inner.result();
    }
  }

  /** Passes on each value of its arguments once. */
  private final class Distinct implements Accumulator {
    private final Accumulator inner;
    private final int[] arguments;
    private final Set<Object> seen = new HashSet<>();
    private @Nullable Consumer<@Nullable Object[]> later;

    Distinct(Accumulator inner, int[] arguments) {
      this.inner = inner;
      this.arguments = arguments;
    }

    @Override
    public void add(@Nullable Object[] row) {
      Object key = RowKey.of(row, arguments);
      if (later == null && waiting != null && waiting.isNeeded()) {
        later = waiting.queueFor(this::addCells);
      }
      if (later == null && seen.add(key)) {
        kept.accept(AggregateOperator.cells(row, arguments));
        inner.add(row);
      } else if (later != null && !seen.contains(key)) {
        later.accept(AggregateOperator.cells(row, arguments));
      }
    }

    private void addCells(@Nullable Object[] cells) {
      @Nullable Object[] row = new Object[Ints.max(arguments) + 1];
      for (int i = 0; i < arguments.length; i++) {
        row[arguments[i]] = cells[i];
      }
      inner.add(row);
    }

    @Override
    public @Nullable Object result() {
      return inner.result();
    }
  }

  private interface Finish {
    @Nullable Object apply(List<@Nullable Object[]> rows);
  }

  /** Buffers its rows, for a function that needs all of them at once. */
  private final class Buffering implements Accumulator {

    private final List<@Nullable Object[]> rows = new ArrayList<>();
    private final Predicate<@Nullable Object[]> wanted;
    private final Finish finish;

    Buffering(Predicate<@Nullable Object[]> wanted, Finish finish) {
      this.wanted = wanted;
      this.finish = finish;
    }

    @Override
    public void add(@Nullable Object[] row) {
      if (wanted.test(row)) {
        kept.accept(row);
        rows.add(row);
      }
    }

    @Override
    public @Nullable Object result() {
      return finish.apply(rows);
    }
  }

  private static final class Counting implements Accumulator.Sliding, Accumulator.Mergeable {
    private final int[] fields;
    private long count;

    Counting(int[] fields) {
      this.fields = fields;
    }

    @Override
    public void add(@Nullable Object[] row) {
      count += weight(row);
    }

    @Override
    public void removeOldest(@Nullable Object[] row) {
      count -= weight(row);
    }

    @Override
    public Object state() {
      return count;
    }

    @Override
    public void merge(@Nullable Object state) {
      count += (Long) requireNonNull(state);
    }

    private int weight(@Nullable Object[] row) {
      for (int field : fields) {
        if (row[field] == null) {
          return 0;
        }
      }
      return 1;
    }

    @Override
    public Object result() {
      return count;
    }
  }

  /** MIN, or with the sign -1, MAX. */
  private static final class Least implements Accumulator.Mergeable {
    private final int field;
    private final int sign;
    private @Nullable Object best;

    Least(int field, int sign) {
      this.field = field;
      this.sign = sign;
    }

    @Override
    public void add(@Nullable Object[] row) {
      merge(row[field]);
    }

    @Override
    public void merge(@Nullable Object cell) {
      if (cell != null
          && (best == null || sign * Integer.signum(SqlValues.compare(cell, best)) < 0)) {
        best = cell;
      }
    }

    @Override
    public @Nullable Object state() {
      return best;
    }

    @Override
    public @Nullable Object result() {
      return best;
    }
  }

  /** ARG_MIN and ARG_MAX: a field of the extreme row. A tie goes to the lesser value. */
  private static final class Extreme implements Accumulator {
    private final int field;
    private final int by;
    private final int sign;
    private @Nullable Object @Nullable [] best;

    Extreme(int field, int by, int sign) {
      this.field = field;
      this.by = by;
      this.sign = sign;
    }

    @Override
    public void add(@Nullable Object[] row) {
      if (row[by] == null) {
        return;
      }
      int order = best == null ? -1 : sign * Integer.signum(SqlValues.compare(row[by], best[by]));
      if (order < 0
          || (order == 0 && SqlValues.compare(row[field], requireNonNull(best)[field]) < 0)) {
        best = row;
      }
    }

    @Override
    public @Nullable Object result() {
      return best == null ? null : best[field];
    }
  }
}
