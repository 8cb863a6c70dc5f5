package io.keyway.planner.session;

import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.store.Cancellation;
import io.keyway.engine.store.Snapshot;
import io.keyway.engine.store.Transaction;
import io.keyway.engine.store.WriteOptions;
import io.keyway.planner.api.Control;
import io.keyway.planner.api.GeneratedKeys;
import io.keyway.planner.api.Prepared;
import io.keyway.planner.api.Result;
import io.keyway.planner.api.ResultColumn;
import io.keyway.planner.api.RowCursor;
import io.keyway.planner.run.explain.Explanation;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.plan.Plan;
import io.keyway.planner.run.plan.Written;
import io.keyway.planner.sql.parse.StatementShape;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A prepared query or write, or the EXPLAIN of one. */
final class DataStatement implements Prepared {
  private final LocalSession session;
  private final StatementPlans plans;
  private final StatementShape shape;
  private final @Nullable Explanation explanation;
  private final boolean exported;
  private final boolean writes;
  private final boolean returning;

  DataStatement(
      LocalSession session, PlanCache plans, StatementShape shape, Compiled.Planned planned) {
    this(
        session,
        shape,
        new StatementPlans(plans, shape, planned),
        planned.explanation(),
        planned.plan().writes(),
        planned.to() != null);
  }

  DataStatement(
      LocalSession session, PlanCache plans, StatementShape shape, Compiled.Untyped untyped) {
    this(
        session,
        shape,
        new StatementPlans(plans, shape, untyped),
        untyped.explanation(),
        untyped.writes(),
        false);
  }

  private DataStatement(
      LocalSession session,
      StatementShape shape,
      StatementPlans plans,
      @Nullable Explanation explanation,
      boolean writes,
      boolean exported) {
    this.session = session;
    this.shape = shape;
    this.plans = plans;
    this.explanation = explanation;
    this.writes = writes;
    this.returning = writes && explanation == null && plans.hasColumns();
    this.exported = exported;
  }

  @Override
  public List<ResultColumn> columns() {
    return explanation == null ? plans.columns(session.catalog()) : explanation.columns();
  }

  @Override
  public boolean givesRows() {
    return explanation != null || !writes || returning;
  }

  @Override
  public boolean hasReturning() {
    return returning;
  }

  @Override
  public List<ResultColumn> parameters() {
    List<ResultColumn> parameters = new ArrayList<>();
    for (ColumnType type : plans.parameters()) {
      parameters.add(new ResultColumn("?" + (parameters.size() + 1), type, true, null));
    }
    return parameters;
  }

  @Override
  public Result execute(List<@Nullable Object> parameters, Control control) {
    return Cancellation.during(control::check, () -> run(parameters, control));
  }

  private Result run(List<@Nullable Object> parameters, Control control) {
    try {
      if (!plans.warnings().isEmpty()) {
        plans.warnings().forEach(control::warn);
      }
      if (explanation != null) {
        return new Result.Rows(
            explanation.columns(), RowCursor.of(explain(explanation, parameters, control)));
      }
      requireAll(parameters);
      if (!writes) {
        return query(parameters, control);
      }
      Written written = session.writing(transaction -> write(transaction, parameters, control));
      return returning && control.keys() == null
          ? new Result.Rows(written.columns(), RowCursor.of(written.rows()))
          : new Result.Count(counted(written, control));
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError | AssertionError e) {
      throw StatementErrors.of(e);
    }
  }

  @Override
  public void executeBatch(
      List<List<@Nullable Object>> batch, Control control, LongConsumer counts) {
    Cancellation.during(
        control::check,
        () -> {
          runBatch(batch, control, counts);
          return batch;
        });
  }

  private void runBatch(List<List<@Nullable Object>> batch, Control control, LongConsumer counts) {
    if (session.autoCommit() && !session.hasSnapshots()) {
      executeInGroups(batch, control, counts);
      return;
    }
    record Outcome(List<Written> done, @Nullable KeywayException failure) {}

    WriteOptions options = session.settings().writeOptions();
    Outcome outcome =
        session.writing(
            // These are the batches that GroupedBatch sends to DynamoDB in transactions.
            plans.readsNothing() ? options.grouped(WriteOptions.Grouping.BATCH) : options,
            transaction -> {
              List<Written> done = new ArrayList<>(batch.size());
              try {
                for (List<@Nullable Object> parameters : batch) {
                  control.check();
                  requireAll(parameters);
                  done.add(write(transaction, parameters, control));
                }
                return new Outcome(done, null);
              } catch (RuntimeException
                  | StackOverflowError
                  | OutOfMemoryError
                  | AssertionError e) {
                return new Outcome(done, StatementErrors.of(e));
              }
            });
    outcome.done().forEach(written -> counts.accept(counted(written, control)));
    if (outcome.failure() != null) {
      throw outcome.failure();
    }
  }

  private void executeInGroups(
      List<List<@Nullable Object>> batch, Control control, LongConsumer counts) {
    try {
      plans.warnings().forEach(control::warn);
      new GroupedBatch(
              session,
              (transaction, parameters) -> {
                control.check();
                requireAll(parameters);
                return write(transaction, parameters, control);
              },
              written -> counts.accept(counted(written, control)))
          .run(batch, plans.readsNothing());
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError | AssertionError e) {
      throw StatementErrors.of(e);
    }
  }

  private Result query(List<@Nullable Object> parameters, Control control) {
    long start = System.nanoTime();
    Snapshot snapshot = session.snapshot();
    try {
      Plan current = plans.planFor(snapshot.catalog(), parameters);
      Execution execution = bind(current, parameters, snapshot, control);
      current.admit(execution, start);
      RowCursor rows =
          current.watches()
              ? session.watching(execution, () -> current.open(execution))
              : current.open(execution);
      return new Result.Rows(current.columns(), new ResultCursor(rows, execution, start, exported));
    } catch (RuntimeException | Error e) {
      snapshot.close();
      throw e;
    }
  }

  /** Passes on the keys of a write that will not be tried again, and returns its update count. */
  private static long counted(Written written, Control control) {
    GeneratedKeys keys = control.keys();
    if (keys != null) {
      keys.add(written.columns(), written.rows());
    }
    return written.count();
  }

  private Written write(
      Transaction transaction, List<@Nullable Object> parameters, Control control) {
    long start = System.nanoTime();
    try (Snapshot snapshot = transaction.snapshot()) {
      Plan current = plans.planFor(snapshot.catalog(), parameters);
      Execution execution = bind(current, parameters, snapshot, control);
      current.admit(execution, start);
      Written written = current.write(transaction, execution);
      execution.accounting().ended(written.count(), start);
      return written;
    }
  }

  private List<@Nullable Object[]> explain(
      Explanation form, List<@Nullable Object> parameters, Control control) {
    if (form.runs()) {
      requireAll(parameters);
    }
    return form.runs() && writes
        ? session.writing(transaction -> explain(form, parameters, control, transaction))
        : explain(form, parameters, control, null);
  }

  private List<@Nullable Object[]> explain(
      Explanation form,
      List<@Nullable Object> parameters,
      Control control,
      @Nullable Transaction transaction) {
    try (Snapshot snapshot = transaction == null ? session.snapshot() : transaction.snapshot()) {
      Plan current = plans.planFor(snapshot.catalog(), parameters);
      return current.explain(form, bind(current, parameters, snapshot, control), transaction);
    }
  }

  private Execution bind(
      Plan current, List<@Nullable Object> parameters, Snapshot snapshot, Control control) {
    return current.bind(
        parameters,
        shape,
        session.environment(current.writes() || current.watches()),
        snapshot,
        control);
  }

  private void requireAll(List<@Nullable Object> parameters) {
    if (parameters.size() < shape.parameters()) {
      throw new KeywayException(
          SqlState.PARAMETER_MISSING,
          "Parameter %s has no value. Prepare the statement, and set each ? before running it."
              .formatted(parameters.size() + 1));
    }
  }
}
