package io.keyway.engine.lsm;

import java.util.Arrays;

/**
 * Iterates over entries in key order or in reverse. The current entry is held in fields, so a scan
 * allocates nothing per row. Buffers are reused: copy whatever must outlive the next move.
 */
public abstract class Cursor {
  static final byte[] NO_BYTES = new byte[0];

  /** The length of a tombstone's value. */
  static final int DELETED = -1;

  byte[] key = NO_BYTES;
  int keyLength;
  long sequence;
  byte[] data = NO_BYTES;
  int offset;
  int length;

  Cursor() {}

  /** Moves to the next entry, if there is one. Not to be called again once there is none. */
  public abstract boolean next();

  /** Lets another cursor have its buffers. It need not be called, and nothing may be after it. */
  public void recycle() {}

  /** A copy of the key. */
  public final byte[] key() {
    return Arrays.copyOf(key, keyLength);
  }

  /** An array that starts with the key. It is valid only until the next move. */
  public final byte[] keyBuffer() {
    return key;
  }

  public final long group() {
    return Keys.group(key);
  }

  public final ByteReader value() {
    return new ByteReader(data, offset, length);
  }

  /** Points a reader at the value. */
  public final ByteReader value(ByteReader reused) {
    reused.moveTo(data, offset, length);
    return reused;
  }

  /** A copy of the value, in an array that starts with the key. */
  public final ByteReader keyAndValue() {
    byte[] both = new byte[keyLength + length];
    System.arraycopy(key, 0, both, 0, keyLength);
    System.arraycopy(data, offset, both, keyLength, length);
    return new ByteReader(both, keyLength, length);
  }

  final boolean isDeleted() {
    return length == DELETED;
  }

  final int compareKey(byte[] other, int otherLength) {
    return Keys.compare(key, keyLength, other, otherLength);
  }

  final int compareKey(byte[] other) {
    return compareKey(other, other.length);
  }

  final void copyFrom(Cursor source) {
    key = source.key;
    keyLength = source.keyLength;
    sequence = source.sequence;
    data = source.data;
    offset = source.offset;
    length = source.length;
  }
}
