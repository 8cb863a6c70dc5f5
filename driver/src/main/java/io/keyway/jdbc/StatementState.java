package io.keyway.jdbc;

import static java.util.Objects.requireNonNullElse;

import io.keyway.driver.meta.Signatures;
import io.keyway.driver.meta.StatementRunner;
import io.keyway.driver.types.SqlErrors;
import io.keyway.driver.types.WarningChain;
import io.keyway.engine.model.SqlState;
import io.keyway.planner.api.GeneratedKeys;
import io.keyway.planner.api.ResultColumn;
import io.keyway.planner.api.RowCursor;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/**
 * The state that plain and prepared statements share. Avatica gives them different superclasses, so
 * each still repeats the overrides, and the methods that set Avatica's protected fields.
 */
final class StatementState {
  private final KeywayConnection connection;
  private final StatementRunner runner;
  private List<ResultColumn> columns = List.of();
  private @Nullable RowReader reader;

  /** Never given out: each result set is a copy of it. */
  private @Nullable KeywayResultSet unread;

  private @Nullable KeywayResultSet keys;
  private int maxFieldSize;

  StatementState(KeywayConnection connection, Meta.StatementHandle handle) {
    this.connection = connection;
    this.runner = connection.keywayMeta().runner(handle);
  }

  StatementRunner runner() {
    return runner;
  }

  WarningChain warnings() {
    return runner.warnings();
  }

  int maxFieldSize() {
    return maxFieldSize;
  }

  void setMaxFieldSize(int bytes) throws SQLException {
    maxFieldSize = (int) Arguments.notNegative(bytes, "field size limit");
  }

  /** Opens a result set on the runner's cursor. The last reader is reused if the columns match. */
  KeywayResultSet open(AvaticaStatement statement, List<ResultColumn> resultColumns)
      throws SQLException {
    if (reader == null || unread == null || !columns.equals(resultColumns)) {
      columns = resultColumns;
      reader = new RowReader(Signatures.of("", columns, List.of()), runner);
      unread = new KeywayResultSet(statement, reader);
    }
    reader.reset(maxFieldSize);
    return unread.copy();
  }

  /** Opens a result set of the last execution's generated keys. It is empty if there are none. */
  KeywayResultSet openKeys(AvaticaStatement statement) throws SQLException {
    closeKeys();
    GeneratedKeys found =
        requireNonNullElse(runner.keys(), new GeneratedKeys(GeneratedKeys.Request.ANY));
    if (!found.isComplete()) {
      throw SqlErrors.of(
          SqlState.NOT_READY,
          "The statement ran, but its generated keys are not known: the server is an earlier Keyway, or the table was altered during the batch.");
    }
    keys =
        new KeywayResultSet(
            statement,
            new RowReader(
                Signatures.of("", found.columns(), List.of()), RowCursor.of(found.rows())));
    return keys;
  }

  void closeKeys() {
    if (keys != null) {
      keys.close();
      keys = null;
    }
  }

  void checkOpen(boolean statementClosed) throws SQLException {
    connection.checkOpen();
    if (statementClosed) {
      throw SqlErrors.of(SqlState.NOT_READY, "The statement is closed.");
    }
  }

  /** Keyway has one result for a statement, and moving on from it always closes it. */
  void checkMoreResults(int current) {
    if (current != Statement.CLOSE_CURRENT_RESULT && current != Statement.CLOSE_ALL_RESULTS) {
      warnings().add("getMoreResults closed the current result. Pass CLOSE_CURRENT_RESULT.");
    }
  }
}
