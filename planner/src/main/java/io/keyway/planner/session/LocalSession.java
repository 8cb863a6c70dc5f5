package io.keyway.planner.session;

import com.google.common.collect.Maps;
import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.store.Capability;
import io.keyway.engine.store.Snapshot;
import io.keyway.engine.store.Statistics;
import io.keyway.engine.store.Store;
import io.keyway.engine.store.Transaction;
import io.keyway.engine.store.WriteOptions;
import io.keyway.planner.api.Control;
import io.keyway.planner.api.Design;
import io.keyway.planner.api.DesignRequest;
import io.keyway.planner.api.FileStatements;
import io.keyway.planner.api.Prepared;
import io.keyway.planner.api.Result;
import io.keyway.planner.api.RowCursor;
import io.keyway.planner.api.Session;
import io.keyway.planner.api.Setting;
import io.keyway.planner.api.Settings;
import io.keyway.planner.run.expression.Environment;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.operator.SystemTable;
import io.keyway.planner.session.sys.SystemTables;
import io.keyway.planner.sql.parse.PlanFor;
import io.keyway.planner.sql.parse.StatementShape;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A connection to a database in this process. */
final class LocalSession implements Session {
  private final Store store;
  private final PlanCache plans;
  private final FileStatements files;
  private volatile Environment environment;
  private volatile Environment forWrites;
  private volatile boolean autoCommit = true;

  /** Whether BEGIN has turned autocommit off until the transaction ends. */
  private boolean begun;

  private @Nullable Transaction transaction;

  LocalSession(Environment environment, PlanCache plans, FileStatements files) {
    this.store = environment.store();
    this.plans = plans;
    this.files = files;
    this.environment = environment;
    this.forWrites = environment.forWrites();
  }

  @Override
  public Prepared prepare(String sql) {
    StatementShape shape =
        new StatementShape(settings().plansAsRows() ? PlanFor.blankOut(sql) : sql);
    Compiled compiled = plans.get(shape, catalog());
    if (compiled instanceof Compiled.Planned planned) {
      Prepared data = new DataStatement(this, plans, shape, planned);
      return planned.to() == null ? data : new ExportStatement(this, files, planned.to(), data);
    }
    if (compiled instanceof Compiled.Untyped untyped) {
      return new DataStatement(this, plans, shape, untyped);
    }
    return new OtherStatement(this, files, ((Compiled.Other) compiled).command());
  }

  @Override
  public Result execute(String sql, Control control) {
    return prepare(sql, control).execute(List.of(), control);
  }

  @Override
  public Settings settings() {
    return environment.settings();
  }

  @Override
  public synchronized void set(Setting setting, String value) {
    environment = environment.with(settings().with(setting, value));
    forWrites = environment.forWrites();
  }

  @Override
  public boolean autoCommit() {
    return autoCommit;
  }

  @Override
  public synchronized void setAutoCommit(boolean on) {
    begun = false;
    if (on) {
      commit();
    }
    autoCommit = on;
  }

  /** Starts a transaction, after which autocommit is as it was. */
  synchronized void begin() {
    if (begun || transaction != null) {
      throw new KeywayException(
          SqlState.BAD_TRANSACTION_STATE,
          "A transaction is already open. COMMIT or ROLLBACK it first.");
    }
    begun = autoCommit;
    autoCommit = false;
  }

  @Override
  public synchronized void commit() {
    try (Transaction ending = end()) {
      if (ending != null) {
        ending.commit();
      }
    }
  }

  @Override
  public synchronized void rollback() {
    Transaction ending = end();
    if (ending != null) {
      ending.close();
    }
  }

  private @Nullable Transaction end() {
    Transaction ending = transaction;
    transaction = null;
    autoCommit |= begun;
    begun = false;
    return ending;
  }

  @Override
  public List<Table> referrers(String table) {
    return store.referrers(table);
  }

  @Override
  public Catalog catalog() {
    return store.catalog();
  }

  @Override
  public void refresh() {
    store.refresh();
  }

  @Override
  public boolean hasSnapshots() {
    return store.has(Capability.SNAPSHOTS);
  }

  @Override
  public Map<String, Map<String, List<Column>>> systemTables() {
    return Maps.transformValues(
        SystemTables.SCHEMAS, tables -> Maps.transformValues(tables, SystemTable::columns));
  }

  @Override
  public Statistics statistics(Table table, Index index) {
    return store.statistics(table, index);
  }

  @Override
  public Design design(@Nullable DesignRequest request, Control control) {
    return new DesignRunner(this, plans).run(request, control);
  }

  @Override
  public void close() {
    rollback();
  }

  Environment environment(boolean writes) {
    Environment chosen = writes ? forWrites : environment;
    return autoCommit ? chosen : chosen.with(chosen.settings().inTransaction());
  }

  /** What a query sees: the open transaction, or else all that is committed. */
  Snapshot snapshot() {
    if (autoCommit) {
      return store.snapshot();
    }
    synchronized (this) {
      return open().snapshot();
    }
  }

  /** Opens a query FOR UPDATE, whose rows the open transaction watches, if there is one. */
  synchronized RowCursor watching(Execution execution, Supplier<RowCursor> query) {
    if (!autoCommit) {
      execution.watchIn(open());
    }
    return query.get();
  }

  /** Runs work that writes: in the open transaction, or else in one of its own. */
  <T> T writing(Function<Transaction, T> work) {
    return writing(settings().writeOptions(), work);
  }

  /** The same, with the options for a transaction of its own. */
  <T> T writing(WriteOptions options, Function<Transaction, T> work) {
    requireWritable();
    if (autoCommit) {
      return store.atomically(options, work);
    }
    synchronized (this) {
      return work.apply(open());
    }
  }

  void requireWritable() {
    if (settings().readOnly()) {
      throw new KeywayException(
          SqlState.READ_ONLY,
          "The connection is read-only, so nothing was changed. Connect without read_only=true.");
    }
  }

  private Transaction open() {
    if (transaction == null) {
      transaction = store.begin(settings().inTransaction().writeOptions());
    }
    return transaction;
  }
}
