package io.keyway.planner.run.operator;

import org.jspecify.annotations.Nullable;

/**
 * A hash table by whole numbers, with linear probing. A HashMap reads a node and a boxed key at
 * each probe, and in a large join each of those misses the processor's cache.
 */
final class LongMap<V> {
  private long[] keys = new long[4];
  private @Nullable Object[] values = new Object[4];
  private int size;

  @SuppressWarnings("unchecked") // Only putIfAbsent stores values.
  @Nullable V get(long key) {
    return (V) values[slotOf(key)];
  }

  /** Returns the value that the key already has, or else null. */
  @SuppressWarnings("unchecked")
  @Nullable V putIfAbsent(long key, V value) {
    int slot = slotOf(key);
    V known = (V) values[slot];
    if (known == null) {
      keys[slot] = key;
      values[slot] = value;
      if (++size > keys.length / 2) {
        grow();
      }
    }
    return known;
  }

  /** Where the key is, or else where it would go. */
  private int slotOf(long key) {
    // MurmurHash3's finalizer, which has nothing in common with the hash that divides spilled rows.
    long hash = (key ^ key >>> 33) * 0xFF51AFD7ED558CCDL;
    hash = (hash ^ hash >>> 33) * 0xC4CEB9FE1A85EC53L;
    int mask = keys.length - 1;
    int slot = (int) (hash ^ hash >>> 33) & mask;
    while (values[slot] != null && keys[slot] != key) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private void grow() {
    long[] oldKeys = keys;
    @Nullable Object[] oldValues = values;
    keys = new long[2 * oldKeys.length];
    values = new Object[keys.length];
    for (int i = 0; i < oldKeys.length; i++) {
      if (oldValues[i] != null) {
        int slot = slotOf(oldKeys[i]);
        keys[slot] = oldKeys[i];
        values[slot] = oldValues[i];
      }
    }
  }
}
