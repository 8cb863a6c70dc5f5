package io.keyway.engine.lsm;

import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The forward and backward cursors over a segment. Neither MapDB's search structure nor the {@link
 * BlockIndex} has a checksum, so each block that they find is checked: its fence and last key,
 * which do have one, must enclose the key sought, or the segment is reported as damaged.
 */
final class SegmentCursors {
  private static final int NO_BLOCK = -1;

  private SegmentCursors() {}

  /** Every entry, from the blocks that MapDB's iterator gives. */
  static final class Whole extends BlockCursor {
    private final Segment segment;
    private @Nullable Iterator<Supplier<ByteBuffer>> blocks;
    private int at;

    Whole(Segment segment) {
      this.segment = segment;
    }

    @Override
    public boolean next() {
      if (at == count) {
        if (compareKey(segment.lastKey()) >= 0) {
          return false;
        }
        blocks = blocks == null ? segment.blocks() : blocks;
        segment.read(blocks, this);
        segment.require(followsKey());
        start();
        at = 0;
      }
      moveTo(at++);
      return true;
    }
  }

  /** Entries from {@code lower} up to but not including {@code upper}. */
  static final class Forward extends BlockCursor {
    private final Segment segment;
    private final byte[] lower;
    private final byte[] upper;
    private int block = NO_BLOCK;

    /** The position in the block of the next entry to return. */
    private int at;

    /** Whether the rest of the block is known to be within the range. */
    private boolean within;

    Forward(Segment segment, byte[] lower, byte[] upper) {
      this.segment = segment;
      this.lower = lower;
      this.upper = upper;
    }

    @Override
    public boolean next() {
      if (block == NO_BLOCK) {
        return seek() && compareKey(upper) < 0;
      }
      if (at == count) {
        if (compareKey(segment.lastKey()) >= 0) {
          return false;
        }
        segment.read(++block, this);
        segment.require(followsKey());
        start();
        moveTo(count - 1);
        within = compareKey(upper) < 0;
        at = 0;
      }
      moveTo(at++);
      return within || compareKey(upper) < 0;
    }

    /** Moves to the first entry at or above {@code lower}, whatever the upper bound. */
    boolean seek() {
      if (Keys.ORDER.compare(lower, segment.lastKey()) > 0) {
        return false;
      }
      block = segment.readAt(lower, this);
      start();
      segment.require(compareKey(lower) < 0);
      at = search(lower);
      segment.require(at < count);
      moveTo(at++);
      return true;
    }
  }

  /** Entries from {@code lower} up to but not including {@code upper}, last first. */
  static final class Backward extends BlockCursor {
    private final Segment segment;
    private final byte[] lower;
    private final byte[] upper;
    private int block = NO_BLOCK;

    /** The position in the block of the entry last returned. */
    private int at;

    Backward(Segment segment, byte[] lower, byte[] upper) {
      this.segment = segment;
      this.lower = lower;
      this.upper = upper;
    }

    @Override
    public boolean next() {
      if (block == NO_BLOCK) {
        seek();
      }
      if (at == 0) {
        start();
        // The first block's fence is empty, and so below every bound.
        if (compareKey(lower) < 0) {
          return false;
        }
        byte[] fence = key();
        segment.read(--block, this);
        start();
        at = count - 1;
        moveTo(at);
        segment.require(compareKey(fence) == 0);
        return true;
      }
      moveTo(--at);
      return compareKey(lower) >= 0;
    }

    private void seek() {
      boolean inside = Keys.ORDER.compare(upper, segment.lastKey()) <= 0;
      byte[] target = inside ? upper : segment.lastKey();
      block = segment.readAt(target, this);
      start();
      segment.require(compareKey(target) < 0);
      at = search(target);
      segment.require(at < count);
      at += inside ? 0 : 1;
    }
  }
}
