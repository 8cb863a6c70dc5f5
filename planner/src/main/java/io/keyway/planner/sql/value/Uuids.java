package io.keyway.planner.sql.value;

import io.keyway.engine.model.Bytes;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Converts to the text that a UUID column holds. */
public final class Uuids {
  private static final int BYTES = 16;
  private static final Pattern TEXT =
      Pattern.compile("\\p{XDigit}{8}(-?\\p{XDigit}{4}){3}-?\\p{XDigit}{12}");

  private Uuids() {}

  /** Takes text in either case, with or without dashes, or 16 bytes. Null for any other value. */
  public static @Nullable String text(Object cell) {
    byte[] bytes =
        cell instanceof Bytes given
            ? given.toArray()
            : cell instanceof String text && TEXT.matcher(text).matches()
                ? HexFormat.of().parseHex(text.replace("-", ""))
                : new byte[0];
    if (bytes.length != BYTES) {
      return null;
    }
    ByteBuffer halves = ByteBuffer.wrap(bytes);
    return new UUID(halves.getLong(), halves.getLong()).toString();
  }
}
