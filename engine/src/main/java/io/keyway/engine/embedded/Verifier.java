package io.keyway.engine.embedded;

import io.keyway.engine.lsm.ByteReader;
import io.keyway.engine.lsm.Cursor;
import io.keyway.engine.lsm.ReadView;
import io.keyway.engine.lsm.Tree;
import io.keyway.engine.model.Bytes;
import io.keyway.engine.model.EntryChange;
import io.keyway.engine.model.GuardTable;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.store.Verification;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Compares every index, and every count, with the items of its table as of one commit. */
final class Verifier {
  private final Tree tree;
  private final CommitState state;
  private final ReadView view;
  private final List<String> problems = new ArrayList<>();
  private long items;
  private long entries;

  private Verifier(Tree tree, CommitState state, ReadView view) {
    this.tree = tree;
    this.state = state;
    this.view = view;
  }

  static Verification verify(Committer committer) {
    Committer.Pinned pinned = committer.pinPublished();
    try (ReadView view = pinned.view()) {
      Verifier verifier = new Verifier(committer.tree(), pinned.state(), view);
      int files =
          view.verifySegments(verifier.problems::add)
              + committer.inTurn(() -> committer.tree().verifyLogs(verifier.problems::add));
      for (TableLayout layout : pinned.state().schema().layouts()) {
        layout.indexes().forEach(index -> verifier.check(layout, index));
        for (GuardLayout unique : layout.guards()) {
          verifier.check(
              "Unique constraint " + unique.key().index().name() + " of " + layout.table().name(),
              () -> verifier.compare(layout, unique));
        }
      }
      return new Verification(
          files, verifier.items, verifier.entries, List.copyOf(verifier.problems));
    }
  }

  private void check(TableLayout layout, IndexLayout index) {
    String subject =
        index.position() == 0
            ? "Table " + layout.table().name()
            : "Index " + index.index().name() + " of " + layout.table().name();
    check(subject, () -> compare(layout, index));
  }

  private void check(String subject, Supplier<@Nullable String> comparison) {
    try {
      String problem = comparison.get();
      if (problem != null) {
        problems.add(subject + " " + problem + ".");
      }
    } catch (KeywayException e) {
      if (e.state() != SqlState.CORRUPT) {
        throw e;
      }
      problems.add(subject + " cannot be checked. " + e.getMessage());
    }
  }

  private @Nullable String compare(TableLayout layout, GuardLayout unique) {
    long found = 0;
    long unguarded = 0;
    for (Cursor cursor = layout.primary().entries(view); cursor.next(); ) {
      Item item = layout.decode(layout.primary(), cursor);
      String id = unique.key().guardOf(item);
      Item guard = id == null ? null : unique.get(view, unique.place(id));
      if (guard != null && GuardTable.holder(guard).equals(layout.table().keyOf(item))) {
        found++;
      } else if (id != null) {
        unguarded++;
      }
    }
    long held = 0;
    for (Cursor cursor = unique.guards().primary().entries(view); cursor.next(); ) {
      held++;
    }
    entries += held;
    return unguarded == 0 && held == found
        ? null
        : "differs from the table's items: %s items lack their guards and %s guards have no item"
            .formatted(unguarded, held - found);
  }

  private @Nullable String compare(TableLayout layout, IndexLayout index) {
    TableCounts counts = state.countsOf(layout);
    ReadView indexView = index.current(tree, view, state.sequence());
    IndexCounts recount = IndexCounts.ZERO;
    long found = 0;
    long missing = 0;
    long wrong = 0;
    for (Cursor cursor = layout.primary().entries(view); cursor.next(); ) {
      Item item = Item.of(layout.decode(layout.primary(), cursor).attributes());
      EntryChange change = EntryChange.of(index.shape(), null, item);
      // An unfinished backfill is checked only for the items that it has passed.
      boolean covered = counts.covers(index, Bytes.copyOf(cursor.key()));
      if (covered) {
        recount = recount.plus(IndexCounts.of(index.shape(), null, item, change));
      }
      Item expected = change.after();
      if (expected != null) {
        byte[] key = index.keyOf(expected);
        ByteReader stored = indexView.get(key);
        if (stored == null) {
          missing += covered ? 1 : 0;
        } else {
          found++;
          Item entry = layout.decode(index, key, stored);
          wrong +=
              entry.size() == expected.size() && entry.attributes().equals(expected.attributes())
                  ? 0
                  : 1;
        }
      }
    }
    long held = 0;
    for (Cursor cursor = index.entries(indexView); cursor.next(); ) {
      held++;
    }
    if (index.position() == 0) {
      items += held;
    } else {
      entries += held;
    }
    if (missing + wrong > 0 || held != found) {
      return "differs from the table's items: %s entries are missing, %s are wrong and %s have no item"
          .formatted(missing, wrong, held - found);
    }
    IndexCounts count = counts.count(index);
    if (count.items() != recount.items()
        || count.bytes() != recount.bytes()
        || !Set.copyOf(count.unindexedKinds()).equals(Set.copyOf(recount.unindexedKinds()))) {
      return "is counted as %s entries of %s bytes with gaps %s, but has %s of %s with gaps %s"
          .formatted(
              count.items(),
              count.bytes(),
              count.unindexedKinds(),
              recount.items(),
              recount.bytes(),
              recount.unindexedKinds());
    }
    return null;
  }
}
