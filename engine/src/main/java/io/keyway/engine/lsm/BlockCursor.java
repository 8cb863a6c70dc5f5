package io.keyway.engine.lsm;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;

/** Moves among the entries of a block, which {@link BlockWriter} laid out. */
abstract class BlockCursor extends Cursor {
  /** A buffer that holds any usual block. */
  private static final int USUAL_BYTES = 4096;

  /** Each thread keeps a few such buffers, since a new one was half of what a get allocated. */
  private static final ThreadLocal<ArrayDeque<byte[]>> SPARE =
      ThreadLocal.withInitial(ArrayDeque::new);

  private static final int MOST_SPARE = 4;

  /** How many entries the block has. */
  int count;

  private int size;
  private int starts;

  /** So many of the key's first bytes are those at this place in the block. */
  private int copiedLength;

  private int copiedFrom;

  /** Copies a block over the last. The current key stays. */
  final void load(ByteBuffer source, int from, int bytes) {
    size = bytes;
    if (size > data.length) {
      byte[] spare = size <= USUAL_BYTES ? SPARE.get().poll() : null;
      data = spare != null ? spare : new byte[Math.max(USUAL_BYTES, size + size / 4)];
    }
    source.get(from, data, 0, size);
  }

  @Override
  public final void recycle() {
    if (data.length == USUAL_BYTES) {
      ArrayDeque<byte[]> spare = SPARE.get();
      if (spare.size() < MOST_SPARE) {
        spare.push(data);
      }
    }
    data = NO_BYTES;
  }

  final boolean isIntact() {
    return size > Integer.BYTES && Checksums.verify(data, size);
  }

  /** Whether the loaded block is the one that follows the current key. */
  final boolean followsKey() {
    ByteReader fence = new ByteReader(data, 0, size);
    int fenceLength = fence.readVarint();
    return Arrays.equals(key, 0, keyLength, data, fence.position(), fence.position() + fenceLength);
  }

  /** Starts on the loaded block, with its fence as the current key. */
  final void start() {
    int end = size - Integer.BYTES - Short.BYTES;
    count = shortAt(end);
    starts = end - count * Short.BYTES;
    readKey(new ByteReader(data, 0, starts), 0, 0);
  }

  final void moveTo(int entry) {
    int start = shortAt(starts + entry * Short.BYTES);
    ByteReader in = new ByteReader(data, start, starts - start);
    int shared = in.readVarint();
    readKey(in, shared, shared == 0 ? 0 : in.readVarint());
    sequence = in.readVarlong();
    length = in.readVarint() - 1;
    offset = in.position();
  }

  /** The first entry whose key is at least this; else {@link #count}. */
  final int search(byte[] target) {
    int low = 0;
    int high = count;
    while (low < high) {
      int middle = (low + high) >>> 1;
      moveTo(middle);
      if (compareKey(target) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private void readKey(ByteReader in, int shared, int base) {
    int rest = in.readVarint();
    keyLength = shared + rest;
    if (keyLength > key.length) {
      key = new byte[keyLength + 16];
      copiedLength = 0;
    }
    // Going forward, each key shares no more with its base than the last did.
    if (base != copiedFrom || shared > copiedLength) {
      System.arraycopy(data, base, key, 0, shared);
    }
    copiedFrom = base;
    copiedLength = shared;
    System.arraycopy(data, in.take(rest), key, shared, rest);
  }

  private int shortAt(int position) {
    return (data[position] & 0xFF) << 8 | (data[position + 1] & 0xFF);
  }
}
