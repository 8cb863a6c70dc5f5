package io.keyway.driver.files.load;

import io.keyway.driver.files.input.ImportContext;
import io.keyway.driver.files.input.ParsedItem;
import io.keyway.driver.files.input.TableSource;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.InferredColumns;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.ItemRules;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.Sizes;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.Value;
import io.keyway.engine.model.Wording;
import io.keyway.engine.store.Capability;
import io.keyway.engine.store.Consistency;
import io.keyway.engine.store.Meter;
import io.keyway.engine.store.ReadOptions;
import io.keyway.engine.store.Snapshot;
import io.keyway.engine.store.Store;
import io.keyway.planner.api.ColumnRules;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The first pass over one table's items, which writes nothing. It infers the columns, and fails on
 * any item that the store would refuse. To find duplicates it keeps an 8-byte hash of each key.
 */
final class ItemChecker {
  /**
   * What is to be stored.
   *
   * @param table as it is or, if new, as it is to be created
   * @param added the columns that an existing table gains
   * @param count the items in the file
   * @param bytes what one pass over them reads
   */
  record Findings(
      Table table,
      boolean isNew,
      List<Column> added,
      Consumer<Consumer<ParsedItem>> items,
      long count,
      long bytes) {}

  private static final ReadOptions STRONG = new ReadOptions(Consistency.STRONG, Meter.NONE);

  private final ImportContext context;
  private final Table table;
  private final boolean isNew;
  private final TableSource source;
  private final ItemConverter converter;
  private final ItemRules rules;
  private final ColumnInference columns;
  private final LongStream.Builder keys = LongStream.builder();
  private long count;
  private long weight;

  /** If {@code isNew}, the table has only its key columns so far. */
  ItemChecker(
      ImportContext context,
      Table table,
      boolean isNew,
      TableSource source,
      ColumnRules columnRules) {
    this.context = context;
    this.table = table;
    this.isNew = isNew;
    this.source = source;
    this.converter = new ItemConverter(table, !isNew, columnRules, context.options);
    this.rules = new ItemRules(table);
    this.columns = new ColumnInference(source.design());
  }

  Findings run(Store store) {
    context.begin("Checking " + table.name());
    try (Snapshot snapshot = store.snapshot()) {
      // On DynamoDB a request for each key is too slow, so the loader looks them up in batches.
      read(false, parsed -> check(parsed, store.has(Capability.PUSH_DOWN) ? null : snapshot));
    }
    long bytes = context.done();
    if (!context.options.skipsDuplicates()) {
      refuseRepeats();
    }
    if (columns.overflowed()) {
      context.warn(
          "The items of %s have over %d attribute names. The rest are stored without columns, and show in _item."
              .formatted(table.name(), InferredColumns.LIMIT));
    }
    return isNew
        ? new Findings(
            columns.complete(table), true, List.of(), sink -> read(true, sink), count, bytes)
        : new Findings(
            table, false, columns.columnsNewTo(table), sink -> read(true, sink), count, bytes);
  }

  private void read(boolean toStore, Consumer<ParsedItem> sink) {
    // The types of a key from the WITH clause were inferred, so they do not count as declared.
    List<Column> declared = isNew && source.design() == null ? List.of() : table.columns();
    source
        .items()
        .read(
            declared,
            parsed -> {
              ParsedItem converted;
              try {
                converted = converter.convert(parsed, toStore);
              } catch (KeywayException e) {
                throw parsed.blame(e);
              }
              sink.accept(converted);
            });
  }

  private void check(ParsedItem parsed, @Nullable Snapshot snapshot) {
    columns.add(parsed);
    Item item = ItemConverter.item(parsed);
    try {
      rules.check(null, item);
      List<Value> key = table.keyOf(item);
      keys.add(Fingerprints.of(key));
      count++;
      weight += ItemLoader.weight(table, item);
      // Items of the first commit need no lookup: it fails on a taken key before anything shows.
      if (!isNew
          && weight > ItemLoader.CHUNK
          && snapshot != null
          && !context.options.skipsDuplicates()
          && snapshot.get(table, key, STRONG) != null) {
        throw ItemLoader.taken(table, item);
      }
    } catch (KeywayException e) {
      throw parsed.blame(e.state() == SqlState.LIMIT_EXCEEDED ? withLargest(e, item) : e);
    }
  }

  /** Adds the name of the item's largest attribute, which the store's error does not give. */
  private static KeywayException withLargest(KeywayException failure, Item item) {
    Map.Entry<String, Value> largest =
        Collections.max(
            item.attributes().entrySet(),
            Comparator.comparingLong(attribute -> Sizes.of(attribute.getValue())));
    return new KeywayException(
        failure.state(),
        "%s Its largest attribute is %s.".formatted(failure.getMessage(), largest.getKey()),
        failure);
  }

  /** Refuses duplicate keys. Equal hashes may be chance, so another pass confirms and locates. */
  private void refuseRepeats() {
    long[] sorted = keys.build().toArray();
    Arrays.sort(sorted);
    Set<Long> suspects = new HashSet<>();
    for (int i = 1; i < sorted.length && suspects.size() < 1000; i++) {
      if (sorted[i] == sorted[i - 1]) {
        suspects.add(sorted[i]);
      }
    }
    if (suspects.isEmpty()) {
      return;
    }
    Map<List<Value>, String> seen = new HashMap<>();
    read(
        false,
        parsed -> {
          Item item = ItemConverter.item(parsed);
          List<Value> key = table.keyOf(item);
          String first =
              suspects.contains(Fingerprints.of(key))
                  ? seen.putIfAbsent(key, parsed.place().get())
                  : null;
          if (first != null) {
            throw parsed.blame(
                new KeywayException(
                    SqlState.DUPLICATE_KEY,
                    "The key %s is also at %s. Choose a key that tells them apart, or keep the first: WITH (duplicates = 'skip')."
                        .formatted(Wording.key(table, item), first)));
          }
        });
  }
}
