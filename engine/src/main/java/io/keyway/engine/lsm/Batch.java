package io.keyway.engine.lsm;

import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The writes of one commit. The batch keeps the arrays it is given, without copying them. */
public final class Batch {
  /** These limits let a block of one entry fit the largest page that a segment can have. */
  private static final int MAX_KEY_BYTES = 32 * 1024;

  private static final int MAX_VALUE_BYTES = 900 * 1024;

  /** One lane's writes, as parallel lists: a commit may hold millions. */
  static final class Writes {
    final List<byte[]> keys = new ArrayList<>();
    final List<byte @Nullable []> values = new ArrayList<>();

    void applyTo(Memtable memtable, long sequence) {
      for (int i = 0; i < keys.size(); i++) {
        memtable.put(keys.get(i), values.get(i), sequence);
      }
    }
  }

  private final Writes direct = new Writes();
  private final Writes deferred = new Writes();
  private long bytes;
  private boolean freeing;

  /** Sets a key's value or, with null, deletes it. */
  public void put(Lane lane, byte[] key, byte @Nullable [] value) {
    int valueLength = value == null ? 0 : value.length;
    if (key.length > MAX_KEY_BYTES || valueLength > MAX_VALUE_BYTES) {
      throw new KeywayException(
          SqlState.LIMIT_EXCEEDED,
          "An item or a definition takes %s bytes as stored; the most is %s. Make it smaller."
              .formatted(key.length + valueLength, MAX_VALUE_BYTES));
    }
    writes(lane).keys.add(key);
    writes(lane).values.add(value);
    bytes += key.length + valueLength;
  }

  /** Says that the commit makes room, or takes none, so that it is let through when all is full. */
  public void markFreeing() {
    freeing = true;
  }

  boolean isFreeing() {
    return freeing;
  }

  /** The total length of the keys and values. */
  public long bytes() {
    return bytes;
  }

  int count() {
    return direct.keys.size() + deferred.keys.size();
  }

  Writes writes(Lane lane) {
    return lane == Lane.DIRECT ? direct : deferred;
  }
}
