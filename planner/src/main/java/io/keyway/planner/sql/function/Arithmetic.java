package io.keyway.planner.sql.function;

import static java.util.Objects.requireNonNullElse;

import io.keyway.engine.model.ColumnType.Kind;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.Limits;
import io.keyway.engine.model.SqlState;
import io.keyway.planner.sql.value.Casts;
import io.keyway.planner.sql.value.SqlValues;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Checked arithmetic: whole numbers never wrap, and decimals keep DynamoDB's 38 digits. */
public enum Arithmetic {
  PLUS("+"),
  MINUS("-"),
  TIMES("*"),
  DIVIDE("/"),
  REMAINDER("%");

  public static final MathContext DIGITS =
      new MathContext(Limits.NUMBER_DIGITS, RoundingMode.HALF_EVEN);

  /** So many digits always fit a long. */
  public static final int SHORT_DIGITS = 18;

  private final String symbol;

  Arithmetic(String symbol) {
    this.symbol = symbol;
  }

  /** The operation that a function of this name does on two numbers; null if it is none. */
  public static @Nullable Arithmetic named(String name) {
    return Arrays.stream(values())
        .filter(each -> each.symbol.equals(name))
        .findFirst()
        .orElse(null);
  }

  /** Computes in the result's type, or in the operands' own if that is wider. */
  public Number apply(Type result, Object left, Object right) {
    Number a = Casts.number(left);
    Number b = Casts.number(right);
    if (this == DIVIDE || this == REMAINDER) {
      requireDivisor(b);
    }
    if (result == Type.DOUBLE || a instanceof Double || b instanceof Double) {
      return SqlValues.finite(reals(a.doubleValue(), b.doubleValue()));
    }
    if (result != Type.DECIMAL && a instanceof Long x && b instanceof Long y) {
      return Casts.inRange(wholes(x, y), requireNonNullElse(result.kind(), Kind.BIGINT));
    }
    BigDecimal exact = decimals(SqlValues.decimal(a), SqlValues.decimal(b));
    // Rounding never shortens a zero, so repeated products would grow its scale without end.
    return exact.signum() == 0 && exact.scale() > Limits.NUMBER_DIGITS
        ? BigDecimal.ZERO
        : Casts.number(exact);
  }

  static void requireDivisor(Number divisor) {
    if (divisor instanceof BigDecimal decimal
        ? decimal.signum() == 0
        : divisor.doubleValue() == 0) {
      throw new KeywayException(
          SqlState.DIVISION_BY_ZERO, "Division by zero. NULLIF(divisor, 0) gives NULL instead.");
    }
  }

  private long wholes(long a, long b) {
    try {
      return switch (this) {
        case PLUS -> Math.addExact(a, b);
        case MINUS -> Math.subtractExact(a, b);
        case TIMES -> Math.multiplyExact(a, b);
        case DIVIDE -> b == -1 ? Math.negateExact(a) : a / b;
        case REMAINDER -> a % b;
      };
    } catch (ArithmeticException e) {
      throw new KeywayException(
          SqlState.OUT_OF_RANGE,
          "%s %s %s is out of range for BIGINT. Cast an operand to DECIMAL."
              .formatted(a, symbol, b),
          e);
    }
  }

  private double reals(double a, double b) {
    return switch (this) {
      case PLUS -> a + b;
      case MINUS -> a - b;
      case TIMES -> a * b;
      case DIVIDE -> a / b;
      case REMAINDER -> a % b;
    };
  }

  private BigDecimal decimals(BigDecimal a, BigDecimal b) {
    // Two numbers this short give a result that needs no rounding, and checking for that is slow.
    if (this != DIVIDE && isShort(a) && isShort(b)) {
      return switch (this) {
        case PLUS -> a.add(b);
        case MINUS -> a.subtract(b);
        case TIMES -> a.multiply(b);
        default -> a.remainder(b);
      };
    }
    return switch (this) {
      case PLUS -> a.add(b, DIGITS);
      case MINUS -> a.subtract(b, DIGITS);
      case TIMES -> a.multiply(b, DIGITS);
      case DIVIDE -> a.divide(b, DIGITS);
      case REMAINDER -> a.remainder(b);
    };
  }

  private static boolean isShort(BigDecimal number) {
    return number.scale() >= 0
        && number.scale() <= SHORT_DIGITS
        && number.precision() <= SHORT_DIGITS;
  }
}
