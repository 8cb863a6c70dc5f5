package io.keyway.planner.cell;

import com.google.common.base.Strings;
import com.google.common.math.IntMath;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.ColumnType.Kind;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Dates, times and timestamps as text: the ways users type them, and the one way they are stored.
 */
final class Moments {
  private static final int NANO_DIGITS = 9;
  private static final int LAST_YEAR = 9999;
  private static final String DATE = "(\\d{4})-(\\d\\d?)-(\\d\\d?)";
  private static final String TIME = "(\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:\\.(\\d{1,9}))?)?";
  private static final Pattern TYPED_TIME = Pattern.compile(TIME);
  private static final Pattern TYPED_TIMESTAMP =
      Pattern.compile(DATE + "(?:[Tt ]" + TIME + " ?([Zz]|[+-]\\d\\d(?::?\\d\\d)?)?)?");

  private Moments() {}

  static Kind kind(TemporalAccessor moment) {
    if (moment instanceof LocalDate) {
      return Kind.DATE;
    }
    return moment instanceof LocalTime ? Kind.TIME : Kind.TIMESTAMP;
  }

  /** Reads ISO-8601, with a space or a T. A time with an offset is converted to UTC. */
  static TemporalAccessor parse(String text, Kind kind) {
    try {
      Matcher time = TYPED_TIME.matcher(text.strip());
      if (kind == Kind.TIME && time.matches()) {
        return time(time, 1);
      }
      Matcher match = TYPED_TIMESTAMP.matcher(text.strip());
      if (match.matches()) {
        LocalDateTime local =
            LocalDate.of(part(match, 1), part(match, 2), part(match, 3)).atTime(time(match, 4));
        String offset = match.group(8);
        return offset == null
            ? local
            : local.minusSeconds(ZoneOffset.of(offset.toUpperCase(Locale.ROOT)).getTotalSeconds());
      }
    } catch (DateTimeException e) {
      throw new KeywayException(
          SqlState.BAD_DATETIME,
          "%s is not a %s: %s.".formatted(Cells.brief(text), kind, e.getMessage()),
          e);
    }
    String example =
        switch (kind) {
          case DATE -> "2024-12-31";
          case TIME -> "23:59:00";
          default -> "2024-12-31 23:59:00";
        };
    throw new KeywayException(
        SqlState.BAD_DATETIME,
        "%s is not a %s. Write it as '%s'.".formatted(Cells.brief(text), kind, example));
  }

  /** As SQL shows it: a space before the time, and no trailing zeros in the fraction. */
  static String text(TemporalAccessor moment) {
    if (moment instanceof LocalDateTime stamp) {
      return stamp.toLocalDate() + " " + text(stamp.toLocalTime());
    }
    return moment instanceof LocalTime
        ? DateTimeFormatter.ISO_LOCAL_TIME.format(moment)
        : moment.toString();
  }

  /**
   * As it is stored: of one width for its column, so that text order is time order. A value finer
   * than its column, which only a key bound can be, gets all nine digits and still sorts rightly.
   */
  static String stored(TemporalAccessor moment, ColumnType type) {
    if (moment instanceof LocalDateTime stamp) {
      return stored(stamp.toLocalDate(), type) + "T" + stored(stamp.toLocalTime(), type);
    }
    if (moment instanceof LocalDate date) {
      if (date.getYear() < 0 || date.getYear() > LAST_YEAR) {
        throw new KeywayException(
            SqlState.BAD_DATETIME, "The date " + date + " is outside the years 0000 to 9999.");
      }
      return date.toString();
    }
    LocalTime time = (LocalTime) moment;
    int digits = time.equals(truncate(time, type)) ? digits(type) : NANO_DIGITS;
    String seconds = DateTimeFormatter.ISO_LOCAL_TIME.format(time.withNano(0));
    String nanos =
        Strings.padStart(Integer.toString(time.get(ChronoField.NANO_OF_SECOND)), NANO_DIGITS, '0');
    return digits == 0 ? seconds : seconds + "." + nanos.substring(0, digits);
  }

  /** The moment that {@link #stored} wrote, or null for any other text. */
  static @Nullable TemporalAccessor load(String text, ColumnType type) {
    int timeWidth = digits(type) == 0 ? 8 : 9 + digits(type);
    try {
      return switch (type.kind()) {
        case DATE -> text.length() == 10 ? loadDate(text) : null;
        case TIME -> text.length() == timeWidth ? loadTime(text, 0) : null;
        default ->
            text.length() == 11 + timeWidth && text.charAt(10) == 'T'
                ? loadDate(text).atTime(loadTime(text, 11))
                : null;
      };
    } catch (DateTimeException e) {
      return null;
    }
  }

  static LocalTime truncate(LocalTime time, ColumnType type) {
    return time.withNano(
        time.get(ChronoField.NANO_OF_SECOND)
            - time.get(ChronoField.NANO_OF_SECOND) % IntMath.pow(10, NANO_DIGITS - digits(type)));
  }

  private static int digits(ColumnType type) {
    return type.precision() == ColumnType.UNSPECIFIED ? NANO_DIGITS : type.precision();
  }

  // DateTimeFormatter would take longer than the rest of reading a row.
  private static LocalDate loadDate(String text) {
    return LocalDate.of(field(text, 0, 4, ' '), field(text, 5, 7, '-'), field(text, 8, 10, '-'));
  }

  private static LocalTime loadTime(String text, int at) {
    int digits = text.length() - at - 9;
    return LocalTime.of(
        field(text, at, at + 2, 'T'),
        field(text, at + 3, at + 5, ':'),
        field(text, at + 6, at + 8, ':'),
        digits < 0
            ? 0
            : field(text, at + 9, text.length(), '.') * IntMath.pow(10, NANO_DIGITS - digits));
  }

  private static int field(String text, int from, int to, char before) {
    boolean valid = from == 0 || text.charAt(from - 1) == before;
    int value = 0;
    for (int i = from; i < to; i++) {
      int digit = text.charAt(i) - '0';
      valid &= digit >= 0 && digit <= 9;
      value = value * 10 + digit;
    }
    if (!valid) {
      throw new DateTimeException(text);
    }
    return value;
  }

  private static LocalTime time(Matcher match, int first) {
    String fraction = Strings.nullToEmpty(match.group(first + 3));
    return LocalTime.of(
        part(match, first),
        part(match, first + 1),
        part(match, first + 2),
        Integer.parseInt(Strings.padEnd(fraction, NANO_DIGITS, '0')));
  }

  private static int part(Matcher match, int group) {
    String digits = match.group(group);
    return digits == null ? 0 : Integer.parseInt(digits);
  }
}
