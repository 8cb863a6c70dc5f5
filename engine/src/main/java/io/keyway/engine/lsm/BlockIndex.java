package io.keyway.engine.lsm;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.mapdb.volume.Volume;

/**
 * A shortcut into a segment's MapDB table, for reads by key. MapDB's own search misses the
 * processor's cache a dozen times, which was a third of a get; this misses it about four times.
 *
 * <p>For each block it has two longs: the group of the block's last key; and where the block is,
 * with how far before that MapDB keeps the key. A summary follows, with the group of every
 * sixteenth.
 */
final class BlockIndex {
  private static final int ENTRY_BYTES = 2 * Long.BYTES;
  private static final int RUN = 16;
  private static final int DISTANCE_BITS = 20;

  /** MapDB's header, which starts the first page, and where it has the size of a page. */
  private static final int HEADER_BYTES = 64;

  private static final int PAGE_SIZE_AT = 32;

  private final MappedVolume volume;
  private final long start;
  private final int blocks;

  /** Copied to the heap by the first search. A race only repeats that. */
  private volatile long @Nullable [] summary;

  BlockIndex(MappedVolume volume, long start, int blocks) {
    this.volume = volume;
    this.start = start;
    this.blocks = blocks;
  }

  static long bytes(int blocks) {
    return (long) blocks * ENTRY_BYTES + (long) (blocks / RUN) * Long.BYTES;
  }

  /**
   * Appends the directory of a finished table to its file. A page starts with the number of its
   * nodes, where each one's key is, and where each one's value is. A key node starts with a byte
   * that counts its keys.
   */
  static void write(Volume table, Folder.File file) throws IOException {
    long position = file.length();
    long pageBytes = table.getLong(PAGE_SIZE_AT);
    ByteWriter summary = new ByteWriter(64);
    int blocks = 0;
    for (long page = 0; page < table.length(); page += pageBytes) {
      int head = page == 0 ? HEADER_BYTES : 0;
      int nodes = table.getInt(page + head);
      int keys = head + Integer.BYTES;
      int values = keys + nodes * Integer.BYTES;
      ByteBuffer index = ByteBuffer.allocate(table.getInt(page + values));
      table.getData(page, index.array(), 0, index.capacity());
      ByteWriter entries = new ByteWriter(nodes * ENTRY_BYTES);
      for (int node = 0; node < nodes; node++) {
        int key = index.getInt(keys + node * Integer.BYTES) + 1;
        int block = index.getInt(values + node * Integer.BYTES);
        long group = index.getLong(key + Short.BYTES);
        entries.writeLong(group);
        entries.writeLong((page + block) << DISTANCE_BITS | (block - key));
        if (++blocks % RUN == 0) {
          summary.writeLong(group);
        }
      }
      file.write(position, entries.array(), 0, entries.size());
      position += entries.size();
    }
    file.write(position, summary.array(), 0, summary.size());
  }

  /** The number of the first block whose last key is at least this one. There must be one. */
  int find(byte[] key) {
    long[] groups = summary();
    long group = Keys.group(key);
    int low = 0;
    int high = groups.length;
    while (low < high) {
      int run = (low + high) >>> 1;
      if (endsBefore(run * RUN + RUN - 1, groups[run], key, group)) {
        low = run + 1;
      } else {
        high = run;
      }
    }
    low *= RUN;
    high = Math.min(low + RUN, blocks) - 1;
    while (low < high) {
      int block = (low + high) >>> 1;
      if (endsBefore(block, volume.longAt(entry(block)), key, group)) {
        low = block + 1;
      } else {
        high = block;
      }
    }
    return low;
  }

  /** Copies a block to a cursor's buffer. */
  void load(int block, BlockCursor target) {
    long position = place(Objects.checkIndex(block, blocks)) >>> DISTANCE_BITS;
    Nodes.loadBlock(volume.sliceAt(position), volume.offsetInSlice(position), target);
  }

  private long[] summary() {
    long[] groups = summary;
    if (groups == null) {
      groups = new long[blocks / RUN];
      Arrays.setAll(groups, run -> volume.longAt(entry(blocks) + (long) run * Long.BYTES));
      summary = groups;
    }
    return groups;
  }

  private boolean endsBefore(int block, long lastGroup, byte[] key, long group) {
    if (lastGroup != group) {
      return lastGroup + Long.MIN_VALUE < group + Long.MIN_VALUE;
    }
    long place = place(block);
    long keyAt = (place >>> DISTANCE_BITS) - (place & ((1 << DISTANCE_BITS) - 1));
    return Nodes.isKeyBelow(volume.sliceAt(keyAt), volume.offsetInSlice(keyAt), key);
  }

  private long place(int block) {
    return volume.longAt(entry(block) + Long.BYTES);
  }

  private long entry(int block) {
    return start + (long) block * ENTRY_BYTES;
  }
}
