package io.keyway.planner.run.operator;

import static java.util.Objects.requireNonNull;

import io.keyway.engine.model.ColumnType;
import io.keyway.planner.sql.function.Arithmetic;
import io.keyway.planner.sql.value.Casts;
import io.keyway.planner.sql.value.SqlValues;
import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** SUM and AVG. Sums are exact until the end, even of DOUBLEs, so row order cannot matter. */
final class SumAccumulator implements Accumulator.Sliding, Accumulator.Mergeable {
  private final SqlKind function;
  private final int field;
  private final ColumnType.@Nullable Kind type;
  private long count;
  private long whole;
  private BigDecimal rest = BigDecimal.ZERO;

  /** The sum of the short decimals of one scale, without their point. */
  private long unscaled;

  private int scale = -1;

  SumAccumulator(SqlKind function, int field, ColumnType.@Nullable Kind type) {
    this.function = function;
    this.field = field;
    this.type = type;
  }

  @Override
  public void add(@Nullable Object[] row) {
    Object cell = row[field];
    if (cell == null) {
      return;
    }
    count++;
    if (cell instanceof Long n && Math.abs(n >> 1) + Math.abs(whole >> 1) < Long.MAX_VALUE / 4) {
      whole += n;
    } else if (!(cell instanceof BigDecimal number && addShort(number))) {
      rest = rest.add(Casts.decimal(cell));
    }
  }

  private boolean addShort(BigDecimal number) {
    if (number.scale() < 0
        || (scale >= 0 && number.scale() != scale)
        || number.precision() > Arithmetic.SHORT_DIGITS
        || Math.abs(unscaled) > Long.MAX_VALUE / 2) {
      return false;
    }
    scale = number.scale();
    unscaled += number.scaleByPowerOfTen(scale).longValue();
    return true;
  }

  @Override
  public Object state() {
    return List.of(count, sum());
  }

  @Override
  public void merge(@Nullable Object state) {
    List<?> parts = (List<?>) requireNonNull(state);
    count += (Long) parts.get(0);
    rest = rest.add((BigDecimal) parts.get(1));
  }

  private BigDecimal sum() {
    BigDecimal sum = scale < 0 ? rest : rest.add(BigDecimal.valueOf(unscaled, scale));
    return whole == 0 ? sum : sum.add(BigDecimal.valueOf(whole));
  }

  @Override
  public void removeOldest(@Nullable Object[] row) {
    Object cell = row[field];
    if (cell != null) {
      count--;
      rest = rest.subtract(Casts.decimal(cell));
    }
  }

  @Override
  public @Nullable Object result() {
    if (count == 0 && function != SqlKind.SUM0) {
      return null;
    }
    BigDecimal sum = sum();
    return typed(
        function == SqlKind.AVG ? sum.divide(BigDecimal.valueOf(count), Arithmetic.DIGITS) : sum,
        type);
  }

  /** An exact result as a cell of the function's type. */
  static Object typed(BigDecimal exact, ColumnType.@Nullable Kind type) {
    if (type == ColumnType.Kind.DOUBLE) {
      return SqlValues.finite(exact.doubleValue());
    }
    BigDecimal rounded =
        exact.precision() <= Arithmetic.SHORT_DIGITS ? exact : exact.round(Arithmetic.DIGITS);
    return type == ColumnType.Kind.DECIMAL ? rounded : SqlValues.narrow(rounded);
  }
}
