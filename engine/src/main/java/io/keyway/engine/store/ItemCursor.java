package io.keyway.engine.store;

import io.keyway.engine.model.Item;
import org.jspecify.annotations.Nullable;

/** Items, read as they are asked for. */
public interface ItemCursor extends AutoCloseable {
  /** The next item, or null at the end. */
  @Nullable Item next();

  /** The same, but the item may be valid only until the cursor moves, which spares a copy. */
  default @Nullable Item lend() {
    return next();
  }

  @Override
  void close();
}
