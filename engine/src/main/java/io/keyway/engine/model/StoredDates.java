package io.keyway.engine.model;

import com.google.common.math.IntMath;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import org.jspecify.annotations.Nullable;

/**
 * The standard spelling of a DATE, TIME or TIMESTAMP: the one that Keyway writes, such as {@code
 * 2024-01-01T09:30:00.000} in a TIMESTAMP(3). Its width is fixed for a column, so each value has
 * one text, and text order is time order. Other programs' spellings guarantee neither.
 */
public final class StoredDates {
  public static final int NANO_DIGITS = 9;

  /** Each 0 stands for a digit. A column's spelling is a part of this. */
  private static final String FORM = "0000-00-00T00:00:00.000000000";

  private static final int DATE_WIDTH = 10;
  private static final int TIME_START = 11;
  private static final int SECONDS_END = 19;

  private StoredDates() {}

  /** How many digits follow the seconds. */
  public static int fractionDigits(ColumnType type) {
    return type.precision() == ColumnType.UNSPECIFIED ? NANO_DIGITS : type.precision();
  }

  /** A time without the digits that a column of this type lacks. */
  public static LocalTime truncate(LocalTime time, ColumnType type) {
    int nanos = time.get(ChronoField.NANO_OF_SECOND);
    return time.withNano(nanos - nanos % IntMath.pow(10, NANO_DIGITS - fractionDigits(type)));
  }

  /** Whether an item's date column holds text in another spelling, or text that is no date. */
  public static boolean isNonstandard(Item item, Column date) {
    return item.get(date.name()) instanceof Value.S text && read(text.value(), date.type()) == null;
  }

  /** The value of text in the standard spelling; null for any other text. */
  public static @Nullable TemporalAccessor read(String text, ColumnType type) {
    int digits = fractionDigits(type);
    int end = digits == 0 ? SECONDS_END : SECONDS_END + 1 + digits;
    // DateTimeFormatter would take longer than the rest of reading a row.
    try {
      return switch (type.kind()) {
        case DATE -> hasForm(text, 0, DATE_WIDTH) ? date(text) : null;
        case TIME -> hasForm(text, TIME_START, end) ? time(text, 0, digits) : null;
        default ->
            hasForm(text, 0, end)
                ? LocalDateTime.of(date(text), time(text, TIME_START, digits))
                : null;
      };
    } catch (DateTimeException e) {
      return null;
    }
  }

  private static boolean hasForm(String text, int from, int to) {
    boolean same = text.length() == to - from;
    for (int i = 0; same && i < text.length(); i++) {
      char expected = FORM.charAt(from + i);
      char found = text.charAt(i);
      same = expected == '0' ? found >= '0' && found <= '9' : found == expected;
    }
    return same;
  }

  private static LocalDate date(String text) {
    return LocalDate.of(number(text, 0, 4), number(text, 5, 2), number(text, 8, 2));
  }

  private static LocalTime time(String text, int at, int digits) {
    return LocalTime.of(
        number(text, at, 2),
        number(text, at + 3, 2),
        number(text, at + 6, 2),
        number(text, at + 9, digits) * IntMath.pow(10, NANO_DIGITS - digits));
  }

  private static int number(String text, int from, int digits) {
    int value = 0;
    for (int i = from; i < from + digits; i++) {
      value = value * 10 + text.charAt(i) - '0';
    }
    return value;
  }
}
