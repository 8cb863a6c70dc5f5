package io.keyway.engine.request;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.ItemRules;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.Sizes;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.Value;
import io.keyway.engine.model.Wording;
import io.keyway.engine.store.Footprint;
import io.keyway.engine.store.Meter;
import io.keyway.engine.store.Write;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A conditional write of one item: the change to make, and the optimistic lock that guards it.
 *
 * @param expected the values that attributes must still have; empty for one that must be absent
 * @param after the item afterwards; null to delete it
 * @param assigned the only attributes to write; null to write all of {@code after}
 * @param rows how many of its statement's rows the change stands for
 */
public record ItemChange(
    Table table,
    List<Value> key,
    Presence presence,
    Map<String, Optional<Value>> expected,
    @Nullable Item after,
    @Nullable Set<String> assigned,
    int rows,
    Meter meter) {

  /** Whether the item must exist beforehand. */
  public enum Presence {
    EITHER,
    ABSENT,
    PRESENT
  }

  /** Identifies an item, by its table and key. */
  public record Place(String table, List<Value> key) {}

  public static ItemChange of(Table table, Write write, Footprint footprint, Meter meter) {
    if (write instanceof Write.Insert insert && footprint.merges()) {
      Map<String, Optional<Value>> noKey = Map.of(table.primary().key().get(0), Optional.empty());
      return new ItemChange(
          table, table.keyOf(insert.item()), Presence.ABSENT, noKey, insert.item(), null, 1, meter);
    }
    if (write instanceof Write.Insert insert) {
      return whole(table, Presence.ABSENT, insert.item(), meter);
    }
    if (write instanceof Write.Put put) {
      return whole(table, Presence.EITHER, put.item(), meter);
    }
    Item before = requireNonNull(write.before());
    Item after = write.after();
    Set<String> read = footprint.read();
    Map<String, Optional<Value>> expected = new LinkedHashMap<>();
    for (String name : read == null ? allNames(table, before) : read) {
      if (!table.primary().isKey(name)) {
        expected.put(name, Optional.ofNullable(before.get(name)));
      }
    }
    Set<String> assigned = null;
    if (after != null) {
      assigned = new LinkedHashSet<>(footprint.assigned());
      assigned.addAll(differing(before, after));
      table.primary().key().forEach(assigned::remove);
    }
    GuardChanges.expectValues(table, before, assigned, expected);
    return new ItemChange(
        table, table.keyOf(before), Presence.PRESENT, expected, after, assigned, 1, meter);
  }

  private static Set<String> differing(Item a, Item b) {
    return Sets.filter(
        Sets.union(a.attributes().keySet(), b.attributes().keySet()),
        name -> !Objects.equals(a.get(name), b.get(name)));
  }

  private static ItemChange whole(Table table, Presence presence, Item item, Meter meter) {
    return new ItemChange(table, table.keyOf(item), presence, Map.of(), item, null, 1, meter);
  }

  private static Set<String> allNames(Table table, Item item) {
    Set<String> names = new LinkedHashSet<>(item.attributes().keySet());
    table.columns().forEach(column -> names.add(column.name()));
    return names;
  }

  /** Combines this change with a later one, since a request may name each item only once. */
  public ItemChange then(ItemChange next) {
    Map<String, Optional<Value>> all = new LinkedHashMap<>(expected);
    Set<String> both = null;
    if (assigned != null) {
      Set<String> own = assigned;
      Maps.filterKeys(next.expected, name -> !own.contains(name)).forEach(all::putIfAbsent);
      both = next.assigned == null ? null : new LinkedHashSet<>(Sets.union(own, next.assigned));
    }
    return new ItemChange(
        table, key, presence, all, next.after, both, rows + next.rows, next.meter);
  }

  /** Whether it assigns only the key, to its own value, so that alone it need not be sent. */
  public boolean isIdle() {
    return assigned != null && assigned.isEmpty();
  }

  /** Whether it inserts an item because a read found none, as ON CONFLICT and MERGE do. */
  public boolean fillsGap() {
    return presence == Presence.ABSENT && !expected.isEmpty();
  }

  public Place place() {
    return new Place(table.name(), key);
  }

  /** Whether the change needs no condition, so that BatchWriteItem can carry it. */
  public boolean isPlain() {
    return expected.isEmpty()
        && (after == null ? presence != Presence.ABSENT : presence == Presence.EITHER);
  }

  /** Whether it changes what it read, as {@code n = n + 1} does; the result hides who wrote it. */
  public boolean dependsOnItself() {
    Item item = after;
    return item != null
        && assigned != null
        && assigned.stream()
            .anyMatch(
                name ->
                    expected.containsKey(name)
                        && !expected.get(name).equals(Optional.ofNullable(item.get(name))));
  }

  /** Whether a stored item already shows this change. */
  public boolean isDoneIn(@Nullable Item stored) {
    if (after == null || stored == null) {
      return after == null && stored == null;
    }
    Set<String> differing = differing(after, stored);
    return assigned == null ? differing.isEmpty() : Collections.disjoint(differing, assigned);
  }

  public int bytes() {
    return after == null ? 0 : after.size();
  }

  /** The bytes that count towards a transaction's size limit, the condition's included. */
  public long weight() {
    return bytes()
        + expected.values().stream().flatMap(Optional::stream).mapToLong(Sizes::of).sum()
        + key.stream().mapToLong(Sizes::of).sum();
  }

  /** The failure of a change that needs its key to be free. */
  public KeywayException duplicate() {
    return after == null ? conflict() : new ItemRules(table).duplicate(after);
  }

  public KeywayException conflict() {
    return new KeywayException(
        SqlState.CONFLICT, "Another client changed %s after it was read.".formatted(subject()));
  }

  /** The item and its table, for a message. */
  public String subject() {
    return "item %s of %s"
        .formatted(Wording.key(table, Item.of(RequestValues.key(table, key))), table.name());
  }
}
