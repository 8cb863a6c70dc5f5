package io.keyway.engine.lsm;

import io.keyway.engine.model.KeywayException;
import io.keyway.engine.store.HeapReserve;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Flushes frozen memtables to segments, and merges segments. Background threads normally do both. A
 * writer that has to wait for them calls the same methods itself, and so sees any failure.
 */
final class Compactor implements AutoCloseable {

  /** Which spaces are in use, as of the commit {@code since}. */
  private record Spaces(IntPredicate isLive, long since) {}

  private final Folder folder;
  private final Versions versions;
  private final DeferredWriteQueue queue;
  private final int blockBytes;
  private final Object flushLock = new Object();
  private final Object compactLock = new Object();
  private final Worker flusher;
  private final Worker merger;
  private volatile Spaces spaces = new Spaces(space -> true, 0);
  private volatile long frozenSequence;
  private volatile boolean closing;

  Compactor(Folder folder, Versions versions, DeferredWriteQueue queue, Tuning tuning) {
    this.folder = folder;
    this.versions = versions;
    this.queue = queue;
    blockBytes = tuning.blockBytes();
    merger = new Worker("keyway-compact", Duration.ZERO, tuning.background(), this::compact);
    flusher = new Worker("keyway-flush", Duration.ZERO, tuning.background(), this::flush);
    versions.whenReadsAreSlowed(merger::wake);
  }

  /** Freezes the current generation, which ends at this commit. No other may be frozen. */
  void freeze(long sequence) {
    frozenSequence = sequence;
    versions.freeze();
    flusher.wake();
  }

  void retire(IntPredicate isLive, long since) {
    spaces = new Spaces(isLive, since);
    if (!versions.peek().segments.isEmpty()) {
      merger.wake();
    }
  }

  /** Writes the frozen generation out, and says whether there was one. */
  boolean flush() {
    synchronized (flushLock) {
      List<Generation> generations = versions.peek().generations;
      if (generations.size() == 1) {
        return false;
      }
      long sequence = frozenSequence;
      queue.catchUp(sequence);
      Memtable direct = generations.get(1).direct();
      Memtable deferred = generations.get(1).deferred();
      SegmentWriter.Estimate estimate = SegmentWriter.Estimate.NOTHING.plus(direct).plus(deferred);
      Spaces live = spaces;
      Cursor entries =
          new MergeCursor(
              List.of(direct.cursor(Long.MAX_VALUE), deferred.cursor(Long.MAX_VALUE)), false, true);
      try {
        Segment segment =
            write(estimate, entries, entry -> live.isLive().test(Keys.space(entry.key)), 0);
        versions.flushed(segment, sequence, live.since());
        Leftovers.deleteFlushedLogs(folder, sequence);
      } catch (IOException e) {
        throw failed(e);
      }
      merger.wake();
      return true;
    }
  }

  /** Runs a step while no flush can delete a log. */
  <T> T betweenFlushes(Supplier<T> step) {
    synchronized (flushLock) {
      return step.get();
    }
  }

  /** Makes one merge, and says whether any was due. */
  boolean compact() {
    return merge(
        version ->
            version.slowsReads()
                ? version.segments
                : CompactionPolicy.choose(version.segments, spaces.isLive(), versions.horizon()));
  }

  void mergeAll() {
    merge(version -> version.segments);
  }

  /** Deletes the segments that hold nothing but dropped spaces, which needs next to no room. */
  void deleteDropped() {
    boolean more = true;
    while (more) {
      more =
          merge(
              version ->
                  version.segments.stream()
                      .filter(segment -> segment.info().bytes(spaces.isLive()) == 0)
                      .limit(1)
                      .toList());
    }
  }

  /** Runs a step while no merge holds a second copy of any segment. */
  long betweenMerges(LongSupplier step) {
    synchronized (compactLock) {
      return step.getAsLong();
    }
  }

  private boolean merge(Function<Version, List<Segment>> choose) {
    synchronized (compactLock) {
      // Only a compaction removes segments, so these stay open without holding the version.
      Version version = versions.peek();
      List<Segment> segments = version.segments;
      List<Segment> run = choose.apply(version);
      Spaces live = spaces;
      long horizon = versions.horizon();
      if (run.isEmpty()) {
        return false;
      }
      boolean oldest = run.contains(segments.get(segments.size() - 1));
      List<Cursor> cursors = new ArrayList<>();
      SegmentWriter.Estimate estimate = SegmentWriter.Estimate.NOTHING;
      for (Segment segment : run) {
        if (segment.info().bytes(live.isLive()) > 0) {
          cursors.add(segment.cursor());
          estimate = estimate.plus(segment.info(), live.isLive());
        }
      }
      if (!folder.isDurable() && !fitsOnHeap(estimate.bytes())) {
        return false;
      }
      Predicate<Cursor> keep =
          entry -> {
            if (closing) {
              throw StorageErrors.closed();
            }
            // A tombstone newer than the horizon stays: open transactions detect conflicts by it.
            return live.isLive().test(Keys.space(entry.key))
                && !(oldest && entry.isDeleted() && entry.sequence <= horizon);
          };
      try {

        Segment merged = write(estimate, new MergeCursor(cursors, false, true), keep, horizon);
        versions.compacted(run, merged, live.since());
      } catch (IOException e) {
        throw failed(e);
      }
      return true;
    }
  }

  /** An open reader may still hold the segments of the last merge, so the next may have to wait. */
  private static boolean fitsOnHeap(long bytes) {
    return HeapReserve.hasRoomFor(bytes + Math.min(bytes, Runtime.getRuntime().maxMemory() / 6));
  }

  private @Nullable Segment write(
      SegmentWriter.Estimate estimate, Cursor entries, Predicate<Cursor> keep, long horizon)
      throws IOException {
    long number = versions.newSegmentNumber();
    String name = SegmentInfo.fileName(number);
    Segment segment = null;
    try {
      SegmentInfo info =
          SegmentWriter.write(folder, number, estimate, blockBytes, entries, keep, horizon);
      segment = info == null ? null : Segment.open(folder, info);
      return segment;

    } finally {
      if (segment == null) {
        Leftovers.delete(folder, name);
      }
    }
  }

  private KeywayException failed(IOException cause) {
    return StorageErrors.cannotWrite(
        folder.describe(""), cause, "Earlier commits are safe; this write was not made.");
  }

  /** Abandons a merge, awaits a flush, and ends the threads. {@link #flush} can still be called. */
  @Override
  public void close() {
    closing = true;
    flusher.close();
    merger.close();
  }
}
