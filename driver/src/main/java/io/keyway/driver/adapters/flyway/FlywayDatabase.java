package io.keyway.driver.adapters.flyway;

import io.keyway.driver.adapters.Recognition;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.flywaydb.core.api.configuration.Configuration;
import org.flywaydb.core.internal.database.base.Database;
import org.flywaydb.core.internal.database.base.Table;
import org.flywaydb.core.internal.exception.FlywaySqlException;
import org.flywaydb.core.internal.jdbc.JdbcConnectionFactory;
import org.flywaydb.core.internal.jdbc.StatementInterceptor;

/** Keyway's SQL and transactions, for Flyway. */
@SuppressWarnings("rawtypes") // The methods that it overrides take raw types.
final class FlywayDatabase extends Database<FlywayConnection> {
  private final List<FlywayConnection> opened = new ArrayList<>();

  FlywayDatabase(
      Configuration configuration,
      JdbcConnectionFactory connections,
      StatementInterceptor interceptor) {
    super(configuration, connections, interceptor);
  }

  @Override
  protected FlywayConnection doGetConnection(java.sql.Connection connection) {
    FlywayConnection made = new FlywayConnection(this, connection);
    opened.add(made);
    return made;
  }

  @Override
  public void disposeEventConnection() {
    if (hasEventConnection()) {
      getEventConnection().restoreSettings();
    }
    super.disposeEventConnection();
  }

  @Override
  public void close() {
    try {
      opened.forEach(FlywayConnection::restoreSettings);
    } finally {
      super.close();
    }
  }

  @Override
  public void ensureSupported(Configuration configuration) {}

  @Override
  protected String doGetCurrentUser() {
    return System.getProperty("user.name", "");
  }

  @Override
  public boolean supportsDdlTransactions() {
    return false;
  }

  @Override
  public boolean supportsMultiStatementTransactions() {
    try {
      return Recognition.hasLargeTransactions(rawMainJdbcConnection);
    } catch (SQLException e) {
      throw new FlywaySqlException("Unable to ask Keyway about its transactions", e);
    }
  }

  @Override
  public String getBooleanTrue() {
    return "TRUE";
  }

  @Override
  public String getBooleanFalse() {
    return "FALSE";
  }

  @Override
  public boolean catalogIsSchema() {
    return false;
  }

  @Override
  public String getRawCreateScript(Table table, boolean baseline) {
    return """
        CREATE TABLE %s (
          "installed_rank" INTEGER PRIMARY KEY,
          "version" VARCHAR(50),
          "description" VARCHAR(200) NOT NULL,
          "type" VARCHAR(20) NOT NULL,
          "script" VARCHAR(1000) NOT NULL,
          "checksum" INTEGER,
          "installed_by" VARCHAR(100) NOT NULL,
          "installed_on" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
          "execution_time" INTEGER NOT NULL,
          "success" BOOLEAN NOT NULL);
        %s"""
        .formatted(table, baseline ? getBaselineStatement(table) : "");
  }
}
