package io.keyway.planner.run.plan;

import static java.util.Objects.requireNonNull;

import io.keyway.engine.model.Capacity;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Limits;
import io.keyway.engine.model.Table;
import io.keyway.engine.request.ApiRequest;
import io.keyway.engine.request.KeySpan;
import io.keyway.engine.request.ReadRequests;
import io.keyway.engine.store.Consistency;
import io.keyway.engine.store.KeyRange;
import io.keyway.engine.store.Meter;
import io.keyway.engine.store.ReadOptions;
import io.keyway.engine.store.Statistics;
import io.keyway.engine.store.WriteOptions;
import io.keyway.planner.api.Setting;
import io.keyway.planner.api.Settings;
import io.keyway.planner.rules.index.CostModel;
import io.keyway.planner.run.explain.Access;
import io.keyway.planner.run.explain.KnownValues;
import io.keyway.planner.run.explain.PlanStep;
import io.keyway.planner.run.explain.RequestStep;
import io.keyway.planner.run.explain.StandIn;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.usage.WriteShape;
import io.keyway.planner.sql.ast.Name;
import java.util.ArrayList;
import java.util.List;

/** EXPLAIN's rows for a change: each table and index that it may touch, and at what cost. */
final class WriteSteps {
  private WriteSteps() {}

  static List<PlanStep> of(TableChange change, double items, Execution execution) {
    Table table = change.table();
    List<PlanStep> steps = new ArrayList<>();
    EqualKeys.Search search = change.keySearch(execution.snapshot());
    if (search != EqualKeys.Search.NONE) {
      steps.add(searchStep(table, search, items, execution));
    }
    GuardSteps guards = new GuardSteps(change, items, execution);
    boolean transactional = guards.areWritten() || isTransaction(change, items, execution);
    for (Index index : table.allIndexes()) {
      WriteShape.Effect effect = change.shape().effect(table, index);
      if (effect != WriteShape.Effect.NONE) {
        Statistics statistics = execution.store().statistics(table, index);
        double units =
            items
                * (effect == WriteShape.Effect.MOVES ? 2 : 1)
                * Capacity.writeFactor(index, transactional)
                * Capacity.write(statistics.bytes() / Math.max(1, statistics.items()));
        String name =
            Name.display(table.name())
                + (index.kind() == Index.Kind.TABLE ? "" : "." + Name.display(index.name()));
        Access access =
            new Access(
                Access.Type.WRITE,
                table,
                index,
                null,
                null,
                items,
                units,
                note(change.shape(), effect, index)
                    + (Capacity.writeFactor(index, transactional) > 1
                        ? " A transaction of several items doubles that."
                        : ""),
                null);
        steps.add(PlanStep.of(index, "Write " + name, access));
      }
    }
    steps.addAll(guards.steps());
    return steps;
  }

  /** Whether the statement's own items are likely to be sent as TransactWriteItems. */
  private static boolean isTransaction(TableChange change, double items, Execution execution) {
    Table table = change.table();
    Settings settings = execution.settings();
    Statistics size = execution.store().statistics(table, table.primary());
    long count = Math.round(items);
    boolean fits =
        settings.writeOptions().grouping() == WriteOptions.Grouping.TRANSACTION
            || Limits.fitsTransaction(count, (long) (items * CostModel.entryBytes(size)));
    return settings.is(Setting.TRANSACTIONS)
        && ((count > 1 && fits)
            || change.shape().effect(table, table.primary()) == WriteShape.Effect.MOVES);
  }

  private static PlanStep searchStep(
      Table table, EqualKeys.Search search, double items, Execution execution) {
    Statistics statistics = execution.store().statistics(table, table.primary());
    boolean scans = search == EqualKeys.Search.SCAN;
    double share =
        scans ? 1 : Math.min(1, items / (double) Math.max(1, statistics.partitionKeys()));
    Access access =
        new Access(
            scans ? Access.Type.SCAN : Access.Type.QUERY,
            table,
            table.primary(),
            null,
            null,
            share * (double) statistics.items(),
            Capacity.read((long) (share * (double) statistics.bytes()), true),
            "Its key may hold mixed spellings of a date, so it is searched for a key equal to each new one.",
            "date spelling");
    return PlanStep.of(search, "Search " + Name.display(table.name()) + " for equal keys", access)
        .withRequests(place -> List.of(searchRequest(table, scans, place.known())));
  }

  private static RequestStep searchRequest(Table table, boolean scans, KnownValues known) {
    ReadOptions options =
        new ReadOptions(Consistency.STRONG, Meter.NONE).with(EqualKeys.keysOnly(table));
    Column partition = requireNonNull(table.column(table.primary().partitionKey().get(0)));
    StandIn key = StandIn.of("the new " + Name.display(partition.name()));
    KeyRange range =
        new KeyRange(
            List.of(known.typed(key, partition.type())),
            List.of(),
            new KeyRange.Bound(StandIn.of("a day before the new date").value(), true),
            new KeyRange.Bound(StandIn.of("two days after it").value(), true));
    ApiRequest request =
        scans
            ? ReadRequests.scan(table, table.primary(), options)
            : ReadRequests.query(new KeySpan(table, table.primary(), range), false, options);
    return new RequestStep(
        table,
        table.primary(),
        List.of(requireNonNull(request)),
        List.of(
            "Looks for each new key in another spelling of its date.",
            scans ? "Sent once." : "Sent for each key, in each of ISO-8601's two formats."),
        List.of("Write under the stored spelling, if there is one"));
  }

  private static String note(WriteShape write, WriteShape.Effect effect, Index index) {
    if (effect == WriteShape.Effect.MOVES) {
      return "A changed key has the cost of two writes: a delete and a put.";
    }
    if (index.kind() == Index.Kind.TABLE) {
      return "Each item has the cost of one write.";
    }
    return write.kind() == WriteShape.Kind.UPDATE
        ? "It projects a column that is set, at the cost of one write."
        : "Each item that has its key has the cost of one more write.";
  }
}
