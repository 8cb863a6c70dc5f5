package io.keyway.jdbc;

import io.keyway.driver.types.SqlErrors;
import io.keyway.engine.model.SqlState;
import java.sql.Date;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Map;
import org.apache.calcite.avatica.AvaticaResultSet;
import org.apache.calcite.avatica.AvaticaStatement;
import org.jspecify.annotations.Nullable;

/** A forward-only result, read from its cursor one row at a time. */
final class KeywayResultSet extends LabelledResultSet implements Cloneable {
  private final RowReader reader;

  KeywayResultSet(AvaticaStatement statement, RowReader reader) throws SQLException {
    super(statement, reader);
    this.reader = reader;
    execute2(reader, columnMetaDataList);
  }

  /**
   * A new result set on the same reader, from one that was never read. Avatica's constructor makes
   * a Calendar, which took a tenth of a get.
   */
  KeywayResultSet copy() throws SQLException {
    try {
      KeywayResultSet copy = (KeywayResultSet) clone();
      copy.setFetchSize(statement.getFetchSize());
      return copy;
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }

  /** Avatica calls this to give a metadata result its cursor, which this one has already. */
  @Override
  protected AvaticaResultSet execute() {
    return this;
  }

  @Override
  protected void checkOpen() throws SQLException {
    if (isClosed()) {
      ((KeywayConnection) statement.connection).checkOpen();
      throw SqlErrors.of(
          SqlState.NOT_READY,
          "The result set is closed. Closing its statement, or running that again, closes it too.");
    }
  }

  @Override
  public boolean isClosed() throws SQLException {
    return cursor == null || statement.connection.isClosed();
  }

  @Override
  public void close() {
    if (cursor != null) {
      super.close();
    }
  }

  @Override
  public boolean isBeforeFirst() throws SQLException {
    return super.isBeforeFirst() && reader.hasRows();
  }

  @Override
  public boolean isAfterLast() throws SQLException {
    return super.isAfterLast() && reader.hasRows();
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    checkOpen();
    return reader.warnings().first();
  }

  @Override
  public void clearWarnings() throws SQLException {
    checkOpen();
    reader.warnings().clear();
  }

  @Override
  public void setFetchSize(int rows) throws SQLException {
    checkOpen();
    if (Arguments.isFetchSize(rows, reader.warnings())) {
      super.setFetchSize(rows);
    }
  }

  @Override
  public void setFetchDirection(int direction) throws SQLException {
    checkOpen();
    if (direction != FETCH_FORWARD) {
      reader.warnings().add("The fetch direction is ignored: result sets are forward-only.");
    }
  }

  @Override
  public int getFetchDirection() throws SQLException {
    checkOpen();
    return FETCH_FORWARD;
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    return Arguments.unwrap(this, type);
  }

  @Override
  public String getCursorName() throws SQLException {
    throw SqlErrors.unsupported("positioned updates", "Name the row by its key.");
  }

  @Override
  public RowId getRowId(int column) throws SQLException {
    throw SqlErrors.unsupported("getRowId", "Name the row by its key.");
  }

  @Override
  public RowId getRowId(String label) throws SQLException {
    return getRowId(findColumn(label));
  }

  @Override
  public Object getObject(int column) throws SQLException {
    return getObject(column, Map.of());
  }

  @Override
  public Date getDate(int column) throws SQLException {
    return getDate(column, null);
  }

  @Override
  public Time getTime(int column) throws SQLException {
    return getTime(column, null);
  }

  @Override
  public Timestamp getTimestamp(int column) throws SQLException {
    return getTimestamp(column, null);
  }

  @Override
  public void beforeFirst() throws SQLException {
    throw forwardOnly();
  }

  @Override
  public void afterLast() throws SQLException {
    throw forwardOnly();
  }

  @Override
  public boolean first() throws SQLException {
    throw forwardOnly();
  }

  @Override
  public boolean last() throws SQLException {
    throw forwardOnly();
  }

  @Override
  public boolean isLast() throws SQLException {
    throw forwardOnly();
  }

  @Override
  public boolean previous() throws SQLException {
    throw forwardOnly();
  }

  @Override
  public boolean absolute(int row) throws SQLException {
    throw forwardOnly();
  }

  @Override
  public boolean relative(int rows) throws SQLException {
    throw forwardOnly();
  }

  private static SQLException forwardOnly() {
    return SqlErrors.unsupported("scrolling", "Read the rows in order with next().");
  }
}
