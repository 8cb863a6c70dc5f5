package io.keyway.planner.api;

import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.store.Cancellation;
import io.keyway.engine.store.Statistics;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One connection's settings and transaction. Thread-safe; every failure, a cursor's too, is a
 * {@link KeywayException}. Open cursors stay readable across commit and rollback.
 */
public interface Session extends AutoCloseable {
  /** Checks one statement, which may hold parameters. */
  Prepared prepare(String sql);

  /** The same, until the control is cancelled or runs out of time. */
  default Prepared prepare(String sql, Control control) {
    return Cancellation.during(control::check, () -> prepare(sql));
  }

  /** Runs one statement that has no parameters. */
  Result execute(String sql, Control control);

  Settings settings();

  void set(Setting setting, String value);

  boolean autoCommit();

  /** Turning autocommit on commits the open transaction. So does DDL. */
  void setAutoCommit(boolean autoCommit);

  void commit();

  void rollback();

  /** The tables and views of schema {@code public}. */
  Catalog catalog();

  /** The tables that have a foreign key to this one. */
  default List<Table> referrers(String table) {
    return catalog().referrers(table);
  }

  /** Drops the cached catalog, on a store where other clients can change it. */
  default void refresh() {}

  /** Whether transactions have snapshot isolation. If not, they read what is committed. */
  default boolean hasSnapshots() {
    return true;
  }

  /** The columns of each system table, by schema and then by name. */
  Map<String, Map<String, List<Column>>> systemTables();

  Statistics statistics(Table table, Index index);

  /** Designs indexes for these statements or, given null, for the recorded workload. */
  default Design design(@Nullable DesignRequest request, Control control) {
    throw new KeywayException(
        SqlState.NOT_SUPPORTED,
        "Indexes are designed in the process that holds the database. Give the URL that the server was started with, or query sys.advice.");
  }

  /** Rolls back. The caller closes its cursors first. */
  @Override
  void close();
}
