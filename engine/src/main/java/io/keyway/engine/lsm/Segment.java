package io.keyway.engine.lsm;

import io.keyway.engine.model.KeywayException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.Iterator;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.mapdb.SortedTableMap;

/**
 * An immutable, mapped file of sorted entries: a MapDB table of blocks, a Bloom filter, and a
 * {@link BlockIndex}.
 */
final class Segment {
  private static final int CLOSED = Integer.MIN_VALUE;

  private final Folder folder;
  private final SegmentInfo info;
  private final byte[] lastKey;
  private final MappedVolume volume;
  private final BlockIndex blockIndex;

  /**
   * The file's last eight bytes, by which {@link #requireWhole} knows that they are still there.
   */
  private final long tail;

  /** The versions that list this segment. */
  private final AtomicInteger owners = new AtomicInteger();

  /**
   * The threads reading the mapping this instant, plus {@link #CLOSED}. It keeps a snapshot or a
   * store that is closed under a reader from crashing the JVM.
   */
  private final AtomicInteger readers = new AtomicInteger();

  private volatile @Nullable SortedTableMap<byte[], Supplier<ByteBuffer>> table;
  private volatile boolean obsolete;

  private Segment(Folder folder, SegmentInfo info, MappedVolume volume) {
    this.folder = folder;
    this.info = info;
    this.volume = volume;
    blockIndex = new BlockIndex(volume, info.blockIndexOffset(), info.blocks());
    lastKey = info.lastKey().toArray();
    tail = readTail();
  }

  static Segment open(Folder folder, SegmentInfo info) throws IOException {
    String name = SegmentInfo.fileName(info.number());
    MappedVolume volume = new MappedVolume(folder.map(name));
    if (volume.length() != info.fileLength()) {
      volume.close();
      throw StorageErrors.corrupt(
          folder.describe(name),
          "it has %s bytes, not %s".formatted(volume.length(), info.fileLength()),
          null);
    }
    return new Segment(folder, info, volume);
  }

  SegmentInfo info() {
    return info;
  }

  byte[] lastKey() {
    return lastKey;
  }

  boolean holdsSpace(int space) {
    return info.spaces().containsKey(space);
  }

  /** Asks the filter about the hash of a key or of a group. */
  boolean mayHold(long hash) {
    enter();
    try {
      requireWhole();
      return BloomFilter.mayHold(volume, info.filterOffset(), info.filterLines(), hash);
    } catch (InternalError e) {
      throw damaged("its filter cannot be read", e);
    } finally {
      leave();
    }
  }

  /** The entry with this key, which may be a tombstone. */
  @Nullable Cursor find(byte[] key) {
    SegmentCursors.Forward cursor = new SegmentCursors.Forward(this, key, key);
    if (cursor.seek() && cursor.compareKey(key) == 0) {
      return cursor;
    }
    cursor.recycle();
    return null;
  }

  /**
   * Checks every byte of the file, also those that no read would miss. The file is opened again,
   * since this mapping outlives a file that was deleted or replaced.
   */
  void verify() {
    int checksum;
    enter();
    try {
      MappedVolume onDisk = open(folder, info).volume;
      try {
        checksum = Checksums.of(onDisk.length(), onDisk::getData);
      } finally {
        onDisk.close();
      }
    } catch (NoSuchFileException e) {
      throw damaged("it is missing", e);
    } catch (IOException | InternalError e) {
      throw damaged("it cannot be read", e);
    } finally {
      leave();
    }
    if (checksum != info.checksum()) {
      throw damaged("it fails its checksum", null);
    }
  }

  Cursor cursor() {
    return new SegmentCursors.Whole(this);
  }

  Cursor cursor(byte[] lower, byte[] upper, boolean reverse) {
    return reverse
        ? new SegmentCursors.Backward(this, lower, upper)
        : new SegmentCursors.Forward(this, lower, upper);
  }

  /** All the blocks, as MapDB finds them. Only for {@link #read(Iterator, BlockCursor)}. */
  Iterator<Supplier<ByteBuffer>> blocks() {
    enter();
    try {
      requireWhole();
      SortedTableMap<byte[], Supplier<ByteBuffer>> opened = table;
      if (opened == null) {
        // Opening touches every page, so it waits for the first merge. A race only repeats it.
        opened = SortedTableMap.open(volume, NodeFormat.KEYS, NodeFormat.BLOCKS);
        table = opened;
      }
      return opened.valueIterator(Keys.LEAST, true, null, false);
    } catch (KeywayException e) {
      throw e;
    } catch (Exception | InternalError e) {
      // Kotlin throws checked exceptions undeclared; a mapped page that cannot be read is an Error.
      throw damaged("its index of blocks cannot be read", e);
    } finally {
      leave();
    }
  }

  /** The number of the block where a key would be: the last block, for a key past the end. */
  int blockOf(byte[] key) {
    enter();
    try {
      requireWhole();
      return Keys.ORDER.compare(key, lastKey) >= 0 ? info.blocks() - 1 : blockIndex.find(key);
    } catch (IndexOutOfBoundsException | InternalError e) {
      throw damaged("its index of blocks cannot be read", e);
    } finally {
      leave();
    }
  }

  /** Reads the first block whose last key is at least this one, and returns its number. */
  int readAt(byte[] key, BlockCursor target) {
    return read(key, 0, target);
  }

  /** Copies a block to a cursor's buffer, and verifies it. */
  void read(int block, BlockCursor target) {
    read(null, block, target);
  }

  /** Reads the block of a key or, without one, the block with a number. */
  private int read(byte @Nullable [] key, int number, BlockCursor target) {
    int block;
    enter();
    try {
      requireWhole();
      block = key == null ? number : blockIndex.find(key);
      blockIndex.load(block, target);
    } catch (IndexOutOfBoundsException | InternalError e) {
      throw unreadable(e);
    } finally {
      leave();
    }
    requireIntact(target);
    return block;
  }

  /** Reads and verifies the next of {@link #blocks}. */
  void read(Iterator<Supplier<ByteBuffer>> blocks, BlockCursor target) {
    enter();
    try {
      requireWhole();
      ByteBuffer block = blocks.next().get();
      target.load(block, 0, block.remaining());
    } catch (KeywayException e) {
      throw e;
    } catch (Exception | InternalError e) {
      throw unreadable(e);
    } finally {
      leave();
    }
    requireIntact(target);
  }

  private KeywayException unreadable(Throwable cause) {
    return damaged("a block cannot be read", cause);
  }

  private void requireIntact(BlockCursor target) {
    if (!target.isIntact()) {
      throw damaged("a block fails its checksum", null);
    }
  }

  void require(boolean blockIsTheRightOne) {
    if (!blockIsTheRightOne) {
      throw damaged("its index leads to the wrong block", null);
    }
  }

  /**
   * Refuses a file that was cut short while mapped. Reading a lost page gives garbage at once, and
   * an InternalError at some later point in the thread. So one read is risked here, where that
   * error is awaited, and the lost pages are never searched.
   */
  private void requireWhole() {
    InternalError fault = null;
    try {
      if (readTail() == tail) {
        return;
      }
      // The JVM throws a pending error when a call into its runtime returns, and every compiler
      // makes one for this. A native method may return without it.
      Object unused = new byte[0][0][0][0][0][0];
    } catch (InternalError e) {
      fault = e;
    }
    throw damaged("it was cut short or overwritten while in use", fault);
  }

  private long readTail() {
    return volume.longAt(volume.length() - Long.BYTES);
  }

  private KeywayException damaged(String reason, @Nullable Throwable cause) {
    return StorageErrors.corrupt(
        folder.describe(SegmentInfo.fileName(info.number())), reason, cause);
  }

  void retain() {
    owners.incrementAndGet();
  }

  void release() {
    if (owners.decrementAndGet() == 0) {
      close();
    }
  }

  /** Has the file deleted on closing. The manifest on disk must no longer list it. */
  void markObsolete() {
    obsolete = true;
  }

  void close() {
    if (readers.getAndUpdate(count -> count | CLOSED) == 0) {
      dispose();
    }
  }

  private void enter() {
    int count;
    do {
      count = readers.get();
      if (count < 0) {
        throw StorageErrors.closed();
      }
    } while (!readers.compareAndSet(count, count + 1));
  }

  private void leave() {
    if (readers.decrementAndGet() == CLOSED) {
      dispose();
    }
  }

  private void dispose() {
    volume.close();
    if (obsolete) {
      Leftovers.delete(folder, SegmentInfo.fileName(info.number()));
    }
  }
}
