package io.keyway.engine.lsm;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Comparator;

/**
 * The tree's view of a key. The first four bytes are the key's <i>space</i>, such as one index,
 * which can be dropped as a whole. The first eight are its <i>group</i>, which Bloom filters test.
 */
public final class Keys {
  public static final int GROUP_BYTES = Long.BYTES;

  static final byte[] LEAST = new byte[GROUP_BYTES];
  static final byte[] PAST_ALL = start(-1, 0);
  static final Comparator<byte[]> ORDER = (a, b) -> compare(a, a.length, b, b.length);

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private Keys() {}

  public static int space(byte[] key) {
    return Ints.fromByteArray(key);
  }

  static long group(byte[] key) {
    return word(key, 0);
  }

  static long word(byte[] key, int at) {
    return (long) LONGS.get(key, at);
  }

  /** A key's last eight bytes. */
  static long tail(byte[] key) {
    return word(key, key.length - Long.BYTES);
  }

  /** Compares unsigned, eight bytes at a time. On short keys this beats the JDK's comparison. */
  static int compare(byte[] a, int aLength, byte[] b, int bLength) {
    int shared = Math.min(aLength, bLength);
    int at = 0;
    for (; at + Long.BYTES <= shared; at += Long.BYTES) {
      long x = (long) LONGS.get(a, at);
      long y = (long) LONGS.get(b, at);
      if (x != y) {
        return Long.compareUnsigned(x, y);
      }
    }
    for (; at < shared; at++) {
      if (a[at] != b[at]) {
        return Byte.compareUnsigned(a[at], b[at]);
      }
    }
    return aLength - bLength;
  }

  /** A key's second four bytes, which hold the hash of its partition key. */
  public static int hash(byte[] key) {
    return (int) group(key);
  }

  /** The least key of a space whose second four bytes are at least {@code hash}, up to 2^32. */
  public static byte[] start(int space, long hash) {
    return Longs.toByteArray(((long) space << 32) + hash);
  }

  /** The least key above every key that starts with {@code prefix}. */
  public static byte[] after(byte[] prefix) {
    int length = prefix.length;
    while (prefix[length - 1] == (byte) 0xFF) {
      length--;
    }
    byte[] next = Arrays.copyOf(prefix, length);
    next[length - 1]++;
    return length < GROUP_BYTES ? Arrays.copyOf(next, GROUP_BYTES) : next;
  }

  /** Spreads a group over 64 bits. This is SplitMix64's finalizer, and part of the format. */
  static long hashOfGroup(long group) {
    long hash = (group ^ (group >>> 30)) * 0xBF58476D1CE4E5B9L;
    hash = (hash ^ (hash >>> 27)) * 0x94D049BB133111EBL;
    return hash ^ (hash >>> 31);
  }

  static long hashOfKey(byte[] key, int length) {
    return Hashing.farmHashFingerprint64().hashBytes(key, 0, length).asLong();
  }
}
