package io.keyway.engine.model;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An immutable item, or the part of one that an index projects. A store may decode it lazily. */
public interface Item {
  /** The attribute of this exact name, or null when it is absent. */
  @Nullable Value get(String name);

  /** A picker for items laid out like this one. It puts attribute {@code i} in {@code cells[i]}. */
  default Picker picker(List<String> names, int[] cells) {
    Class<?> kind = getClass();
    return (item, row) -> {
      if (!kind.isInstance(item)) {
        return false;
      }
      for (int i = 0; i < cells.length; i++) {
        row[cells[i]] = item.get(names.get(i));
      }
      return true;
    };
  }

  /**
   * A test of whether an item has no attribute but these. It suits any item, and is fastest on
   * those laid out like this one. Threads may share it.
   */
  default Predicate<Item> testForOnly(Set<String> names) {
    return item -> names.containsAll(item.attributes().keySet());
  }

  Map<String, Value> attributes();

  /** The size in bytes, as DynamoDB counts it for limits and capacity. */
  int size();

  /** A copy with one attribute set, or removed if the value is null. */
  default Item with(String name, @Nullable Value value) {
    Map<String, Value> attributes = new LinkedHashMap<>(attributes());
    attributes.compute(name, (same, old) -> value);
    return of(attributes);
  }

  /** Wraps a map without copying it. The caller must not change the map afterwards. */
  static Item of(Map<String, Value> attributes) {
    return new MapItem(Collections.unmodifiableMap(attributes), Sizes.of(attributes));
  }
}
