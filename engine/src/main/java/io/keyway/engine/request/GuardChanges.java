package io.keyway.engine.request;

import io.keyway.engine.model.Index;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.UniqueKey;
import io.keyway.engine.model.Value;
import io.keyway.engine.store.Consistency;
import io.keyway.engine.store.Filter;
import io.keyway.engine.store.Meter;
import io.keyway.engine.store.ReadOptions;
import io.keyway.engine.store.Selection;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out the guards that must be written together with some items. The unique values that an
 * item had are those that its change expects, so a guard is never written for an item that has
 * changed.
 */
public final class GuardChanges {
  private GuardChanges() {}

  public static boolean areNeeded(Collection<ItemChange> changes) {
    for (ItemChange change : changes) {
      if (!change.table().uniqueKeys().isEmpty()) {
        return true;
      }
    }
    return false;
  }

  /**
   * Makes a change expect the values of each unique key that it may alter.
   *
   * @param assigned null if it replaces or deletes the whole item
   */
  static void expectValues(
      Table table,
      @Nullable Item before,
      @Nullable Set<String> assigned,
      Map<String, Optional<Value>> expected) {
    for (Index key : table.uniqueKeys()) {
      if (assigned == null || !Collections.disjoint(key.key(), assigned)) {
        for (String name : key.key()) {
          if (!table.primary().isKey(name)) {
            expected.put(name, Optional.ofNullable(before == null ? null : before.get(name)));
          }
        }
      }
    }
  }

  /** Whether a change replaces an item that must be read first, for the values that it gives up. */
  public static boolean needsRead(ItemChange change) {
    return change.presence() == ItemChange.Presence.EITHER
        && change.expected().isEmpty()
        && !change.table().uniqueKeys().isEmpty();
  }

  /** Such a change once its item, or the lack of one, has been read. */
  public static ItemChange replacing(ItemChange change, @Nullable Item stored) {
    Map<String, Optional<Value>> expected = new LinkedHashMap<>();
    expectValues(change.table(), stored, null, expected);
    return new ItemChange(
        change.table(),
        change.key(),
        stored == null ? ItemChange.Presence.EITHER : ItemChange.Presence.PRESENT,
        expected,
        change.after(),
        null,
        change.rows(),
        change.meter());
  }

  /** How an item is read for its unique values. */
  public static ReadOptions valueCheck(Table table, Meter meter) {
    Set<String> names = new LinkedHashSet<>();
    table.uniqueKeys().forEach(key -> names.addAll(key.key()));
    return new ReadOptions(Consistency.STRONG, meter)
        .with(new Selection(names, Filter.EVERYTHING, 1, 1, true));
  }

  public static List<GuardChange> of(Collection<ItemChange> changes) {
    return of(changes, UniqueKey.ALL_KNOWN);
  }

  /**
   * The guards that differ once all of the changes are made. Throws DUPLICATE_KEY if the changes
   * themselves leave two items with one value.
   *
   * @param standIns as for {@link UniqueKey#guardFor}
   */
  public static List<GuardChange> of(
      Collection<ItemChange> changes, Function<Value, @Nullable String> standIns) {
    Map<String, List<UniqueKey>> keys = new HashMap<>();
    Map<ItemChange.Place, GuardChange> guards = new LinkedHashMap<>();
    for (ItemChange change : changes) {
      for (UniqueKey key :
          keys.computeIfAbsent(change.table().name(), name -> UniqueKey.allOf(change.table()))) {
        if (change.assigned() != null
            && Collections.disjoint(key.index().key(), change.assigned())) {
          continue;
        }
        Item after = change.after();
        String old =
            change.presence() == ItemChange.Presence.PRESENT
                ? key.guardOf(name -> valueBefore(change, name), standIns)
                : null;
        String id = after == null ? null : key.guardOf(after::get, standIns);
        if (old != null) {
          add(guards, new GuardChange(key, old, change.key(), null, change.meter()));
        }
        if (id != null) {
          add(guards, new GuardChange(key, id, null, change, change.meter()));
        }
      }
    }
    return guards.values().stream().filter(guard -> !stays(guard)).toList();
  }

  private static boolean stays(GuardChange guard) {
    ItemChange to = guard.to();
    return to != null && to.key().equals(guard.from());
  }

  private static @Nullable Value valueBefore(ItemChange change, String name) {
    int position = change.table().primary().key().indexOf(name);
    return position >= 0
        ? change.key().get(position)
        : change.expected().getOrDefault(name, Optional.empty()).orElse(null);
  }

  private static void add(Map<ItemChange.Place, GuardChange> guards, GuardChange next) {
    guards.merge(next.place(), next, GuardChanges::combined);
  }

  private static GuardChange combined(GuardChange first, GuardChange next) {
    ItemChange taker = first.to();
    if (taker != null && next.to() != null) {
      throw next.duplicate(taker.key());
    }
    return new GuardChange(
        first.key(),
        first.id(),
        first.from() == null ? next.from() : first.from(),
        taker == null ? next.to() : taker,
        next.meter());
  }

  /** The changes, and after them the writes of their guards. */
  public static List<ItemChange> and(
      Collection<ItemChange> changes, Collection<GuardChange> guards) {
    return Stream.concat(changes.stream(), guards.stream().map(GuardChange::write)).toList();
  }

  /** The guards that are taken, and that none of the changed items gives up. */
  public static List<GuardChange> claims(Collection<GuardChange> guards) {
    return guards.stream().filter(guard -> guard.from() == null).toList();
  }
}
