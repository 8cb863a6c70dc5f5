package io.keyway.jdbc;

import com.google.common.primitives.Ints;
import io.keyway.driver.meta.StatementRunner;
import io.keyway.driver.types.SqlErrors;
import io.keyway.planner.api.GeneratedKeys;
import io.keyway.planner.api.Result;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** A statement whose SQL comes with each call. */
final class KeywayStatement extends AvaticaStatement {
  private final StatementState state;
  private final List<String> batch = new ArrayList<>();
  private boolean poolable;

  KeywayStatement(KeywayConnection connection, Meta.@Nullable StatementHandle given)
      throws SQLException {
    super(
        connection,
        given,
        ResultSet.TYPE_FORWARD_ONLY,
        ResultSet.CONCUR_READ_ONLY,
        ResultSet.HOLD_CURSORS_OVER_COMMIT);
    this.state = new StatementState(connection, handle);
    this.updateCount = -1;
    setFetchDirection(ResultSet.FETCH_FORWARD);
  }

  @Override
  public boolean execute(String sql) throws SQLException {
    return run(sql, StatementRunner.Wanted.EITHER, null);
  }

  @Override
  public ResultSet executeQuery(String sql) throws SQLException {
    run(sql, StatementRunner.Wanted.ROWS, null);
    return openResultSet;
  }

  @Override
  public long executeLargeUpdate(String sql) throws SQLException {
    run(sql, StatementRunner.Wanted.COUNT, null);
    return updateCount;
  }

  @Override
  public boolean execute(String sql, int generatedKeys) throws SQLException {
    return run(sql, StatementRunner.Wanted.EITHER, Arguments.keys(generatedKeys));
  }

  @Override
  public int executeUpdate(String sql, int generatedKeys) throws SQLException {
    return Ints.saturatedCast(executeLargeUpdate(sql, generatedKeys));
  }

  @Override
  public long executeLargeUpdate(String sql, int generatedKeys) throws SQLException {
    run(sql, StatementRunner.Wanted.COUNT, Arguments.keys(generatedKeys));
    return updateCount;
  }

  @Override
  public boolean execute(String sql, int[] keyColumns) throws SQLException {
    return run(sql, StatementRunner.Wanted.EITHER, Arguments.keys(keyColumns));
  }

  @Override
  public int executeUpdate(String sql, int[] keyColumns) throws SQLException {
    return Ints.saturatedCast(executeLargeUpdate(sql, keyColumns));
  }

  @Override
  public long executeLargeUpdate(String sql, int[] keyColumns) throws SQLException {
    run(sql, StatementRunner.Wanted.COUNT, Arguments.keys(keyColumns));
    return updateCount;
  }

  @Override
  public boolean execute(String sql, String[] keyColumns) throws SQLException {
    return run(sql, StatementRunner.Wanted.EITHER, Arguments.keys(keyColumns));
  }

  @Override
  public int executeUpdate(String sql, String[] keyColumns) throws SQLException {
    return Ints.saturatedCast(executeLargeUpdate(sql, keyColumns));
  }

  @Override
  public long executeLargeUpdate(String sql, String[] keyColumns) throws SQLException {
    run(sql, StatementRunner.Wanted.COUNT, Arguments.keys(keyColumns));
    return updateCount;
  }

  @Override
  public ResultSet getGeneratedKeys() throws SQLException {
    checkOpen();
    return state.openKeys(this);
  }

  @Override
  public void addBatch(String sql) throws SQLException {
    checkOpen();
    batch.add(Arguments.sql(sql));
  }

  @Override
  public void clearBatch() throws SQLException {
    checkOpen();
    batch.clear();
  }

  @Override
  public long[] executeLargeBatch() throws SQLException {
    discardResult();
    state.runner().askForKeys(null);
    try {
      return state.runner().executeEach(batch);
    } finally {
      batch.clear();
    }
  }

  private boolean run(
      String sql, StatementRunner.Wanted wanted, GeneratedKeys.@Nullable Request keys)
      throws SQLException {
    discardResult();
    state.runner().askForKeys(keys);
    try {
      return take(state.runner().execute(Arguments.sql(sql), wanted));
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
    if (!enable) {
      state.warnings().add("Escapes such as {fn ...} cannot be turned off.");
    }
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

  /** The command line asks for the runner, to show progress. */
  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    return type == StatementRunner.class ? type.cast(state.runner()) : Arguments.unwrap(this, type);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) throws SQLException {
    return type == StatementRunner.class || super.isWrapperFor(type);
  }
}
