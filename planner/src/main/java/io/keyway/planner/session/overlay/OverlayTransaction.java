package io.keyway.planner.session.overlay;

import com.google.common.collect.Iterators;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.Table;
import io.keyway.engine.store.Footprint;
import io.keyway.engine.store.Increment;
import io.keyway.engine.store.Meter;
import io.keyway.engine.store.Snapshot;
import io.keyway.engine.store.Transaction;
import io.keyway.engine.store.Write;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A transaction of an {@link OverlayStore}. */
record OverlayTransaction(OverlayStore store, Transaction stored) implements Transaction {
  @Override
  public Snapshot snapshot() {
    return new OverlaySnapshot(store, stored.snapshot());
  }

  @Override
  public void write(Table table, List<Write> writes, Meter meter) {
    if (store.covers(table)) {
      OverlayWrites checks = store.writesTo(table);
      stored.write(checks.stored(), checks.asLoaded(writes), meter);
    } else {
      stored.write(table, writes, meter);
    }
  }

  @Override
  public void write(Table table, List<Write> writes, Footprint footprint, Meter meter) {
    writeEach(table, writes.iterator(), footprint, meter);
  }

  @Override
  public void writeEach(Table table, Iterator<Write> writes, Footprint footprint, Meter meter) {
    if (store.covers(table)) {
      OverlayWrites checks = store.writesTo(table);
      stored.writeEach(
          checks.stored(), Iterators.transform(writes, checks::converted), footprint, meter);
    } else {
      stored.writeEach(table, writes, footprint, meter);
    }
  }

  @Override
  public @Nullable Item increment(Table table, Increment increment, Meter meter) {
    return store.covers(table) ? null : stored.increment(table, increment, meter);
  }

  @Override
  public void watch(Table table, List<Item> items, Meter meter) {
    stored.watch(store.covers(table) ? store.writesTo(table).stored() : table, items, meter);
  }

  @Override
  public void commit() {
    stored.commit();
  }

  @Override
  public void close() {
    stored.close();
  }
}
