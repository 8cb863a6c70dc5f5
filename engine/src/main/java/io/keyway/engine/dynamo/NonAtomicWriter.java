package io.keyway.engine.dynamo;

import com.google.common.collect.Lists;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.UniqueKey;
import io.keyway.engine.request.GuardedRounds;
import io.keyway.engine.request.ItemChange;
import io.keyway.engine.request.Move;
import io.keyway.engine.request.WriteRequests;
import io.keyway.engine.store.Meter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Sends writes that no transaction can hold in many requests, counting the rows written. */
final class NonAtomicWriter {
  /** How many requests are sent between two reports of progress and cost. */
  private static final int WAVE = 4 * Workers.WIDTH;

  /** What to write: changes in any order, then rounds of moves, or else rounds of guarded rows. */
  record Order(
      List<ItemChange> changes, List<List<Move>> moves, List<List<GuardedRounds.Group>> guarded) {
    /** Refuses items that swap keys or unique values, unless a transaction can hold them. */
    static Order of(Table table, List<ItemChange> stationary, List<Move> moves) {
      return table.uniqueKeys().isEmpty()
          ? new Order(stationary, Move.inRounds(moves), List.of())
          : new Order(
              List.of(), List.of(), GuardedRounds.of(stationary, moves, UniqueKey.ALL_KNOWN));
    }
  }

  private final Service service;
  private final Writer writer;
  private final Table table;
  private final Meter meter;
  private final long rows;
  private final AtomicLong written = new AtomicLong();
  private final AtomicLong doubtful = new AtomicLong();
  private final Queue<Writer.Receipt> receipts = new ConcurrentLinkedQueue<>();
  private final Queue<String> remarks = new ConcurrentLinkedQueue<>();
  private final AtomicReference<@Nullable KeywayException> failure = new AtomicReference<>();

  /** Creates a writer for a statement of {@code rows} rows. */
  NonAtomicWriter(Service service, Writer writer, Table table, long rows, Meter meter) {
    this.service = service;
    this.writer = writer;
    this.table = table;
    this.rows = rows;
    this.meter = meter;
  }

  /** Writes changes that are for different items. */
  void write(List<ItemChange> changes) {
    write(Order.of(table, changes, List.of()));
  }

  void write(Order order) {
    List<ItemChange> changes = order.changes();
    List<Runnable> jobs = new ArrayList<>();
    WriteRequests.batches(changes).forEach(batch -> jobs.add(() -> sendBatch(batch)));
    changes.stream()
        .filter(change -> !change.isPlain())
        .forEach(change -> jobs.add(() -> send(List.of(change), change.rows())));
    run(jobs);
    order
        .moves()
        .forEach(round -> run(round.stream().<Runnable>map(move -> () -> move(move)).toList()));
    for (List<GuardedRounds.Group> round : order.guarded()) {
      run(
          round.stream()
              .<Runnable>map(group -> () -> send(group.changes(), group.rows()))
              .toList());
    }
  }

  private void run(List<Runnable> jobs) {
    for (List<Runnable> wave : Lists.partition(jobs, WAVE)) {
      service.workers().map(wave, this::attempt);
      for (Writer.Receipt receipt = receipts.poll(); receipt != null; receipt = receipts.poll()) {
        writer.charge(receipt);
      }
      KeywayException first = failure.get();
      if (first != null) {
        throw stopped(first);
      }
      meter.progress("Writing " + table.name(), (double) written.get() / (double) rows);
    }
  }

  private boolean attempt(Runnable job) {
    try {
      if (failure.get() == null) {
        job.run();
      }
      return true;
    } catch (KeywayException e) {
      failure.compareAndSet(null, e);
      return false;
    }
  }

  private void send(List<ItemChange> changes, int count) {
    try {
      receipts.add(writer.send(changes, meter));
      written.addAndGet(count);
    } catch (KeywayException e) {
      doubtful.addAndGet(e.state() == SqlState.OUTCOME_UNKNOWN ? count : 0);
      // A merge is run again after a duplicate, which must not happen once rows are written.
      throw e.state() == SqlState.DUPLICATE_KEY && changes.stream().anyMatch(ItemChange::fillsGap)
          ? new KeywayException(SqlState.CONFLICT, String.valueOf(e.getMessage()), e)
          : e;
    }
  }

  private void sendBatch(List<ItemChange> changes) {
    RetriedRequest retried = service.writing("table " + table.name(), meter);
    AtomicLong left = new AtomicLong(rowsOf(changes));
    try {
      writer.sendBatch(
          changes,
          retried,
          receipt -> {
            receipts.add(receipt);
            written.addAndGet(rowsOf(receipt.changes()));
            left.addAndGet(-rowsOf(receipt.changes()));
          });
    } catch (KeywayException e) {
      doubtful.addAndGet(retried.inDoubt() ? left.get() : 0);
      throw e;
    }
  }

  private void move(Move move) {
    if (writer.hasTransactions()) {
      send(List.of(move.from(), move.to()), 1);
      return;
    }
    send(List.of(move.to()), 1);
    try {
      // Meter.NONE keeps a cancel from coming between the insert and the delete.
      receipts.add(writer.send(List.of(move.from()), Meter.NONE));
    } catch (KeywayException e) {
      remarks.add(
          " The %s was copied to its new key, and may still be at its old one too."
              .formatted(move.from().subject()));
      throw e;
    }
  }

  private KeywayException stopped(KeywayException cause) {
    boolean untouched = written.get() + doubtful.get() == 0;
    // These states invite a retry, which would repeat what was written.
    boolean misleading = cause.state() == SqlState.CONFLICT || cause.state() == SqlState.THROTTLED;
    return new KeywayException(
        doubtful.get() > 0
            ? SqlState.OUTCOME_UNKNOWN
            : misleading && !untouched ? SqlState.PARTLY_WRITTEN : cause.state(),
        "%s %s of %s rows were written%s.%s"
            .formatted(
                cause.getMessage(),
                written.get(),
                rows,
                doubtful.get() == 0 ? "" : ", and " + doubtful.get() + " more may have been",
                String.join("", remarks)),
        cause);
  }

  static long rowsOf(Collection<ItemChange> changes) {
    return changes.stream().mapToLong(ItemChange::rows).sum();
  }
}
