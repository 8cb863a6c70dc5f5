package io.keyway.engine.dynamo;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.Value;
import io.keyway.engine.request.ApiRequest;
import io.keyway.engine.request.GuardChanges;
import io.keyway.engine.request.IncrementRequest;
import io.keyway.engine.request.ItemChange;
import io.keyway.engine.request.ItemChangeRequest;
import io.keyway.engine.request.WriteRequests;
import io.keyway.engine.store.Consistency;
import io.keyway.engine.store.Footprint;
import io.keyway.engine.store.Increment;
import io.keyway.engine.store.Meter;
import io.keyway.engine.store.ReadOptions;
import io.keyway.engine.store.Write;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.services.dynamodb.model.BatchWriteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchWriteItemResponse;
import software.amazon.awssdk.services.dynamodb.model.ConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.TransactGetItem;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItemsRequest;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemResponse;

/** Sends one write request. If its reply is lost, finds out whether the write was made. */
final class Writer {
  private static final ReadOptions LATEST = new ReadOptions(Consistency.STRONG, Meter.NONE);

  /** What was written and its reported cost, to be charged later on the statement's own thread. */
  record Receipt(
      List<ItemChange> changes, List<ConsumedCapacity> consumed, boolean transactional) {}

  private final Service service;
  private final Reader reader;
  private final CapacityRecorder recorder;
  private final GuardedWriter guarded;
  private final Supplier<Boolean> transactions = Suppliers.memoize(this::probeTransactions);

  Writer(Service service, Reader reader, CapacityRecorder recorder) {
    this.service = service;
    this.reader = reader;
    this.recorder = recorder;
    this.guarded = new GuardedWriter(this, reader, recorder);
  }

  GuardedWriter guarded() {
    return guarded;
  }

  boolean hasTransactions() {
    return service.options().transactions() && transactions.get();
  }

  /** Why there are no transactions, as a clause. */
  String lackOfTransactions() {
    return service.options().transactions()
        ? "this server has no transactions"
        : "the URL has transactions=false";
  }

  /** Whether the changes can be written atomically, with their guards. */
  boolean isAtomic(Collection<ItemChange> changes) {
    Collection<ItemChange> all =
        GuardChanges.areNeeded(changes) ? guarded.withGuards(changes) : changes;
    return all.size() <= 1 || (WriteRequests.fitTransaction(all) && hasTransactions());
  }

  /**
   * Writes one item, or several in a transaction. A failed condition is DUPLICATE_KEY or CONFLICT,
   * and then nothing was written.
   */
  Receipt send(List<ItemChange> changes, Meter meter) {
    return GuardChanges.areNeeded(changes)
        ? guarded.send(changes, meter)
        : sendAsGiven(changes, meter, failed -> {});
  }

  /** The same with no guard added. {@code refused} is told of the change whose condition failed. */
  Receipt sendAsGiven(List<ItemChange> changes, Meter meter, Consumer<ItemChange> refused) {
    if (changes.size() == 1 && changes.get(0).isIdle()) {
      return new Receipt(List.of(), List.of(), false);
    }
    List<ItemChangeRequest> requests = changes.stream().map(ItemChangeRequest::new).toList();
    reread(requests, meter);
    RetriedRequest retried = service.writing(subject(changes), meter);
    try {
      if (!(WriteRequests.atomic(changes) instanceof ApiRequest.TransactWrite transaction)) {
        return new Receipt(changes, sendAlone(requests.get(0), retried, meter), false);
      }
      TransactWriteItemsRequest request = SdkRequests.transaction(transaction);
      return new Receipt(
          changes, retried.send(c -> c.transactWriteItems(request)).consumedCapacity(), true);
    } catch (KeywayException e) {
      if (!Errors.is(e, Errors.CONDITION_FAILED)) {
        throw retried.inDoubt()
            ? unknown(changes, String.valueOf(e.getMessage()), e)
            : explained(changes, e);
      }
      ItemChange failed = changes.get(Math.max(0, Errors.failedPosition(e)));
      if (retried.inDoubt() && wasWritten(changes, failed, e)) {
        return new Receipt(changes, List.of(), changes.size() > 1);
      }
      refused.accept(failed);
      throw failed.presence() == ItemChange.Presence.ABSENT
          ? failed.duplicate()
          : failed.conflict();
    }
  }

  /**
   * Checks an item by a read, since a lone check is no request. Throws CONFLICT if it has changed.
   */
  void requireUnchanged(ItemChange check) {
    if (!new ItemChangeRequest(check).isSafeOn(reader.get(check.table(), check.key(), LATEST))) {
      throw check.conflict();
    }
  }

  /** Checks what the requests' conditions have no room for. Throws CONFLICT if it has changed. */
  private void reread(List<ItemChangeRequest> requests, Meter watch) {
    ReadOptions latest = LATEST.chargedTo(new UnpricedMeter(watch));
    Map<String, List<ItemChangeRequest>> byTable =
        requests.stream()
            .filter(ItemChangeRequest::needsReread)
            .collect(Collectors.groupingBy(request -> request.change().table().name()));
    for (List<ItemChangeRequest> wide : byTable.values()) {
      Map<List<Value>, Item> stored =
          reader.getAll(
              wide.get(0).change().table(), Lists.transform(wide, r -> r.change().key()), latest);
      for (ItemChangeRequest request : wide) {
        if (!request.isSafeOn(stored.get(request.change().key()))) {
          throw request.change().conflict();
        }
      }
    }
  }

  /** Adds the cure for a table that takes no transactions, or the item that cancelled one. */
  private static KeywayException explained(List<ItemChange> changes, KeywayException failure) {
    if (changes.size() > 1 && Errors.refusesTransactions(failure)) {
      return new KeywayException(
          SqlState.NOT_SUPPORTED,
          failure.getMessage()
              + " Nothing was written. For a table that takes no transactions, such as one with multi-Region strong consistency, add ;transactions=false to the URL.",
          failure.getCause());
    }
    int position = Errors.failedPosition(failure);
    return position < 0 || position >= changes.size()
        ? failure
        : new KeywayException(
            failure.state(),
            "The transaction was cancelled because of %s. %s"
                .formatted(changes.get(position).subject(), failure.getMessage()),
            failure.getCause());
  }

  /** Sends one write. A server like dynalite finds no two documents equal, so retry by member. */
  private List<ConsumedCapacity> sendAlone(
      ItemChangeRequest request, RetriedRequest retried, Meter meter) {
    ItemChange change = request.change();
    try {
      return retried.send(c -> Stream.ofNullable(SdkRequests.send(request.request(), c)).toList());
    } catch (KeywayException e) {
      boolean comparesDocuments =
          change.expected().values().stream()
              .flatMap(Optional::stream)
              .anyMatch(value -> value instanceof Value.M || value instanceof Value.L);
      if (!Errors.is(e, Errors.CONDITION_FAILED) || !comparesDocuments || hasTransactions()) {
        throw e;
      }
      ItemChangeRequest spelledOut = new ItemChangeRequest(change, true);
      // After a lost reply, only the failed condition has the item read back for this write.
      if (spelledOut.needsReread() && retried.inDoubt()) {
        throw e;
      }
      reread(List.of(spelledOut), meter);
      return retried.send(
          c -> Stream.ofNullable(SdkRequests.send(spelledOut.request(), c)).toList());
    }
  }

  /**
   * Sends an increment, and returns the item as it was; empty if it was refused. No condition could
   * tell whether an attempt whose reply was lost has been carried out, so that one is the last.
   */
  Optional<Item> increment(Table table, Increment increment, Meter meter) {
    UpdateItemRequest request = SdkRequests.update(IncrementRequest.of(table, increment));
    RetriedRequest retried = service.writing("table " + table.name(), meter).atMostOnce();
    UpdateItemResponse reply;
    try {
      reply = retried.send(c -> c.updateItem(request));
    } catch (KeywayException e) {
      if (retried.inDoubt()) {
        ItemChange sent =
            new ItemChange(
                table,
                increment.key(),
                ItemChange.Presence.PRESENT,
                Map.of(),
                null,
                null,
                1,
                meter);
        throw unknown(List.of(sent), String.valueOf(e.getMessage()), e);
      }
      if (Errors.is(e, Errors.CONDITION_FAILED) || Errors.is(e, "Validation")) {
        return Optional.empty();
      }
      throw e;
    }
    Item before = SdkValues.item(reply.attributes());
    ItemChange made =
        ItemChange.of(
            table, new Write.Update(before, increment.applyTo(before)), Footprint.UNKNOWN, meter);
    recorder.write(List.of(made), Stream.ofNullable(reply.consumedCapacity()).toList(), false);
    return Optional.of(before);
  }

  /** Sends up to 25 plain changes of one table, and resends those left unprocessed. */
  void sendBatch(List<ItemChange> changes, RetriedRequest retried, Consumer<Receipt> written) {
    Table table = changes.get(0).table();
    List<ItemChange> left = changes;
    while (!left.isEmpty()) {
      BatchWriteItemRequest request = SdkRequests.batchWrite(WriteRequests.batch(left));
      BatchWriteItemResponse reply = retried.send(c -> c.batchWriteItem(request));
      Set<List<Value>> unprocessed =
          reply.unprocessedItems().getOrDefault(table.name(), List.of()).stream()
              .map(w -> w.putRequest() == null ? w.deleteRequest().key() : w.putRequest().item())
              .map(attributes -> table.keyOf(SdkValues.item(attributes)))
              .collect(Collectors.toSet());
      List<ItemChange> done =
          left.stream().filter(change -> !unprocessed.contains(change.key())).toList();
      written.accept(new Receipt(done, reply.consumedCapacity(), false));
      left = left.stream().filter(change -> unprocessed.contains(change.key())).toList();
      if (!left.isEmpty()) {
        retried.awaitResend(!done.isEmpty());
      }
    }
  }

  /** Writes atomically and charges for it, on the statement's own thread. */
  void sendAndCharge(List<ItemChange> changes, Meter meter) {
    try {
      charge(send(changes, meter));
    } catch (KeywayException e) {
      if (e.state() == SqlState.DUPLICATE_KEY) {
        List<ItemChange> inserts = WriteRequests.inserts(changes);
        recorder.refused((inserts.isEmpty() ? changes : inserts).get(0));
      }
      throw e;
    }
  }

  void charge(Receipt receipt) {
    recorder.write(receipt.changes(), receipt.consumed(), receipt.transactional());
  }

  /** Throws DUPLICATE_KEY if one of a table's changes inserts an existing key. Writes nothing. */
  void requireFree(Table table, Collection<ItemChange> changes, Meter watch) {
    List<ItemChange> inserts = WriteRequests.inserts(changes);
    ReadOptions keysOnly = WriteRequests.keyCheck(new UnpricedMeter(watch));
    Set<List<Value>> taken =
        reader.getAll(table, Lists.transform(inserts, ItemChange::key), keysOnly).keySet();
    for (ItemChange insert : inserts) {
      if (taken.contains(insert.key())) {
        throw insert.duplicate();
      }
    }
  }

  /** Reads the items back, since an attempt whose reply was lost may have broken the condition. */
  private boolean wasWritten(List<ItemChange> changes, ItemChange failed, KeywayException refusal) {
    boolean done;
    try {
      done =
          changes.stream()
              .allMatch(
                  change -> change.isDoneIn(reader.get(change.table(), change.key(), LATEST)));
    } catch (KeywayException e) {
      throw unknown(
          changes, "The reply was lost, and reading it back failed. " + e.getMessage(), e);
    }
    if (done
        && changes.stream().anyMatch(change -> change.dependsOnItself() || change.fillsGap())) {
      throw unknown(
          changes,
          "The reply was lost. The new values are stored, so it probably was, but another client making the same change would have left the same.",
          refusal);
    }
    if (!done && (failed.presence() != ItemChange.Presence.ABSENT || failed.fillsGap())) {
      throw unknown(
          changes, "The reply was lost, and another client has changed it since.", refusal);
    }
    return done;
  }

  private static KeywayException unknown(
      List<ItemChange> changes, String why, KeywayException cause) {
    String what =
        changes.size() == 1
            ? changes.get(0).subject()
            : "the transaction of %s items in %s".formatted(changes.size(), subject(changes));
    return new KeywayException(
        SqlState.OUTCOME_UNKNOWN,
        "It is not known whether %s was written. %s Read it before writing it again."
            .formatted(what, why),
        cause);
  }

  private static String subject(List<ItemChange> changes) {
    return changes.stream()
        .map(change -> change.table().name())
        .distinct()
        .collect(joining(" or ", "table ", ""));
  }

  /** Sends a read of no real item. A server with transactions knows the operation. */
  private boolean probeTransactions() {
    TransactGetItem get =
        TransactGetItem.builder()
            .get(
                g ->
                    g.tableName(service.options().catalogTable())
                        .key(Declarations.key("none", "none")))
            .build();
    try {
      service
          .reading("transactions", Meter.NONE)
          .send(c -> c.transactGetItems(r -> r.transactItems(get)));
      return true;
    } catch (KeywayException e) {
      if (!(e.getCause() instanceof AwsServiceException refusal)
          || Fault.of(refusal) != Fault.REFUSED) {
        throw e;
      }
      return e.state() != SqlState.NOT_SUPPORTED;
    }
  }
}
