package io.keyway.planner.sql.value;

import com.google.common.base.Strings;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.ColumnType.Kind;
import io.keyway.engine.model.DateParser;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.StoredDates;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import org.jspecify.annotations.Nullable;

/**
 * Parses dates, times and timestamps in the many spellings that users and other programs write, and
 * formats them in the one that Keyway stores.
 */
final class DateText {
  private static final int NANO_DIGITS = StoredDates.NANO_DIGITS;
  private static final int LAST_YEAR = 9999;

  private DateText() {}

  static Kind kind(TemporalAccessor moment) {
    if (moment instanceof LocalDate) {
      return Kind.DATE;
    }
    return moment instanceof LocalTime ? Kind.TIME : Kind.TIMESTAMP;
  }

  /**
   * Reads ISO-8601 in its extended or basic format. A time with an offset or a zone is converted to
   * UTC. It gives a time for a time alone, which only TIME takes, and otherwise a timestamp.
   */
  static TemporalAccessor parse(String text, Kind kind) {
    try {
      TemporalAccessor moment = DateParser.read(text.strip(), kind, true);
      if (moment != null) {
        return moment;
      }
    } catch (DateTimeException e) {
      throw new KeywayException(
          SqlState.BAD_DATETIME,
          "%s is not a %s: %s.".formatted(SqlValues.brief(text), kind, e.getMessage()),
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
        "%s is not a %s. Write it as '%s'.".formatted(SqlValues.brief(text), kind, example));
  }

  /**
   * Formats for storage, at a fixed width per column, so that text order is time order. A key bound
   * that is finer than its column gets all nine digits, and still sorts correctly.
   */
  static String stored(TemporalAccessor moment, ColumnType type) {
    if (moment instanceof LocalDateTime stamp) {
      return stored(stamp.toLocalDate(), type) + "T" + stored(stamp.toLocalTime(), type);
    }
    if (moment instanceof LocalDate date) {
      if (!isStorable(date)) {
        throw new KeywayException(
            SqlState.BAD_DATETIME, "The date " + date + " is outside the years 0000 to 9999.");
      }
      return date.toString();
    }
    LocalTime time = (LocalTime) moment;
    int digits =
        time.equals(StoredDates.truncate(time, type))
            ? StoredDates.fractionDigits(type)
            : NANO_DIGITS;
    String seconds = DateTimeFormatter.ISO_LOCAL_TIME.format(time.withNano(0));
    String nanos =
        Strings.padStart(Integer.toString(time.get(ChronoField.NANO_OF_SECOND)), NANO_DIGITS, '0');
    return digits == 0 ? seconds : seconds + "." + nanos.substring(0, digits);
  }

  /** Parses stored text as CAST would; null if it is not a date. */
  static @Nullable TemporalAccessor load(String text, ColumnType type) {
    TemporalAccessor standard = StoredDates.read(text, type);
    if (standard != null) {
      return standard;
    }
    TemporalAccessor moment = DateParser.readStored(text, type.kind());
    return moment == null ? null : (TemporalAccessor) Casts.cast(moment, type);
  }

  /** Whether a date is in the years 0000 to 9999, which are all that can be stored. */
  static boolean isStorable(LocalDate date) {
    return date.getYear() >= 0 && date.getYear() <= LAST_YEAR;
  }
}
