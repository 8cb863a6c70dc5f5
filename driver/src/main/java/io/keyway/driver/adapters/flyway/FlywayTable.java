package io.keyway.driver.adapters.flyway;

import java.sql.SQLException;
import org.flywaydb.core.internal.database.base.Table;
import org.flywaydb.core.internal.jdbc.JdbcTemplate;

/** A table, for Flyway to find and to drop. */
final class FlywayTable extends Table<FlywayDatabase, FlywaySchema> {
  FlywayTable(JdbcTemplate jdbc, FlywayDatabase database, FlywaySchema schema, String name) {
    super(jdbc, database, schema, name);
  }

  @Override
  protected boolean doExists() throws SQLException {
    return schema.names("TABLE").contains(name);
  }

  @Override
  protected void doDrop() throws SQLException {
    jdbcTemplate.execute("DROP TABLE " + this + " CASCADE");
  }

  /** {@link FlywayConnection#lock} already holds the lock whenever Flyway asks for it here. */
  @Override
  protected void doLock() {}
}
