package io.keyway.engine.store;

import com.google.common.math.LongMath;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.Sequence;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Value;
import java.math.BigDecimal;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Draws values from sequences. A process reserves a block of them at a time, durably, before it
 * gives out any. So no value is given twice, and a crash leaves a gap. Thread-safe.
 */
public final class Sequences {
  private static final long FIRST_BLOCK = 32;
  private static final long LARGEST_BLOCK = 1024;
  private static final long NONE_LEFT = -1;

  private final Counters counters;
  private final Map<String, Block> blocks = new ConcurrentHashMap<>();

  public Sequences(Counters counters) {
    this.counters = counters;
  }

  public long next(Sequence sequence) {
    Block block = blockOf(sequence);
    long taken = block.takeReserved();
    return sequence.valueAt(taken == NONE_LEFT ? counters.locked(block::take) : taken);
  }

  /**
   * Keeps this process, and blocks that others reserve later, from giving a value that is in use.
   */
  public void pass(Sequence sequence, long value) {
    long taken = sequence.takenToPass(value);
    Block block = blockOf(sequence);
    if (!block.skipReserved(taken)) {
      counters.locked(() -> block.skip(taken));
    }
  }

  /** As {@link #pass(Sequence, long)}, for an attribute. Only a whole number has any effect. */
  public void pass(Sequence sequence, @Nullable Value value) {
    if (value instanceof Value.N number) {
      BigDecimal whole = BigDecimal.valueOf(number.value().longValue());
      if (whole.compareTo(number.value()) == 0) {
        pass(sequence, whole.longValue());
      }
    }
  }

  /** How many values lie before all that have yet to be given, in any process. */
  public long taken(Sequence sequence) {
    Counters.Reading stored = counters.read(sequence);
    return blockOf(sequence).takenOf(stored);
  }

  /** The sequence with a counter of its own, which goes on where this one has got to. */
  public Sequence resumed(Sequence sequence) {
    return sequence.restartedAt(sequence.valueAt(Math.min(taken(sequence), sequence.length() - 1)));
  }

  /** Drops what is left of a sequence's block, once the sequence is gone. */
  public void forget(Sequence sequence) {
    blocks.remove(sequence.counter());
  }

  /** Gives back the unused values, so that a clean restart leaves no gap. */
  public void close() {
    for (Block block : blocks.values()) {
      try {
        counters.locked(block::giveBack);
      } catch (KeywayException e) {
        // The values stay reserved, which costs only a gap. Any other failure would repeat itself.
        if (e.state() != SqlState.CONFLICT) {
          return;
        }
      }
    }
  }

  private Block blockOf(Sequence sequence) {
    return blocks.computeIfAbsent(sequence.counter(), counter -> new Block(sequence));
  }

  /** This process's values of one sequence: those from the count {@code next} up to {@code end}. */
  private final class Block {
    private final Sequence sequence;
    private long next;
    private long end;
    private long size;

    /** The counter as the last reservation left it. */
    private Counters.@Nullable Reading left;

    Block(Sequence sequence) {
      this.sequence = sequence;
      this.size = sequence.cache() == 0 ? FIRST_BLOCK : sequence.cache();
    }

    synchronized long takeReserved() {
      return next < end ? next++ : NONE_LEFT;
    }

    synchronized long take() {
      if (next == end) {
        reserveFrom(0);
      }
      return next++;
    }

    synchronized boolean skipReserved(long taken) {
      if (taken > end) {
        return false;
      }
      next = Math.max(next, taken);
      return true;
    }

    synchronized long skip(long taken) {
      if (!skipReserved(taken)) {
        reserveFrom(taken);
      }
      return next;
    }

    synchronized long takenOf(Counters.Reading stored) {
      return stored.equals(left) ? next : stored.reserved();
    }

    synchronized long giveBack() {
      if (left != null && next < end) {
        end = next;
        left = counters.replace(sequence, left, next);
      }
      return next;
    }

    private void reserveFrom(long least) {
      Counters.Reading old = left == null ? counters.read(sequence) : left;
      while (true) {
        long from = Math.max(least, old.reserved());
        if (from == Long.MAX_VALUE) {
          throw new KeywayException(
              SqlState.SEQUENCE_EXHAUSTED,
              "Sequence %s has no value left. Restart it.".formatted(sequence.name()));
        }
        Counters.Reading now = counters.replace(sequence, old, LongMath.saturatedAdd(from, size));
        if (now != null) {
          left = now;
          next = from;
          end = now.reserved();
          size = sequence.cache() == 0 ? Math.min(LARGEST_BLOCK, 2 * size) : size;
          return;
        }
        old = counters.read(sequence);
      }
    }
  }
}
