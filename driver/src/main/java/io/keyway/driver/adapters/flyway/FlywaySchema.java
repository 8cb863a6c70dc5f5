package io.keyway.driver.adapters.flyway;

import io.keyway.driver.types.SqlErrors;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.flywaydb.core.internal.database.base.Schema;
import org.flywaydb.core.internal.jdbc.JdbcTemplate;

/** The one schema, for Flyway to look into and to clean. */
final class FlywaySchema extends Schema<FlywayDatabase, FlywayTable> {
  static final String PUBLIC = "public";

  FlywaySchema(JdbcTemplate jdbc, FlywayDatabase database, String name) {
    super(jdbc, database, name.equalsIgnoreCase(PUBLIC) ? PUBLIC : name);
  }

  @Override
  protected boolean doExists() {
    return name.equals(PUBLIC);
  }

  /** The history table does not count, since another runner may have just created it. */
  @Override
  protected boolean doEmpty() throws SQLException {
    return names("TABLE").stream().allMatch(database.getConfiguration().getTable()::equals)
        && names("VIEW").isEmpty()
        && sequences().isEmpty();
  }

  @Override
  protected void doCreate() throws SQLException {
    throw SqlErrors.unsupported(
        "a schema " + name,
        "All tables are in the schema public: remove Flyway's schemas setting.");
  }

  @Override
  protected void doDrop() throws SQLException {
    doClean();
  }

  @Override
  protected void doClean() throws SQLException {
    for (String view : names("VIEW")) {
      jdbcTemplate.execute("DROP VIEW IF EXISTS " + database.quote(view) + " CASCADE");
    }
    for (FlywayTable table : doAllTables()) {
      table.drop();
    }
    for (String sequence : sequences()) {
      jdbcTemplate.execute("DROP SEQUENCE " + database.quote(sequence));
    }
  }

  @Override
  protected FlywayTable[] doAllTables() throws SQLException {
    return names("TABLE").stream().map(this::getTable).toArray(FlywayTable[]::new);
  }

  @Override
  public FlywayTable getTable(String table) {
    return new FlywayTable(jdbcTemplate, database, this, table);
  }

  List<String> names(String type) throws SQLException {
    List<String> names = new ArrayList<>();
    try (ResultSet tables =
        database.getJdbcMetaData().getTables(null, name, null, new String[] {type})) {
      while (tables.next()) {
        names.add(tables.getString("TABLE_NAME"));
      }
    }
    return names;
  }

  private List<String> sequences() throws SQLException {
    return jdbcTemplate.queryForStringList(
        "SELECT sequence_name FROM information_schema.sequences");
  }
}
