package io.keyway.driver.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import io.keyway.engine.model.Bytes;
import io.keyway.engine.model.SqlState;
import io.keyway.planner.api.CellText;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.sql.SQLException;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Converts a cell, as the planner gives it, to the class that a JDBC getter asks for. */
public final class CellConverter {

  private static final int UUID_BYTES = 16;

  private CellConverter() {}

  /**
   * The JDBC-standard object for a column of this {@link Types} code. Items are schemaless, so a
   * cell of another type keeps its own class.
   */
  public static @Nullable Object toObject(@Nullable Object cell, int type) {
    if (cell instanceof String) {
      return cell;
    } else if (cell instanceof Long whole) {
      return switch (type) {
        case Types.TINYINT, Types.SMALLINT, Types.INTEGER ->
            whole == whole.intValue() ? (Object) whole.intValue() : whole;
        case Types.DECIMAL -> BigDecimal.valueOf(whole);
        case Types.DOUBLE -> (Object) whole.doubleValue();
        default -> whole;
      };
    } else if (cell instanceof BigDecimal number) {
      return plain(number);
    } else if (cell instanceof Bytes bytes) {
      return bytes.toArray();
    } else if (cell instanceof LocalDate date) {
      return SqlTimes.date(date, null);
    } else if (cell instanceof LocalTime time) {
      return SqlTimes.time(time, null);
    } else if (cell instanceof LocalDateTime timestamp) {
      return type == Types.TIMESTAMP_WITH_TIMEZONE
          ? timestamp.atOffset(ZoneOffset.UTC)
          : SqlTimes.timestamp(timestamp, null);
    } else if (cell instanceof List<?> elements) {
      return elements.stream().map(element -> toObject(element, Types.JAVA_OBJECT)).toList();
    }
    return cell;
  }

  public static String toText(Object cell) {
    return cell instanceof List<?> elements
        ? elements.stream().map(e -> e == null ? "null" : toText(e)).toList().toString()
        : CellText.of(cell);
  }

  /** Converts to an integer. A fraction is dropped, as JDBC asks, but overflow is an error. */
  public static long toWhole(Object cell, long min, long max) throws SQLException {
    if (cell instanceof Long whole && whole >= min && whole <= max) {
      return whole;
    }
    BigDecimal number = toNumber(cell);
    if (number.compareTo(BigDecimal.valueOf(min).subtract(BigDecimal.ONE)) <= 0
        || number.compareTo(BigDecimal.valueOf(max).add(BigDecimal.ONE)) >= 0) {
      throw SqlErrors.of(
          SqlState.OUT_OF_RANGE,
          "%s is outside the range %d to %d. Read it with getBigDecimal."
              .formatted(toText(cell), min, max));
    }
    return number.longValue();
  }

  public static BigDecimal toDecimal(Object cell) throws SQLException {
    return plain(toNumber(cell));
  }

  public static double toDouble(Object cell) throws SQLException {
    return cell instanceof Number number ? number.doubleValue() : toNumber(cell).doubleValue();
  }

  public static boolean toBoolean(Object cell) throws SQLException {
    if (cell instanceof Boolean truth) {
      return truth;
    } else if (cell instanceof Number number) {
      return number.doubleValue() != 0;
    }
    return switch (toText(cell).strip().toLowerCase(Locale.ROOT)) {
      case "true", "1" -> true;
      case "false", "0" -> false;
      default -> throw cannotConvert(cell, "a boolean");
    };
  }

  public static byte[] toBytes(Object cell) throws SQLException {
    if (cell instanceof Bytes bytes) {
      return bytes.toArray();
    } else if (cell instanceof String text) {
      return text.getBytes(UTF_8);
    }
    throw cannotConvert(cell, "bytes");
  }

  public static byte[] toBytes(UUID uuid) {
    return ByteBuffer.allocate(UUID_BYTES)
        .putLong(uuid.getMostSignificantBits())
        .putLong(uuid.getLeastSignificantBits())
        .array();
  }

  public static LocalDate toDate(Object cell) throws SQLException {
    return cell instanceof LocalDate date ? date : toTimestamp(cell).toLocalDate();
  }

  public static LocalTime toTime(Object cell) throws SQLException {
    if (cell instanceof String text && text.indexOf('-') < 0) {
      return parse(text, LocalTime::parse);
    }
    return cell instanceof LocalTime time ? time : toTimestamp(cell).toLocalTime();
  }

  public static LocalDateTime toTimestamp(Object cell) throws SQLException {
    if (cell instanceof LocalDateTime timestamp) {
      return timestamp;
    } else if (cell instanceof LocalDate date) {
      return date.atStartOfDay();
    } else if (cell instanceof LocalTime time) {
      return time.atDate(LocalDate.EPOCH);
    } else if (cell instanceof String text) {
      return parse(text, CellConverter::parseTimestamp);
    }
    throw cannotConvert(cell, "a date or a time");
  }

  /** The length of text or bytes; 0 for any other cell. */
  public static int length(@Nullable Object cell) {
    return cell instanceof String text ? text.length() : cell instanceof Bytes b ? b.length() : 0;
  }

  /** Cuts text or bytes to {@code limit} bytes, between characters. Other cells are unchanged. */
  public static Object truncated(Object cell, int limit) {
    if (cell instanceof Bytes bytes && bytes.length() > limit) {
      return Bytes.copyOf(Arrays.copyOf(bytes.toArray(), limit));
    } else if (cell instanceof String text && 3L * text.length() > limit) {
      CharBuffer rest = CharBuffer.wrap(text);
      UTF_8.newEncoder().encode(rest, ByteBuffer.allocate(limit), true);
      return text.substring(0, rest.position());
    }
    return cell;
  }

  public static URL toUrl(Object cell) throws SQLException {
    try {
      return URI.create(toText(cell)).toURL();
    } catch (IllegalArgumentException | MalformedURLException e) {
      throw cannotConvert(cell, "a URL");
    }
  }

  public static UUID toUuid(Object cell) throws SQLException {
    if (cell instanceof Bytes bytes && bytes.length() == UUID_BYTES) {
      ByteBuffer halves = ByteBuffer.wrap(bytes.toArray());
      return new UUID(halves.getLong(), halves.getLong());
    }
    try {
      return UUID.fromString(toText(cell));
    } catch (IllegalArgumentException e) {
      throw cannotConvert(cell, "a UUID");
    }
  }

  public static SQLException cannotConvert(Object cell, String target) {
    return SqlErrors.of(
        SqlState.BAD_CAST, "Cannot convert '%s' to %s.".formatted(excerpt(cell), target));
  }

  private static BigDecimal toNumber(Object cell) throws SQLException {
    if (cell instanceof BigDecimal number) {
      return number;
    } else if (cell instanceof Long whole) {
      return BigDecimal.valueOf(whole);
    } else if (cell instanceof Boolean truth) {
      return truth ? BigDecimal.ONE : BigDecimal.ZERO;
    } else if (!(cell instanceof String || cell instanceof Double)) {
      throw cannotConvert(cell, "a number");
    }
    try {
      return new BigDecimal(cell.toString().strip());
    } catch (NumberFormatException e) {
      throw cannotConvert(cell, "a number");
    }
  }

  /** The store drops trailing zeros, which would leave 100 printing as 1E+2. */
  private static BigDecimal plain(BigDecimal number) {
    return number.scale() < 0 ? number.setScale(0, RoundingMode.UNNECESSARY) : number;
  }

  /** DynamoDB data often holds times as text with an offset; those are read as UTC. */
  private static LocalDateTime parseTimestamp(String text) {
    if (text.indexOf(':') < 0) {
      return LocalDate.parse(text).atStartOfDay();
    }
    TemporalAccessor parsed = DateTimeFormatter.ISO_DATE_TIME.parse(text.replace(' ', 'T'));
    return parsed.isSupported(ChronoField.INSTANT_SECONDS)
        ? LocalDateTime.ofInstant(Instant.from(parsed), ZoneOffset.UTC)
        : LocalDateTime.from(parsed);
  }

  private static <T> T parse(String text, Function<String, T> parser) throws SQLException {
    try {
      return parser.apply(text.strip());
    } catch (DateTimeException e) {
      throw SqlErrors.of(
          SqlState.BAD_DATETIME,
          "'%s' is not a date or a time such as 2024-01-31 23:59:00.".formatted(excerpt(text)));
    }
  }

  private static String excerpt(Object cell) {
    return Ascii.truncate(toText(cell), 60, "...");
  }
}
