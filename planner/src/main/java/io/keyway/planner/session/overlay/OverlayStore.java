package io.keyway.planner.session.overlay;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SchemaChange;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.store.Capability;
import io.keyway.engine.store.IndexStatus;
import io.keyway.engine.store.ItemSample;
import io.keyway.engine.store.Meter;
import io.keyway.engine.store.Sequences;
import io.keyway.engine.store.Snapshot;
import io.keyway.engine.store.Statistics;
import io.keyway.engine.store.Store;
import io.keyway.engine.store.Transaction;
import io.keyway.engine.store.Usage;
import io.keyway.engine.store.Verification;
import io.keyway.engine.store.Write;
import io.keyway.engine.store.WriteOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A store whose catalog has a file's declarations on top. Reads pass straight through, since items
 * are the same under any column types. Writes and schema changes are checked first.
 */
public final class OverlayStore implements Store {
  private final Store stored;
  private final Overlay overlay;
  private volatile Catalog latest;
  private volatile @Nullable OverlayWrites lastChecks;

  public OverlayStore(Store stored, Overlay overlay) {
    this.stored = stored;
    this.overlay = overlay;
    this.latest = overlay.applyTo(stored.catalog());
  }

  @Override
  public Catalog catalog() {
    return declared(stored.catalog());
  }

  /** A catalog of the underlying store, with the declarations. */
  Catalog declared(Catalog catalog) {
    Catalog known = latest;
    if (known.version() != catalog.version()) {
      known = overlay.applyTo(catalog);
      latest = known;
    }
    return known;
  }

  /** Whether the file says anything of this table. */
  boolean covers(Table table) {
    return overlay.tables().containsKey(table.name());
  }

  /** Whether the table was made outside Keyway, so that it is known by a sample. */
  boolean isSampled(Table table) {
    return stored.sampledColumns(table) != null;
  }

  /** The checks for writes to a table that the file covers. */
  OverlayWrites writesTo(Table table) {
    Table own = stored.catalog().tables().get(table.name());
    if (own == null || own.primary().id() != table.primary().id()) {
      throw new KeywayException(
          SqlState.UNKNOWN_TABLE,
          "Table %s was dropped meanwhile, so nothing was written to it.".formatted(table.name()));
    }
    OverlayWrites checks = lastChecks;
    if (checks == null || !checks.isFor(table, own)) {
      checks =
          new OverlayWrites(
              table, own, requireNonNullElse(stored.sampledColumns(own), Set.of()), overlay.file());
      lastChecks = checks;
    }
    return checks;
  }

  @Override
  public @Nullable Set<String> sampledColumns(Table table) {
    Set<String> sampled = stored.sampledColumns(table);
    return sampled == null
        ? null
        : Sets.filter(sampled, column -> !overlay.declares(table.name(), column));
  }

  @Override
  public void learn(Table table, Item item) {
    stored.learn(table, item);
  }

  @Override
  public void apply(SchemaChange change) {
    apply(change, Meter.NONE);
  }

  @Override
  public void apply(SchemaChange change, Meter meter) {
    new OverlayGuard(overlay, stored.catalog()).check(change);
    stored.apply(change, meter);
  }

  @Override
  public Snapshot snapshot() {
    return new OverlaySnapshot(this, stored.snapshot());
  }

  @Override
  public Transaction begin(WriteOptions options) {
    return new OverlayTransaction(this, stored.begin(options));
  }

  @Override
  public <T> T atomically(WriteOptions options, Function<Transaction, T> work) {
    return stored.atomically(
        options, transaction -> work.apply(new OverlayTransaction(this, transaction)));
  }

  @Override
  public void load(Table table, List<Write> writes, WriteOptions options, Meter meter) {
    if (covers(table)) {
      OverlayWrites checks = writesTo(table);
      stored.load(checks.stored(), checks.asLoaded(writes), options, meter);
    } else {
      stored.load(table, writes, options, meter);
    }
  }

  @Override
  public boolean has(Capability capability) {
    return stored.has(capability);
  }

  @Override
  public List<String> otherSettings(Table table) {
    return stored.otherSettings(table);
  }

  @Override
  public Sequences sequences() {
    return stored.sequences();
  }

  @Override
  public List<Table> referrers(String table) {
    return stored.referrers(table);
  }

  @Override
  public boolean refresh() {
    return stored.refresh();
  }

  @Override
  public boolean awaitBackfill(Index index, Duration patience) {
    return stored.awaitBackfill(index, patience);
  }

  @Override
  public void admitWriter() {
    stored.admitWriter();
  }

  @Override
  public Statistics statistics(Table table, Index index) {
    return stored.statistics(table, index);
  }

  @Override
  public long largestPartition(Table table, Index index) {
    return stored.largestPartition(table, index);
  }

  @Override
  public ItemSample sample(Table table) {
    return stored.sample(table);
  }

  @Override
  public IndexStatus status(Table table, Index index) {
    return stored.status(table, index);
  }

  @Override
  public Usage usage(Table table, Index index) {
    return stored.usage(table, index);
  }

  @Override
  public List<Double> partitionLoad(Table table, Index index) {
    return stored.partitionLoad(table, index);
  }

  @Override
  public Duration observed() {
    return stored.observed();
  }

  @Override
  public void resetUsage() {
    stored.resetUsage();
  }

  @Override
  public byte @Nullable [] recall(String name) {
    return stored.recall(name);
  }

  @Override
  public void remember(String name, byte[] value) {
    stored.remember(name, value);
  }

  @Override
  public void backup(Path folder) {
    stored.backup(folder);
  }

  @Override
  public Verification verify() {
    return stored.verify();
  }

  /** The underlying store is shared, and stays open. */
  @Override
  public void close() {}
}
