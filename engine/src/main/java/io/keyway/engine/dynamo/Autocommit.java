package io.keyway.engine.dynamo;

import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.request.Changes;
import io.keyway.engine.request.ItemChange;
import io.keyway.engine.store.Footprint;
import io.keyway.engine.store.Increment;
import io.keyway.engine.store.Meter;
import io.keyway.engine.store.Snapshot;
import io.keyway.engine.store.Transaction;
import io.keyway.engine.store.Write;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs one statement outside a transaction. Its write is sent at once, atomically if it fits. */
final class Autocommit implements Transaction {
  private static final int MOST_CONFLICTS = 100;

  /** The pause after a conflict stops growing here, at under half a second. */
  private static final int LONGEST_BACKOFF = 4;

  private final DynamoBackend backend;
  private Meter lastMeter = Meter.NONE;
  private boolean wrote;

  private Autocommit(DynamoBackend backend) {
    this.backend = backend;
  }

  /** Runs the work, and retries it after a conflict as long as nothing has been written. */
  static <T> T run(DynamoBackend backend, Function<Transaction, T> work) {
    for (int conflicts = 0; ; conflicts++) {
      Autocommit statement = new Autocommit(backend);
      try {
        return work.apply(statement);
      } catch (KeywayException e) {
        if (e.state() != SqlState.CONFLICT || statement.wrote || conflicts == MOST_CONFLICTS) {
          throw e;
        }
        Workers.pause(
            RetriedRequest.backoff(Math.min(conflicts, LONGEST_BACKOFF)), statement.lastMeter);
      }
    }
  }

  @Override
  public Snapshot snapshot() {
    return new DynamoSnapshot(backend, new Changes(), true, DynamoSnapshot.Observer.NONE);
  }

  @Override
  public void write(Table table, List<Write> writes, Meter meter) {
    write(table, writes, Footprint.UNKNOWN, meter);
  }

  @Override
  public void write(Table table, List<Write> writes, Footprint footprint, Meter meter) {
    if (writes.isEmpty()) {
      return;
    }
    lastMeter = meter;
    Changes changes =
        backend
            .writer()
            .guarded()
            .afterReading(table, new Changes().with(table, writes, footprint, meter), meter);

    wrote |= backend.catalogs().watching(() -> send(table, changes, meter));
    backend.catalogs().learn(changes.steps());
  }

  @Override
  public @Nullable Item increment(Table table, Increment increment, Meter meter) {
    lastMeter = meter;
    Item before =
        backend
            .catalogs()
            .watching(() -> backend.writer().increment(table, increment, meter))
            .orElse(null);
    wrote |= before != null;
    return before;
  }

  private boolean send(Table table, Changes changes, Meter meter) {
    Writer writer = backend.writer();
    List<ItemChange> items = changes.steps();
    if (writer.isAtomic(items)) {
      writer.sendAndCharge(items, meter);
      return true;
    }
    List<ItemChange> stationary = changes.stationary();
    NonAtomicWriter.Order order = NonAtomicWriter.Order.of(table, stationary, changes.moves());
    long rows = NonAtomicWriter.rowsOf(stationary) + changes.moves().size();
    try {
      writer.requireFree(table, items, meter);
      writer.guarded().requireFree(items, List.of(), meter);
    } catch (KeywayException e) {
      throw new KeywayException(
          e.state(), "%s 0 of %s rows were written.".formatted(e.getMessage(), rows), e);
    }
    meter.warn(
        "The statement is not atomic: %s, so its %s are written in several requests, and others can see some before the rest."
            .formatted(
                writer.hasTransactions()
                    ? "a DynamoDB transaction holds at most 100 items and 4 MB"
                    : writer.lackOfTransactions(),
                rows == 1 ? "old and new key" : rows + " rows"));
    new NonAtomicWriter(backend.service(), writer, table, rows, meter).write(order);
    return true;
  }

  @Override
  public void commit() {}

  @Override
  public void close() {}
}
