package io.keyway.engine.dynamo;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import io.keyway.engine.model.GuardTable;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.UniqueKey;
import io.keyway.engine.model.Value;
import io.keyway.engine.request.Changes;
import io.keyway.engine.request.GuardChange;
import io.keyway.engine.request.GuardChanges;
import io.keyway.engine.request.ItemChange;
import io.keyway.engine.store.Consistency;
import io.keyway.engine.store.Footprint;
import io.keyway.engine.store.Meter;
import io.keyway.engine.store.ReadOptions;
import io.keyway.engine.store.Write;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Writes items and their guards in one transaction. TTL and other programs change items and leave
 * their guards, so a guard alone refuses nothing: its item is read, and a stale guard is removed.
 */
final class GuardedWriter {
  /** How often a transaction is sent while others keep changing its guards. */
  private static final int ATTEMPTS = 4;

  private final Writer writer;
  private final Reader reader;
  private final CapacityRecorder recorder;

  GuardedWriter(Writer writer, Reader reader, CapacityRecorder recorder) {
    this.writer = writer;
    this.reader = reader;
    this.recorder = recorder;
  }

  /** Reads the items that UPSERT replaces, since their unique values must be given up. */
  Changes afterReading(Table table, Changes changes, Meter watch) {
    if (table.uniqueKeys().isEmpty()) {
      return changes;
    }
    List<ItemChange> puts =
        changes.steps().stream()
            .filter(
                change ->
                    change.table().name().equals(table.name()) && GuardChanges.needsRead(change))
            .toList();
    Map<List<Value>, Item> stored =
        reader.getAll(
            table,
            Lists.transform(puts, ItemChange::key),
            GuardChanges.valueCheck(table, new UnpricedMeter(watch)));
    return changes.replacing(
        puts.stream().map(put -> GuardChanges.replacing(put, stored.get(put.key()))).toList());
  }

  /**
   * The changes and the writes of their guards. Refuses guards that no transaction can be sent for.
   */
  List<ItemChange> withGuards(Collection<ItemChange> changes) {
    return GuardChanges.and(changes, guardsOf(changes));
  }

  private List<GuardChange> guardsOf(Collection<ItemChange> changes) {
    List<GuardChange> guards = GuardChanges.of(changes);
    if (!guards.isEmpty()) {
      requireTransactions(guards.get(0).key());
    }
    return guards;
  }

  void requireTransactions(UniqueKey key) {
    if (!writer.hasTransactions()) {
      throw new KeywayException(
          SqlState.NOT_SUPPORTED,
          "Unique constraint %s of %s needs transactions, and %s. Nothing was written. Use transactions, or do without the constraint."
              .formatted(key.index().name(), key.table().name(), writer.lackOfTransactions()));
    }
  }

  /**
   * As {@link Writer#send}. It first takes each guard to be as its items imply, which needs no
   * read.
   */
  Writer.Receipt send(List<ItemChange> changes, Meter meter) {
    List<GuardChange> wanted = guardsOf(changes);
    List<GuardChange> guards = wanted;
    for (int attempt = 1; ; attempt++) {
      AtomicReference<@Nullable ItemChange> refused = new AtomicReference<>();
      try {
        return writer.sendAsGiven(GuardChanges.and(changes, guards), meter, refused::set);
      } catch (KeywayException e) {
        ItemChange failed = refused.get();
        if (failed == null || !GuardTable.isNameOfOne(failed.table().name())) {
          throw e;
        }
        guards = asStored(wanted, meter);
        if (attempt == ATTEMPTS) {
          throw new KeywayException(
              SqlState.CONFLICT,
              "Other clients keep changing the unique values that %s needs."
                  .formatted(changes.get(0).subject()),
              e);
        }
      }
    }
  }

  /**
   * Throws DUPLICATE_KEY if a stored item keeps a value that the changes take. Writes no item.
   *
   * @param checked earlier changes of the same transaction, whose values need no second look
   */
  void requireFree(Collection<ItemChange> changes, Collection<ItemChange> checked, Meter watch) {
    if (GuardChanges.areNeeded(changes)) {
      Set<ItemChange.Place> known =
          GuardChanges.claims(GuardChanges.of(checked)).stream()
              .map(GuardChange::place)
              .collect(toSet());
      asStored(
          GuardChanges.claims(guardsOf(changes)).stream()
              .filter(claim -> !known.contains(claim.place()))
              .toList(),
          watch);
    }
  }

  /** Reads the guards, and returns the changes that they need as they are. */
  private List<GuardChange> asStored(List<GuardChange> wanted, Meter watch) {
    Map<ItemChange.Place, List<Value>> holders = holders(wanted, watch);
    List<GuardChange> needed = new ArrayList<>();
    for (GuardChange guard : wanted) {
      List<Value> holder = holders.get(guard.place());
      ItemChange to = guard.to();
      if (to == null) {
        // An item that another program wrote may have no guard, or share its value.
        if (Objects.equals(holder, guard.from())) {
          needed.add(guard);
        }
      } else if (holder == null || holder.equals(guard.from()) || holder.equals(to.key())) {
        needed.add(guard.heldBy(holder));
      } else if (isHeld(guard.key(), guard.id(), holder, watch)) {
        throw guard.duplicate(holder);
      } else {
        needed.add(guard.heldBy(null));
      }
    }
    return needed;
  }

  private Map<ItemChange.Place, List<Value>> holders(List<GuardChange> guards, Meter watch) {
    Map<ItemChange.Place, List<Value>> holders = new HashMap<>();
    ReadOptions latest = new ReadOptions(Consistency.STRONG, new UnpricedMeter(watch));
    for (List<GuardChange> own :
        guards.stream().collect(groupingBy(guard -> guard.place().table())).values()) {
      Table table = GuardTable.of(own.get(0).key().table());
      reader
          .getAll(table, Lists.transform(own, guard -> guard.place().key()), latest)
          .forEach(
              (key, guard) ->
                  holders.put(new ItemChange.Place(table.name(), key), GuardTable.holder(guard)));
    }
    return holders;
  }

  /**
   * Whether the item that a guard names has the guard's value. If it has not, the guard is removed,
   * in a transaction that fails if either has changed since it was read.
   */
  boolean isHeld(UniqueKey key, String id, List<Value> holder, Meter watch) {
    Table table = key.table();
    Meter unpriced = new UnpricedMeter(watch);
    Item item = reader.get(table, holder, new ReadOptions(Consistency.STRONG, unpriced));
    if (id.equals(key.guardOf(item))) {
      return true;
    }
    ItemChange unchanged =
        item == null
            ? new ItemChange(
                table, holder, ItemChange.Presence.ABSENT, Map.of(), null, null, 0, unpriced)
            : ItemChange.of(
                table,
                new Write.Update(item, item),
                new Footprint(Set.copyOf(key.index().key()), Set.of()),
                unpriced);
    ItemChange removal = new GuardChange(key, id, holder, null, unpriced).write();
    try {
      Writer.Receipt receipt =
          writer.sendAsGiven(List.of(removal, unchanged), watch, refused -> {});
      recorder.write(receipt.changes(), receipt.consumed(), true);
    } catch (KeywayException e) {
      // The write that follows has its own condition on the guard, and will find what changed.
      if (e.state() != SqlState.CONFLICT && e.state() != SqlState.OUTCOME_UNKNOWN) {
        throw e;
      }
    }
    return false;
  }
}
