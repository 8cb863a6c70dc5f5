package io.keyway.planner.run.operator;

import org.jspecify.annotations.Nullable;

/** An aggregate function's state for one group. */
interface Accumulator {
  void add(@Nullable Object[] row);

  /** The value so far. More rows may follow. */
  @Nullable Object result();

  /** An accumulator that can take over what another has gathered from later rows. */
  interface Mergeable extends Accumulator {
    /** All that it has gathered, as one cell. */
    @Nullable Object state();

    void merge(@Nullable Object state);
  }

  /** An accumulator that can also remove rows, oldest first, for a moving window frame. */
  interface Sliding extends Accumulator {
    void removeOldest(@Nullable Object[] row);
  }
}
