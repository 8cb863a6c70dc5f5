package io.keyway.engine.lsm;

import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.store.HeapReserve;

/**
 * Refuses a write to a database on the heap unless there is room to merge all of it, which takes as
 * much again, and to flush the memtables. For the committing thread.
 */
final class HeapAdmission {
  private final Versions versions;
  private final Compactor compactor;
  private final long memtableBytes;

  /** What may be written before the heap is looked at again. */
  private long credit;

  private boolean freedSinceMerge;

  HeapAdmission(Versions versions, Compactor compactor, long memtableBytes) {
    this.versions = versions;
    this.compactor = compactor;
    this.memtableBytes = memtableBytes;
  }

  /** Says that rows were deleted, so that a merge may make room. */
  void freed() {
    freedSinceMerge = true;
  }

  /** Throws unless the batch fits. It may first have the memtables flushed by {@code settle}. */
  void admit(Batch batch, long unflushedBytes, Runnable settle) {
    long batchBytes = batch.bytes() + (long) batch.count() * Memtable.ENTRY_OVERHEAD;
    credit -= batchBytes;
    long databaseBytes = credit >= 0 ? 0 : segmentBytes() + unflushedBytes;
    if (credit >= 0 || databaseBytes + batchBytes < memtableBytes / 4) {
      return;
    }
    // The larger the database, the more of the heap it leaves for statements and the collector.
    long spare =
        unflushedBytes / 2
            + batchBytes / 2
            + Math.min(segmentBytes(), Runtime.getRuntime().maxMemory() / 5);
    long room = HeapReserve.plainlyFree() - segmentBytes() - spare;
    if (room < 0) {
      room = roomAfterCollection(spare);
    }
    if (room < 0 && freedSinceMerge) {
      settle.run();
      compactor.mergeAll();
      freedSinceMerge = false;
      databaseBytes = segmentBytes();
      room = roomAfterCollection(spare);
    }
    if (room < 0) {
      throw new KeywayException(
          SqlState.OUT_OF_MEMORY,
          ("Cannot write: this mem: database takes %s MB and needs as much again to merge its data, and the %s MB heap has no room for more."
                  + " Nothing was written. Delete rows, drop a table, use a file: URL, or raise -Xmx.")
              .formatted(databaseBytes >> 20, Runtime.getRuntime().maxMemory() >> 20));
    }
    // A byte written takes two, and other databases may grow too.
    credit = Math.max(memtableBytes / 4, room / 8);
  }

  /** A merge that is under way holds a second copy, which should not count. */
  private long roomAfterCollection(long spare) {
    return compactor.betweenMerges(
        () -> HeapReserve.freeAfterCollection(segmentBytes() + spare) - segmentBytes() - spare);
  }

  private long segmentBytes() {
    return versions.peek().segments.stream()
        .mapToLong(segment -> segment.info().fileLength())
        .sum();
  }
}
