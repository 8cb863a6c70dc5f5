package io.keyway.jdbc;

import io.keyway.driver.meta.Runner;
import io.keyway.driver.meta.Signatures;
import io.keyway.driver.types.SqlErrors;
import io.keyway.engine.model.SqlState;
import io.keyway.planner.api.ResultColumn;
import io.keyway.planner.api.RowCursor;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/**
 * What plain and prepared statements share. Avatica gives them different superclasses, so each
 * still repeats the overrides, and the methods that set Avatica's protected fields.
 */
final class Execution {
  private final KeywayConnection connection;
  private final Runner runner;
  private final RowCursor rows;
  private List<ResultColumn> columns = List.of();
  private @Nullable RowReader reader;

  Execution(KeywayConnection connection, Meta.StatementHandle handle) {
    this.connection = connection;
    this.runner = connection.keywayMeta().runner(handle);
    this.rows =
        new RowCursor() {
          @Override
          public @Nullable Object @Nullable [] next() {
            return runner.next();
          }

          @Override
          public void close() {
            runner.closeResult();
          }
        };
  }

  Runner runner() {
    return runner;
  }

  /** A result set on the runner's open cursor. The last one's reader serves again if it fits. */
  KeywayResultSet open(AvaticaStatement statement, List<ResultColumn> resultColumns)
      throws SQLException {
    if (reader == null || !columns.equals(resultColumns)) {
      columns = resultColumns;
      reader = new RowReader(Signatures.of("", columns, List.of()), rows);
    }
    reader.reset();
    return new KeywayResultSet(statement, reader);
  }

  void checkOpen(boolean statementClosed) throws SQLException {
    connection.checkOpen();
    if (statementClosed) {
      throw SqlErrors.of(SqlState.NOT_READY, "The statement is closed.");
    }
  }

  static String notNull(@Nullable String sql) throws SQLException {
    if (sql == null) {
      throw SqlErrors.of(SqlState.INVALID_STATEMENT, "The SQL is null.");
    }
    return sql;
  }

  static long notNegative(long value, String what) throws SQLException {
    if (value < 0) {
      throw SqlErrors.of(
          SqlState.BAD_SETTING, "The %s cannot be %d. Use 0 for none.".formatted(what, value));
    }
    return value;
  }

  static void checkNoKeys(int generatedKeys) throws SQLException {
    if (generatedKeys != Statement.NO_GENERATED_KEYS) {
      throw noKeys();
    }
  }

  static SQLException noKeys() {
    return SqlErrors.unsupported("generated keys", "Choose the key before the INSERT.");
  }
}
