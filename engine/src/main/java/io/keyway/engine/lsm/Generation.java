package io.keyway.engine.lsm;

/** The commits between two flushes. Each lane has its own memtable, with a single writer. */
record Generation(Memtable direct, Memtable deferred) {
  Generation() {
    this(new Memtable(new DeletedRanges()), new Memtable(new DeletedRanges()));
  }

  Memtable memtable(Lane lane) {
    return lane == Lane.DIRECT ? direct : deferred;
  }

  void apply(Batch batch, long sequence) {
    batch.writes(Lane.DIRECT).applyTo(direct, sequence);
    batch.writes(Lane.DEFERRED).applyTo(deferred, sequence);
  }
}
