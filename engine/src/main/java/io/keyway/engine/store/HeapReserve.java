package io.keyway.engine.store;

import static java.util.Objects.requireNonNull;

import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Tells a growing transaction or statement that the heap is nearly full, whoever has filled it. It
 * keeps spare memory in a soft reference, which the garbage collector clears before any thread gets
 * an {@link OutOfMemoryError}.
 */
public final class HeapReserve {
  private static final long HEAP = Runtime.getRuntime().maxMemory();
  private static final int CHUNK_BYTES = 128 * 1024;

  /** The collector also clears soft references that sit idle, which does not mean a full heap. */
  private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(10);

  private @Nullable SoftReference<List<byte[]>> reserve;
  private long askedAt;

  /** Whether there is room to go on, with half as much again to spare for a commit or a sort. */
  public boolean allows(long heldBytes) {
    if (heldBytes < HEAP / 128) {
      return true;
    }
    boolean idle = System.nanoTime() - askedAt > IDLE_NANOS;
    askedAt = System.nanoTime();
    if (reserve == null || (idle && reserve.get() == null)) {
      reserve = new SoftReference<>(new ArrayList<>());
    }
    return fill(Math.min(HEAP / 6, HEAP / 32 + heldBytes / 2));
  }

  /** Whether so many bytes could be had now. */
  public static boolean hasRoomFor(long bytes) {
    return plainlyFree() >= bytes || (bytes < HEAP && freeAfterCollection(bytes) >= bytes);
  }

  /** The heap that is free without a collection. */
  public static long plainlyFree() {
    Runtime runtime = Runtime.getRuntime();
    return HEAP - runtime.totalMemory() + runtime.freeMemory();
  }

  /**
   * The heap that is free after a collection. A JVM can be told to ignore the request for one, and
   * is then tried for the bytes that are wanted.
   */
  public static long freeAfterCollection(long wanted) {
    WeakReference<Object> garbage = new WeakReference<>(new Object());
    System.gc();
    if (garbage.refersTo(null)) {
      return plainlyFree();
    }
    HeapReserve trial = new HeapReserve();
    trial.reserve = new SoftReference<>(new ArrayList<>());
    return trial.fill(wanted) ? wanted : 0;
  }

  private boolean fill(long bytes) {
    while (size() < bytes / CHUNK_BYTES) {
      keep(new byte[CHUNK_BYTES]);
    }
    return requireNonNull(reserve).get() != null;
  }

  /** Adds a chunk. The list was not held during its allocation, so the collector could clear it. */
  private void keep(byte[] chunk) {
    List<byte[]> chunks = requireNonNull(reserve).get();
    if (chunks != null) {
      chunks.add(chunk);
    }
  }

  private long size() {
    List<byte[]> chunks = requireNonNull(reserve).get();
    return chunks == null ? Long.MAX_VALUE : chunks.size();
  }

  public void release() {
    reserve = null;
  }
}
