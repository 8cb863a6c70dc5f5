package io.keyway.engine.request;

import static java.util.Objects.requireNonNull;

import io.keyway.engine.model.GuardTable;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.UniqueKey;
import io.keyway.engine.model.Value;
import io.keyway.engine.store.Meter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One unique value that passes from one item to another.
 *
 * @param id that of the value's guard
 * @param from the key of the item that gives it up; null if none does
 * @param to the change of the item that takes it; null if none does
 */
public record GuardChange(
    UniqueKey key, String id, @Nullable List<Value> from, @Nullable ItemChange to, Meter meter) {

  /** Where the guard is. */
  public ItemChange.Place place() {
    return new ItemChange.Place(key.table().name() + GuardTable.SUFFIX, GuardTable.key(id));
  }

  /** The write of the guard, on condition that it names the item that gives the value up. */
  public ItemChange write() {
    Table guards = GuardTable.of(key.table());
    Item after = to == null ? null : GuardTable.guard(id, to.key());
    if (from == null) {
      return new ItemChange(
          guards, GuardTable.key(id), ItemChange.Presence.ABSENT, Map.of(), after, null, 0, meter);
    }
    Map<String, Optional<Value>> expected = new LinkedHashMap<>();
    GuardTable.guard(id, from)
        .attributes()
        .forEach((name, value) -> expected.put(name, Optional.of(value)));
    expected.remove(GuardTable.ID);
    return new ItemChange(
        guards, GuardTable.key(id), ItemChange.Presence.PRESENT, expected, after, null, 0, meter);
  }

  /** The same change, of a guard that was found to name this item, or to be absent. */
  public GuardChange heldBy(@Nullable List<Value> holder) {
    return new GuardChange(key, id, holder, to, meter);
  }

  /** The failure of taking the value while the item with this key keeps it. */
  public KeywayException duplicate(List<Value> holder) {
    return key.duplicate(requireNonNull(requireNonNull(to).after()), holder);
  }
}
