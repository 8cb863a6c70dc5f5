package io.keyway.jdbc;

import io.keyway.driver.meta.KeywayMeta;
import io.keyway.driver.types.MemoryBlob;
import io.keyway.driver.types.MemoryClob;
import io.keyway.driver.types.SqlErrors;
import io.keyway.driver.types.WarningChain;
import io.keyway.engine.model.SqlState;
import io.keyway.planner.api.GeneratedKeys;
import java.sql.Array;
import java.sql.Blob;
import java.sql.CallableStatement;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.SQLXML;
import java.sql.Savepoint;
import java.sql.Struct;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.ConnectionPropertiesImpl;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** Avatica's connection, with each failure as an SQLException that has its SQLState. */
final class KeywayConnection extends AvaticaConnection {
  /** HikariCP's class that sets up connections. A renamed copy's name has the same end. */
  private static final String POOL_SETUP = "hikari.pool.PoolBase";

  private final WarningChain warnings = new WarningChain();

  KeywayConnection(KeywayFactory avatica, String url, Properties info) {
    super(avatica, avatica, url, info);
    meta.openConnection(handle, Map.of());
    keywayMeta().lease().warnings().forEach(warnings::add);
  }

  KeywayMeta keywayMeta() {
    return (KeywayMeta) meta;
  }

  @Override
  protected void checkOpen() throws SQLException {
    if (isClosed()) {
      throw SqlErrors.of(SqlState.CLOSED, "The connection is closed.");
    }
  }

  @Override
  public AvaticaStatement createStatement(int type, int concurrency, int holdability)
      throws SQLException {
    checkKind(type, concurrency, holdability);
    try {
      return new KeywayStatement(this, null);
    } catch (RuntimeException e) {
      throw SqlErrors.of(e);
    }
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    checkKind(type, concurrency, holdability);
    try {
      Meta.StatementHandle prepared = meta.prepare(handle, Arguments.sql(sql), 0);
      return new KeywayPreparedStatement(this, prepared);
    } catch (RuntimeException e) {
      throw SqlErrors.of(e);
    }
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int generatedKeys) throws SQLException {
    return prepareForKeys(sql, Arguments.keys(generatedKeys));
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int[] keyColumns) throws SQLException {
    return prepareForKeys(sql, Arguments.keys(keyColumns));
  }

  @Override
  public PreparedStatement prepareStatement(String sql, String[] keyColumns) throws SQLException {
    return prepareForKeys(sql, Arguments.keys(keyColumns));
  }

  private PreparedStatement prepareForKeys(String sql, GeneratedKeys.@Nullable Request keys)
      throws SQLException {
    KeywayPreparedStatement statement = (KeywayPreparedStatement) prepareStatement(sql);
    keywayMeta().runner(statement.handle).askForKeys(keys);
    return statement;
  }

  @Override
  public CallableStatement prepareCall(String sql, int type, int concurrency) throws SQLException {
    return prepareCall(sql, type, concurrency, ResultSet.HOLD_CURSORS_OVER_COMMIT);
  }

  @Override
  public CallableStatement prepareCall(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    PlainCall.refuseProcedure(Arguments.sql(sql));
    return PlainCall.of(prepareStatement(sql, type, concurrency, holdability));
  }

  @Override
  public CallableStatement prepareCall(String sql) throws SQLException {
    return prepareCall(sql, ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY);
  }

  @Override
  public String nativeSQL(String sql) throws SQLException {
    checkOpen();
    return sql;
  }

  /** Each commit asks this, and Avatica would sync all the properties to answer. */
  @Override
  public boolean getAutoCommit() throws SQLException {
    checkOpen();
    return keywayMeta().lease().session().autoCommit();
  }

  @Override
  public void setAutoCommit(boolean autoCommit) throws SQLException {
    run(() -> keywayMeta().session().setAutoCommit(autoCommit));
  }

  @Override
  public void setReadOnly(boolean readOnly) throws SQLException {
    change(new ConnectionPropertiesImpl().setReadOnly(readOnly));
    if (!readOnly && isReadOnly()) {
      warnings.add("The connection stays read-only, since it was opened with read_only=true.");
    }
  }

  @Override
  public void setTransactionIsolation(int level) throws SQLException {
    change(new ConnectionPropertiesImpl().setTransactionIsolation(level));
  }

  @Override
  public void setSchema(String schema) throws SQLException {
    change(new ConnectionPropertiesImpl().setSchema(schema));
  }

  @Override
  public void commit() throws SQLException {
    endTransaction("commit", () -> meta.commit(handle));
  }

  @Override
  public void rollback() throws SQLException {
    endTransaction("roll back", () -> meta.rollback(handle));
  }

  @Override
  public Savepoint setSavepoint() throws SQLException {
    throw noSavepoints();
  }

  @Override
  public Savepoint setSavepoint(String name) throws SQLException {
    return setSavepoint();
  }

  @Override
  public void rollback(Savepoint savepoint) throws SQLException {
    throw noSavepoints();
  }

  @Override
  public void releaseSavepoint(Savepoint savepoint) throws SQLException {
    throw noSavepoints();
  }

  @Override
  public Blob createBlob() throws SQLException {
    checkOpen();
    return new MemoryBlob(new byte[0]);
  }

  @Override
  public Clob createClob() throws SQLException {
    return createNClob();
  }

  @Override
  public NClob createNClob() throws SQLException {
    checkOpen();
    return new MemoryClob("");
  }

  @Override
  public SQLXML createSQLXML() throws SQLException {
    throw SqlErrors.unsupported("createSQLXML", "Use setString.");
  }

  @Override
  public Array createArrayOf(String type, Object[] elements) throws SQLException {
    throw SqlErrors.unsupported("createArrayOf", "Pass a list as JSON text.");
  }

  @Override
  public Struct createStruct(String type, Object[] attributes) throws SQLException {
    throw SqlErrors.unsupported("createStruct", "Pass a document as JSON text.");
  }

  /** Pools and tools name themselves this way. JDBC asks for a warning if the name is unknown. */
  @Override
  public void setClientInfo(String name, String value) {
    warnings.add("Keyway keeps no client information, so " + name + " is ignored.");
  }

  @Override
  public void setClientInfo(@Nullable Properties properties) throws SQLClientInfoException {
    if (properties == null) {
      throw new SQLClientInfoException(
          "The properties cannot be null.", SqlState.BAD_SETTING.code(), Map.of());
    }
    for (String name : properties.stringPropertyNames()) {
      setClientInfo(name, properties.getProperty(name));
    }
  }

  @Override
  public @Nullable String getClientInfo(String name) throws SQLException {
    checkOpen();
    return null;
  }

  @Override
  public Map<String, Class<?>> getTypeMap() throws SQLException {
    checkOpen();
    return new HashMap<>();
  }

  @Override
  public void setTypeMap(Map<String, Class<?>> map) throws SQLException {
    checkOpen();
    if (!Arguments.notNull(map, "type map").isEmpty()) {
      throw SqlErrors.unsupported("user-defined types", "Read a document as JSON text.");
    }
  }

  @Override
  public void setHoldability(int holdability) throws SQLException {
    checkOpen();
    if (holdability != ResultSet.HOLD_CURSORS_OVER_COMMIT
        && holdability != ResultSet.CLOSE_CURSORS_AT_COMMIT) {
      throw SqlErrors.of(
          SqlState.BAD_SETTING,
          "%d is not a holdability. Use ResultSet.HOLD_CURSORS_OVER_COMMIT."
              .formatted(holdability));
    }
    checkHoldability(holdability);
  }

  @Override
  public void setNetworkTimeout(@Nullable Executor executor, int millis) throws SQLException {
    checkOpen();
    if (millis < 0) {
      warnings.add("A negative network timeout is ignored. Use 0 for none.");
      return;
    }
    if (executor == null) {
      warnings.add("JDBC requires an executor for setNetworkTimeout, though Keyway uses none.");
    }
    super.setNetworkTimeout(executor, millis);
    // HikariCP passes each connection an executor that it stops when it closes. JDBC gives a driver
    // no other sign of a pool's lifetime.
    if (executor instanceof ExecutorService pool && isCalledByPool()) {
      keywayMeta().lease().holdFor(pool);
    }
  }

  private static boolean isCalledByPool() {
    return StackWalker.getInstance()
        .walk(frames -> frames.anyMatch(frame -> frame.getClassName().endsWith(POOL_SETUP)));
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    return Arguments.unwrap(this, type);
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    checkOpen();
    return warnings.first();
  }

  @Override
  public void clearWarnings() throws SQLException {
    checkOpen();
    warnings.clear();
  }

  @Override
  public void close() throws SQLException {
    try {
      super.close();
    } catch (SQLException e) {
      throw e.getCause() instanceof RuntimeException cause ? SqlErrors.of(cause) : e;
    }
  }

  @Override
  public boolean isValid(int seconds) throws SQLException {
    Duration timeout = Duration.ofSeconds(Arguments.notNegative(seconds, "timeout"));
    return !isClosed() && keywayMeta().lease().answers(timeout);
  }

  /** Closing already stops whatever runs. */
  @Override
  public void abort(Executor executor) throws SQLException {
    close();
  }

  /** JDBC asks for a warning, not an error, when a kind of result set is not supported. */
  private void checkKind(int type, int concurrency, int holdability) throws SQLException {
    checkOpen();
    if (type != ResultSet.TYPE_FORWARD_ONLY || concurrency != ResultSet.CONCUR_READ_ONLY) {
      warnings.add("Result sets are forward-only and read-only.");
    }
    checkHoldability(holdability);
  }

  private void checkHoldability(int holdability) {
    if (holdability != ResultSet.HOLD_CURSORS_OVER_COMMIT) {
      warnings.add("Result sets stay open across a commit, whatever holdability is asked for.");
    }
  }

  /** JDBC makes this an error in autocommit mode, but programs rely on its succeeding. */
  private void endTransaction(String verb, Runnable call) throws SQLException {
    if (getAutoCommit()) {
      warnings.add(
          "There was nothing to %s: in autocommit mode each statement commits as it ends. Call setAutoCommit(false) first."
              .formatted(verb));
    }
    run(call);
  }

  private static SQLException noSavepoints() {
    return SqlErrors.unsupported("savepoints", "Commit or roll back the whole transaction.");
  }

  private void change(Meta.ConnectionProperties properties) throws SQLException {
    run(() -> meta.connectionSync(handle, properties));
  }

  private void run(Runnable call) throws SQLException {
    checkOpen();
    try {
      call.run();
    } catch (RuntimeException e) {
      throw SqlErrors.of(e);
    }
  }
}
