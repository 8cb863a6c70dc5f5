package io.keyway.engine.dynamo;

import com.google.common.collect.Maps;
import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SchemaChange;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.request.Changes;
import io.keyway.engine.request.ItemChange;
import io.keyway.engine.store.Capability;
import io.keyway.engine.store.Footprint;
import io.keyway.engine.store.IndexStatus;
import io.keyway.engine.store.ItemSample;
import io.keyway.engine.store.Meter;
import io.keyway.engine.store.Sequences;
import io.keyway.engine.store.Snapshot;
import io.keyway.engine.store.Statistics;
import io.keyway.engine.store.Store;
import io.keyway.engine.store.Transaction;
import io.keyway.engine.store.Usage;
import io.keyway.engine.store.UsageLedger;
import io.keyway.engine.store.Verification;
import io.keyway.engine.store.Write;
import io.keyway.engine.store.WriteOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;

/**
 * DynamoDB, or a compatible server, as a store. Usage and what it remembers last until it closes.
 */
public final class DynamoStore implements Store {
  private final DynamoBackend backend;
  private final Catalogs catalogs;
  private final TableRequests tables;
  private final Declarations declarations;
  private final UsageLedger ledger;
  private final Sequences sequences;
  private final Map<String, byte[]> memory = new ConcurrentHashMap<>();
  private final Map<Integer, Backfill> backfills = new ConcurrentHashMap<>();

  private DynamoStore(DynamoOptions options, InstantSource clock) {
    Service service = new Service(options);
    ledger = new UsageLedger(clock, null);
    CapacityRecorder bills = new CapacityRecorder(ledger);
    Reader reader = new Reader(service, bills);
    tables = new TableRequests(service);
    declarations = new Declarations(service, tables);
    catalogs = new Catalogs(service, tables, declarations, reader, clock);
    sequences = new Sequences(new DynamoCounters(declarations, catalogs));
    DateSpellings dates = new DateSpellings(catalogs, declarations, reader, options);
    backend =
        new DynamoBackend(
            service,
            reader,
            new Writer(service, reader, bills),
            catalogs,
            dates,
            new QueryHistory());
  }

  /** Sends no request yet. The clock tells when the catalog is too old. */
  public static Store open(DynamoOptions options, InstantSource clock) {
    return new DynamoStore(options, clock);
  }

  @Override
  public boolean has(Capability capability) {
    return switch (capability) {
      case SNAPSHOTS, PARTITIONS, FILES, ANY_NAME, WHOLE_USAGE -> false;
      case TRANSACTIONS -> backend.writer().hasTransactions();
      case PUSH_DOWN -> true;
    };
  }

  @Override
  public Catalog catalog() {
    return catalogs.current();
  }

  @Override
  public Sequences sequences() {
    return sequences;
  }

  /** It asks the catalog table, since describing every table is slow. */
  @Override
  public List<Table> referrers(String table) {
    return !catalogs.hasDeclarations()
        ? List.of()
        : catalog()
            .only(Maps.filterValues(declarations.details(), each -> each.refersTo(table)).keySet())
            .tables()
            .values()
            .stream()
            .filter(other -> other.details().refersTo(table))
            .toList();
  }

  @Override
  public boolean refresh() {
    catalogs.invalidate();
    return true;
  }

  @Override
  public @Nullable Set<String> sampledColumns(Table table) {
    return catalogs.described(table.name()).sampledColumns();
  }

  @Override
  public void learn(Table table, Item item) {
    catalogs.learn(table, item);
  }

  /** Describes the table again, so that a setting made a moment ago is not missed. */
  @Override
  public List<String> otherSettings(Table table) {
    TableDescription now = tables.find(table.name(), Meter.NONE);
    return now == null ? List.of() : OtherSettings.of(now);
  }

  @Override
  public void apply(SchemaChange change) {
    apply(change, Meter.NONE);
  }

  @Override
  public void apply(SchemaChange change, Meter meter) {
    new DynamoSchemaChanger(backend, tables, declarations).apply(change, meter);
  }

  @Override
  public boolean awaitBackfill(Index index, Duration patience) {
    Backfill backfill = backfills.get(index.id());
    if (backfill == null) {
      Table owner = catalogs.owner(index);
      if (owner == null) {
        return true;
      }
      backfill = new Backfill(backend, tables, declarations, owner, index);
      backfills.put(index.id(), backfill);
    }
    if (!backfill.await(patience)) {
      return false;
    }
    backfills.remove(index.id());
    return true;
  }

  @Override
  public Snapshot snapshot() {
    return new DynamoSnapshot(backend, new Changes(), false, DynamoSnapshot.Observer.NONE);
  }

  @Override
  public Transaction begin(WriteOptions options) {
    return new HeldTransaction(backend);
  }

  @Override
  public <T> T atomically(WriteOptions options, Function<Transaction, T> work) {
    return Autocommit.run(backend, work);
  }

  @Override
  public void load(Table table, List<Write> writes, WriteOptions options, Meter meter) {
    Changes changes = new Changes().with(table, writes, Footprint.UNKNOWN, meter);
    List<ItemChange> steps = backend.writer().guarded().afterReading(table, changes, meter).steps();
    catalogs.learn(steps);
    backend
        .dates()
        .announce(table, steps.stream().map(ItemChange::after).filter(Objects::nonNull).toList());
    new NonAtomicWriter(backend.service(), backend.writer(), table, writes.size(), meter)
        .write(steps);
  }

  @Override
  public Statistics statistics(Table table, Index index) {
    return catalogs.described(table.name()).statistics(index);
  }

  @Override
  public ItemSample sample(Table table) {
    return catalogs.described(table.name()).sampledItems();
  }

  @Override
  public IndexStatus status(Table table, Index index) {
    Backfill backfill = backfills.get(index.id());
    if (backfill != null && index.state() != Index.State.ACTIVE) {
      return new IndexStatus(0, 0, backfill.percent(), 0, Duration.ZERO);
    }
    return catalogs.latest(table.name()).status(index);
  }

  @Override
  public Usage usage(Table table, Index index) {
    return index.id() < Catalogs.UNUSED_IDS ? ledger.of(index).total() : new Usage(0, null, 0, 0);
  }

  /** The service does not say which partition served a request, so all count as one. */
  @Override
  public List<Double> partitionLoad(Table table, Index index) {
    Usage usage = usage(table, index);
    return List.of(usage.readUnits() + usage.writeUnits());
  }

  @Override
  public Duration observed() {
    return ledger.observed();
  }

  @Override
  public void resetUsage() {
    ledger.reset();
  }

  @Override
  public byte @Nullable [] recall(String name) {
    return memory.get(name);
  }

  @Override
  public void remember(String name, byte[] value) {
    memory.put(name, value);
  }

  @Override
  public void backup(Path folder) {
    throw new KeywayException(
        SqlState.NOT_SUPPORTED,
        "BACKUP copies an embedded database's files. On DynamoDB, use its own backups, EXPORT, or keyway copy to a file: URL.");
  }

  @Override
  public Verification verify() {
    throw new KeywayException(
        SqlState.NOT_SUPPORTED,
        "VERIFY checks an embedded database's files. DynamoDB keeps and checks its own.");
  }

  @Override
  public void close() {
    Service service = backend.service();
    try (service) {
      sequences.close();
    }
  }
}
