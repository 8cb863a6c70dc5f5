package io.keyway.engine.dynamo;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.keyway.engine.model.Capacity;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.Value;
import io.keyway.engine.request.ApiRequest;
import io.keyway.engine.request.KeySpan;
import io.keyway.engine.request.ReadRequests;
import io.keyway.engine.request.RequestValues;
import io.keyway.engine.store.Consistency;
import io.keyway.engine.store.ItemCursor;
import io.keyway.engine.store.ReadOptions;
import io.keyway.engine.store.Selection;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemResponse;
import software.amazon.awssdk.services.dynamodb.model.ConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.GetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.GetItemResponse;
import software.amazon.awssdk.services.dynamodb.model.KeysAndAttributes;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.QueryResponse;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;
import software.amazon.awssdk.services.dynamodb.model.ScanResponse;

/** Sends the read requests: GetItem, BatchGetItem, Query and Scan. */
final class Reader {
  private final Service service;
  private final CapacityRecorder recorder;

  Reader(Service service, CapacityRecorder recorder) {
    this.service = service;
    this.recorder = recorder;
  }

  @Nullable Item get(Table table, List<Value> key, ReadOptions options) {
    return getAll(table, List.of(key), options).get(key);
  }

  /** The items that exist, by key. */
  Map<List<Value>, Item> getAll(Table table, Collection<List<Value>> keys, ReadOptions options) {
    Map<List<Value>, Item> found = new HashMap<>();
    for (ApiRequest.Get get : ReadRequests.gets(table, keys, options)) {
      (get.batch() ? getBatch(table, get, options) : getOne(table, get, options))
          .forEach(item -> found.put(table.keyOf(item), item));
    }
    return found;
  }

  private List<Item> getOne(Table table, ApiRequest.Get get, ReadOptions options) {
    GetItemRequest request = SdkRequests.get(get);
    GetItemResponse reply = retried(table, table.primary(), options).send(c -> c.getItem(request));
    Item item = reply.item().isEmpty() ? null : SdkValues.item(reply.item());
    recorder.countRead(table.primary(), options.meter());
    recorder.read(
        table.primary(),
        item == null ? 0 : 1,
        reply.consumedCapacity(),
        Capacity.read(item == null ? 0 : item.size(), get.consistent()),
        options.meter());
    return item == null ? List.of() : List.of(item);
  }

  private List<Item> getBatch(Table table, ApiRequest.Get get, ReadOptions options) {
    boolean strong = get.consistent();
    get.keys().forEach(key -> recorder.countRead(table.primary(), options.meter()));
    RetriedRequest retried = retried(table, table.primary(), options);
    List<Item> found = new ArrayList<>();
    List<Map<String, AttributeValue>> left = Lists.transform(get.keys(), SdkValues::encode);
    while (!left.isEmpty()) {
      BatchGetItemRequest request = SdkRequests.batchGet(get, left);
      BatchGetItemResponse reply = retried.send(c -> c.batchGetItem(request));
      List<Item> items =
          reply.responses().getOrDefault(table.name(), List.of()).stream()
              .map(SdkValues::item)
              .toList();
      KeysAndAttributes unprocessed = reply.unprocessedKeys().get(table.name());
      int done = left.size() - (unprocessed == null ? 0 : unprocessed.keys().size());
      recorder.read(
          table.primary(),
          items.size(),
          Iterables.getFirst(reply.consumedCapacity(), null),
          items.stream().mapToDouble(item -> Capacity.read(item.size(), strong)).sum()
              + (done - items.size()) * Capacity.read(0, strong),
          options.meter());
      found.addAll(items);
      left = unprocessed == null ? List.of() : unprocessed.keys();
      if (!left.isEmpty()) {
        retried.awaitResend(done > 0);
      }
    }
    return found;
  }

  ItemCursor query(KeySpan span, boolean reverse, ReadOptions options) {
    Table table = span.table();
    Index index = span.index();
    ApiRequest.Page first = ReadRequests.query(span, reverse, options);
    if (first == null) {
      return ItemCursors.of(Collections.emptyIterator(), () -> {});
    }
    QueryRequest.Builder request = SdkRequests.query(first);
    ItemCursor pages =
        pages(
            index,
            first,
            options,
            (after, limit) -> {
              QueryRequest next = request.exclusiveStartKey(after).limit(limit).build();
              QueryResponse reply = retried(table, index, options).send(c -> c.query(next));
              record(index, reply.items(), reply.scannedCount(), reply.consumedCapacity(), options);
              return new Pages.Page(reply.items(), reply.lastEvaluatedKey());
            });
    int past = reverse ? -1 : 1;
    Iterator<Item> within =
        Streams.stream(ItemCursors.iterator(pages))
            .takeWhile(entry -> span.side(entry) != past)
            .filter(entry -> span.side(entry) == 0)
            .iterator();
    return ItemCursors.of(within, pages::close);
  }

  ItemCursor scan(Table table, Index index, int segment, int segments, ReadOptions options) {
    return scan(table, index, segment, segments, null, options);
  }

  ItemCursor scanAfter(Table table, List<Value> key, ReadOptions options) {
    return scan(
        table, table.primary(), 0, 1, SdkValues.encode(RequestValues.key(table, key)), options);
  }

  private ItemCursor scan(
      Table table,
      Index index,
      int segment,
      int segments,
      @Nullable Map<String, AttributeValue> start,
      ReadOptions options) {
    ApiRequest.Page first = ReadRequests.scan(table, index, options);
    ScanRequest.Builder request =
        SdkRequests.scan(first)
            .segment(segments > 1 ? segment : null)
            .totalSegments(segments > 1 ? segments : null);
    Pages.Source source =
        (after, limit) -> {
          ScanRequest next =
              request.exclusiveStartKey(after == null ? start : after).limit(limit).build();
          ScanResponse reply = retried(table, index, options).send(c -> c.scan(next));
          record(index, reply.items(), reply.scannedCount(), reply.consumedCapacity(), options);
          return new Pages.Page(reply.items(), reply.lastEvaluatedKey());
        };
    return segment == 0
        ? pages(index, first, options, source)
        : new Pages(source, Selection.NO_LIMIT, largestPage(options));
  }

  private ItemCursor pages(
      Index index, ApiRequest.Page first, ReadOptions options, Pages.Source source) {
    recorder.countRead(index, options.meter());
    return new Pages(
        source, requireNonNullElse(first.limit(), Selection.NO_LIMIT), largestPage(options));
  }

  private int largestPage(ReadOptions options) {
    return Math.min(service.options().pageSize(), options.selection().largestPage());
  }

  private void record(
      Index index,
      List<Map<String, AttributeValue>> items,
      @Nullable Integer scanned,
      @Nullable ConsumedCapacity said,
      ReadOptions options) {
    long bytes =
        said != null ? 0 : items.stream().mapToLong(item -> SdkValues.item(item).size()).sum();
    recorder.read(
        index,
        requireNonNullElse(scanned, items.size()),
        said,
        Capacity.read(bytes, options.consistency() == Consistency.STRONG),
        options.meter());
  }

  private RetriedRequest retried(Table table, Index index, ReadOptions options) {
    String part = index.kind() == Index.Kind.TABLE ? "" : "index " + index.name() + " of ";
    return service.reading(part + "table " + table.name(), options.meter());
  }
}
