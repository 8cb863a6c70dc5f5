package io.keyway.jdbc;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Primitives;
import io.keyway.driver.types.CellConverter;
import io.keyway.driver.types.JdbcType;
import io.keyway.driver.types.MemoryBlob;
import io.keyway.driver.types.MemoryClob;
import io.keyway.driver.types.SqlErrors;
import io.keyway.driver.types.SqlTimes;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Struct;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Map;
import org.apache.calcite.avatica.util.Cursor;
import org.joou.UByte;
import org.joou.UInteger;
import org.joou.ULong;
import org.joou.UShort;
import org.jspecify.annotations.Nullable;

/** Reads one column. It converts by each cell's class, which may differ from the column's type. */
final class CellAccessor implements Cursor.Accessor {
  private final RowReader reader;
  private final int column;

  CellAccessor(RowReader reader, int column) {
    this.reader = reader;
    this.column = column;
  }

  @Override
  public boolean wasNull() {
    return reader.wasNull();
  }

  @Override
  public @Nullable Object getObject() throws SQLException {
    return CellConverter.toObject(reader.cell(column), reader.metaData().getColumnType(column));
  }

  @Override
  public @Nullable Object getObject(Map<String, Class<?>> userTypes) throws SQLException {
    return getObject();
  }

  @Override
  public <T> @Nullable T getObject(Class<T> type) throws SQLException {
    Object cell = reader.cell(column);
    Class<T> boxed = Primitives.wrap(Arguments.notNull(type, "class"));
    return cell == null ? null : boxed.cast(convert(cell, boxed));
  }

  @Override
  public @Nullable String getString() throws SQLException {
    Object cell = reader.cell(column);
    return cell == null
        ? null
        : isInstant(cell) ? CellConverter.toText(cell) + "+00" : CellConverter.toText(cell);
  }

  @Override
  public @Nullable String getNString() throws SQLException {
    return getString();
  }

  @Override
  public boolean getBoolean() throws SQLException {
    Object cell = reader.cell(column);
    return cell != null && CellConverter.toBoolean(cell);
  }

  @Override
  public byte getByte() throws SQLException {
    return (byte) whole(Byte.MIN_VALUE, Byte.MAX_VALUE);
  }

  @Override
  public short getShort() throws SQLException {
    return (short) whole(Short.MIN_VALUE, Short.MAX_VALUE);
  }

  @Override
  public int getInt() throws SQLException {
    return (int) whole(Integer.MIN_VALUE, Integer.MAX_VALUE);
  }

  @Override
  public long getLong() throws SQLException {
    return whole(Long.MIN_VALUE, Long.MAX_VALUE);
  }

  @Override
  public float getFloat() throws SQLException {
    double number = getDouble();
    if (Float.isInfinite((float) number) || ((float) number == 0 && number != 0)) {
      warn("is outside the range of a float. Read it with getDouble.");
    }
    return (float) number;
  }

  @Override
  public double getDouble() throws SQLException {
    Object cell = reader.cell(column);
    return cell == null ? 0 : CellConverter.toDouble(cell);
  }

  @Override
  public @Nullable BigDecimal getBigDecimal() throws SQLException {
    Object cell = reader.cell(column);
    return cell == null ? null : CellConverter.toDecimal(cell);
  }

  @Override
  public @Nullable BigDecimal getBigDecimal(int scale) throws SQLException {
    BigDecimal number = getBigDecimal();
    return number == null ? null : number.setScale(scale, RoundingMode.HALF_UP);
  }

  @Override
  public byte @Nullable [] getBytes() throws SQLException {
    Object cell = reader.cell(column);
    if (cell instanceof String && reader.is(column, JdbcType.UUID)) {
      return CellConverter.toBytes(CellConverter.toUuid(cell));
    }
    return cell == null ? null : CellConverter.toBytes(cell);
  }

  @Override
  public @Nullable Date getDate(@Nullable Calendar calendar) throws SQLException {
    Object cell = reader.cell(column);
    return cell == null
        ? null
        : SqlTimes.date(CellConverter.toDate(local(cell, calendar)), calendar);
  }

  @Override
  public @Nullable Time getTime(@Nullable Calendar calendar) throws SQLException {
    Object cell = reader.cell(column);
    return cell == null
        ? null
        : SqlTimes.time(CellConverter.toTime(local(cell, calendar)), calendar);
  }

  @Override
  public @Nullable Timestamp getTimestamp(@Nullable Calendar calendar) throws SQLException {
    Object cell = reader.cell(column);
    if (cell == null) {
      return null;
    }
    LocalDateTime reading = CellConverter.toTimestamp(cell);
    return isInstant(cell)
        ? Timestamp.from(reading.toInstant(ZoneOffset.UTC))
        : SqlTimes.timestamp(reading, calendar);
  }

  @Override
  public @Nullable InputStream getBinaryStream() throws SQLException {
    byte[] bytes = getBytes();
    return bytes == null ? null : new ByteArrayInputStream(bytes);
  }

  @Override
  public @Nullable InputStream getAsciiStream() throws SQLException {
    String text = getString();
    if (text == null) {
      return null;
    }
    if (!CharMatcher.ascii().matchesAllOf(text)) {
      warn("has characters beyond ASCII, which became '?'. Read it with getCharacterStream.");
    }
    return new ByteArrayInputStream(text.getBytes(StandardCharsets.US_ASCII));
  }

  @Override
  public @Nullable Reader getCharacterStream() throws SQLException {
    String text = getString();
    return text == null ? null : new StringReader(text);
  }

  @Override
  public @Nullable Reader getNCharacterStream() throws SQLException {
    return getCharacterStream();
  }

  @Override
  public Array getArray() throws SQLException {
    throw SqlErrors.unsupported("getArray", "Use getObject, which gives a List.");
  }

  @Override
  public @Nullable Blob getBlob() throws SQLException {
    byte[] bytes = getBytes();
    return bytes == null ? null : new MemoryBlob(bytes);
  }

  @Override
  public @Nullable Clob getClob() throws SQLException {
    return getNClob();
  }

  @Override
  public @Nullable NClob getNClob() throws SQLException {
    String text = getString();
    return text == null ? null : new MemoryClob(text);
  }

  @Override
  public Ref getRef() throws SQLException {
    throw SqlErrors.unsupported("getRef", "Use getObject.");
  }

  @Override
  public Struct getStruct() throws SQLException {
    throw SqlErrors.unsupported("getStruct", "Use getObject.");
  }

  @Override
  public SQLXML getSQLXML() throws SQLException {
    throw SqlErrors.unsupported("getSQLXML", "Use getString.");
  }

  @Override
  public @Nullable URL getURL() throws SQLException {
    Object cell = reader.cell(column);
    return cell == null ? null : CellConverter.toUrl(cell);
  }

  @Override
  public InputStream getUnicodeStream() throws SQLException {
    throw SqlErrors.unsupported("getUnicodeStream", "Use getCharacterStream.");
  }

  @Override
  public UByte getUByte() throws SQLException {
    throw SqlErrors.unsupported("getUByte", "Use getLong.");
  }

  @Override
  public UShort getUShort() throws SQLException {
    throw SqlErrors.unsupported("getUShort", "Use getLong.");
  }

  @Override
  public UInteger getUInt() throws SQLException {
    throw SqlErrors.unsupported("getUInt", "Use getLong.");
  }

  @Override
  public ULong getULong() throws SQLException {
    throw SqlErrors.unsupported("getULong", "Use getBigDecimal.");
  }

  /** Whether a cell is a TIMESTAMPTZ, which is a reading of the clock in UTC. */
  private boolean isInstant(Object cell) {
    return cell instanceof LocalDateTime && reader.is(column, JdbcType.TIMESTAMPTZ);
  }

  /** A TIMESTAMPTZ as the calendar's clock, or the JVM's, shows it. Other cells are unchanged. */
  private Object local(Object cell, @Nullable Calendar calendar) throws SQLException {
    return isInstant(cell)
        ? LocalDateTime.ofInstant(
            CellConverter.toTimestamp(cell).toInstant(ZoneOffset.UTC),
            calendar == null ? ZoneId.systemDefault() : calendar.getTimeZone().toZoneId())
        : cell;
  }

  private void warn(String problem) throws SQLException {
    reader
        .warnings()
        .add("The value of " + reader.metaData().getColumnLabel(column) + " " + problem);
  }

  private long whole(long min, long max) throws SQLException {
    Object cell = reader.cell(column);
    return cell == null ? 0 : CellConverter.toWhole(cell, min, max);
  }

  private @Nullable Object convert(Object cell, Class<?> type) throws SQLException {
    return switch (type.getName()) {
      case "java.lang.String" -> getString();
      case "java.lang.Boolean" -> getBoolean();
      case "java.lang.Byte" -> getByte();
      case "java.lang.Short" -> getShort();
      case "java.lang.Integer" -> getInt();
      case "java.lang.Long" -> getLong();
      case "java.lang.Float" -> getFloat();
      case "java.lang.Double" -> getDouble();
      case "java.math.BigDecimal" -> getBigDecimal();
      case "java.math.BigInteger" -> CellConverter.toDecimal(cell).toBigInteger();
      case "[B" -> getBytes();
      case "java.sql.Blob" -> getBlob();
      case "java.sql.Clob", "java.sql.NClob" -> getNClob();
      case "java.io.InputStream" -> getBinaryStream();
      case "java.io.Reader" -> getCharacterStream();
      case "java.sql.Date" -> getDate(null);
      case "java.sql.Time" -> getTime(null);
      case "java.sql.Timestamp", "java.util.Date" -> getTimestamp(null);
      case "java.time.LocalDate" -> CellConverter.toDate(cell);
      case "java.time.LocalTime" -> CellConverter.toTime(cell);
      case "java.time.LocalDateTime" -> CellConverter.toTimestamp(cell);
      case "java.time.Instant" -> CellConverter.toTimestamp(cell).toInstant(ZoneOffset.UTC);
      case "java.time.OffsetDateTime" -> CellConverter.toTimestamp(cell).atOffset(ZoneOffset.UTC);
      case "java.time.ZonedDateTime" -> CellConverter.toTimestamp(cell).atZone(ZoneOffset.UTC);
      case "java.util.UUID" -> CellConverter.toUuid(cell);
      case "java.net.URL" -> getURL();
      case "java.util.Calendar" ->
          GregorianCalendar.from(
              CellConverter.toTimestamp(cell)
                  .atZone(isInstant(cell) ? ZoneOffset.UTC : ZoneId.systemDefault()));
      default -> {
        Object standard = getObject();
        if (!type.isInstance(standard)) {
          throw CellConverter.cannotConvert(cell, type.getTypeName());
        }
        yield standard;
      }
    };
  }
}
