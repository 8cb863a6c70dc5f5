package io.keyway.planner.run.operator;

import com.google.common.util.concurrent.Uninterruptibles;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.store.Capability;
import io.keyway.planner.api.RowCursor;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.expression.MemoryReservation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Reads the parts of an operator's rows, such as a scan's segments, on several threads. The
 * operators above add their work to each part as a {@link Stage}. Rows keep the parts' order. The
 * first part is read on the caller's thread alone, so that a LIMIT starts no other.
 */
final class ParallelCursor implements RowCursor {
  private static final int AHEAD = Math.min(8, 2 * Runtime.getRuntime().availableProcessors());

  /** Across a network, the wait is for replies and not for a core. */
  private static final int REQUESTS_AHEAD = 8;

  /** A part can be huge, so no more than this is held of each. Its rest is read in its turn. */
  private static final long BYTES_AHEAD =
      Math.min(8L << 20, Runtime.getRuntime().maxMemory() / 128);

  /** Opens one part, in an execution that its thread has to itself. */
  interface Part {
    RowCursor open(Execution own);
  }

  /** Gives the parts in turn, on the caller's thread. */
  interface Parts extends AutoCloseable {
    @Nullable Part next();

    @Override
    default void close() {}
  }

  /** Work on rows that needs no row of another part. */
  interface Stage {
    RowCursor apply(RowCursor rows, Execution own);
  }

  private final Parts parts;
  private final double expectedParts;
  private final Execution execution;
  private final List<Stage> stages = new ArrayList<>();
  private final Deque<Task> ahead = new ArrayDeque<>();
  private final Deque<Execution> idle = new ArrayDeque<>();
  private final boolean limited;
  private boolean whole;
  private boolean startsAlone;
  private boolean ended;
  private int taken;
  private Iterator<@Nullable Object[]> buffered = Collections.emptyIterator();
  private RowCursor rest = RowCursors.EMPTY;
  private @Nullable Execution busy;

  /** If it is {@code limited}, a LIMIT may well stop it early. */
  ParallelCursor(Parts parts, double expectedParts, boolean limited, Execution execution) {
    this.parts = parts;
    this.expectedParts = expectedParts;
    this.limited = limited;
    this.execution = execution;
  }

  /** A cursor with a part for each element of a list. */
  static <T> ParallelCursor of(
      List<T> list,
      BiFunction<T, Execution, RowCursor> open,
      boolean limited,
      Execution execution) {
    Iterator<T> left = list.iterator();
    return new ParallelCursor(
        () -> {
          if (!left.hasNext()) {
            return null;
          }
          T next = left.next();
          return own -> open.apply(next, own);
        },
        list.size(),
        limited,
        execution);
  }

  /** Whether rows that have yet to be read come in at least so many parts that take stages. */
  static boolean hasParts(RowCursor rows, int least) {
    return rows instanceof ParallelCursor parallel
        && parallel.taken == 0
        && parallel.expectedParts >= least
        && parallel.execution.allowsThreads();
  }

  /** Applies a stage to each part of the rows if they have parts, and otherwise to all at once. */
  static RowCursor staged(RowCursor rows, Execution execution, Stage stage) {
    if (!hasParts(rows, 0)) {
      return stage.apply(rows, execution);
    }
    ((ParallelCursor) rows).stages.add(stage);
    return rows;
  }

  /**
   * Keeps the first part to the caller's thread, whatever {@link #whole} says. A subquery that it
   * runs once then has the other threads to itself.
   */
  ParallelCursor startingAlone(boolean alone) {
    startsAlone = alone;
    return this;
  }

  /** Says that all the rows will be read, so that other threads may start at once. */
  static RowCursor whole(RowCursor rows) {
    if (hasParts(rows, 0)) {
      ((ParallelCursor) rows).whole = true;
    }
    return rows;
  }

  @Override
  public @Nullable Object @Nullable [] next() {
    while (true) {
      @Nullable Object[] row = buffered.hasNext() ? buffered.next() : rest.next();
      if (row != null || !nextPart()) {
        return row;
      }
    }
  }

  private boolean nextPart() {
    rest.close();
    rest = RowCursors.EMPTY;
    if (busy != null) {
      idle.push(busy);
      busy = null;
    }
    int most = mostAhead();
    taken++;
    if (most == 0) {
      Part part = ended ? null : parts.next();
      ended = part == null;
      rest = part == null ? rest : open(part, execution);
      return !ended;
    }
    while (!ended && ahead.size() < most) {
      start();
    }
    Task head = ahead.peek();
    if (head == null) {
      return false;
    }
    // Rather than wait for another thread, do what none has started.
    for (Iterator<Task> others = ahead.iterator(); others.hasNext() && head.done.getCount() > 0; ) {
      others.next().run();
    }
    Uninterruptibles.awaitUninterruptibly(head.done);
    ahead.remove();
    buffered = head.rows.iterator();
    rest = head.cursor;
    busy = head.own;
    return true;
  }

  /** What is read ahead is wasted once a LIMIT is reached, so it stays a part of what was used. */
  private int mostAhead() {
    int most = execution.store().has(Capability.PUSH_DOWN) ? REQUESTS_AHEAD : AHEAD;
    if (taken == 0 && (startsAlone || !whole)) {
      return 0;
    }
    return limited && !whole ? Math.min(most, taken / 3) : most;
  }

  private void start() {
    Part part;
    try {
      part = parts.next();
      ended = part == null;
    } catch (KeywayException e) {
      // The failure belongs after the rows before it, which may be all that the caller wants.
      part =
          own -> {
            throw e;
          };
      ended = true;
    }
    if (part != null) {
      Task task = new Task(part, idle.isEmpty() ? execution.fork() : idle.pop());
      ahead.add(task);
      execution.environment().readers().execute(task);
    }
  }

  private RowCursor open(Part part, Execution own) {
    RowCursor rows = part.open(own);
    for (Stage stage : stages) {
      rows = stage.apply(rows, own);
    }
    return rows;
  }

  @Override
  public void close() {
    List<Task> running =
        ahead.stream().filter(task -> !task.claimed.compareAndSet(false, true)).toList();
    ahead.forEach(task -> idle.add(task.own));
    ahead.clear();
    ended = true;
    running.forEach(task -> task.own.abandon());
    // The snapshot is closed next, so no thread may still be reading it.
    running.forEach(task -> Uninterruptibles.awaitUninterruptibly(task.done));
    RowCursor last = rest;
    try (parts;
        last) {
      running.forEach(task -> task.cursor.close());
    } finally {
      idle.forEach(Execution::release);
      if (busy != null) {
        busy.release();
      }
    }
  }

  private final class Task implements Runnable {
    final AtomicBoolean claimed = new AtomicBoolean();
    final CountDownLatch done = new CountDownLatch(1);
    final List<@Nullable Object[]> rows = new ArrayList<>();
    final Execution own;
    RowCursor cursor = RowCursors.EMPTY;
    private final Part part;

    Task(Part part, Execution own) {
      this.part = part;
      this.own = own;
    }

    @Override
    public void run() {
      if (!claimed.compareAndSet(false, true)) {
        return;
      }
      try {
        cursor = open(part, own);
        @Nullable Object[] row;
        for (long bytes = 0; bytes < BYTES_AHEAD && (row = cursor.next()) != null; ) {
          rows.add(row);
          bytes += MemoryReservation.sizeOfRow(row);
        }
      } catch (RuntimeException | Error e) {
        cursor =
            RowCursors.concat(
                () -> {
                  throw e;
                },
                cursor);
      } finally {
        done.countDown();
      }
    }
  }
}
