package io.keyway.engine.embedded;

import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.store.HeapBudget;
import io.keyway.engine.store.HeapReserve;
import org.jspecify.annotations.Nullable;

/** One transaction's share of the heap that a store's open transactions may take together. */
final class TransactionMemory {
  /** A share grows by at least this much, so a small transaction never touches the shared count. */
  private static final long STEP = 64 * 1024;

  private final HeapBudget budget;
  private final long limit;
  private final HeapReserve reserve = new HeapReserve();
  private HeapBudget.@Nullable Share share;
  private long held;

  TransactionMemory(HeapBudget budget, long limit) {
    this.budget = budget;
    this.limit = limit;
  }

  /** Grows the share to about so many bytes, for a write to this table. */
  void grow(long needed, Table table) {
    if (needed - held < STEP) {
      return;
    }
    if (share == null) {
      share = budget.share(this);
    }
    held = needed;
    if (!share.resize(needed, limit) || !reserve.allows(needed)) {
      throw new KeywayException(
          SqlState.OUT_OF_MEMORY,
          ("Cannot write more to %s: this transaction holds %s MB, and open transactions may hold %s MB between them, if the heap has room."
                  + " Commit in smaller parts, or raise -Xmx.")
              .formatted(table.name(), needed >> 20, limit >> 20));
    }
  }

  /** Frees the spare memory that was kept for the commit. */
  void freeReserve() {
    reserve.release();
  }

  /** Gives back all but so many bytes. */
  void shrink(long kept) {
    reserve.release();
    held = Math.min(held, kept);
    if (share != null) {
      share.resize(held, Long.MAX_VALUE);
    }
  }

  void release() {
    reserve.release();
    if (share != null) {
      share.release();
    }
  }
}
