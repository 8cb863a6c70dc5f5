package io.keyway.driver.adapters.flyway;

import io.keyway.driver.adapters.MigrationSettings;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.internal.database.base.Connection;
import org.flywaydb.core.internal.database.base.Table;
import org.flywaydb.core.internal.exception.FlywaySqlException;

/** A connection that locks the history table by a row in it. */
@SuppressWarnings("rawtypes") // The methods that it overrides take raw types.
final class FlywayConnection extends Connection<FlywayDatabase> {
  private final MigrationSettings settings;
  private boolean locked;

  FlywayConnection(FlywayDatabase database, java.sql.Connection connection) {
    super(database, connection);
    try {
      settings = MigrationSettings.applyTo(connection);
    } catch (SQLException e) {
      throw new FlywaySqlException("Unable to set the connection up for migrations", e);
    }
  }

  void restoreSettings() {
    settings.restore();
  }

  @Override
  protected String getCurrentSchemaNameOrSearchPath() {
    return FlywaySchema.PUBLIC;
  }

  @Override
  public FlywaySchema getSchema(String name) {
    return new FlywaySchema(jdbcTemplate, database, name);
  }

  @Override
  public <T> T lock(Table table, Callable<T> work) {
    try {
      if (locked || !table.exists()) {
        return work.call();
      }
      HistoryLock lock = HistoryLock.acquire(getJdbcConnection(), table.toString());
      locked = true;
      try (lock) {
        return work.call();
      } finally {
        locked = false;
      }
    } catch (RuntimeException e) {
      throw e;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new FlywayException("Interrupted while waiting for the lock on " + table, e);
    } catch (Exception e) {
      throw new FlywayException(
          "Unable to work under the lock on " + table + ": " + e.getMessage(), e);
    }
  }
}
