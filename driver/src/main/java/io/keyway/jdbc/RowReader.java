package io.keyway.jdbc;

import io.keyway.driver.types.CellConverter;
import io.keyway.driver.types.JdbcType;
import io.keyway.driver.types.SqlErrors;
import io.keyway.driver.types.WarningChain;
import io.keyway.engine.model.SqlState;
import io.keyway.planner.api.RowCursor;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.sql.Types;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.util.ArrayImpl;
import org.apache.calcite.avatica.util.Cursor;
import org.jspecify.annotations.Nullable;

/** The current row of a result, and an accessor for each of its columns. */
final class RowReader implements Cursor {
  private final Meta.Signature signature;
  private final KeywayResultSetMetaData metaData;
  private final RowCursor rows;
  private final List<Accessor> accessors;
  private final WarningChain warnings = new WarningChain();
  private int maxFieldSize;
  private @Nullable Object @Nullable [] row;
  private @Nullable Object @Nullable [] peeked;
  private boolean anyRow;
  private boolean wasNull;

  RowReader(Meta.Signature signature, RowCursor rows) {
    this.signature = signature;
    this.metaData = new KeywayResultSetMetaData(signature);
    this.rows = rows;
    CellAccessor[] known = new CellAccessor[signature.columns.size()];
    Arrays.setAll(known, i -> new CellAccessor(this, i + 1));
    // A number out of range gets an accessor too, whose error has an SQLState; Avatica's has none.
    this.accessors =
        new AbstractList<>() {
          @Override
          public Accessor get(int i) {
            return i >= 0 && i < known.length ? known[i] : new CellAccessor(RowReader.this, i + 1);
          }

          @Override
          public int size() {
            return known.length;
          }
        };
  }

  Meta.Signature signature() {
    return signature;
  }

  KeywayResultSetMetaData metaData() {
    return metaData;
  }

  /** The result's warnings, which JDBC clears at each row. */
  WarningChain warnings() {
    return warnings;
  }

  /** Readies the reader for the cursor's next result. {@code fieldBytes} is the max field size. */
  void reset(int fieldBytes) {
    maxFieldSize = fieldBytes;
    warnings.clear();
    row = null;
    peeked = null;
    anyRow = false;
    wasNull = false;
  }

  /** Whether the result has any row, which may mean reading the first ahead of time. */
  boolean hasRows() throws SQLException {
    if (!anyRow) {
      peeked = fetch();
    }
    return anyRow;
  }

  @Override
  public boolean next() throws SQLException {
    warnings.clear();
    row = null;
    // It repeats fetch, since the JIT compiler would compile all that lies beneath once more for
    // that.
    try {
      row = peeked == null ? rows.next() : peeked;
    } catch (RuntimeException e) {
      throw SqlErrors.of(e);
    }
    anyRow |= row != null;
    peeked = null;
    return row != null;
  }

  @Nullable Object cell(int column) throws SQLException {
    int position = column - 1;
    if (position < 0 || position >= accessors.size()) {
      throw KeywayResultSetMetaData.noSuchColumn(column, accessors.size());
    } else if (row == null) {
      throw SqlErrors.of(
          SqlState.NOT_READY, "There is no current row. Read values only after next() gives true.");
    }
    Object cell = row[position];
    wasNull = cell == null;
    if (cell instanceof BigDecimal number) {
      return padded(number, signature.columns.get(position));
    }
    return cell == null || maxFieldSize == 0 ? cell : CellConverter.truncated(cell, maxFieldSize);
  }

  /** Whether a column, whose number has been checked, is of this type. */
  boolean is(int column, JdbcType type) {
    return signature.columns.get(column - 1).type.name.equals(type.sqlName());
  }

  @Override
  public boolean wasNull() {
    return wasNull;
  }

  @Override
  public List<Accessor> createAccessors(
      List<ColumnMetaData> columns, Calendar calendar, ArrayImpl.Factory factory) {
    return accessors;
  }

  @Override
  public void close() {
    rows.close();
  }

  private @Nullable Object @Nullable [] fetch() throws SQLException {
    try {
      Object[] fetched = rows.next();
      anyRow |= fetched != null;
      return fetched;
    } catch (RuntimeException e) {
      throw SqlErrors.of(e);
    }
  }

  /** The store drops trailing zeros, but a DECIMAL(10, 2) column shows two digits. */
  private static BigDecimal padded(BigDecimal number, ColumnMetaData column) {
    boolean stored = column.type.id == Types.DECIMAL && !column.tableName.isEmpty();
    return stored && number.scale() < column.scale
        ? number.setScale(column.scale, RoundingMode.UNNECESSARY)
        : number;
  }
}
