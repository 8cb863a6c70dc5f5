package io.keyway.planner.session;

import static java.util.Objects.requireNonNullElse;

import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.store.Cancellation;
import io.keyway.engine.store.Verification;
import io.keyway.planner.api.Control;
import io.keyway.planner.api.Export;
import io.keyway.planner.api.FileStatements;
import io.keyway.planner.api.Prepared;
import io.keyway.planner.api.Result;
import io.keyway.planner.api.ResultColumn;
import io.keyway.planner.api.RowCursor;
import io.keyway.planner.api.Setting;
import io.keyway.planner.run.expression.Environment;
import io.keyway.planner.session.ddl.DdlRunner;
import io.keyway.planner.session.ddl.RowValues;
import io.keyway.planner.session.sys.SystemTables;
import io.keyway.planner.sql.ast.Command;
import io.keyway.planner.sql.ast.Definition;
import io.keyway.planner.sql.ast.Name;
import io.keyway.planner.sql.bind.CatalogLookup;
import io.keyway.planner.sql.unparse.DdlText;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A prepared statement that has no plan, such as DDL, SET, SHOW, IMPORT or COMMIT. */
record OtherStatement(LocalSession session, FileStatements files, Command command)
    implements Prepared {
  private static final List<ResultColumn> DDL =
      List.of(ResultColumn.of("ddl", ColumnType.Kind.VARCHAR));

  private static final List<ResultColumn> FINDINGS =
      List.of(
          ResultColumn.of("ok", ColumnType.Kind.BOOLEAN),
          ResultColumn.of("finding", ColumnType.Kind.VARCHAR));

  @Override
  public List<ResultColumn> columns() {
    return command instanceof Command.ShowCreate
        ? DDL
        : command instanceof Command.Verify ? FINDINGS : List.of();
  }

  @Override
  public boolean givesRows() {
    return !columns().isEmpty();
  }

  @Override
  public List<ResultColumn> parameters() {
    return List.of();
  }

  @Override
  public Result execute(List<@Nullable Object> parameters, Control control) {
    try {
      if (command instanceof Command.ShowCreate show) {
        Object[] row = {DdlText.of(session.catalog(), show.table())};
        return new Result.Rows(DDL, RowCursor.of(List.<@Nullable Object[]>of(row)));
      }
      return command instanceof Command.Verify
          ? verify()
          : new Result.Count(Cancellation.during(control::check, () -> run(control)));
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError | AssertionError e) {
      throw StatementErrors.of(e);
    }
  }

  private long run(Control control) {
    if (command instanceof Command.Set set) {
      set(Setting.named(set.name()), set.value());
    } else if (command instanceof Command.ExportSchema export) {
      Export schema =
          ExportedSchema.of(session.catalog(), session.environment(false).store(), export.names());
      return files.exportTo(export.to().path(), export.to().options(), schema, control);
    } else if (command instanceof Command.Backup backup) {
      files.backupTo(backup.path(), session.environment(false).store());
    } else if (command instanceof Command.ResetUsage) {
      session.requireWritable();
      session.environment(false).workload().reset();
    } else if (command instanceof Command.Transaction bound) {
      if (bound != Command.Transaction.BEGIN && session.autoCommit()) {
        control.warn(noTransaction(bound));
      }
      switch (bound) {
        case BEGIN -> session.begin();
        case COMMIT -> session.commit();
        case ROLLBACK -> session.rollback();
      }
    } else {
      session.requireWritable();
      session.commit();
      session.refresh();
      Environment environment = session.environment(true);
      if (command instanceof Command.Import file) {
        Name into = file.into();
        String table =
            into == null
                ? null
                : requireNonNullElse(CatalogLookup.relation(session.catalog(), into), into.text());
        return files.importFrom(
            file.path(),
            table,
            file.options(),
            environment.store(),
            session.settings().writeOptions(),
            new RowValues(environment, SystemTables.SCHEMAS, control),
            control);
      }
      return new DdlRunner(environment, SystemTables.SCHEMAS, control)
          .run((Definition) command, sql -> write(sql, control));
    }
    return 0;
  }

  /** DBeaver's editor drops a BEGIN without a word, so its user believes that one is open. */
  private static String noTransaction(Command.Transaction end) {
    return "No transaction was open, so %s: each statement was committed as it ended. Open one with START TRANSACTION; some tools do not send BEGIN."
        .formatted(
            end == Command.Transaction.ROLLBACK ? "nothing was undone" : "COMMIT did nothing");
  }

  /** A write that is part of DDL, and so is committed even where autocommit is off. */
  private long write(String sql, Control control) {
    boolean autoCommit = session.autoCommit();
    session.setAutoCommit(true);
    try {
      return ((Result.Count) session.execute(sql, control)).count();
    } finally {
      session.setAutoCommit(autoCommit);
    }
  }

  /** A row for each problem, then one that sums up. */
  private Result verify() {
    Verification found = session.environment(false).store().verify();
    List<@Nullable Object[]> rows = new ArrayList<>();
    found.problems().forEach(problem -> rows.add(new Object[] {false, problem}));
    String summary =
        "%s Checked files: %s, items: %s, index entries: %s."
            .formatted(
                rows.isEmpty() ? "No problem found." : "The database is damaged; restore a backup.",
                found.files(),
                found.items(),
                found.entries());
    rows.add(new Object[] {rows.isEmpty(), summary});
    return new Result.Rows(FINDINGS, RowCursor.of(rows));
  }

  private void set(Setting setting, String value) {
    if (!setting.changeable()) {
      throw new KeywayException(
          SqlState.BAD_SETTING,
          "SET cannot change %1$s. Give it when connecting: add ;%1$s=... to the URL."
              .formatted(setting.key()));
    }
    session.set(setting, value);
  }
}
