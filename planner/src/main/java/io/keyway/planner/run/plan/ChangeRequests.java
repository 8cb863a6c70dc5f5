package io.keyway.planner.run.plan;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.Value;
import io.keyway.engine.request.ApiRequest;
import io.keyway.engine.request.Changes;
import io.keyway.engine.request.ItemChange;
import io.keyway.engine.request.ItemChangeRequest;
import io.keyway.engine.request.ReadRequests;
import io.keyway.engine.request.WriteRequests;
import io.keyway.engine.store.Footprint;
import io.keyway.engine.store.Meter;
import io.keyway.engine.store.Write;
import io.keyway.engine.store.WriteOptions;
import io.keyway.planner.api.Setting;
import io.keyway.planner.run.explain.Access;
import io.keyway.planner.run.explain.PlanStep;
import io.keyway.planner.run.explain.RequestSource;
import io.keyway.planner.run.explain.RequestStep;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.operator.Operator;
import io.keyway.planner.run.operator.ProjectOperator;
import io.keyway.planner.run.operator.ValuesOperator;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The requests that DynamoDB would be sent for a write. Where the rows are yet to be read, it shows
 * the write of one row, with stand-ins for what is read.
 *
 * @param read the step that gives the rows
 */
record ChangeRequests(
    TableChange change, Footprint footprint, Operator source, PlanStep read, Execution execution)
    implements RequestSource {

  @Override
  public boolean followsInputs() {
    return true;
  }

  @Override
  public List<RequestStep> steps(Place place) {
    Map<Integer, RequestStep> reads = place.inputs().get(0);
    boolean inserts = change instanceof TableChange.Insert;
    if (reads.isEmpty() && !inserts) {
      return List.of();
    }
    String origin = origin(reads);
    List<@Nullable Object[]> rows = source.sketch(place.known(), origin, execution);
    WriteSketch sketch = new WriteSketch(change, footprint, origin, execution);
    List<Write> writes = inserts ? sketch.inserts(rows) : sketch.changes(rows, keysGot(reads));
    writes.stream().filter(write -> !WriteSketch.isKnown(write)).forEach(sketch::requireKey);
    boolean held =
        execution.settings().writeOptions().grouping() == WriteOptions.Grouping.TRANSACTION;
    Footprint guarded = held ? footprint.readingAssigned() : footprint;
    Changes changes =
        writes.stream().allMatch(WriteSketch::isKnown)
            ? new Changes().with(change.table(), writes, guarded, Meter.NONE)
            : new Changes()
                .withUnchecked(
                    change.table(), sketch.typed(writes, place.known()), guarded, Meter.NONE);

    List<String> notes = new ArrayList<>();
    if (!(source instanceof ValuesOperator) && !reads.isEmpty()) {
      notes.add(
          keysGot(reads).isEmpty()
              ? "This is for one row of %s. %s".formatted(origin, grouping())
              : "Written only if %s finds the item, and it matches.".formatted(origin));
    }
    if (changes.steps().stream().anyMatch(item -> !item.expected().isEmpty() && !item.fillsGap())) {
      notes.add(
          "The condition fails if an attribute has changed since it was read; one that was absent is tested with attribute_not_exists.");
    }
    if (changes.steps().stream().anyMatch(item -> new ItemChangeRequest(item).needsReread())) {
      notes.add(
          "The condition cannot hold every attribute, so a read just before checks the rest.");
    }
    if (!changes.moves().isEmpty()) {
      notes.add("A change of key copies all of the item's attributes.");
    }
    if (held) {
      notes.add("Sent at COMMIT, in one TransactWriteItems with any other writes.");
    }
    GuardRequests guards = new GuardRequests(change.table(), changes, place);
    return Stream.concat(guards.reads().stream(), steps(guards, held, notes).stream()).toList();
  }

  /** Names the steps that give the rows. Of an index's read and its fetch, that is the fetch. */
  private String origin(Map<Integer, RequestStep> reads) {
    Access only = onlyRead();
    return RequestSource.name(
        only != null && only.fetches() != null && reads.size() == 2
            ? List.of(Iterables.getLast(reads.keySet()))
            : reads.keySet());
  }

  /** The read that gives the rows, if nothing but a select list comes after it. */
  private @Nullable Access onlyRead() {
    PlanStep step = read;
    while (step.id() instanceof ProjectOperator) {
      step = step.inputs().get(0);
    }
    return step.access();
  }

  private String grouping() {
    return execution.settings().is(Setting.TRANSACTIONS)
        ? "The writes of 2 to 100 items go in one TransactWriteItems, and more are sent without one."
        : "Each row is written without a transaction.";
  }

  private List<RequestStep> steps(GuardRequests guards, boolean held, List<String> notes) {
    Changes changes = guards.changes();
    notes.addAll(guards.notes());
    Table table = change.table();
    List<ItemChange> items = guards.items();
    // Asking the store would send a request, so a compatible server is taken to have them.
    boolean transactions = execution.settings().is(Setting.TRANSACTIONS);
    boolean atomic = items.size() == 1 || (transactions && WriteRequests.fitTransaction(items));
    List<RequestStep> steps = new ArrayList<>();
    if (held || !atomic) {
      List<List<Value>> keys =
          Lists.transform(WriteRequests.inserts(changes.steps()), ItemChange::key);
      steps.add(
          step(
              ReadRequests.gets(table, keys, WriteRequests.keyCheck(Meter.NONE)),
              List.of("Checks that the new keys are free.")));
      steps.add(guards.check());
    }
    if (items.size() == 1 && items.get(0).isIdle()) {
      // It only checks its item, which takes a request only beside a transaction's other writes.
      ApiRequest.ItemWrite check = new ItemChangeRequest(items.get(0)).request();
      steps.add(
          step(held ? List.of(new ApiRequest.TransactWrite(List.of(check))) : List.of(), notes));
    } else if (atomic) {
      steps.add(step(List.of(WriteRequests.atomic(items)), notes));
    } else {
      String lack =
          held
              ? "No transaction can hold these writes, so DynamoDB would refuse the statement until autocommit is on."
              : "These writes are not atomic.";
      steps.add(
          step(
              table.uniqueKeys().isEmpty()
                  ? WriteRequests.nonAtomic(changes, transactions)
                  : guards.nonAtomic(),
              Lists.asList(lack, notes.toArray(String[]::new))));
    }
    return steps.stream().filter(step -> !step.requests().isEmpty()).toList();
  }

  private RequestStep step(List<? extends ApiRequest> requests, List<String> notes) {
    Table table = change.table();
    return new RequestStep(table, table.primary(), List.copyOf(requests), notes, List.of());
  }

  /** The keys of the items to change, where gets of known keys are all that the write reads. */
  private List<Map<String, Value>> keysGot(Map<Integer, RequestStep> reads) {
    Access only = onlyRead();
    if (change instanceof TableChange.Insert
        || reads.size() != 1
        || only == null
        || only.type() != Access.Type.GET) {
      return List.of();
    }
    return reads.values().iterator().next().requests().stream()
        .flatMap(request -> ((ApiRequest.Get) request).keys().stream())
        .toList();
  }
}
