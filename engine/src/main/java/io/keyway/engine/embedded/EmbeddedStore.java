package io.keyway.engine.embedded;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Sets;
import io.keyway.engine.lsm.Backup;
import io.keyway.engine.lsm.DiskFolder;
import io.keyway.engine.lsm.Folder;
import io.keyway.engine.lsm.Lane;
import io.keyway.engine.lsm.MemoryFolder;
import io.keyway.engine.lsm.ReadView;
import io.keyway.engine.lsm.Tree;
import io.keyway.engine.lsm.Tuning;
import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SchemaChange;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.StoredFormat;
import io.keyway.engine.model.Table;
import io.keyway.engine.store.HeapBudget;
import io.keyway.engine.store.IndexStatus;
import io.keyway.engine.store.ItemSample;
import io.keyway.engine.store.Sequences;
import io.keyway.engine.store.Snapshot;
import io.keyway.engine.store.Statistics;
import io.keyway.engine.store.Store;
import io.keyway.engine.store.Transaction;
import io.keyway.engine.store.Usage;
import io.keyway.engine.store.Verification;
import io.keyway.engine.store.WriteOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The store that runs in the caller's process, on a folder or in memory. */
public final class EmbeddedStore implements Store {
  private final Committer committer;
  private final Tuning tuning;
  private final WriteGuards guards;
  private final EmbeddedSchemaChanger schemaChanger;
  private final Backfiller backfiller;
  private final KeySampler sampler;
  private final ItemSampler itemSampler;
  private final Expirer expirer;
  private final UsageKeeper usage;
  private final Memos memos;
  private final Sequences sequences;

  private EmbeddedStore(Tree tree, Tuning tuning, InstantSource clock, boolean durable) {
    this.tuning = tuning;
    committer = new Committer(tree, tuning.background());
    usage = new UsageKeeper(committer, clock, durable && tuning.background());
    memos = new Memos(committer, SystemRecords.MEMO);
    sequences = new Sequences(new EmbeddedCounters(committer));
    guards =
        new WriteGuards(
            new GsiLag(clock),
            new ItemCollections(committer),
            new HeapBudget(),
            tuning.transactionBytes(),
            new CapacityAccounts(usage.ledger(), new Throttle(committer, clock)));
    schemaChanger = new EmbeddedSchemaChanger(committer);
    sampler = new KeySampler(committer);
    itemSampler = new ItemSampler(committer);
    backfiller = new Backfiller(committer, tuning, usage.ledger());
    expirer = new Expirer(committer, guards, clock, tuning.background());
    backfiller.review();
    usage.start();
  }

  /** A new, empty database that ends when it is closed. */
  public static EmbeddedStore inMemory() {
    return open(new MemoryFolder(), Tuning.standard(), InstantSource.system());
  }

  /**
   * The database in a folder, created if the folder is absent or empty. A folder has one store at a
   * time: share that store, and close it to let go.
   */
  public static EmbeddedStore open(Path folder) {
    return open(DiskFolder.lock(folder), Tuning.standard(), InstantSource.system());
  }

  static EmbeddedStore open(Folder folder, Tuning tuning, InstantSource clock) {
    Tree tree = Tree.open(folder, tuning);
    try {
      return new EmbeddedStore(tree, tuning, clock, folder.isDurable());
    } catch (RuntimeException | Error e) {
      tree.close();
      throw e;
    }
  }

  @Override
  public Catalog catalog() {
    return committer.published().schema().catalog();
  }

  @Override
  public Sequences sequences() {
    return sequences;
  }

  @Override
  public void apply(SchemaChange change) {
    Catalog before = catalog();
    schemaChanger.apply(change);
    Sets.difference(before.allSequences(), catalog().allSequences()).forEach(sequences::forget);
    backfiller.review();
    sampler.review();
    itemSampler.review();
    guards.accounts().throttle().review();
    usage.ledger().retain(catalog());
    expirer.review();
  }

  @Override
  public boolean awaitBackfill(Index index, Duration patience) {
    return backfiller.await(index, patience);
  }

  @Override
  public Snapshot snapshot() {
    Committer.Pinned pinned = committer.pinPublished();
    return new EmbeddedSnapshot(
        committer.tree(), guards, pinned.state(), pinned.view(), Map.of(), null);
  }

  @Override
  public Transaction begin(WriteOptions options) {
    return new EmbeddedTransaction(committer, guards, options, committer.pinPublished());
  }

  /**
   * {@inheritDoc}
   *
   * <p>The second attempt runs while other commits wait, so it cannot conflict: a large statement
   * gets through a stream of small ones. The work must not wait for another thread's commit.
   */
  @Override
  public <T> T atomically(WriteOptions options, Function<Transaction, T> work) {
    try (Transaction transaction = begin(options)) {
      T result = work.apply(transaction);
      try {
        transaction.commit();
        return result;
      } catch (KeywayException e) {
        if (e.state() != SqlState.CONFLICT) {
          throw e;
        }
      }
    }
    return alone(options, work);
  }

  private <T> T alone(WriteOptions options, Function<Transaction, T> work) {
    // It starts from the head, so whatever it reports, even a failure, may rest on commits that are
    // not yet published. It publishes them before it returns.
    AtomicReference<CommitState> seen = new AtomicReference<>(committer.published());
    try {
      return committer.inTurn(
          () -> {
            seen.set(committer.head());
            Committer.Pinned head =
                new Committer.Pinned(committer.head(), committer.tree().latest());
            try (EmbeddedTransaction transaction =
                new EmbeddedTransaction(committer, guards, options, head)) {
              T result = work.apply(transaction);
              seen.set(transaction.stage());
              return result;
            }
          });
    } finally {
      committer.publish(requireNonNull(seen.get()), options.sync());
    }
  }

  @Override
  public Statistics statistics(Table table, Index index) {
    return sampler.statistics(table, index);
  }

  @Override
  public long largestPartition(Table table, Index index) {
    return sampler.largestPartition(table, index);
  }

  @Override
  public ItemSample sample(Table table) {
    return itemSampler.sample(table);
  }

  @Override
  public IndexStatus status(Table table, Index index) {
    CommitState state = committer.published();
    TableLayout layout = state.schema().find(table);
    IndexLayout target = layout == null ? null : layout.find(index.id());
    // An older snapshot may still list what has since been dropped.
    if (layout == null || target == null) {
      return new IndexStatus(0, 0, 100, 0, Duration.ZERO);
    }
    Duration lag = Duration.ZERO;
    if (target.lane() == Lane.DEFERRED) {
      Tree tree = committer.tree();
      lag = Comparators.max(tree.queueDelay(), guards.lag().age(layout, tree.flushedSequence()));
    }
    return state.countsOf(layout).status(target, lag);
  }

  @Override
  public Usage usage(Table table, Index index) {
    return usage.ledger().of(index).total();
  }

  @Override
  public List<Double> partitionLoad(Table table, Index index) {
    CommitState state = committer.published();
    TableLayout layout = state.schema().find(table);
    IndexLayout target = layout == null ? null : layout.find(index.id());
    return layout == null || target == null
        ? List.of()
        : Partitions.of(layout, target, state).load(usage.ledger().of(index));
  }

  @Override
  public Duration observed() {
    return usage.ledger().observed();
  }

  @Override
  public void resetUsage() {
    usage.reset();
  }

  @Override
  public byte @Nullable [] recall(String name) {
    return memos.get(name);
  }

  @Override
  public void remember(String name, byte[] value) {
    memos.put(name, value, true);
  }

  @Override
  public void admitWriter() {
    expirer.start();
    try {
      committer.storeRecounts();
    } catch (KeywayException e) {
      // A full disk must not keep readers out. The tables are then counted again at each opening.
      if (e.state() != SqlState.DISK_FULL) {
        throw e;
      }
    }
  }

  @Override
  public void backup(Path folder) {
    backup(() -> DiskFolder.lockEmpty(folder));
  }

  void backup(Supplier<Folder> target) {
    Committer.Pinned pinned = committer.pinPublished();
    try (ReadView view = pinned.view()) {
      committer.tree().catchUp(pinned.state().sequence());
      Schema schema = pinned.state().schema();
      Backup.write(
          view, StoredFormat.of(schema.catalog()), schema.liveSpaces(), target.get(), tuning);
    }
  }

  @Override
  public Verification verify() {
    return Verifier.verify(committer);
  }

  /** Deletes expired items now, on this thread, and returns how many items it read. */
  long expire() {
    return expirer.sweep();
  }

  /** Saves usage now, on this thread, if a minute has passed. */
  void saveUsageIfDue() {
    usage.saveIfDue();
  }

  /** Flushes and compacts now, on this thread. */
  void settle() {
    committer.inTurn(
        () -> {
          committer.tree().settle();
          return committer.head();
        });
  }

  /** Backfills one chunk now, on this thread, and says whether there was one. */
  boolean backfillStep() {
    return backfiller.step();
  }

  @Override
  public void close() {
    expirer.close();
    backfiller.close();
    sequences.close();
    usage.close();
    committer.close();
  }
}
