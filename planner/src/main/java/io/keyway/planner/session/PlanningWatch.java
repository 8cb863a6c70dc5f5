package io.keyway.planner.session;

import io.keyway.engine.store.Cancellation;
import io.keyway.engine.store.HeapReserve;
import io.keyway.planner.sql.parse.StatementShape;
import org.jspecify.annotations.Nullable;

/**
 * The check that runs while a statement is planned. Besides the statement's own, it stops planning
 * that is about to fill the heap.
 */
final class PlanningWatch implements Runnable {
  private static final int STEPS_PER_CHECK = 256;

  /** About what planning keeps for each of its steps. */
  private static final long STEP_BYTES = 100;

  private final @Nullable Runnable statement = Cancellation.current();
  private final HeapReserve reserve = new HeapReserve();
  private long steps;

  @Override
  public void run() {
    if (++steps % STEPS_PER_CHECK != 0) {
      return;
    }
    if (statement != null) {
      statement.run();
    }
    if (!reserve.allows(steps * STEP_BYTES)) {
      throw StatementShape.tooLargeForHeap();
    }
  }
}
