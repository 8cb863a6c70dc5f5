package io.keyway.planner.run.operator;

import io.keyway.planner.sql.value.SqlValues;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Several cells as one key of a hash table. Cells that compare as equal give equal keys. */
final class RowKey {
  /** Stands for a NULL that equals another. */
  private static final Object NULL = new Object();

  private final Object[] parts;
  private final int hash;

  /** Takes the results of {@link #part}. */
  RowKey(Object[] parts) {
    this.parts = parts;
    int sum = 0;
    for (Object part : parts) {
      // Multiplied by 31, as in a list, pairs of small numbers would often collide.
      sum = sum * 0x9E3779B1 + part.hashCode();
    }
    this.hash = sum;
  }

  /** The key of some of a row's fields. A single cell is its own key. */
  static Object of(@Nullable Object[] row, int[] fields) {
    if (fields.length == 1) {
      return part(row[fields[0]]);
    }
    Object[] parts = new Object[fields.length];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = part(row[fields[i]]);
    }
    return new RowKey(parts);
  }

  static Object part(@Nullable Object cell) {
    Object key = SqlValues.hashKey(cell);
    return key == null ? NULL : key;
  }

  Object get(int position) {
    return parts[position];
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RowKey key && hash == key.hash && Arrays.equals(parts, key.parts);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
