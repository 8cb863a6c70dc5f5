package io.keyway.engine.embedded;

import static java.util.Objects.requireNonNull;

import io.keyway.engine.lsm.Lane;
import io.keyway.engine.model.Bytes;
import io.keyway.engine.model.Capacity;
import io.keyway.engine.model.EntryChange;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Item;
import io.keyway.engine.store.WriteBill;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes the entries and counts that writes to one table change, in it and in its indexes. */
final class TableWrites {
  /** Takes each entry to be written. A null value deletes. */
  interface Sink {
    void put(IndexLayout index, byte[] key, byte @Nullable [] value);
  }

  /** A change of counts that applies only if the backfill has passed its item by commit time. */
  private record Provisional(IndexLayout index, Bytes tableKey, IndexCounts difference) {}

  private final TableLayout layout;
  private final List<IndexCounts> differences;
  private final List<Provisional> provisional = new ArrayList<>();
  private final WriteBill bill;
  private final CollectionGrowth growth;
  private final WriteLoad load;

  TableWrites(TableLayout layout) {
    this.layout = layout;
    differences = new ArrayList<>(Collections.nCopies(layout.indexes().size(), IndexCounts.ZERO));
    bill = new WriteBill(layout.rules().shapes());
    growth = new CollectionGrowth(layout);
    load = new WriteLoad(layout);
  }

  /** Replaces the item under a table key. Null means no item. */
  void replace(byte[] tableKey, @Nullable Item before, @Nullable Item after, Sink sink) {
    byte[] whole = after == null ? null : layout.encode(layout.primary(), after);
    long grown = 0;
    for (IndexLayout index : layout.indexes()) {
      if (before != null && after != null && index.shape().ignoresChange(before, after)) {
        continue;
      }
      EntryChange change = EntryChange.of(index.shape(), before, after);
      bill.add(index.position(), change);
      IndexCounts difference = IndexCounts.of(index.shape(), before, after, change);
      count(index, tableKey, difference);
      grown += index.lane() == Lane.DIRECT ? difference.bytes() : 0;
      if (index.position() == 0) {
        sink.put(index, tableKey, whole);
        load.add(index, tableKey, change.units());
        continue;
      }
      EntryChange.Kind kind = change.kind();
      double units = change.units();
      if (kind == EntryChange.Kind.LEAVES || kind == EntryChange.Kind.MOVES) {
        Item left = requireNonNull(change.before());
        byte[] key = index.keyOf(left);
        sink.put(index, key, null);
        load.add(index, key, Capacity.write(left.size()));
        units -= Capacity.write(left.size());
      }
      Item entry = change.after();
      if (entry != null && kind != EntryChange.Kind.NONE) {
        byte[] key = index.keyOf(entry);
        sink.put(index, key, index.holdsWholeItems() ? whole : layout.encode(index, entry));
        load.add(index, key, units);
      }
    }
    growth.add(tableKey, grown);
  }

  private void count(IndexLayout index, byte[] tableKey, IndexCounts difference) {
    if (index.index().state() == Index.State.BACKFILLING) {
      provisional.add(new Provisional(index, Bytes.copyOf(tableKey), difference));
    } else {
      differences.set(index.position(), differences.get(index.position()).plus(difference));
    }
  }

  TableLayout layout() {
    return layout;
  }

  CollectionGrowth growth() {
    return growth;
  }

  WriteLoad load() {
    return load;
  }

  WriteBill bill() {
    return bill;
  }

  /** What the writes add to each index's counts; zero for an index that is being backfilled. */
  List<IndexCounts> differences() {
    return List.copyOf(differences);
  }

  /** Adds the counts of the same transaction's later writes to these. */
  void absorb(TableWrites later) {
    for (int i = 0; i < differences.size(); i++) {
      differences.set(i, differences.get(i).plus(later.differences.get(i)));
    }
    provisional.addAll(later.provisional);
    growth.absorb(later.growth);
  }

  TableCounts addTo(TableCounts counts) {
    List<IndexCounts> sum = new ArrayList<>(differences);
    for (Provisional each : provisional) {
      if (counts.covers(each.index(), each.tableKey())) {
        int position = each.index().position();
        sum.set(position, sum.get(position).plus(each.difference()));
      }
    }
    return counts.plus(sum);
  }

  /** Whether the table is left with fewer items and fewer bytes. */
  boolean shrinksTable() {
    IndexCounts change = differences.get(0);
    return change.items() < 0 && change.bytes() < 0;
  }
}
