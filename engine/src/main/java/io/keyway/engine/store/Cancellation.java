package io.keyway.engine.store;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets code far below a statement, such as Calcite's callbacks or a wait for a lock, see that the
 * statement on its thread was cancelled or has timed out.
 */
public final class Cancellation {
  private static final ThreadLocal<@Nullable Runnable> CHECK = new ThreadLocal<>();

  private Cancellation() {}

  /** Does work, during which {@link #check} runs a check that throws to stop it. */
  public static <T> T during(@Nullable Runnable check, Supplier<T> work) {
    Runnable outer = CHECK.get();
    CHECK.set(check);
    try {
      return work.get();
    } finally {
      CHECK.set(outer);
    }
  }

  /** This thread's check, to hand to another that works for the same statement. */
  public static @Nullable Runnable current() {
    return CHECK.get();
  }

  public static void check() {
    Runnable check = CHECK.get();
    if (check != null) {
      check.run();
    }
  }
}
