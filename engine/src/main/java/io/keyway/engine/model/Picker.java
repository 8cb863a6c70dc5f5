package io.keyway.engine.model;

import org.jspecify.annotations.Nullable;

/** Reads some of an item's attributes into the cells of a row. Threads may share it. */
public interface Picker {
  /**
   * Sets the cells of the attributes that are present. It may spare the wrapping: see {@link
   * Value#of}.
   *
   * @return false, with nothing done, if the item is laid out otherwise than the one that made it
   */
  boolean pick(Item item, @Nullable Object[] row);
}
