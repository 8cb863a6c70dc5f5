package io.keyway.engine.dynamo;

import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.Limits;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.request.Changes;
import io.keyway.engine.request.ItemChange;
import io.keyway.engine.store.Footprint;
import io.keyway.engine.store.Meter;
import io.keyway.engine.store.Snapshot;
import io.keyway.engine.store.Transaction;
import io.keyway.engine.store.Write;
import java.util.List;

/** A transaction that buffers its writes in memory, and sends them in one request at commit. */
final class HeldTransaction implements Transaction {
  private final DynamoBackend backend;
  private final ReadSet readSet = new ReadSet();
  private Changes changes = new Changes();
  private final long uniqueKeyChanges;
  private boolean ended;

  HeldTransaction(DynamoBackend backend) {
    this.backend = backend;
    this.uniqueKeyChanges = backend.catalogs().uniqueKeyChanges();
  }

  @Override
  public Snapshot snapshot() {
    requireOpen();
    return new DynamoSnapshot(backend, changes, true, readSet);
  }

  @Override
  public void write(Table table, List<Write> writes, Meter meter) {
    write(table, writes, Footprint.UNKNOWN, meter);
  }

  @Override
  public void write(Table table, List<Write> writes, Footprint footprint, Meter meter) {
    requireOpen();
    // Assigned attributes must stay unchanged too, since the commit may come much later.
    Changes more = changes.with(table, writes, footprint.readingAssigned(), meter);
    more = backend.writer().guarded().afterReading(table, more, meter);
    List<ItemChange> items = more.steps();
    if (!backend.writer().isAtomic(items)) {
      throw tooLarge(backend.writer().guarded().withGuards(items));
    }
    for (Write write : writes) {
      if (write instanceof Write.Update update
          && changes.at(table, table.keyOf(update.before())) == null) {
        try {
          readSet.check(ItemChange.of(table, write, footprint, meter), update.before());
        } catch (KeywayException e) {
          throw conflict(e, "Roll the transaction back and run it again.");
        }
      }
    }
    List<ItemChange> fresh =
        items.stream()
            .filter(
                change ->
                    change.table().name().equals(table.name())
                        && changes.at(table, change.key()) == null)
            .toList();
    backend.writer().requireFree(table, fresh, meter);
    backend.writer().guarded().requireFree(items, changes.steps(), meter);

    changes = more;
  }

  /** Each item becomes a check of all its attributes, and counts towards the commit's limit. */
  @Override
  public void watch(Table table, List<Item> items, Meter meter) {
    requireOpen();
    List<Write> checks = items.stream().<Write>map(item -> new Write.Update(item, item)).toList();
    Changes more = changes.withUnchecked(table, checks, Footprint.UNKNOWN, meter);
    if (!backend.writer().isAtomic(more.steps())) {
      throw tooLarge(more.steps());
    }
    changes = more;
  }

  @Override
  public void commit() {
    requireOpen();
    ended = true;
    List<ItemChange> items = changes.steps();
    if (items.isEmpty()) {
      return;
    }
    try {
      requireSameUniqueKeys(items);
      if (items.size() == 1 && items.get(0).isIdle()) {
        backend.writer().requireUnchanged(items.get(0));
      }
      backend
          .writer()
          .charge(backend.catalogs().watching(() -> backend.writer().send(items, Meter.NONE)));
      backend.catalogs().learn(items);
    } catch (KeywayException e) {
      boolean raced = e.state() == SqlState.CONFLICT || e.state() == SqlState.DUPLICATE_KEY;
      throw raced ? conflict(e, "The transaction wrote nothing; run it again.") : e;
    }
  }

  /** Writes that were made before this process added a unique constraint would lack its guards. */
  private void requireSameUniqueKeys(List<ItemChange> items) {
    if (backend.catalogs().uniqueKeyChanges() == uniqueKeyChanges) {
      return;
    }
    for (ItemChange item : items) {
      Table table = item.table();
      if (!backend
          .catalogs()
          .latest(table.name())
          .table()
          .uniqueKeys()
          .equals(table.uniqueKeys())) {
        throw new KeywayException(
            SqlState.CONFLICT,
            "The unique constraints of %s changed after it was written.".formatted(table.name()));
      }
    }
  }

  @Override
  public void close() {
    ended = true;
  }

  private static KeywayException conflict(KeywayException cause, String cure) {
    return new KeywayException(SqlState.CONFLICT, cause.getMessage() + " " + cure, cause);
  }

  private KeywayException tooLarge(List<ItemChange> items) {
    if (!backend.writer().hasTransactions()) {
      return new KeywayException(
          SqlState.NOT_SUPPORTED,
          "A commit can hold one item, since %s, and this statement would make it %s. The statement was refused, and nothing is written yet. Turn autocommit on to write without atomicity."
              .formatted(backend.writer().lackOfTransactions(), items.size()));
    }
    return new KeywayException(
        SqlState.LIMIT_EXCEEDED,
        "A DynamoDB transaction holds at most %s items and 4 MB, and this statement would make it %s items and %s bytes. The statement was refused, and nothing is written yet. Commit more often, or turn autocommit on to write without atomicity."
            .formatted(
                Limits.TRANSACTION_ITEMS,
                items.size(),
                items.stream().mapToLong(ItemChange::weight).sum()));
  }

  private void requireOpen() {
    if (ended) {
      throw new KeywayException(SqlState.BAD_TRANSACTION_STATE, "The transaction has ended.");
    }
  }
}
