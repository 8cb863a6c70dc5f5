package io.keyway.driver.adapters;

import io.keyway.driver.meta.StatementRunner;
import io.keyway.driver.types.SqlErrors;
import io.keyway.engine.model.KeywayException;
import io.keyway.planner.api.Session;
import io.keyway.planner.api.Setting;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.EnumMap;
import java.util.Map;

/**
 * The settings that a migration tool needs while it has a connection. It scans its history table,
 * and a stale read of that on DynamoDB would run a migration twice.
 */
public final class MigrationSettings {
  private final Session session;
  private final Map<Setting, String> earlier = new EnumMap<>(Setting.class);

  private MigrationSettings(Session session) {
    this.session = session;
  }

  public static MigrationSettings applyTo(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      MigrationSettings settings =
          new MigrationSettings(statement.unwrap(StatementRunner.class).session());
      settings.set(Setting.SCANS, "allow");
      if (!settings.session.hasSnapshots()) {
        settings.set(Setting.CONSISTENCY, "strong");
      }
      return settings;
    } catch (KeywayException e) {
      throw SqlErrors.of(e);
    }
  }

  private void set(Setting setting, String value) {
    String old = session.settings().get(setting);
    if (!old.equals(value)) {
      session.set(setting, value);
      earlier.put(setting, old);
    }
  }

  /** Puts the settings back, since a pool gives the connection to the application next. */
  public void restore() {
    earlier.forEach(session::set);
    earlier.clear();
  }
}
