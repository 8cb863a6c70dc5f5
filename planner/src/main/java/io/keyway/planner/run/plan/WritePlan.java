package io.keyway.planner.run.plan;

import static java.util.Objects.requireNonNull;

import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.Table;
import io.keyway.engine.request.IncrementRequest;
import io.keyway.engine.store.Footprint;
import io.keyway.engine.store.Increment;
import io.keyway.engine.store.Transaction;
import io.keyway.engine.store.WriteOptions;
import io.keyway.planner.api.GeneratedKeys;
import io.keyway.planner.api.RowCursor;
import io.keyway.planner.run.explain.KnownValues;
import io.keyway.planner.run.explain.PlanStep;
import io.keyway.planner.run.explain.RequestStep;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.operator.Operator;
import io.keyway.planner.run.usage.Accounting;
import io.keyway.planner.run.usage.StatementUse;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a write does with the rows of its source.
 *
 * @param rules null if the table has none
 * @param increment null unless the write may be made without reading its item
 */
record WritePlan(
    TableChange change,
    Footprint footprint,
    @Nullable RowRules rules,
    @Nullable PlannedIncrement increment,
    @Nullable ReturningList returning) {
  Written run(Operator source, Transaction transaction, Execution execution) {
    GeneratedKeys keys = execution.control().keys();
    WriteOutput output =
        returning != null || keys == null
            ? returning
            : KeyColumns.of(change.table(), keys.request());
    long start = execution.accounting().counters(change) == null ? 0 : System.nanoTime();
    Written written = increments(execution) ? incremented(output, transaction, execution) : null;
    written = written == null ? readAndWritten(source, output, transaction, execution) : written;
    Accounting.Counters counters = execution.accounting().counters(change);
    if (counters != null) {
      counters.rowsOut = written.count();
      counters.nanos = System.nanoTime() - start;
    }
    return written;
  }

  private boolean increments(Execution execution) {
    return increment != null
        && (returning == null || returning.isPlain())
        && execution.settings().writeOptions().grouping() != WriteOptions.Grouping.TRANSACTION;
  }

  /** Null if nothing was written. */
  private @Nullable Written incremented(
      @Nullable WriteOutput output, Transaction transaction, Execution execution) {
    Increment bound = requireNonNull(increment).bind(execution);
    Item before =
        bound == null
            ? null
            : transaction.increment(
                change.table(), bound, new WriteMeter(change.table(), execution));
    if (bound == null || before == null) {
      return null;
    }
    Item after = bound.applyTo(before);
    StatementUse use = execution.accounting().use();
    if (use != null) {
      use.updated(before, after.attributes(), 1);
    }
    return output == null
        ? new Written(1, List.of(), List.of())
        : new Written(
            1, output.columns(), List.<@Nullable Object[]>of(output.row(before, after, execution)));
  }

  private Written readAndWritten(
      Operator source, @Nullable WriteOutput output, Transaction transaction, Execution execution) {
    try (RowCursor rows = source.open(execution)) {
      Writes writes = new Writes(change, rows, rules, output, execution);
      transaction.writeEach(
          change.table(), writes, footprint(output), new WriteMeter(change.table(), execution));
      return new Written(
          writes.count(), output == null ? List.of() : output.columns(), writes.output());
    } catch (KeywayException e) {
      throw change instanceof TableChange.Merge merge
          ? merge.actions().explain(e, source, execution)
          : e;
    }
  }

  private Footprint footprint(@Nullable WriteOutput output) {
    return output == null
        ? footprint
        : output.widen(footprint, change instanceof TableChange.Delete);
  }

  PlanStep explain(Operator source, Execution execution) {
    PlanStep read = source.explain(execution);
    Increment sketch =
        increments(execution) ? requireNonNull(increment).sketch(new KnownValues(execution)) : null;
    PlanStep step =
        sketch != null
            ? incrementStep(read)
            : PlanStep.of(change, change.words(), List.of(read))
                .withRequests(
                    change instanceof TableChange.Merge merge
                        ? merge.actions().requests(footprint(returning), source, read, execution)
                        : new ChangeRequests(
                            change, footprint(returning), source, read, execution));
    return step.withInputs(WriteSteps.of(change, source.estimate(execution), execution))
        .withInputs(returning == null ? List.of() : List.of(returning.explain(execution)));
  }

  private PlanStep incrementStep(PlanStep read) {
    Table table = change.table();
    return PlanStep.of(
            change,
            change.words() + " in place, with no read unless that is refused",
            List.of(read.unsent()))
        .withRequests(
            place ->
                List.of(
                    new RequestStep(
                        table,
                        table.primary(),
                        List.of(
                            IncrementRequest.of(
                                table,
                                requireNonNull(requireNonNull(increment).sketch(place.known())))),
                        List.of(
                            "It is never sent again after a lost reply.",
                            "If its condition fails, the item is read, and written as for any UPDATE."),
                        List.of())));
  }
}
