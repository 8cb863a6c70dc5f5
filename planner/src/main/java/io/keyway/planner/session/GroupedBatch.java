package io.keyway.planner.session;

import static java.util.Objects.requireNonNull;

import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.Limits;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.store.Capability;
import io.keyway.engine.store.Meter;
import io.keyway.engine.store.Snapshot;
import io.keyway.engine.store.Store;
import io.keyway.engine.store.Transaction;
import io.keyway.engine.store.Write;
import io.keyway.engine.store.WriteOptions;
import io.keyway.planner.run.plan.Written;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a batch in autocommit mode on a store whose transactions are small. Entries that only insert
 * values share a transaction, a hundred at a time. Any other entry is its own commit.
 */
final class GroupedBatch {
  private final LocalSession session;
  private final Store store;
  private final BiFunction<Transaction, List<@Nullable Object>, Written> entry;
  private final Consumer<Written> results;

  GroupedBatch(
      LocalSession session,
      BiFunction<Transaction, List<@Nullable Object>, Written> entry,
      Consumer<Written> results) {
    this.session = session;
    this.store = session.environment(true).store();
    this.entry = entry;
    this.results = results;
  }

  void run(List<List<@Nullable Object>> batch, boolean readsNothing) {
    session.requireWritable();
    if (!readsNothing || batch.size() < 2 || !store.has(Capability.TRANSACTIONS)) {
      batch.forEach(this::runAlone);
      return;
    }
    for (int next = 0; next < batch.size(); ) {
      Group group = new Group();
      List<List<@Nullable Object>> rest = batch.subList(next, batch.size());
      int taken = group.take(rest);
      if (taken < 2 || !group.send()) {
        // Run the entries one at a time, so that a failure is reported for the right one.
        taken = Math.max(1, taken);
        rest.subList(0, taken).forEach(this::runAlone);
      }
      next += taken;
    }
  }

  private void runAlone(List<@Nullable Object> parameters) {
    results.accept(session.writing(transaction -> entry.apply(transaction, parameters)));
  }

  /** A stand-in transaction that collects several entries' writes, to send them together. */
  private final class Group implements Transaction {
    private final List<Write> writes = new ArrayList<>();
    private final List<Written> done = new ArrayList<>();
    private @Nullable Table table;
    private Meter meter = Meter.NONE;
    private long bytes;

    /** The most items that the writes can come to, with their guards. */
    private long items;

    /** Takes entries while they fit and succeed, and says how many. */
    int take(List<List<@Nullable Object>> entries) {
      for (List<@Nullable Object> parameters : entries) {
        int before = writes.size();
        try {
          Written written = entry.apply(this, parameters);
          if (items > Limits.TRANSACTION_ITEMS || bytes > WriteOptions.BATCH_BYTES) {
            writes.subList(before, writes.size()).clear();
            break;
          }
          done.add(written);
          if (items == Limits.TRANSACTION_ITEMS) {
            break;
          }
        } catch (KeywayException e) {
          break;
        }
      }
      return done.size();
    }

    /** Sends the writes. Returns false if they were refused, in which case none was written. */
    boolean send() {
      try {
        session.writing(
            transaction -> {
              transaction.write(requireNonNull(table), writes, meter);
              return writes;
            });
      } catch (KeywayException e) {
        if (e.state() == SqlState.OUTCOME_UNKNOWN || e.state() == SqlState.THROTTLED) {
          throw e;
        }
        return false;
      }
      done.forEach(results);
      return true;
    }

    @Override
    public Snapshot snapshot() {
      return store.snapshot();
    }

    @Override
    public void write(Table target, List<Write> more, Meter charged) {
      table = target;
      meter = charged;
      writes.addAll(more);
      for (Write write : more) {
        bytes += requireNonNull(write.after()).size();
        items += 1 + (write instanceof Write.Put ? 2L : 1L) * target.uniqueKeys().size();
      }
    }

    @Override
    public void commit() {}

    @Override
    public void close() {}
  }
}
