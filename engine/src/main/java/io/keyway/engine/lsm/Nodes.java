package io.keyway.engine.lsm;

import java.nio.ByteBuffer;
import java.util.Objects;

/**
 * Reads a mapped node's key or block, as {@link NodeFormat} wrote it. Lengths are bounds-checked,
 * because they are read before any checksum. This class is separate from NodeFormat because loading
 * one MapDB serializer loads them all, which a first read by key can avoid.
 */
final class Nodes {
  static final int MAX_PAGE_BYTES = 1 << 20;

  private Nodes() {}

  /** Whether the key at an offset is below another of the same group. */
  static boolean isKeyBelow(ByteBuffer page, int offset, byte[] other) {
    int length = page.getChar(offset);
    int start = offset + Short.BYTES;
    int shared = Math.min(length, other.length);
    int at = Keys.GROUP_BYTES;
    while (at + Long.BYTES <= shared && page.getLong(start + at) == Keys.word(other, at)) {
      at += Long.BYTES;
    }
    for (; at < shared; at++) {
      int difference = Byte.compareUnsigned(page.get(start + at), other[at]);
      if (difference != 0) {
        return difference < 0;
      }
    }
    return length < other.length;
  }

  static void loadBlock(ByteBuffer page, int offset, BlockCursor target) {
    target.load(page, offset + Integer.BYTES, blockLength(page, offset));
  }

  static int blockLength(ByteBuffer page, int offset) {
    return Objects.checkIndex(page.getInt(offset), MAX_PAGE_BYTES);
  }
}
