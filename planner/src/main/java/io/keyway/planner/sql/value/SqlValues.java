package io.keyway.planner.sql.value;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.google.common.base.Ascii;
import io.keyway.engine.model.Bytes;
import io.keyway.engine.model.KeyOrder;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.planner.api.CellText;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.TemporalAccessor;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compares, hashes and prints a row's values by their own classes, not their columns' types. */
public final class SqlValues {
  private static final int LONG_DIGITS = 18;

  /** Values compare within a family. A sort puts the families in this order. */
  private static final List<Class<?>> FAMILIES =
      List.of(
          Number.class,
          String.class,
          LocalDateTime.class,
          LocalTime.class,
          Boolean.class,
          Bytes.class,
          List.class,
          Interval.class,
          Object.class);

  private SqlValues() {}

  /** Whether two values are of one family, so that {@code <} means something. */
  public static boolean comparable(Object a, Object b) {
    return a.getClass() == b.getClass()
        || (a instanceof Number && b instanceof Number)
        || family(a) == family(b);
  }

  /** A total order, with nulls last. Numbers compare exactly, whatever their classes. */
  public static int compare(@Nullable Object a, @Nullable Object b) {
    if (a instanceof Long x && b instanceof Long y) {
      return Long.compare(x, y);
    }
    if (a instanceof String x && b instanceof String y) {
      return KeyOrder.compare(x, y);
    }
    if (a instanceof LocalDate x && b instanceof LocalDate y) {
      return x.compareTo(y);
    }
    if (a == null || b == null) {
      return Boolean.compare(a == null, b == null);
    }
    if (a instanceof Number x && b instanceof Number y) {
      return decimal(x).compareTo(decimal(y));
    }
    if (!comparable(a, b)) {
      return Integer.compare(family(a), family(b));
    }
    return compareAlike(widen(a), widen(b));
  }

  private static int compareAlike(Object a, Object b) {
    if (a instanceof LocalDateTime x) {
      return x.compareTo((LocalDateTime) b);
    }
    if (a instanceof LocalTime x) {
      return x.compareTo((LocalTime) b);
    }
    if (a instanceof Interval x) {
      return x.compareTo((Interval) b);
    }
    if (a instanceof Boolean x) {
      return x.compareTo((Boolean) b);
    }
    if (a instanceof Bytes x) {
      return x.compareTo((Bytes) b);
    }
    if (a instanceof List<?> x) {
      return Arrays.compare(x.toArray(), ((List<?>) b).toArray(), SqlValues::compare);
    }
    if (a instanceof Document x && b instanceof Document y) {
      return Documents.compare(x.value(), y.value());
    }
    return KeyOrder.compare(a.toString(), b.toString());
  }

  /** The least string above all that start with the prefix; null if there is none. */
  public static @Nullable String successor(String prefix) {
    for (int end = prefix.length(); end > 0; ) {
      int last = prefix.codePointBefore(end);
      end -= Character.charCount(last);
      if (last < Character.MAX_CODE_POINT) {
        int next = last + 1 == Character.MIN_SURROGATE ? Character.MAX_SURROGATE + 1 : last + 1;
        return prefix.substring(0, end) + Character.toString(next);
      }
    }
    return null;
  }

  /** A key whose {@code equals} agrees with {@link #compare}: 2, 2.0 and 2E0 have the same key. */
  public static @Nullable Object hashKey(@Nullable Object cell) {
    if (cell instanceof Long || cell instanceof String) {
      return cell;
    }
    if (cell instanceof BigDecimal || cell instanceof Double) {
      return narrow(decimal((Number) cell).stripTrailingZeros());
    }
    if (cell instanceof Interval interval) {
      return interval.length();
    }
    return cell instanceof List<?> list
        ? rowKey(list.toArray())
        : cell == null ? null : widen(cell);
  }

  /** Converts a date to its midnight timestamp. Any other value is unchanged. */
  public static Object widen(Object cell) {
    return cell instanceof LocalDate date ? date.atStartOfDay() : cell;
  }

  /** A timestamp as a date if that loses nothing; anything else unchanged. */
  static Object dateIfMidnight(Object cell) {
    return cell instanceof LocalDateTime stamp && stamp.toLocalTime().equals(LocalTime.MIDNIGHT)
        ? stamp.toLocalDate()
        : cell;
  }

  public static List<@Nullable Object> rowKey(@Nullable Object[] row) {
    @Nullable Object[] key = new Object[row.length];
    for (int i = 0; i < row.length; i++) {
      key[i] = hashKey(row[i]);
    }
    return Arrays.asList(key);
  }

  /** The number as a Long if it has no fraction digits and fits, otherwise unchanged. */
  public static Number narrow(BigDecimal number) {
    if (number.scale() > 0) {
      return number;
    }
    int digits = number.precision() - number.scale();
    boolean fits =
        digits <= LONG_DIGITS
            || (digits == LONG_DIGITS + 1 && number.toBigInteger().bitLength() < Long.SIZE);
    return fits ? (Number) number.longValue() : number;
  }

  /** Converts a number. A double gives its shortest decimal, which Java 17's toString may not. */
  public static BigDecimal decimal(Number number) {
    if (number instanceof BigDecimal decimal) {
      return decimal;
    }
    if (number instanceof Double real) {
      return new BigDecimal(NumberOutput.toString(finite(real), true));
    }
    return BigDecimal.valueOf(number.longValue());
  }

  public static double finite(double number) {
    if (!Double.isFinite(number)) {
      throw new KeywayException(
          SqlState.OUT_OF_RANGE, number + " is not a number that DynamoDB or Keyway can hold.");
    }
    // Adding zero turns a negative zero, which no attribute can be, into a plain one.
    return number + 0.0;
  }

  /** The value as a cast to VARCHAR gives it. */
  public static String text(Object cell) {
    if (cell instanceof Double real) {
      return NumberOutput.toString(real, true);
    }
    if (cell instanceof Boolean truth) {
      return truth ? "TRUE" : "FALSE";
    }
    return CellText.of(cell);
  }

  /** The value as a SQL literal. */
  public static String sql(@Nullable Object cell) {
    if (cell == null) {
      return "NULL";
    }
    if (cell instanceof Number || cell instanceof Boolean) {
      return text(cell);
    }
    String quoted = "'" + text(cell).replace("'", "''") + "'";
    if (cell instanceof TemporalAccessor moment) {
      return DateText.kind(moment) + " " + quoted;
    }
    return cell instanceof Bytes ? "X" + quoted : quoted;
  }

  /** The value as a literal short enough for a message. */
  public static String brief(Object cell) {
    return Ascii.truncate(sql(cell), 60, "...");
  }

  private static int family(Object cell) {
    int family = 0;
    while (!FAMILIES.get(family).isInstance(widen(cell))) {
      family++;
    }
    return family;
  }
}
