package io.keyway.jdbc;

import io.keyway.driver.meta.Signatures;
import io.keyway.driver.meta.StatementRunner;
import io.keyway.driver.types.SqlErrors;
import io.keyway.driver.types.WarningChain;
import io.keyway.planner.api.Result;
import io.keyway.planner.api.ResultColumn;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** A statement that is planned once. Its execution is the hot path, and allocates little. */
final class KeywayPreparedStatement extends BindingStatement {
  private final StatementState state;
  private List<List<@Nullable Object>> batch = new ArrayList<>();
  private boolean poolable = true;

  KeywayPreparedStatement(KeywayConnection connection, Meta.StatementHandle handle)
      throws SQLException {
    super(connection, handle);
    this.state = new StatementState(connection, handle);
    this.updateCount = -1;
    setFetchDirection(ResultSet.FETCH_FORWARD);
  }

  @Override
  WarningChain warnings() {
    return state.warnings();
  }

  @Override
  public boolean execute() throws SQLException {
    return run(StatementRunner.Wanted.EITHER);
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    run(StatementRunner.Wanted.ROWS);
    return openResultSet;
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    run(StatementRunner.Wanted.COUNT);
    return updateCount;
  }

  @Override
  public ResultSet getGeneratedKeys() throws SQLException {
    checkOpen();
    return state.openKeys(this);
  }

  @Override
  public void addBatch() throws SQLException {
    checkOpen();
    batch.add(bound());
  }

  @Override
  public void clearBatch() throws SQLException {
    checkOpen();
    batch.clear();
  }

  @Override
  public long[] executeLargeBatch() throws SQLException {
    discardResult();
    List<List<@Nullable Object>> taken = batch;
    batch = new ArrayList<>();
    return state.runner().executeBatch(taken);
  }

  /** Describes the current schema: {@code *} includes a column added since the prepare. */
  @Override
  public @Nullable ResultSetMetaData getMetaData() throws SQLException {
    checkOpen();
    try {
      List<ResultColumn> columns = state.runner().prepared().columns();
      return columns.isEmpty()
          ? null
          : new KeywayResultSetMetaData(Signatures.of("", columns, List.of()));
    } catch (RuntimeException e) {
      throw SqlErrors.of(e);
    }
  }

  private boolean run(StatementRunner.Wanted wanted) throws SQLException {
    discardResult();
    try {
      return take(state.runner().execute(bound(), wanted));
    } catch (RuntimeException e) {
      throw SqlErrors.of(e);
    }
  }

  @Override
  protected void checkOpen() throws SQLException {
    state.checkOpen(closed);
  }

  @Override
  public boolean isClosed() throws SQLException {
    return closed || connection.isClosed();
  }

  @Override
  protected void close_() {
    state.runner().shutDown();
    state.closeKeys();
    super.close_();
  }

  @Override
  @SuppressWarnings("UnsynchronizedOverridesSynchronized") // It must never wait for anything.
  public void cancel() throws SQLException {
    checkOpen();
    state.runner().cancel();
  }

  @Override
  public void setLargeMaxRows(long rows) throws SQLException {
    super.setLargeMaxRows(Arguments.notNegative(rows, "row limit"));
    state.runner().setMaxRows(rows);
  }

  @Override
  public void setQueryTimeout(int seconds) throws SQLException {
    checkOpen();
    state.runner().setTimeout(Duration.ofSeconds(Arguments.notNegative(seconds, "timeout")));
  }

  @Override
  public int getQueryTimeout() throws SQLException {
    checkOpen();
    return (int) state.runner().timeout().toSeconds();
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    checkOpen();
    return state.warnings().first();
  }

  @Override
  public void clearWarnings() throws SQLException {
    checkOpen();
    state.warnings().clear();
  }

  /** A statement never has a second result, so this always closes the first. */
  @Override
  public boolean getMoreResults(int current) throws SQLException {
    discardResult();
    state.checkMoreResults(current);
    return false;
  }

  /** Escapes such as {@code {fn ...}} are part of the grammar, and cannot be turned off. */
  @Override
  public void setEscapeProcessing(boolean enable) throws SQLException {
    checkOpen();
  }

  @Override
  public void setPoolable(boolean hint) throws SQLException {
    checkOpen();
    poolable = hint;
  }

  @Override
  public boolean isPoolable() throws SQLException {
    checkOpen();
    return poolable;
  }

  /** JDBC has this do nothing where there are no positioned updates. */
  @Override
  public void setCursorName(String name) throws SQLException {
    checkOpen();
  }

  @Override
  public void setFetchSize(int rows) throws SQLException {
    checkOpen();
    if (Arguments.isFetchSize(rows, state.warnings())) {
      super.setFetchSize(rows);
    }
  }

  @Override
  public void setFetchDirection(int direction) throws SQLException {
    checkOpen();
    if (Arguments.isFetchDirection(direction, state.warnings())) {
      super.setFetchDirection(direction);
    }
  }

  @Override
  public int getMaxFieldSize() throws SQLException {
    checkOpen();
    return state.maxFieldSize();
  }

  @Override
  public void setMaxFieldSize(int bytes) throws SQLException {
    checkOpen();
    state.setMaxFieldSize(bytes);
  }

  /** Closes the current result without triggering closeOnCompletion. */
  private void discardResult() throws SQLException {
    checkOpen();
    updateCount = -1;
    state.closeKeys();
    if (openResultSet != null) {
      boolean asked = closeOnCompletion;
      closeOnCompletion = false;
      openResultSet.close();
      openResultSet = null;
      closeOnCompletion = asked;
    }
  }

  private boolean take(Result result) throws SQLException {
    if (result instanceof Result.Rows rows) {
      openResultSet = state.open(this, rows.columns());
      return true;
    }
    updateCount = ((Result.Count) result).count();
    return false;
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    return Arguments.unwrap(this, type);
  }
}
