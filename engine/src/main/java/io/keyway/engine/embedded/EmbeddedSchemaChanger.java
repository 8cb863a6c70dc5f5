package io.keyway.engine.embedded;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import io.keyway.engine.lsm.Batch;
import io.keyway.engine.lsm.Cursor;
import io.keyway.engine.lsm.ReadView;
import io.keyway.engine.model.Bytes;
import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.IndexShape;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeysTogether;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SchemaChange;
import io.keyway.engine.model.SchemaRules;
import io.keyway.engine.model.Sequence;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.TableStep;
import io.keyway.engine.model.Wording;
import io.keyway.engine.store.Cancellation;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Applies schema changes, rewriting items where needed. Writers wait; readers do not. */
final class EmbeddedSchemaChanger {
  private static final int CHUNK_BYTES = 256 * 1024;

  private final Committer committer;

  EmbeddedSchemaChanger(Committer committer) {
    this.committer = committer;
  }

  void apply(SchemaChange change) {
    committer.inTurn(
        () -> {
          carryOut(change);
          return change;
        });
  }

  private void carryOut(SchemaChange change) {
    Schema schema = committer.head().schema();
    Catalog catalog = SchemaRules.apply(schema.catalog(), change);
    if (change instanceof SchemaChange.SetKeysTogether set && set.together()) {
      requireKeysTogether(schema.layout(set.table()), set.index());
    } else if (change instanceof SchemaChange.CreateIndex create && create.index().keysTogether()) {
      requireKeysTogether(schema.layout(create.table()), create.index());
    }
    for (Sequence added :
        Sets.difference(catalog.allSequences(), schema.catalog().allSequences())) {
      committer.publish(new EmbeddedCounters(committer).stage(added, 0), false);
    }
    if (change instanceof SchemaChange.AlterTable alter && alter.readsItems()) {
      alter(schema, catalog, alter);
    } else {
      String emptied = change instanceof SchemaChange.TruncateTable t ? t.table() : null;
      committer.commitSchema(schema.next(catalog, emptied), Map.of());
    }
    IntPredicate isLive = committer.head().schema().liveSpaces();
    if (schema.layouts().stream()
        .flatMap(t -> t.spaces().stream())
        .anyMatch(s -> !isLive.test(s))) {
      reclaim();
    }
  }

  /** An ACTIVE index's counts tell without a scan that no item is split. */
  private void requireKeysTogether(TableLayout layout, String name) {
    Index index = requireNonNull(layout.table().index(name));
    if (index.state() != Index.State.ACTIVE
        || committer.head().countsOf(layout).count(layout.index(index)).unindexedKinds().stream()
            .anyMatch(kind -> index.isSplitBy(kind.absent()))) {
      requireKeysTogether(layout, index);
    }
  }

  private void requireKeysTogether(TableLayout layout, Index index) {
    IndexShape shape = new IndexShape(layout.table(), index);
    try (ReadView view = committer.tree().latest()) {
      for (Cursor items = layout.primary().entries(view); items.next(); ) {
        KeysTogether.checkStored(layout.table(), shape, layout.decode(layout.primary(), items));
      }
    }
  }

  /** Commits a new catalog, with the table's items as the steps leave them. */
  private void alter(Schema schema, Catalog catalog, SchemaChange.AlterTable alter) {
    String table = alter.table();
    TableLayout source = schema.layout(table);
    Table before = source.table();
    if (before.allIndexes().stream().noneMatch(index -> rewritesKey(alter, index))
        && !anyItem(source, item -> alter.affects(before, item))) {
      committer.commitSchema(schema.next(catalog, null), Map.of());
      return;
    }
    // The items are copied to new spaces, which one last commit switches to. That is atomic without
    // holding the table in memory, and a copy that is cut short is never seen.
    Schema next = schema.next(catalog, table);
    TableLayout target = next.layout(table);
    committer.commitSchema(schema.reserving(next.nextSpace()), Map.of());
    try {
      boolean rekeyed = before.allIndexes().stream().anyMatch(index -> rewritesKey(alter, index));
      TableCounts counts =
          copy(
              source,
              target,
              rewritesKey(alter, before.primary()),
              item -> {
                if (!alter.affects(before, item)) {
                  return item;
                }
                Item edited = alter.applyTo(before, item);
                if (rekeyed) {
                  target.rules().check(item, edited);
                } else {
                  target.rules().checkAllButIndexKeys(edited);
                  target.rules().checkDeclarations(edited);
                }
                return edited;
              });
      committer.commitSchema(next, Map.of(target, counts));
    } catch (KeywayException e) {
      // After an I/O error the switch may or may not be on disk, so both copies must be kept.
      if (e.state() != SqlState.IO_ERROR
          && e.state() != SqlState.DISK_FULL
          && committer.head().schema().layout(table).equals(source)) {
        committer.publish(committer.head(), true);
        reclaim();
      }
      throw e;
    }
  }

  private static boolean rewritesKey(SchemaChange.AlterTable alter, Index index) {
    // A column that was renamed by an earlier step has made this true already.
    return alter.steps().stream()
        .anyMatch(
            step ->
                step instanceof TableStep.AlterColumn column
                    && column.rewrites()
                    && index.isKey(column.from().name()));
  }

  private boolean anyItem(TableLayout layout, Predicate<Item> test) {
    try (ReadView view = committer.tree().latest()) {
      Cursor items = layout.primary().entries(view);
      while (items.next()) {
        Cancellation.check();
        if (test.test(layout.decode(layout.primary(), items))) {
          return true;
        }
      }
      return false;
    }
  }

  /** With {@code rekeyed}, two items may come to have one key, which is refused. */
  private TableCounts copy(
      TableLayout source, TableLayout target, boolean rekeyed, UnaryOperator<Item> edit) {
    TableCounts counts = TableCounts.carriedOver(target, null, null);
    try (ReadView view = committer.tree().latest()) {
      Cursor items = source.primary().entries(view);
      for (boolean more = items.next(); more; ) {
        Cancellation.check();
        Batch batch = new Batch();
        TableWrites writes = new TableWrites(target);
        Set<Bytes> inBatch = new HashSet<>();
        try (ReadView copied = committer.tree().latest()) {
          for (; more && batch.bytes() < CHUNK_BYTES; more = items.next()) {
            Item item = edit.apply(source.decode(source.primary(), items));
            byte[] place = target.primary().keyOf(item);
            if (rekeyed && (!inBatch.add(Bytes.copyOf(place)) || copied.get(place) != null)) {
              throw new KeywayException(
                  SqlState.DUPLICATE_KEY,
                  "Two items of %s would have the key %s. Change or delete one of them first."
                      .formatted(target.table().name(), Wording.key(target.table(), item)));
            }
            writes.replace(
                place, null, item, (index, key, value) -> batch.put(index.lane(), key, value));
          }
        }
        counts = writes.addTo(counts);
        committer.publish(committer.stage(batch, Map.of()), false);
      }
    }
    return counts;
  }

  private void reclaim() {
    committer.tree().retire(committer.head().schema().liveSpaces());
    committer.tree().flushSoon();
  }
}
