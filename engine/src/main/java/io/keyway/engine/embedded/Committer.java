package io.keyway.engine.embedded;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import io.keyway.engine.lsm.Batch;
import io.keyway.engine.lsm.ReadView;
import io.keyway.engine.lsm.StorageErrors;
import io.keyway.engine.lsm.Tree;
import io.keyway.engine.lsm.Worker;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.StoredFormat;
import io.keyway.engine.store.Cancellation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Serializes commits, in two phases. <i>Staging</i>, under the commit lock, logs a commit and makes
 * it the head that later commits are checked against. <i>Publishing</i> waits for the disk outside
 * the lock, so that many commits share a sync, and then shows the commit to readers.
 */
final class Committer {
  /** How many times to spin for the lock, which a commit holds for less time than a park takes. */
  private static final int SPINS = 200;

  /**
   * By so many reads, a memtable has cost them about as much time as flushing and merging it takes.
   */
  private static final int QUIET_READS = 500_000;

  private static final Duration CHECK_EVERY = Duration.ofMillis(100);

  /** A state and the view of the same commit. The holder must close the view. */
  record Pinned(CommitState state, ReadView view) {}

  private final Tree tree;
  private final ReentrantLock lock = new ReentrantLock(true);
  private final AtomicReference<CommitState> published;

  /** The tables whose counts {@link DateRecount} completed on opening, until they are stored. */
  private final Queue<TableLayout> recounted = new ConcurrentLinkedQueue<>();

  /** Flushes the memtable once only readers come, for whom a segment is quicker to search. */
  private final Worker flusher;

  /** The views taken since the last commit. Updates race, which loses only a few counts. */
  private long quietReads;

  private volatile boolean closed;
  private CommitState head;

  Committer(Tree tree, boolean background) {
    this.tree = tree;
    flusher =
        new Worker(
            "keyway-quiet-flush",
            Duration.ZERO,
            background,
            () ->
                inTurn(
                    () -> {
                      tree.flushSoon();
                      return false;
                    }));
    try (ReadView view = tree.latest()) {
      head = SystemRecords.load(view, tree.sequence(), recounted::add);
    }
    published = new AtomicReference<>(head);
    tree.retire(head.schema().liveSpaces());
  }

  Tree tree() {
    return tree;
  }

  CommitState published() {
    requireOpen();
    return requireNonNull(published.get());
  }

  Pinned pinPublished() {
    while (true) {
      CommitState state = published();
      if (quietReads < QUIET_READS && ++quietReads == QUIET_READS) {
        flusher.wake();
      }
      ReadView view = tree.view(state.sequence());
      if (view != null) {
        return new Pinned(state, view);
      }
      // A flush has overtaken a commit that is about to be published.
      Thread.onSpinWait();
    }
  }

  /** Runs a short step under the commit lock, ahead of waiting threads if it can. */
  <T> T briefly(Supplier<T> step) {
    for (int i = 0; i < SPINS; i++) {
      if (lock.tryLock()) {
        return runAndUnlock(step);
      }
      Thread.onSpinWait();
    }
    return inTurn(step);
  }

  /**
   * Runs a step under the commit lock, after the threads that are already waiting, unless its
   * statement is stopped first.
   */
  <T> T inTurn(Supplier<T> step) {
    while (!Uninterruptibles.tryLockUninterruptibly(lock, CHECK_EVERY)) {
      Cancellation.check();
    }
    return runAndUnlock(step);
  }

  private <T> T runAndUnlock(Supplier<T> step) {
    try {
      requireOpen();
      return step.get();
    } finally {
      lock.unlock();
    }
  }

  /**
   * The last state staged. This and the staging methods need the commit lock. It throws after a
   * failed write, because no commit may be checked against one whose outcome is unknown.
   */
  CommitState head() {
    tree.requireWritable();
    return head;
  }

  /** Stages a batch, together with the new counts of the tables that it changes. */
  CommitState stage(Batch batch, Map<TableLayout, TableCounts> changed) {
    List<TableCounts> allCounts = new ArrayList<>(head.counts());
    changed.forEach(
        (layout, counts) -> {
          TableCounts before = allCounts.set(head.schema().positionOf(layout), counts);
          if (!counts.hasOnlyMoreWritesThan(before)) {
            SystemRecords.putCounts(batch, layout, counts);
          }
        });
    Tree.Receipt receipt = tree.commit(batch);
    head = new CommitState(tree.sequence(), receipt, head.schema(), allCounts);
    quietReads = 0;
    return head;
  }

  /** Stores the counts that opening completed, so that the next opening need not recount. */
  void storeRecounts() {
    while (!recounted.isEmpty()) {
      inTurn(
          () -> {
            TableLayout loaded = recounted.poll();
            TableLayout now = loaded == null ? null : head.schema().find(loaded.table());
            if (now != null) {
              publish(stage(new Batch(), Map.of(now, head().countsOf(now))), false);
            }
            return head;
          });
    }
  }

  /**
   * Commits a schema durably, with the guards that it needs. A table that is not in {@code given}
   * keeps its counts.
   */
  void commitSchema(Schema schema, Map<TableLayout, TableCounts> given) {
    GuardBackfill.run(this, schema);
    Batch batch = new Batch();
    batch.markFreeing();
    SystemRecords.putSchema(batch, head.schema(), schema);
    List<TableCounts> allCounts = new ArrayList<>();
    for (TableLayout layout : schema.layouts()) {
      TableLayout old = head.schema().withId(layout.id());
      TableCounts counts = old == null ? null : head.countsOf(old);
      if (counts == null || !layout.equals(old)) {
        counts = given.getOrDefault(layout, TableCounts.carriedOver(layout, old, counts));
        SystemRecords.putCounts(batch, layout, counts);
      }
      allCounts.add(counts);
    }
    int format = StoredFormat.of(schema.catalog());
    int oldFormat = StoredFormat.of(head.schema().catalog());
    if (format > oldFormat) {
      tree.markFormat(format);
    }
    Tree.Receipt receipt = tree.commit(batch);
    head = new CommitState(tree.sequence(), receipt, schema, allCounts);
    // Even an eventual read must find the whole of an index that it sees as ACTIVE.
    tree.catchUp(head.sequence());
    publish(head, true);
    if (format < oldFormat) {
      try {
        tree.markFormat(format);
      } catch (KeywayException ignored) {
        // The change has succeeded, and a mark that is too new keeps out only an earlier Keyway.
      }
    }
  }

  /** Makes a staged commit, and with it every earlier one, visible to readers. */
  void publish(CommitState state, boolean sync) {
    if (sync) {
      state.receipt().sync();
    }
    published.accumulateAndGet(state, (a, b) -> a.sequence() >= b.sequence() ? a : b);
  }

  private void requireOpen() {
    if (closed) {
      throw StorageErrors.closed();
    }
  }

  void close() {
    closed = true;
    flusher.close();
    lock.lock();
    try {
      tree.close();
    } finally {
      lock.unlock();
    }
  }
}
