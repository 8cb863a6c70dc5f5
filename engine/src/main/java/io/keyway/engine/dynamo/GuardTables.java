package io.keyway.engine.dynamo;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import io.keyway.engine.model.GuardTable;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.Limits;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.UniqueKey;
import io.keyway.engine.model.Value;
import io.keyway.engine.request.ItemChange;
import io.keyway.engine.store.Consistency;
import io.keyway.engine.store.Footprint;
import io.keyway.engine.store.ItemCursor;
import io.keyway.engine.store.Meter;
import io.keyway.engine.store.ReadOptions;
import io.keyway.engine.store.Selection;
import io.keyway.engine.store.Write;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Creates, fills and drops the table of a table's guards, as its UNIQUE constraints come and go.
 */
record GuardTables(DynamoBackend backend, TableRequests tables, Meter meter) {
  private static final int CHUNK = 800;

  /**
   * Refuses a table whose constraints cannot be enforced, or whose name is that of a guard table.
   */
  void check(Table table) {
    if (GuardTable.isNameOfOne(table.name())) {
      throw new KeywayException(
          SqlState.INVALID_STATEMENT,
          "Keyway keeps unique values in the tables whose names end with %s. Choose another name than %s."
              .formatted(GuardTable.SUFFIX, table.name()));
    }
    for (UniqueKey key : UniqueKey.allOf(table)) {
      backend.writer().guarded().requireTransactions(key);
      if (!Limits.isPortableName(table.name() + GuardTable.SUFFIX)) {
        throw new KeywayException(
            SqlState.LIMIT_EXCEEDED,
            "A table with a unique constraint can have a name of at most %s characters. Shorten %s."
                .formatted(Limits.NAME_BYTES - GuardTable.SUFFIX.length(), table.name()));
      }
    }
  }

  /**
   * Makes an empty table for the guards, in place of any that an earlier table of this name left.
   */
  void create(Table table) {
    if (!table.uniqueKeys().isEmpty()) {
      Table guards = GuardTable.of(table);
      drop(table);
      tables.create(guards, meter);
      tables.awaitUsable(guards.name(), meter);
    }
  }

  /** Drops the guards of a table that has unique keys. */
  void drop(Table table) {

    String name = table.name() + GuardTable.SUFFIX;
    if (!table.uniqueKeys().isEmpty() && tables.find(name, meter) != null) {
      tables.drop(name, meter);
      tables.await("Dropping " + name, name, meter, Optional::isEmpty);
    }
  }

  /**
   * Changes a table's declaration, and its guards with it. New guards are written before they are
   * declared, so a process that dies leaves no constraint half enforced. A second pass then adds
   * those of the items that were written meanwhile.
   *
   * @param declare stores the declaration of {@code after}
   * @param undo stores that of {@code before} again
   */
  void change(Table before, Table after, Runnable declare, Runnable undo) {
    List<UniqueKey> added = onlyIn(after, before);
    List<UniqueKey> dropped = onlyIn(before, after);
    if (added.isEmpty()) {
      declare.run();
    } else {
      check(after);
      add(before, after, added, declare, undo);
    }
    if (!dropped.isEmpty()) {
      backend.catalogs().noteUniqueKeysChanged();
      remove(dropped, after);
    }
  }

  private void add(
      Table before, Table after, List<UniqueKey> added, Runnable declare, Runnable undo) {
    if (before.uniqueKeys().isEmpty()) {
      create(after);
    }
    boolean declared = false;
    try {
      fill(after, added);
      declared = true;
      declare.run();
      backend.catalogs().noteUniqueKeysChanged();
      if (fill(after, added) > 0) {
        meter.warn(
            "Other processes learn of a unique constraint within a minute. If one writes to %s before then, drop the constraint and add it again."
                .formatted(after.name()));
      }
    } catch (KeywayException e) {
      if (declared) {
        undo.run();
        backend.catalogs().noteUniqueKeysChanged();
      }
      new GuardTables(backend, tables, Meter.NONE).remove(added, before);
      throw e;
    }
  }

  private static List<UniqueKey> onlyIn(Table table, Table other) {
    List<UniqueKey> others = UniqueKey.allOf(other);
    return UniqueKey.allOf(table).stream()
        .filter(key -> others.stream().noneMatch(key::hasGuardsOf))
        .toList();
  }

  /** Gives every item its guards, and returns how many items there are. */
  private long fill(Table table, List<UniqueKey> keys) {
    Set<String> names = new HashSet<>();
    keys.forEach(key -> names.addAll(key.index().key()));
    long expected = backend.catalogs().described(table.name()).status(table.primary()).items();
    long passed = 0;
    try (ItemCursor items = scan(table, Selection.of(names))) {
      for (Iterator<List<Item>> chunks = Iterators.partition(ItemCursors.iterator(items), CHUNK);
          chunks.hasNext(); ) {
        List<Item> chunk = chunks.next();
        keys.forEach(key -> fill(key, chunk));
        passed += chunk.size();
        meter.progress(
            "Checking " + table.name(), (double) passed / (double) Math.max(passed + 1, expected));
      }
    }
    return passed;
  }

  private void fill(UniqueKey key, List<Item> items) {
    List<Item> valued = items.stream().filter(item -> key.guardOf(item) != null).toList();
    Map<List<Value>, Item> guards =
        backend
            .reader()
            .getAll(
                GuardTable.of(key.table()),
                Lists.transform(valued, item -> guardKey(key, item)),
                latest());
    List<Item> lacking =
        valued.stream()
            .filter(
                item -> {
                  Item guard = guards.get(guardKey(key, item));
                  return guard == null || !GuardTable.holder(guard).equals(key.table().keyOf(item));
                })
            .toList();
    backend.service().workers().map(lacking, item -> claim(key, item));
  }

  private static List<Value> guardKey(UniqueKey key, Item item) {
    return GuardTable.key(requireNonNull(key.guardOf(item)));
  }

  /** Writes an item's guard, and says whether the item still has the value. */
  private boolean claim(UniqueKey key, Item item) {
    Table table = key.table();
    String id = requireNonNull(key.guardOf(item));
    List<Value> own = table.keyOf(item);
    Meter watch = new UnpricedMeter(meter);
    Table guards = GuardTable.of(table);
    ItemChange put =
        ItemChange.of(
            guards, new Write.Insert(GuardTable.guard(id, own)), Footprint.UNKNOWN, watch);
    while (true) {
      try {
        backend.writer().charge(backend.writer().send(List.of(put), watch));
        return true;
      } catch (KeywayException e) {
        if (e.state() != SqlState.DUPLICATE_KEY) {
          throw e;
        }
      }
      Item guard = backend.reader().get(guards, put.key(), latest());
      List<Value> holder = guard == null ? null : GuardTable.holder(guard);
      if (own.equals(holder)) {
        return true;
      }
      if (holder != null && backend.writer().guarded().isHeld(key, id, holder, watch)) {
        if (id.equals(key.guardOf(backend.reader().get(table, own, latest())))) {
          throw key.alreadyBroken(item, holder);
        }
        return false;
      }
    }
  }

  /** Deletes the guards of some keys, which {@code kept} lacks. */
  private void remove(List<UniqueKey> keys, Table kept) {
    if (kept.uniqueKeys().isEmpty()) {
      drop(keys.get(0).table());
      return;
    }
    // A key whose column changed its type has new guards under the same prefix.
    Set<String> prefixes = keys.stream().map(UniqueKey::prefix).collect(toCollection(HashSet::new));
    UniqueKey.allOf(kept).forEach(key -> prefixes.remove(key.prefix()));
    Table guards = GuardTable.of(kept);
    Meter watch = new UnpricedMeter(meter);
    try (ItemCursor all = scan(guards, Selection.of(List.of()))) {
      Iterator<Item> unused =
          Iterators.filter(
              ItemCursors.iterator(all),
              guard -> prefixes.stream().anyMatch(GuardTable.idOf(guard)::startsWith));
      Footprint unconditional = new Footprint(Set.of(), Set.of());
      Iterators.partition(unused, CHUNK)
          .forEachRemaining(
              chunk ->
                  new NonAtomicWriter(
                          backend.service(), backend.writer(), guards, chunk.size(), watch)
                      .write(
                          chunk.stream()
                              .map(
                                  guard ->
                                      ItemChange.of(
                                          guards, new Write.Delete(guard), unconditional, watch))
                              .toList()));
    }
  }

  private ItemCursor scan(Table table, Selection selection) {
    return backend.reader().scan(table, table.primary(), 0, 1, latest().with(selection));
  }

  private ReadOptions latest() {
    return new ReadOptions(Consistency.STRONG, new UnpricedMeter(meter));
  }
}
