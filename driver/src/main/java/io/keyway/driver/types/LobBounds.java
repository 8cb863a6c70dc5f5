package io.keyway.driver.types;

import io.keyway.engine.model.SqlState;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Checks the positions and sizes given for a Blob, a Clob or a stream. Positions start at 1. */
final class LobBounds {
  /**
   * The most bytes or characters that are held for one parameter. It is above an item's limit,
   * which the store enforces, since JSON text can be much longer than the document that it spells.
   */
  static final int LONGEST = 8_000_000;

  private LobBounds() {}

  /** The index for a position, which may be just past the end. */
  static int index(long position, int length) throws SQLException {
    if (position < 1 || position > length + 1L) {
      throw SqlErrors.of(
          SqlState.BAD_SETTING,
          "Position %d is outside the value. Use 1 to %d.".formatted(position, length + 1L));
    }
    return (int) position - 1;
  }

  /** The end of {@code count} units from an index, or the value's end if that comes first. */
  static int endAtMost(int index, int count, int length) throws SQLException {
    return end(index, Math.min(count, length - index), length);
  }

  /** The end of {@code count} units from an index, which must all exist. */
  static int end(long index, long count, int length) throws SQLException {
    if (index < 0 || count < 0 || count > length - index) {
      throw SqlErrors.of(
          SqlState.BAD_SETTING,
          "A length of %d from offset %d is outside a value of length %d."
              .formatted(count, index, length));
    }
    return (int) (index + count);
  }

  static void checkSize(long size) throws SQLException {
    if (size > LONGEST) {
      throw SqlErrors.of(
          SqlState.LIMIT_EXCEEDED,
          "The value is too large: a row holds at most 400 KB, its CLOBs and BLOBs included."
              + " Split it over several rows, or store it elsewhere.");
    }
  }

  static <T> T given(@Nullable T argument) throws SQLException {
    if (argument == null) {
      throw SqlErrors.of(SqlState.BAD_SETTING, "A Blob's or a Clob's method takes no null.");
    }
    return argument;
  }

  static <T> T unlessFreed(@Nullable T content) throws SQLException {
    if (content == null) {
      throw SqlErrors.of(SqlState.NOT_READY, "The Blob or Clob has been freed.");
    }
    return content;
  }
}
