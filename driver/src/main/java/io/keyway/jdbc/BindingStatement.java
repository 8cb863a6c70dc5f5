package io.keyway.jdbc;

import io.keyway.driver.types.CellConverter;
import io.keyway.driver.types.ParameterConverter;
import io.keyway.driver.types.SqlErrors;
import io.keyway.driver.types.WarningChain;
import io.keyway.engine.model.SqlState;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.URL;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import org.apache.calcite.avatica.AvaticaParameter;
import org.apache.calcite.avatica.AvaticaSite;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/**
 * A prepared statement's parameters, kept as the planner's cells. Avatica's own setters drop
 * nanoseconds, refuse java.time and ignore streams.
 */
abstract class BindingStatement extends FixedSqlStatement {
  private static final Object UNSET = new Object();

  private final @Nullable Object[] values;

  BindingStatement(KeywayConnection connection, Meta.StatementHandle handle) throws SQLException {
    super(connection, handle);
    values = new Object[slots.length];
    Arrays.fill(values, UNSET);
  }

  abstract WarningChain warnings();

  /** A copy of the values. Unset ones at the end are left out: EXPLAIN can do without them. */
  final List<@Nullable Object> bound() throws SQLException {
    int count = values.length;
    while (count > 0 && values[count - 1] == UNSET) {
      count--;
    }
    for (int i = 0; i < count; i++) {
      if (values[i] == UNSET) {
        throw SqlErrors.of(
            SqlState.PARAMETER_MISSING,
            "Parameter %d has no value. Set it, with setNull for NULL.".formatted(i + 1));
      }
    }
    return Arrays.asList(Arrays.copyOf(values, count));
  }

  private void bind(int index, @Nullable Object cell) throws SQLException {
    checkOpen();
    values[checked(index) - 1] = cell;
  }

  /** Binds a stream's content, and warns if it was shorter than the caller said. */
  private void bind(int index, @Nullable Object cell, long length) throws SQLException {
    bind(index, cell);
    if (cell != null && CellConverter.length(cell) < length) {
      warnings()
          .add("The stream of parameter %d ended before the length given for it.".formatted(index));
    }
  }

  /** A Timestamp is a reading of the clock, but for a TIMESTAMPTZ it is the instant itself. */
  private @Nullable Object instantIfZoned(int index, @Nullable Object value) throws SQLException {
    if ((value instanceof java.util.Date || value instanceof Calendar)
        && !(value instanceof Date || value instanceof Time)
        && getParameter(index).parameterType == Types.TIMESTAMP_WITH_TIMEZONE) {
      return value instanceof Calendar calendar
          ? calendar.toInstant()
          : ((java.util.Date) value).toInstant();
    }
    return value;
  }

  private int checked(int index) throws SQLException {
    if (index < 1 || index > values.length) {
      throw SqlErrors.of(
          SqlState.PARAMETER_MISSING,
          "There is no parameter %d: the statement has %d, numbered from 1."
              .formatted(index, values.length));
    }
    return index;
  }

  @Override
  protected AvaticaParameter getParameter(int index) throws SQLException {
    return super.getParameter(checked(index));
  }

  /** Every setter that is not overridden here ends up at this method. */
  @Override
  protected AvaticaSite getSite(int index) throws SQLException {
    throw SqlErrors.unsupported(
        "parameters of this kind", "Pass text with setString, and a list as JSON text.");
  }

  @Override
  public void clearParameters() throws SQLException {
    checkOpen();
    Arrays.fill(values, UNSET);
  }

  @Override
  public void setNull(int index, int type) throws SQLException {
    bind(index, null);
  }

  @Override
  public void setNull(int index, int type, String typeName) throws SQLException {
    bind(index, null);
  }

  @Override
  public void setBoolean(int index, boolean value) throws SQLException {
    bind(index, value);
  }

  @Override
  public void setByte(int index, byte value) throws SQLException {
    bind(index, (long) value);
  }

  @Override
  public void setShort(int index, short value) throws SQLException {
    bind(index, (long) value);
  }

  @Override
  public void setInt(int index, int value) throws SQLException {
    bind(index, (long) value);
  }

  @Override
  public void setLong(int index, long value) throws SQLException {
    bind(index, value);
  }

  @Override
  public void setFloat(int index, float value) throws SQLException {
    bind(index, ParameterConverter.cell(value));
  }

  @Override
  public void setDouble(int index, double value) throws SQLException {
    bind(index, value);
  }

  @Override
  public void setBigDecimal(int index, BigDecimal value) throws SQLException {
    bind(index, value);
  }

  @Override
  public void setString(int index, String value) throws SQLException {
    bind(index, value);
  }

  @Override
  public void setNString(int index, String value) throws SQLException {
    bind(index, value);
  }

  @Override
  public void setBytes(int index, byte[] value) throws SQLException {
    bind(index, ParameterConverter.cell(value));
  }

  @Override
  public void setObject(int index, Object value) throws SQLException {
    bind(index, ParameterConverter.cell(instantIfZoned(index, value)));
  }

  @Override
  public void setBlob(int index, Blob value) throws SQLException {
    bind(index, ParameterConverter.cell(value));
  }

  @Override
  public void setClob(int index, Clob value) throws SQLException {
    bind(index, ParameterConverter.cell(value));
  }

  @Override
  public void setNClob(int index, NClob value) throws SQLException {
    bind(index, ParameterConverter.cell(value));
  }

  @Override
  public void setObject(int index, Object value, int type) throws SQLException {
    bind(index, ParameterConverter.cell(instantIfZoned(index, value), type));
  }

  @Override
  public void setObject(int index, Object value, int type, int scaleOrLength) throws SQLException {
    if (value instanceof Reader in) {
      setCharacterStream(index, in, scaleOrLength);
      return;
    }
    if (value instanceof InputStream in) {
      setBinaryStream(index, in, scaleOrLength);
      return;
    }
    Object cell = ParameterConverter.cell(instantIfZoned(index, value), type);
    if ((type == Types.DECIMAL || type == Types.NUMERIC)
        && cell instanceof BigDecimal number
        && scaleOrLength >= 0
        && number.stripTrailingZeros().scale() > scaleOrLength) {
      bind(index, number.setScale(scaleOrLength, RoundingMode.HALF_UP));
      warnings().add("Parameter %d was rounded to the scale given to setObject.".formatted(index));
    } else {
      bind(index, cell);
    }
  }

  @Override
  public void setObject(int index, Object value, SQLType type) throws SQLException {
    setObject(index, value, code(type));
  }

  @Override
  public void setObject(int index, Object value, SQLType type, int scaleOrLength)
      throws SQLException {
    setObject(index, value, code(type), scaleOrLength);
  }

  private static int code(@Nullable SQLType type) throws SQLException {
    return Arguments.notNull(type, "SQL type").getVendorTypeNumber();
  }

  @Override
  public void setURL(int index, URL value) throws SQLException {
    bind(index, ParameterConverter.cell(value));
  }

  @Override
  public void setNClob(int index, Reader in) throws SQLException {
    setClob(index, in);
  }

  @Override
  public void setNClob(int index, Reader in, long length) throws SQLException {
    setClob(index, in, length);
  }

  @Override
  public void setDate(int index, Date value) throws SQLException {
    bind(index, ParameterConverter.time(value, null));
  }

  @Override
  public void setDate(int index, Date value, Calendar calendar) throws SQLException {
    bind(index, ParameterConverter.time(value, calendar));
  }

  @Override
  public void setTime(int index, Time value) throws SQLException {
    bind(index, ParameterConverter.time(value, null));
  }

  @Override
  public void setTime(int index, Time value, Calendar calendar) throws SQLException {
    bind(index, ParameterConverter.time(value, calendar));
  }

  @Override
  public void setTimestamp(int index, Timestamp value) throws SQLException {
    setTimestamp(index, value, null);
  }

  @Override
  public void setTimestamp(int index, Timestamp value, @Nullable Calendar calendar)
      throws SQLException {
    bind(
        index,
        instantIfZoned(index, value) instanceof Instant instant
            ? ParameterConverter.cell(instant)
            : ParameterConverter.time(value, calendar));
  }

  @Override
  public void setCharacterStream(int index, Reader in) throws SQLException {
    bind(index, ParameterConverter.text(in, ParameterConverter.WHOLE));
  }

  @Override
  public void setCharacterStream(int index, Reader in, int length) throws SQLException {
    bind(index, ParameterConverter.text(in, length), length);
  }

  @Override
  public void setCharacterStream(int index, Reader in, long length) throws SQLException {
    bind(index, ParameterConverter.text(in, length), length);
  }

  @Override
  public void setNCharacterStream(int index, Reader in) throws SQLException {
    bind(index, ParameterConverter.text(in, ParameterConverter.WHOLE));
  }

  @Override
  public void setNCharacterStream(int index, Reader in, long length) throws SQLException {
    bind(index, ParameterConverter.text(in, length), length);
  }

  @Override
  public void setClob(int index, Reader in) throws SQLException {
    bind(index, ParameterConverter.text(in, ParameterConverter.WHOLE));
  }

  @Override
  public void setClob(int index, Reader in, long length) throws SQLException {
    bind(index, ParameterConverter.text(in, length), length);
  }

  @Override
  public void setAsciiStream(int index, InputStream in) throws SQLException {
    bind(index, ParameterConverter.ascii(in, ParameterConverter.WHOLE));
  }

  @Override
  public void setAsciiStream(int index, InputStream in, int length) throws SQLException {
    bind(index, ParameterConverter.ascii(in, length), length);
  }

  @Override
  public void setAsciiStream(int index, InputStream in, long length) throws SQLException {
    bind(index, ParameterConverter.ascii(in, length), length);
  }

  @Override
  public void setBinaryStream(int index, InputStream in) throws SQLException {
    bind(index, ParameterConverter.bytes(in, ParameterConverter.WHOLE));
  }

  @Override
  public void setBinaryStream(int index, InputStream in, int length) throws SQLException {
    bind(index, ParameterConverter.bytes(in, length), length);
  }

  @Override
  public void setBinaryStream(int index, InputStream in, long length) throws SQLException {
    bind(index, ParameterConverter.bytes(in, length), length);
  }

  @Override
  public void setBlob(int index, InputStream in) throws SQLException {
    bind(index, ParameterConverter.bytes(in, ParameterConverter.WHOLE));
  }

  @Override
  public void setBlob(int index, InputStream in, long length) throws SQLException {
    bind(index, ParameterConverter.bytes(in, length), length);
  }
}
