package io.keyway.engine.request;

import io.keyway.engine.model.Index;
import io.keyway.engine.model.IndexShape;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.ItemRules;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.Value;
import io.keyway.engine.store.Footprint;
import io.keyway.engine.store.Meter;
import io.keyway.engine.store.Write;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes that are checked but not yet sent, as one {@link ItemChange} for each item. */
public final class Changes {
  private static final String TOO_WIDE =
      "The write to %s involves more attributes than DynamoDB's expressions hold, so some are checked by a read just before it. Another client's change to those, between that read and the write, would be overwritten.";

  private final Map<ItemChange.Place, ItemChange> byItem;
  private final List<Move> moves = new ArrayList<>();

  public Changes() {
    this(Map.of());
  }

  private Changes(Map<ItemChange.Place, ItemChange> byItem) {
    this.byItem = new LinkedHashMap<>(byItem);
  }

  /** A copy with one statement's writes added. Refuses what the table's rules or DynamoDB would. */
  public Changes with(Table table, List<Write> writes, Footprint footprint, Meter meter) {
    ItemRules rules = new ItemRules(table);
    for (Write write : writes) {
      Item after = write.after();
      if (after != null) {
        rules.check(write.before(), after);
      }
    }
    return withUnchecked(table, writes, footprint, meter);
  }

  /** The same for items that are only shown, and may hold stand-ins for unknown values. */
  public Changes withUnchecked(Table table, List<Write> writes, Footprint footprint, Meter meter) {
    boolean warned = false;
    boolean moving =
        writes.stream().anyMatch(Write.Delete.class::isInstance)
            && writes.stream().anyMatch(Write.Insert.class::isInstance);
    Changes more = new Changes(byItem);
    Queue<ItemChange> leaving = new ArrayDeque<>();
    for (Write write : writes) {
      // An item that changes its key is copied whole, so none of its attributes may have changed.
      boolean leaves = moving && write.after() == null;
      ItemChange change =
          ItemChange.of(table, write, leaves ? Footprint.UNKNOWN : footprint, meter);
      ItemChange merged = more.add(change);
      if (!warned
          && merged.presence() == ItemChange.Presence.PRESENT
          && new ItemChangeRequest(merged).needsReread()) {
        warned = true;
        meter.warn(TOO_WIDE.formatted(table.name()));
      }
      if (leaves) {
        leaving.add(change);
      } else if (write instanceof Write.Insert && !leaving.isEmpty()) {
        more.moves.add(new Move(leaving.remove(), change));
      }
    }
    return more;
  }

  /** Returns the item's change, with any earlier one merged in. */
  private ItemChange add(ItemChange change) {
    ItemChange earlier = byItem.get(change.place());
    if (earlier != null
        && earlier.after() != null
        && change.presence() == ItemChange.Presence.ABSENT) {
      throw change.duplicate();
    }
    ItemChange merged = earlier == null ? change : earlier.then(change);
    byItem.put(change.place(), merged);
    return merged;
  }

  /** A copy in which these take the place of their items' changes. */
  public Changes replacing(List<ItemChange> changes) {
    Changes copy = new Changes(byItem);
    copy.moves.addAll(moves);
    changes.forEach(change -> copy.byItem.put(change.place(), change));
    return copy;
  }

  public List<ItemChange> steps() {
    return List.copyOf(byItem.values());
  }

  public @Nullable ItemChange at(Table table, List<Value> key) {
    return byItem.isEmpty() ? null : byItem.get(new ItemChange.Place(table.name(), key));
  }

  /** The last statement's items that change their key. */
  public List<Move> moves() {
    return moves;
  }

  /** The changes that are not part of a move. */
  public List<ItemChange> stationary() {
    Set<ItemChange.Place> moved = new HashSet<>();
    moves.forEach(move -> Collections.addAll(moved, move.from().place(), move.to().place()));
    return byItem.values().stream().filter(change -> !moved.contains(change.place())).toList();
  }

  /** The entries that an index has for the changed items, once these changes are applied. */
  public List<Item> entries(Table table, Index index) {
    if (byItem.isEmpty()) {
      return List.of();
    }
    IndexShape shape = new IndexShape(table, index);
    return byItem.values().stream()
        .filter(change -> change.table().name().equals(table.name()))
        .map(change -> shape.entry(change.after()))
        .filter(Objects::nonNull)
        .toList();
  }
}
