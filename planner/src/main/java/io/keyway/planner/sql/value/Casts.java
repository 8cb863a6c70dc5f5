package io.keyway.planner.sql.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.keyway.engine.model.AttributeType;
import io.keyway.engine.model.Bytes;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.ColumnType.Kind;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.StoredDates;
import io.keyway.engine.model.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.Locale;

/** Conversions between SQL types. */
public final class Casts {
  /** Far beyond DynamoDB's range, but small enough that no conversion takes long. */
  private static final int MAX_EXPONENT = 1000;

  private Casts() {}

  /** Converts as CAST does: numbers round half away from zero; strings and times are truncated. */
  public static Object cast(Object cell, ColumnType type) {
    if (type.subtype() == ColumnType.Subtype.UUID) {
      String uuid = Uuids.text(cell);
      if (uuid == null) {
        throw impossible(cell, "a UUID, such as '123e4567-e89b-12d3-a456-426614174000'");
      }
      return uuid;
    }
    int precision = type.precision();
    return switch (type.kind()) {
      case VARCHAR -> {
        String text = SqlValues.text(cell);
        yield tooLong(text, type) ? text.substring(0, text.offsetByCodePoints(0, precision)) : text;
      }
      case JSON -> json(cell);
      case TINYINT, SMALLINT, INTEGER, BIGINT -> integer(number(cell), type.kind());
      case DECIMAL -> rounded(decimal(cell), type);
      case DOUBLE -> SqlValues.finite(number(cell).doubleValue());
      case BOOLEAN -> truth(cell);
      case VARBINARY -> {
        Bytes bytes = bytes(cell);
        yield tooLong(bytes, type)
            ? Bytes.copyOf(Arrays.copyOf(bytes.toArray(), precision))
            : bytes;
      }
      case DATE, TIME, TIMESTAMP -> moment(cell, type);
    };
  }

  /** Converts a value to be stored: like CAST, but a string that is too long is refused. */
  public static Object assign(Object cell, ColumnType type) {
    if (type.kind() == Kind.JSON) {
      return cell;
    }
    if (type.subtype() != null || (type.kind() != Kind.VARCHAR && type.kind() != Kind.VARBINARY)) {
      return cast(cell, type);
    }
    Object whole = type.kind() == Kind.VARCHAR ? SqlValues.text(cell) : bytes(cell);
    if (tooLong(whole, type)) {
      throw new KeywayException(
          SqlState.TOO_LONG, "%s is too long for %s.".formatted(SqlValues.brief(cell), type));
    }
    return whole;
  }

  /** As for the type's kind. What is no UUID stays as it is, and so equals none. */
  public static Object coerce(Object cell, ColumnType type) {
    return type.subtype() == ColumnType.Subtype.UUID
        ? requireNonNullElse(Uuids.text(cell), cell)
        : coerce(cell, type.kind());
  }

  /** Converts to a type's family without loss: 1.5 stays 1.5 when compared with an INTEGER. */
  public static Object coerce(Object cell, Kind kind) {
    if (kind.attributeType() == AttributeType.N) {
      return number(cell);
    }
    if (kind == Kind.JSON || (kind == Kind.VARCHAR && cell instanceof String)) {
      return cell;
    }
    return kind == Kind.DATE
        ? SqlValues.dateIfMidnight(cast(cell, ColumnType.of(Kind.TIMESTAMP)))
        : cast(cell, ColumnType.of(kind));
  }

  public static Number number(Object cell) {
    if (cell instanceof Long whole) {
      return whole;
    }
    if (cell instanceof Double real) {
      return SqlValues.finite(real);
    }
    if (cell instanceof Boolean truth) {
      return truth ? 1L : 0L;
    }
    if (cell instanceof BigDecimal decimal) {
      return bounded(decimal);
    }
    if (cell instanceof String text && text.length() <= MAX_EXPONENT) {
      try {
        return SqlValues.narrow(bounded(new BigDecimal(text.strip())));
      } catch (NumberFormatException e) {
        throw impossible(cell, "a number");
      }
    }
    throw impossible(cell, "a number");
  }

  public static BigDecimal decimal(Object cell) {
    return SqlValues.decimal(number(cell));
  }

  /** Checks that a whole number fits its type. */
  public static long inRange(long value, Kind kind) {
    boolean fits =
        switch (kind) {
          case TINYINT -> value == (byte) value;
          case SMALLINT -> value == (short) value;
          case INTEGER -> value == (int) value;
          default -> true;
        };
    if (!fits) {
      throw outOfRange(value, kind);
    }
    return value;
  }

  public static boolean truth(Object cell) {
    if (cell instanceof Boolean truth) {
      return truth;
    }
    if (cell instanceof Number number) {
      return SqlValues.decimal(number).signum() != 0;
    }
    return switch (cell.toString().strip().toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "1" -> true;
      case "false", "f", "no", "n", "0" -> false;
      default -> throw impossible(cell, "TRUE or FALSE");
    };
  }

  /** Casts to JSON. JSON's null becomes a {@link Document}, since a null cell is SQL's NULL. */
  private static Object json(Object cell) {
    Value value = cell instanceof String text ? Documents.parse(text) : Attributes.verbatim(cell);
    return requireNonNullElse(Document.cell(value), new Document(value));
  }

  private static BigDecimal bounded(BigDecimal number) {
    if (Math.abs((long) number.scale()) > MAX_EXPONENT || number.precision() > MAX_EXPONENT) {
      throw new KeywayException(
          SqlState.OUT_OF_RANGE,
          "A number is out of range: DynamoDB holds 38 digits, from 1E-130 to below 1E126.");
    }
    return number;
  }

  private static long integer(Number number, Kind kind) {
    Number whole =
        number instanceof Long
            ? number
            : SqlValues.narrow(SqlValues.decimal(number).setScale(0, RoundingMode.HALF_UP));
    if (!(whole instanceof Long value)) {
      throw outOfRange(number, kind);
    }
    return inRange(value, kind);
  }

  private static BigDecimal rounded(BigDecimal number, ColumnType type) {
    if (type.precision() == ColumnType.UNSPECIFIED) {
      return number;
    }
    BigDecimal rounded = number.setScale(type.scale(), RoundingMode.HALF_UP);
    if (rounded.precision() > type.precision()) {
      throw outOfRange(number, type);
    }
    return rounded;
  }

  private static Bytes bytes(Object cell) {
    if (cell instanceof String text) {
      return Bytes.copyOf(text.getBytes(UTF_8));
    }
    if (cell instanceof Bytes bytes) {
      return bytes;
    }
    throw impossible(cell, "binary");
  }

  private static Object moment(Object cell, ColumnType type) {
    Object moment = cell instanceof String text ? DateText.parse(text, type.kind()) : cell;
    if (moment instanceof LocalDate date && type.kind() != Kind.TIME) {
      return type.kind() == Kind.DATE ? date : date.atStartOfDay();
    }
    if (moment instanceof LocalTime time && type.kind() == Kind.TIME) {
      return StoredDates.truncate(time, type);
    }
    if (moment instanceof LocalDateTime stamp) {
      LocalTime time = StoredDates.truncate(stamp.toLocalTime(), type);
      return switch (type.kind()) {
        case DATE -> stamp.toLocalDate();
        case TIME -> time;
        default -> stamp.with(time);
      };
    }
    throw impossible(cell, "a " + type.kind());
  }

  private static boolean tooLong(Object cell, ColumnType type) {
    if (type.precision() == ColumnType.UNSPECIFIED) {
      return false;
    }
    int length =
        cell instanceof String text
            ? text.codePointCount(0, text.length())
            : ((Bytes) cell).length();
    return length > type.precision();
  }

  private static KeywayException impossible(Object cell, String target) {
    return new KeywayException(
        SqlState.BAD_CAST, SqlValues.brief(cell) + " is not " + target + ".");
  }

  private static KeywayException outOfRange(Object number, Object type) {
    return new KeywayException(
        SqlState.OUT_OF_RANGE,
        "%s is out of range for %s. Use a wider type, such as BIGINT or DECIMAL."
            .formatted(SqlValues.brief(number), type));
  }
}
