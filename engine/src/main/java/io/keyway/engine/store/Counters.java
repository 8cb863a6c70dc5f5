package io.keyway.engine.store;

import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.Sequence;
import io.keyway.engine.model.SqlState;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Where a store keeps, for each sequence, how many of its values have been reserved. */
public interface Counters {
  /**
   * A counter as it was read.
   *
   * @param revision tells this state from every other, even one with the same count
   */
  record Reading(long reserved, String revision) {}

  /** Throws {@link #gone} if the counter has been deleted. */
  Reading read(Sequence sequence);

  /** Stores a count durably, unless the counter has changed since it was read. Null if it has. */
  @Nullable Reading replace(Sequence sequence, Reading old, long reserved);

  /** Runs work that calls {@link #replace}, having first taken any lock that it would wait for. */
  default long locked(LongSupplier work) {
    return work.getAsLong();
  }

  static KeywayException gone(Sequence sequence) {
    return new KeywayException(
        SqlState.CONFLICT,
        "Sequence %s has been changed or dropped meanwhile. Run the statement, or its transaction, again."
            .formatted(sequence.name()));
  }
}
