package io.keyway.engine.model;

import com.google.common.base.Strings;
import io.keyway.engine.model.ColumnType.Kind;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAccessor;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads dates, times and timestamps in the many spellings that users and other programs write. */
public final class DateParser {
  private static final int NANO_DIGITS = StoredDates.NANO_DIGITS;

  /** Colons are all there or all missing. The hour can have one digit only before a colon. */
  private static final String TIME =
      "(?<hour>\\d\\d|\\d(?=:))(?:(?<colon>:?)(?<minute>\\d\\d)"
          + "(?:\\k<colon>(?<second>\\d\\d)(?:[.,](?<fraction>\\d++))?)?)?";

  /** An offset, then optionally Java's [zone] and JavaScript Temporal's [calendar]. */
  private static final String ZONE =
      "(?: ?(?:Z|UTC|GMT|(?<offset>[+-]\\d\\d(?::?\\d\\d){0,2})(?: UTC)?)(?<fixed>))?"
          + "(?:\\[!?(?<zone>[\\w/+:-]++)])?(?:\\[u-ca=iso8601])?";

  /** Digits alone could be a year, so a time needs a T, a colon or all six of them. */
  private static final Pattern TIME_ALONE =
      Pattern.compile("(?i)(?:T|(?=\\d\\d?:|\\d{6}))" + TIME + ZONE);

  private static final Pattern DATE_AND_TIME =
      Pattern.compile(
          "(?i)(?<year>\\d{4})(?:-(?<month>\\d\\d?)-(?<day>\\d\\d?)|(?<basic>\\d{4}))"
              + "(?:[T ]"
              + TIME
              + ")?"
              + ZONE);

  private DateParser() {}

  /**
   * Reads stored text; null if it is not a date. Key ranges find such text by its first characters,
   * so it must start with the date, written with all its digits.
   */
  public static @Nullable TemporalAccessor readStored(String text, Kind kind) {
    // An index skips text this long. If it counted as a date, index and table would disagree.
    if (text.length() > Limits.SORT_KEY_BYTES) {
      return null;
    }
    try {
      return read(text.stripTrailing(), kind, false);
    } catch (DateTimeException e) {
      return null;
    }
  }

  /**
   * A time for a time alone, else a timestamp; null if the text has no known form. With {@code
   * loose}, 2024-1-5 is a date too.
   */
  public static @Nullable TemporalAccessor read(String text, Kind kind, boolean loose) {
    if (kind == Kind.TIME) {
      Matcher time = TIME_ALONE.matcher(text);
      // A zone's offset depends on the day.
      if (time.matches() && (time.group("zone") == null || time.group("fixed") != null)) {
        if (!atTime(LocalDate.EPOCH, time).toLocalDate().equals(LocalDate.EPOCH)) {
          throw new DateTimeException("A time of day must be before 24:00:00");
        }
        return inUtc(LocalDate.EPOCH, time).toLocalTime();
      }
    }
    Matcher match = DATE_AND_TIME.matcher(text);
    if (!match.matches()) {
      return null;
    }
    boolean basic = match.group("basic") != null;
    if (!loose && !basic && match.end("day") != "2024-12-31".length()) {
      return null;
    }
    LocalDate date =
        basic
            ? LocalDate.of(
                part(match, "year"), part(match, "basic") / 100, part(match, "basic") % 100)
            : LocalDate.of(part(match, "year"), part(match, "month"), part(match, "day"));
    // An offset after a date alone says where that day was, and does not move it.
    return match.group("hour") == null ? date.atStartOfDay() : inUtc(date, match);
  }

  private static LocalDateTime inUtc(LocalDate date, Matcher match) {
    LocalDateTime local = atTime(date, match);
    String offset = match.group("offset");
    if (offset != null) {
      return local.minusSeconds(ZoneOffset.of(offset).getTotalSeconds());
    }
    String zone = match.group("zone");
    return zone == null || match.group("fixed") != null
        ? local
        : LocalDateTime.ofInstant(local.atZone(ZoneId.of(zone)).toInstant(), ZoneOffset.UTC);
  }

  /** As in PostgreSQL, 24:00:00 starts the next day, and a leap second the next minute. */
  private static LocalDateTime atTime(LocalDate date, Matcher match) {
    int hour = part(match, "hour");
    int minute = part(match, "minute");
    int second = part(match, "second");
    String fraction =
        Strings.padEnd(Strings.nullToEmpty(match.group("fraction")), NANO_DIGITS, '0');
    int nanos = Integer.parseInt(fraction.substring(0, NANO_DIGITS));
    if (hour == 24 && minute == 0 && second == 0 && nanos == 0) {
      return date.plusDays(1).atStartOfDay();
    }
    return second == 60
        ? date.atTime(hour, minute, 0, nanos).plusMinutes(1)
        : date.atTime(hour, minute, second, nanos);
  }

  private static int part(Matcher match, String group) {
    String digits = match.group(group);
    return digits == null ? 0 : Integer.parseInt(digits);
  }
}
