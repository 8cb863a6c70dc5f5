package io.keyway.engine.dynamo;

import com.google.common.collect.Lists;
import io.keyway.engine.model.GuardTable;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.UniqueKey;
import io.keyway.engine.model.Value;
import io.keyway.engine.request.Changes;
import io.keyway.engine.store.Consistency;
import io.keyway.engine.store.Meter;
import io.keyway.engine.store.ReadOptions;
import io.keyway.engine.store.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds items by a unique key: it gets their guards, then the items that those name.
 *
 * @param own the writes that the snapshot's transaction has yet to send
 */
record GuardReader(DynamoBackend backend, Snapshot snapshot, Changes own, UniqueKey key) {
  List<@Nullable Item> getAll(List<List<Value>> values, ReadOptions options) {
    List<String> ids =
        values.stream().map(each -> key.guardFor(each, UniqueKey.ALL_KNOWN)).toList();
    Map<@Nullable String, Item> found = new HashMap<>();
    own.entries(key.table(), key.table().primary())
        .forEach(item -> found.put(key.guardOf(item), item));
    Map<String, List<Value>> tried = new HashMap<>();
    List<String> left = ids.stream().filter(id -> !found.containsKey(id)).toList();
    while (!left.isEmpty()) {
      Map<String, List<Value>> holders = holders(left, options);
      holders.entrySet().removeAll(tried.entrySet());
      tried.putAll(holders);
      for (Item item : snapshot.getAll(key.table(), List.copyOf(holders.values()), options)) {
        if (item != null) {
          found.putIfAbsent(key.guardOf(item), item);
        }
      }
      // A value may have passed to another item between the two reads, so its guard is read again.
      boolean strong = options.consistency() == Consistency.STRONG;
      left = holders.keySet().stream().filter(id -> strong && !found.containsKey(id)).toList();
    }
    List<@Nullable Item> items = new ArrayList<>(ids.size());
    ids.forEach(id -> items.add(found.get(id)));
    return items;
  }

  private Map<String, List<Value>> holders(List<String> ids, ReadOptions options) {
    Meter meter = options.meter();
    // A guard costs units, but is not one of the rows read.
    Meter unitsOnly =
        new Meter() {
          @Override
          public void charge(Index index, long items, double units) {
            meter.charge(index, 0, units);
          }

          @Override
          public void check() {
            meter.check();
          }
        };
    Map<String, List<Value>> holders = new LinkedHashMap<>();
    backend
        .catalogs()
        .watching(
            () ->
                backend
                    .reader()
                    .getAll(
                        GuardTable.of(key.table()),
                        Lists.transform(ids, GuardTable::key),
                        new ReadOptions(options.consistency(), unitsOnly)))
        .values()
        .forEach(guard -> holders.put(GuardTable.idOf(guard), GuardTable.holder(guard)));
    return holders;
  }
}
