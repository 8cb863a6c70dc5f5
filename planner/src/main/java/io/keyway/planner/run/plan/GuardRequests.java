package io.keyway.planner.run.plan;

import com.google.common.collect.Lists;
import io.keyway.engine.model.GuardTable;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.Value;
import io.keyway.engine.request.ApiRequest;
import io.keyway.engine.request.Changes;
import io.keyway.engine.request.GuardChange;
import io.keyway.engine.request.GuardChanges;
import io.keyway.engine.request.GuardedRounds;
import io.keyway.engine.request.ItemChange;
import io.keyway.engine.request.ReadRequests;
import io.keyway.engine.request.WriteRequests;
import io.keyway.engine.store.Consistency;
import io.keyway.engine.store.Meter;
import io.keyway.engine.store.ReadOptions;
import io.keyway.planner.run.explain.RequestSource;
import io.keyway.planner.run.explain.RequestStep;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a table's UNIQUE constraints add to the requests of a write. For most tables that is
 * nothing.
 */
final class GuardRequests {
  private final Table table;
  private final Function<Value, @Nullable String> standIns;
  private final List<ItemChange> puts;
  private final Changes changes;
  private final List<GuardChange> guards;

  /** The item of an UPSERT is shown as a new one. */
  GuardRequests(Table table, Changes unread, RequestSource.Place place) {
    this.table = table;
    standIns = place.known()::marksOf;
    puts = unread.steps().stream().filter(GuardChanges::needsRead).toList();
    changes =
        unread.replacing(puts.stream().map(put -> GuardChanges.replacing(put, null)).toList());
    guards = GuardChanges.of(changes.steps(), standIns);
  }

  /** The changes of the table's own items. */
  Changes changes() {
    return changes;
  }

  /** Those, and the changes of their guards. */
  List<ItemChange> items() {
    return GuardChanges.and(changes.steps(), guards);
  }

  /** The read of the items that an UPSERT replaces, if there is one. */
  List<RequestStep> reads() {
    if (puts.isEmpty()) {
      return List.of();
    }
    List<List<Value>> keys = Lists.transform(puts, ItemChange::key);
    return List.of(
        step(
            table,
            ReadRequests.gets(table, keys, GuardChanges.valueCheck(table, Meter.NONE)),
            "Reads the unique values that the items give up."));
  }

  /** The read of the guards, for where a failed condition would come too late. */
  RequestStep check() {
    Table guardTable = GuardTable.of(table);
    List<List<Value>> keys =
        Lists.transform(GuardChanges.claims(guards), claim -> claim.place().key());
    return step(
        guardTable,
        ReadRequests.gets(guardTable, keys, new ReadOptions(Consistency.STRONG, Meter.NONE)),
        "Checks that the unique values are free.");
  }

  List<ApiRequest> nonAtomic() {
    return GuardedRounds.of(changes.stationary(), changes.moves(), standIns).stream()
        .flatMap(List::stream)
        .map(group -> GuardChanges.and(group.changes(), GuardChanges.of(group.changes(), standIns)))
        .filter(items -> items.size() > 1 || !items.get(0).isIdle())
        .map(WriteRequests::atomic)
        .toList();
  }

  List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (!guards.isEmpty()) {
      notes.add(
          "A guard is written only for a unique value that changes and is not NULL. If its condition fails, the guard and its item are read.");
    }
    if (!puts.isEmpty()) {
      notes.add(
          "This is for a new item. For one that exists, the condition has the unique values that were read, and their guards are deleted.");
    }
    return notes;
  }

  private static RequestStep step(Table table, List<ApiRequest.Get> requests, String note) {
    return new RequestStep(table, table.primary(), List.copyOf(requests), List.of(note), List.of());
  }
}
