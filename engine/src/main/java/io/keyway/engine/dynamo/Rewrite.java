package io.keyway.engine.dynamo;

import com.google.common.collect.Iterators;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.TableStep;
import io.keyway.engine.request.ItemChange;
import io.keyway.engine.store.Consistency;
import io.keyway.engine.store.Filter;
import io.keyway.engine.store.Footprint;
import io.keyway.engine.store.ItemCursor;
import io.keyway.engine.store.Meter;
import io.keyway.engine.store.ReadOptions;
import io.keyway.engine.store.Selection;
import io.keyway.engine.store.Write;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** Rewrites a table's items for a schema change, which DynamoDB leaves to clients. Not atomic. */
record Rewrite(DynamoBackend backend, Table table, Meter meter) {
  private static final int CHUNK = 800;

  void deleteAll() {
    each("Emptying ", Set.of(), item -> true, item -> new Write.Delete(item));
  }

  /** Carries out a step that reads and changes one attribute. */
  void apply(TableStep step, String attribute) {
    each(
        "Updating ",
        Set.of(attribute),
        item -> step.affects(table, item),
        item -> new Write.Update(item, step.applyTo(item)));
  }

  /** Shows each whole item to a check, and writes nothing. */
  void inspect(Consumer<Item> check) {
    ReadOptions options = new ReadOptions(Consistency.STRONG, new UnpricedMeter(meter));
    try (ItemCursor items = backend.reader().scan(table, table.primary(), 0, 1, options)) {
      ItemCursors.iterator(items).forEachRemaining(check);
    }
  }

  private void each(
      String verb, Set<String> read, Predicate<Item> affected, Function<Item, Write> edit) {
    Meter watch = new UnpricedMeter(meter);
    Set<String> selected = new HashSet<>(read);
    table.uniqueKeys().forEach(key -> selected.addAll(key.key()));
    ReadOptions options =
        new ReadOptions(Consistency.STRONG, watch)
            .with(
                new Selection(
                    selected, Filter.EVERYTHING, Selection.NO_LIMIT, Selection.NO_LIMIT, true));
    long expected = backend.catalogs().described(table.name()).status(table.primary()).items();
    long passed = 0;
    long written = 0;
    try (ItemCursor cursor = backend.reader().scan(table, table.primary(), 0, 1, options)) {
      for (Iterator<List<Item>> chunks = Iterators.partition(ItemCursors.iterator(cursor), CHUNK);
          chunks.hasNext(); ) {
        List<Item> chunk = chunks.next();
        List<ItemChange> changes =
            chunk.stream()
                .filter(affected)
                .map(
                    item ->
                        ItemChange.of(
                            table, edit.apply(item), new Footprint(read, Set.of()), watch))
                .toList();
        new NonAtomicWriter(backend.service(), backend.writer(), table, changes.size(), watch)
            .write(changes);
        written += changes.size();
        passed += chunk.size();
        meter.progress(
            verb + table.name(), (double) passed / (double) Math.max(passed + 1, expected));
      }
    } catch (KeywayException e) {
      throw written == 0 && !(e.getCause() instanceof KeywayException)
          ? e
          : new KeywayException(
              e.state(),
              "%s So were %s before those. Run the statement again to finish."
                  .formatted(e.getMessage(), written),
              e);
    }
  }
}
