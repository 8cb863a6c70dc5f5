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
  private SegmentCursors() {}

  /** Entries from {@code lower} up to but not including {@code upper}. */
  static final class Forward extends BlockCursor {
    private final Segment segment;
    private final byte[] lower;
    private final byte[] upper;
    private @Nullable Iterator<Supplier<ByteBuffer>> blocks;

    private final Segment.Walk walk;

    /** The position in the block of the next entry to return. */
    private int at;

    /** Whether the rest of the block is known to be within the range. */
    private boolean within;

    Forward(Segment segment, byte[] lower, byte[] upper, Segment.Walk walk) {
      this.walk = walk;
      this.segment = segment;
      this.lower = lower;
      this.upper = upper;
    }

    @Override
    public boolean next() {
      if (blocks == null) {
        return seek() && compareKey(upper) < 0;
      }
      if (at == count) {
        if (compareKey(segment.lastKey()) >= 0) {
          return false;
        }
        segment.read(blocks, this);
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
      blocks = segment.blocksFrom(lower, walk);
      segment.read(blocks, this);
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
    private @Nullable Iterator<Supplier<ByteBuffer>> blocks;

    /** The position in the block of the entry last returned. */
    private int at;

    Backward(Segment segment, byte[] lower, byte[] upper) {
      this.segment = segment;
      this.lower = lower;
      this.upper = upper;
    }

    @Override
    public boolean next() {
      if (blocks == null) {
        blocks = seek();
      }
      if (at == 0) {
        start();
        // The first block's fence is empty, and so below every bound.
        if (compareKey(lower) < 0) {
          return false;
        }
        byte[] fence = key();
        segment.read(blocks, this);
        start();
        at = count - 1;
        moveTo(at);
        segment.require(compareKey(fence) == 0);
        return true;
      }
      moveTo(--at);
      return compareKey(lower) >= 0;
    }

    private Iterator<Supplier<ByteBuffer>> seek() {
      boolean inside = Keys.ORDER.compare(upper, segment.lastKey()) <= 0;
      byte[] target = inside ? upper : segment.lastKey();
      Iterator<Supplier<ByteBuffer>> found = segment.blocksFrom(target, Segment.Walk.BACKWARDS);
      segment.read(found, this);
      start();
      segment.require(compareKey(target) < 0);
      at = search(target);
      segment.require(at < count);
      at += inside ? 0 : 1;
      return found;
    }
  }
}
