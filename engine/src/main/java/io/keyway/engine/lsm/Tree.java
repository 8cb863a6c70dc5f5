package io.keyway.engine.lsm;

import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A log-structured merge tree. Commits are numbered from 1, and a view shows the tree as of one of
 * them. Any thread may read. The caller must serialize commit, retire, settle and close.
 */
public final class Tree implements AutoCloseable {
  /** With this many segments, a writer compacts before it goes on. */
  private static final int MAX_SEGMENTS = 16;

  /** A memtable smaller than its limit divided by this is not worth an early flush. */
  private static final int SMALL_FRACTION = 32;

  /** A commit that is in the log and the memtable, but perhaps not yet on disk. */
  public static final class Receipt {
    private final @Nullable Log log;
    private final long end;

    private Receipt(@Nullable Log log, long end) {
      this.log = log;
      this.end = end;
    }

    /** Waits until this commit and all before it are on disk. Waiting threads share a sync. */
    public void sync() {
      if (log != null) {
        log.sync(end);
      }
    }
  }

  /** The receipt for what the tree held on opening, all of which is on disk. */
  public static final Receipt RECOVERED = new Receipt(null, 0);

  private final Folder folder;
  private final long memtableBytes;
  private final Versions versions;
  private final DeferredWriteQueue queue;
  private final Compactor compactor;
  private final DiskReserve reserve;
  private final HeapAdmission heap;
  private @Nullable Log log;
  private long sequence;
  private long unflushedBytes;

  /** Whether a commit has found the disk full, and no room has been made since. */
  private boolean wasFull;

  private @Nullable Throwable failure;
  private boolean closed;

  private Tree(Folder folder, Tuning tuning, Recovery recovery) throws IOException {
    this.folder = folder;
    reserve = new DiskReserve(folder);
    memtableBytes = tuning.memtableBytes();
    log = recovery.log();
    sequence = recovery.sequence();
    unflushedBytes =
        recovery.unflushed().direct().bytes() + recovery.unflushed().deferred().bytes();
    Leftovers.deleteAll(folder, recovery.manifest());
    versions = new Versions(folder, recovery.manifest(), recovery.unflushed());
    queue = new DeferredWriteQueue(tuning.background());
    compactor = new Compactor(folder, versions, queue, tuning);
    heap = new HeapAdmission(versions, compactor, memtableBytes);
  }

  /** Opens the tree in a folder, which it takes over, and closes even if this fails. */
  public static Tree open(Folder folder, Tuning tuning) {
    try {
      Recovery recovery = null;
      Tree tree = null;
      try {
        recovery = Recovery.of(folder);
        tree = new Tree(folder, tuning, recovery);
        return tree;
      } finally {
        if (tree == null) {
          closeFiles(folder, recovery == null ? null : recovery.log());
        }
      }
    } catch (IOException e) {
      throw StorageErrors.cannotOpen(folder.describe(""), StorageErrors.reason(e) + ".", e);
    }
  }

  /** The number of the last commit. For the committing thread. */
  public long sequence() {
    return sequence;
  }

  /** The commits up to this one are in segments. */
  public long flushedSequence() {
    return versions.peek().flushedSequence;
  }

  /** The tree as of a commit. Null if that commit can no longer be read: retry with a later one. */
  public @Nullable ReadView view(long asOf) {
    Version version = versions.retain();
    if (version.floor > asOf) {
      version.release();
      return null;
    }
    return new ReadView(version, asOf);
  }

  /** The tree as of its last commit. For the committing thread. */
  public ReadView latest() {
    return new ReadView(versions.retain(), sequence);
  }

  /** Logs and applies a batch as the next commit. If this throws, no view ever shows any of it. */
  public Receipt commit(Batch batch) {
    requireWritable();
    if (batch.isFreeing()) {
      makeRoomToFree(batch);
    } else {
      makeRoomToGrow(batch);
    }
    try {
      long next = sequence + 1;
      Receipt receipt = new Receipt(log, log == null ? 0 : log.append(next, batch));
      Generation generation = versions.peek().generations.get(0);
      batch.writes(Lane.DIRECT).applyTo(generation.direct(), next);
      queue.add(next, batch.writes(Lane.DEFERRED), generation.deferred());
      unflushedBytes += batch.bytes() + (batch.count() + 1L) * Memtable.ENTRY_OVERHEAD;
      sequence = next;
      return receipt;
    } catch (RuntimeException | Error e) {
      // The log or the memtable may hold a part of the batch, which no commit may build on.
      failure = e;
      throw e;
    }
  }

  private void makeRoomToGrow(Batch batch) {
    if (!folder.isDurable()) {
      heap.admit(batch, unflushedBytes, this::settle);
    }
    keepReserve();
    try {
      makeRoom(batch);
    } catch (KeywayException e) {
      wasFull |= e.state() == SqlState.DISK_FULL;
      throw e;
    }
  }

  /** A database with next to nothing in it has no room to give back, and so needs no reserve. */
  private void keepReserve() {
    if (folder.isDurable() && (unflushedBytes > DiskReserve.BYTES / 2 || flushedSequence() > 0)) {
      reserve.keep(flushedSequence());
    }
  }

  private void makeRoom(Batch batch) {
    if (unflushedBytes >= memtableBytes) {
      rotate();
    }
    if (log != null) {
      log.reserve(batch);
    }
  }

  /** On a full disk, the memtable may outgrow its limit, and the log takes the reserve's room. */
  private void makeRoomToFree(Batch batch) {
    heap.freed();
    try {
      makeRoom(batch);
    } catch (KeywayException e) {
      if (e.state() != SqlState.DISK_FULL || log == null || unflushedBytes > 4 * memtableBytes) {
        throw e;
      }
      requireWritable();
      wasFull = true;
      reserve.spend();
      log.reserve(batch);
    }
  }

  /**
   * Durably marks the files with a format version. The mark must be raised before a commit that
   * needs it, and lowered only once the commit that ends the need is on disk. For the committing
   * thread.
   */
  public void markFormat(int version) {
    requireWritable();
    try {
      if (folder.isDurable()) {
        versions.markFormat(version);
      }
    } catch (IOException e) {
      throw StorageErrors.cannotWrite(folder.describe(""), e, "Earlier commits are safe.");
    }
  }

  /** The last commit whose deferred writes are applied. It may exceed the last commit made. */
  public long queuePosition() {
    return queue.position();
  }

  /** How long the oldest commit in the {@link DeferredWriteQueue} has waited. */
  public Duration queueDelay() {
    return queue.delay();
  }

  /**
   * Checks the manifest and the logs, and returns how many files that is. For the committing
   * thread.
   */
  public int verifyLogs(Consumer<String> problems) {
    if (!folder.isDurable()) {
      return 0;
    }
    return compactor.betweenFlushes(
        () -> {
          long flushed = flushedSequence();
          try {
            List<String> logs =
                folder.list().stream()
                    .filter(name -> Log.isLog(name) && Log.firstSequence(name) > flushed)
                    .toList();
            StorageErrors.reportDamage(
                () -> Recovery.verify(folder, logs, flushed, sequence), problems);
            return 1 + logs.size();
          } catch (IOException e) {
            throw StorageErrors.cannotOpen(folder.describe(""), StorageErrors.reason(e) + ".", e);
          }
        });
  }

  /** Applies the deferred writes up to a commit, on the calling thread if any are still queued. */
  public void catchUp(long asOf) {
    queue.catchUp(asOf);
  }

  /**
   * Lets flushes and compactions discard the spaces that are no longer live. The last commit must
   * be the one that dropped them, and must be on disk. Open views can still read them.
   */
  public void retire(IntPredicate isLive) {
    compactor.retire(isLive, sequence);
  }

  /** Starts a flush if the memtables and the log are large enough for their space to matter. */
  public void flushSoon() {
    try {
      requireWritable();
      if (wasFull) {
        freeDisk();
      } else if (unflushedBytes > memtableBytes / SMALL_FRACTION) {
        rotate();
      }
    } catch (KeywayException ignored) {
      // The commit that freed the space has succeeded. The next flush will report the failure.
    }
  }

  /** Gives the room of dropped spaces back before the next write, which would otherwise fail. */
  private void freeDisk() {
    reserve.spend();
    compactor.deleteDropped();
    settle();
    wasFull = false;
  }

  /** Flushes everything, then compacts until no merge is due. */
  public void settle() {
    requireWritable();
    if (unflushedBytes > 0) {
      rotate();
    }
    compactor.flush();
    boolean more = true;
    while (more) {
      more = compactor.compact();
    }
    keepReserve();
  }

  /** Starts a new memtable and log. Writers wait here for flushes and merges (back pressure). */
  private void rotate() {
    compactor.flush();
    if (versions.peek().segments.size() >= MAX_SEGMENTS) {
      compactor.compact();
    }
    freeze();
  }

  private void freeze() {
    try {
      Log old = log;
      if (old != null) {
        old.requireHealthy();
        log = null;
        old.close();
        log = Log.create(folder, sequence + 1);
      }
      compactor.freeze(sequence);
      unflushedBytes = 0;
    } catch (IOException e) {
      failure = e;
      throw StorageErrors.cannotWrite(folder.describe(""), e, "Then reopen the database.");
    } catch (RuntimeException | Error e) {
      failure = e;
      throw e;
    }
  }

  /** Fails once the tree is closed, or a write has failed halfway. For the committing thread. */
  public void requireWritable() {
    if (closed) {
      throw StorageErrors.closed();
    }
    if (log != null) {
      log.requireHealthy();
    }
    if (failure != null) {
      throw new KeywayException(
          SqlState.IO_ERROR,
          "The database in %s takes no more writes until it is reopened, because one failed: %s"
              .formatted(folder.describe(""), failure.getMessage()),
          failure);
    }
  }

  /** Syncs the log, ends the threads, unmaps the segments and unlocks the folder. */
  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    compactor.close();
    queue.close();
    try {
      try {
        shortenReplay();
      } finally {
        versions.close();
        closeFiles(folder, log);
      }
    } catch (IOException e) {
      throw StorageErrors.cannotWrite(folder.describe(""), e, "Every commit is in the log.");
    }
  }

  /** Flushes a large memtable, so that the next opening has little of the log to replay. */
  private void shortenReplay() {
    if (log == null || !log.isHealthy() || failure != null) {
      return;
    }
    try {
      compactor.flush();
      if (unflushedBytes > memtableBytes / SMALL_FRACTION) {
        freeze();
        compactor.flush();
      }
    } catch (KeywayException e) {
      // A failed flush loses nothing, since the log stays. A failed log is worth reporting.
      if (failure != null) {
        throw e;
      }
    }
  }

  private static void closeFiles(Folder folder, @Nullable Log log) throws IOException {
    try (folder) {
      if (log != null) {
        log.close();
      }
    }
  }
}
