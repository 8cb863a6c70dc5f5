package io.keyway.driver.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteStreams;
import io.keyway.engine.model.Bytes;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URL;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.util.Calendar;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Converts what a JDBC setter is given to a cell that the planner takes. */
public final class ParameterConverter {
  /** The length of a stream that is read to its end. */
  public static final long WHOLE = Long.MAX_VALUE;

  private static final int CHUNK_CHARS = 2048;

  private ParameterConverter() {}

  public static @Nullable Object cell(@Nullable Object value) throws SQLException {
    if (value == null
        || value instanceof String
        || value instanceof Long
        || value instanceof BigDecimal
        || value instanceof Double
        || value instanceof Boolean
        || value instanceof LocalDate
        || value instanceof LocalTime
        || value instanceof LocalDateTime) {
      return value;
    } else if (value instanceof Integer || value instanceof Short || value instanceof Byte) {
      return ((Number) value).longValue();
    } else if (value instanceof Float) {
      // By its digits, so that 0.1f is stored as 0.1 and not as 0.10000000149.
      return Double.valueOf(value.toString());
    } else if (value instanceof BigInteger whole) {
      return new BigDecimal(whole);
    } else if (value instanceof byte[] bytes) {
      return Bytes.copyOf(bytes);
    } else if (value instanceof java.util.Date instant) {
      return time(instant, null);
    } else if (value instanceof Calendar calendar) {
      return time(calendar.getTime(), calendar);
    } else if (value instanceof Instant
        || value instanceof OffsetDateTime
        || value instanceof ZonedDateTime) {
      return LocalDateTime.ofInstant(Instant.from((TemporalAccessor) value), ZoneOffset.UTC);
    } else if (value instanceof CharSequence
        || value instanceof Character
        || value instanceof UUID
        || value instanceof URL) {
      return value.toString();
    } else if (value instanceof Reader in) {
      return text(in, WHOLE);
    } else if (value instanceof InputStream in) {
      return bytes(in, WHOLE);
    } else if (value instanceof Clob clob) {
      return text(clob.getCharacterStream(), WHOLE);
    } else if (value instanceof Blob blob) {
      return bytes(blob.getBinaryStream(), WHOLE);
    }
    throw SqlErrors.unsupported(
        "a parameter of class " + value.getClass().getTypeName(),
        "Pass text, a number, a boolean, bytes or a time; pass a document as JSON text.");
  }

  /** The value as a cell of the type that a {@link Types} code names. */
  public static @Nullable Object cell(@Nullable Object value, int type) throws SQLException {
    if (value instanceof UUID uuid && (type == Types.BINARY || type == Types.VARBINARY)) {
      return Bytes.copyOf(CellConverter.toBytes(uuid));
    }
    Object cell = cell(value);
    if (cell == null) {
      return null;
    }
    return switch (type) {
      case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.NCHAR, Types.NVARCHAR ->
          CellConverter.toText(cell);
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT ->
          (Object) CellConverter.toWhole(cell, Long.MIN_VALUE, Long.MAX_VALUE);
      case Types.DECIMAL, Types.NUMERIC -> CellConverter.toDecimal(cell);
      case Types.REAL, Types.FLOAT, Types.DOUBLE -> (Object) CellConverter.toDouble(cell);
      case Types.BIT, Types.BOOLEAN -> (Object) CellConverter.toBoolean(cell);
      case Types.DATE -> CellConverter.toDate(cell);
      case Types.TIME -> CellConverter.toTime(cell);
      case Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE -> CellConverter.toTimestamp(cell);
      default -> cell;
    };
  }

  public static @Nullable Object time(java.util.@Nullable Date instant, @Nullable Calendar calendar)
      throws SQLException {
    if (instant == null) {
      return null;
    }
    try {
      LocalDateTime reading = SqlTimes.reading(instant, calendar);
      if (instant instanceof Date) {
        return reading.toLocalDate();
      }
      return instant instanceof Time ? reading.toLocalTime() : reading;
    } catch (DateTimeException e) {
      throw SqlErrors.of(SqlState.BAD_DATETIME, instant + " is not a day of the ISO calendar.");
    }
  }

  public static @Nullable String text(@Nullable Reader reader, long length) throws SQLException {
    if (reader == null) {
      return null;
    }
    try {
      StringBuilder text = new StringBuilder();
      char[] chunk = new char[CHUNK_CHARS];
      for (long left = checked(length); left > 0; ) {
        int count = reader.read(chunk, 0, (int) Math.min(left, chunk.length));
        if (count < 0) {
          break;
        }
        text.append(chunk, 0, count);
        left -= count;
        LobBounds.checkSize(text.length());
      }
      return text.toString();
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  public static @Nullable String ascii(@Nullable InputStream in, long length) throws SQLException {
    return in == null ? null : new String(read(in, length), UTF_8);
  }

  public static @Nullable Bytes bytes(@Nullable InputStream in, long length) throws SQLException {
    return in == null ? null : Bytes.copyOf(read(in, length));
  }

  private static byte[] read(InputStream in, long length) throws SQLException {
    try {
      byte[] bytes =
          ByteStreams.limit(in, Math.min(checked(length), LobBounds.LONGEST + 1L)).readAllBytes();
      LobBounds.checkSize(bytes.length);
      return bytes;
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private static long checked(long length) throws SQLException {
    if (length < 0) {
      throw SqlErrors.of(SqlState.BAD_DATA, "A stream's length cannot be " + length + ".");
    }
    return length;
  }

  private static SQLException unreadable(IOException cause) {
    return SqlErrors.of(
        new KeywayException(
            SqlState.IO_ERROR, "Cannot read a parameter's stream: " + cause, cause));
  }
}
