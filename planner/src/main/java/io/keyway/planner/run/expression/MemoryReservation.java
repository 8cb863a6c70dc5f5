package io.keyway.planner.run.expression;

import io.keyway.engine.model.Bytes;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.Sizes;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.store.HeapBudget;
import io.keyway.engine.store.HeapReserve;
import io.keyway.planner.sql.value.Document;
import io.keyway.planner.sql.value.SqlValues;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the heap taken by the rows that one step of a plan keeps, so that a statement that
 * needs too much fails before its host does. All the statements in the JVM may hold half the heap
 * between them. In case the host has less to spare, a large reservation also keeps a {@link
 * HeapReserve}.
 */
public final class MemoryReservation {
  private static final long HEAP = Runtime.getRuntime().maxMemory();
  private static final long LIMIT = HEAP / 2;

  /**
   * A reservation takes from the shared limit in steps of this size, so a small one never touches
   * it.
   */
  private static final int STEP = 256 * 1024;

  /** A row's array, and its place in a list. */
  private static final int ROW = 28;

  /** A hash table's node, with a key and a list of the rows that have it. */
  private static final int HASHED = 120;

  /** A write of an item keeps two maps of its attributes. */
  private static final int ITEM = 600;

  /** A step that can spill does so at this size, or sooner if other steps leave it no room. */
  private static final long SPILL_AT = HEAP / 8;

  private static final long LEAST_SPILL = 4 * STEP;

  private static final HeapBudget BUDGET = new HeapBudget();

  private long bytes;
  private HeapBudget.@Nullable Share share;
  private long shared;
  private boolean spills;
  private boolean full;
  private final HeapReserve reserve = new HeapReserve();

  MemoryReservation() {}

  /** Says that the step asks {@link #isFull}, and then holds no more rows. */
  public MemoryReservation spilling() {
    spills = true;
    return this;
  }

  /** Whether further rows should go to a temporary file. */
  public boolean isFull() {
    return full;
  }

  public long bytes() {
    return bytes;
  }

  /** Counts a row that is kept in a list. */
  public void list(@Nullable Object[] row) {
    add(sizeOfRow(row));
  }

  public static long sizeOfRow(@Nullable Object[] row) {
    long size = ROW + (long) Integer.BYTES * row.length;
    for (Object cell : row) {
      size += cell == null ? 0 : sizeOf(cell);
    }
    return size;
  }

  /** Counts a row that is kept in a hash table. */
  public void hash(@Nullable Object[] row) {
    bytes += HASHED;
    list(row);
  }

  /** Adds a row to a set of those seen, and says whether it is new. */
  public boolean isNew(@Nullable Object[] row, Set<List<@Nullable Object>> seen) {
    boolean added = seen.add(SqlValues.rowKey(row));
    if (added) {
      hash(row);
    }
    return added;
  }

  public void add(long more) {
    bytes += more;
    if (bytes - shared >= STEP) {
      grow();
    }
  }

  private void grow() {
    if (share == null) {
      share = BUDGET.share(this);
    }
    shared = bytes;
    boolean fits = share.resize(bytes, LIMIT) && reserve.allows(bytes);
    if (!fits && (!spills || full)) {
      throw exhausted();
    }
    full |= !fits || bytes > SPILL_AT || (bytes > LEAST_SPILL && BUDGET.taken() > LIMIT * 3 / 4);
  }

  /** Forgets what was counted. */
  public void clear() {
    if (share != null) {
      share.release();
      share = null;
    }
    bytes = 0;
    shared = 0;
    full = false;
    reserve.release();
  }

  public static KeywayException exhausted() {
    return new KeywayException(
        SqlState.OUT_OF_MEMORY,
        ("The statement was stopped, since the rows that it must hold at once do not fit in memory:"
                + " statements may hold up to half of the %s MB heap. Select fewer rows or columns, add a LIMIT,"
                + " order or join by an index's key, write in parts, or raise -Xmx.")
            .formatted(HEAP >> 20));
  }

  public static long sizeOf(@Nullable Object cell) {
    if (cell == null || cell instanceof Boolean) {
      return 0;
    }
    if (cell instanceof Long || cell instanceof Double) {
      return 20;
    }
    if (cell instanceof String text) {
      // A char takes one byte or two, and the JDK does not tell which.
      return 44 + 3L * text.length() / 2;
    }
    if (cell instanceof Bytes binary) {
      return 36L + binary.length();
    }
    if (cell instanceof Document document) {
      return 100 + 8L * Sizes.of(document.value());
    }
    if (cell instanceof Item item) {
      return ITEM + 4L * item.size();
    }
    return cell instanceof List<?> list
        ? 48 + list.stream().mapToLong(each -> Integer.BYTES + sizeOf(each)).sum()
        : 72;
  }
}
