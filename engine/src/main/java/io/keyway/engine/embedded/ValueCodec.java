package io.keyway.engine.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.keyway.engine.lsm.ByteReader;
import io.keyway.engine.lsm.ByteWriter;
import io.keyway.engine.model.Bytes;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * Encodes a value as a varint of its length and type tag, followed by its contents, so that a
 * reader can skip any value without decoding it.
 */
final class ValueCodec {
  private static final int TAG_BITS = 4;
  private static final int STRING = 0;
  private static final int NUMBER = 1;
  private static final int BINARY = 2;
  private static final int FALSE = 3;
  private static final int TRUE = 4;
  private static final int NULL = 5;
  private static final int LIST = 6;
  private static final int MAP = 7;
  private static final int STRING_SET = 8;
  private static final int NUMBER_SET = 9;
  private static final int BINARY_SET = 10;

  /** Stands for a key attribute's value, which the entry's key already holds. */
  private static final int IN_KEY = 11;

  private static final int WHOLE_DIGITS = 18;
  private static final long NOT_WHOLE = Long.MIN_VALUE;
  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> 10 * power).limit(WHOLE_DIGITS + 1).toArray();

  private static final Value FALSE_VALUE = new Value.Bool(false);
  private static final Value TRUE_VALUE = new Value.Bool(true);
  private static final Value NULL_VALUE = new Value.Null();

  private ValueCodec() {}

  static void write(ByteWriter out, Value value) {
    switch (value.type()) {
      case S -> write(out, STRING, ((Value.S) value).value().getBytes(UTF_8));
      case N -> writeNumber(out, ((Value.N) value).value());
      case B -> write(out, BINARY, ((Value.B) value).value().toArray());
      case BOOL -> writeHead(out, ((Value.Bool) value).value() ? TRUE : FALSE, 0);
      case NULL -> writeHead(out, NULL, 0);
      case L -> writeAll(out, LIST, ((Value.L) value).values());
      case M -> writeMap(out, ((Value.M) value).values());
      case SS -> writeAll(out, STRING_SET, ((Value.SS) value).values());
      case NS -> writeAll(out, NUMBER_SET, ((Value.NS) value).values());
      case BS -> writeAll(out, BINARY_SET, ((Value.BS) value).values());
    }
  }

  private static void writeHead(ByteWriter out, int tag, int length) {
    out.writeVarint((long) length << TAG_BITS | tag);
  }

  private static void write(ByteWriter out, int tag, byte[] contents) {
    writeHead(out, tag, contents.length);
    out.write(contents);
  }

  /** Writes the zigzag-encoded scale, then the unscaled value in two's complement. */
  private static void writeNumber(ByteWriter out, BigDecimal number) {
    int scale = number.scale() << 1 ^ number.scale() >> 31;
    byte[] unscaled = number.unscaledValue().toByteArray();
    // A storable number's scale is within 200 of zero.
    writeHead(out, NUMBER, (scale < 0x80 ? 1 : 2) + unscaled.length);
    out.writeVarint(scale);
    out.write(unscaled);
  }

  private static void writeAll(ByteWriter out, int tag, Collection<? extends Value> values) {
    ByteWriter contents = new ByteWriter(32);
    values.forEach(value -> write(contents, value));
    write(out, tag, contents.toArray());
  }

  private static void writeMap(ByteWriter out, Map<String, Value> members) {
    ByteWriter contents = new ByteWriter(64);
    members.forEach(
        (name, value) -> {
          contents.writeString(name);
          write(contents, value);
        });
    write(out, MAP, contents.toArray());
  }

  static void writeInKey(ByteWriter out) {
    writeHead(out, IN_KEY, 0);
  }

  /** Skips the next value if it is the {@link #IN_KEY} marker, and says whether it was. */
  static boolean skipInKey(ByteReader in) {
    boolean inKey = in.array()[in.position()] == IN_KEY;
    if (inKey) {
      in.take(1);
    }
    return inKey;
  }

  static void skip(ByteReader in) {
    in.take(in.readVarint() >>> TAG_BITS);
  }

  /**
   * Skips attributes (see {@link StoredItem}) up to one whose number is wanted. It is the hottest
   * loop of a scan, and stops early at anything but a short number and a short head.
   */
  static void skipUnwanted(ByteReader in, boolean[] wanted) {
    byte[] bytes = in.array();
    int at = in.position();
    for (int end = in.end(); at < end; ) {
      int number = bytes[at];
      if (number <= AttributeNames.UNDECLARED || wanted[number]) {
        break;
      }
      int head = bytes[at + 1];
      if (head >= 0) {
        at += 2 + (head >>> TAG_BITS);
      } else if (bytes[at + 2] >= 0) {
        at += 3 + (((head & 0x7F) | (bytes[at + 2] << 7)) >>> TAG_BITS);
      } else {
        break;
      }
    }
    in.take(at - in.position());
  }

  /** Reads a value. True if it is a string or a number that is plainly not among those allowed. */
  static boolean isOutside(ByteReader in, AllowedValues allowed) {
    int head = in.readVarint();
    int length = head >>> TAG_BITS;
    int tag = head & ((1 << TAG_BITS) - 1);
    int start = in.take(length);
    byte[] bytes = in.array();
    if (tag == NUMBER) {
      return isCompact(bytes, start, length)
          && !allowed.hasNumber(unscaledAt(bytes, start, length), scaleAt(bytes, start));
    }
    return tag == STRING && !allowed.hasText(bytes, start, start + length);
  }

  static Value read(ByteReader in) {
    return Value.of(readPlain(in));
  }

  /** The next value, in the plain form that {@link Value#of} takes. */
  static Object readPlain(ByteReader in) {
    int head = in.readVarint();
    int length = head >>> TAG_BITS;
    int tag = head & ((1 << TAG_BITS) - 1);
    return switch (tag) {
      case STRING -> new String(in.array(), in.take(length), length, UTF_8);
      case NUMBER -> readNumber(in, length);
      case BINARY -> new Value.B(Bytes.copyOf(in.read(length)));
      case FALSE -> FALSE_VALUE;
      case TRUE -> TRUE_VALUE;
      case NULL -> NULL_VALUE;
      default -> readDocument(new ByteReader(in.array(), in.take(length), length), tag);
    };
  }

  /** A number, in the plain form that {@link Value#of} takes. */
  static Object plainNumber(long unscaled, int scale) {
    long whole = whole(unscaled, scale);
    return whole == NOT_WHOLE ? BigDecimal.valueOf(unscaled, scale) : (Object) whole;
  }

  private static long whole(long unscaled, int scale) {
    boolean fits =
        scale <= 0
            && scale > -WHOLE_DIGITS
            && unscaled < POWERS_OF_TEN[WHOLE_DIGITS + scale]
            && unscaled > -POWERS_OF_TEN[WHOLE_DIGITS + scale];
    return fits ? unscaled * POWERS_OF_TEN[-scale] : NOT_WHOLE;
  }

  /** Whether a number's scale takes one byte, and its unscaled value fits a long. */
  private static boolean isCompact(byte[] bytes, int start, int length) {
    return bytes[start] >= 0 && length <= 1 + Long.BYTES;
  }

  private static int scaleAt(byte[] bytes, int start) {
    return bytes[start] >>> 1 ^ -(bytes[start] & 1);
  }

  private static long unscaledAt(byte[] bytes, int start, int length) {
    long unscaled = bytes[start + 1];
    for (int i = 2; i < length; i++) {
      unscaled = unscaled << 8 | (bytes[start + i] & 0xFF);
    }
    return unscaled;
  }

  private static Object readNumber(ByteReader in, int length) {
    int start = in.take(length);
    if (isCompact(in.array(), start, length)) {
      return plainNumber(unscaledAt(in.array(), start, length), scaleAt(in.array(), start));
    }
    ByteReader number = new ByteReader(in.array(), start, length);
    int zigzag = number.readVarint();
    BigInteger unscaled =
        new BigInteger(in.array(), number.position(), number.end() - number.position());
    return new Value.N(new BigDecimal(unscaled, zigzag >>> 1 ^ -(zigzag & 1)));
  }

  private static Value readDocument(ByteReader in, int tag) {
    return switch (tag) {
      case LIST -> {
        List<Value> elements = new ArrayList<>();
        while (in.hasMore()) {
          elements.add(read(in));
        }
        yield new Value.L(Collections.unmodifiableList(elements));
      }
      case MAP -> {
        Map<String, Value> members = new LinkedHashMap<>();
        while (in.hasMore()) {
          members.put(in.readString(), read(in));
        }
        yield new Value.M(Collections.unmodifiableMap(members));
      }
      case STRING_SET -> new Value.SS(readSet(in, Value.S.class));
      case NUMBER_SET -> new Value.NS(readSet(in, Value.N.class));
      case BINARY_SET -> new Value.BS(readSet(in, Value.B.class));
      default ->
          throw new KeywayException(SqlState.CORRUPT, "A value has unknown type " + tag + ".");
    };
  }

  private static <T extends Value> Set<T> readSet(ByteReader in, Class<T> type) {
    Set<T> members = new LinkedHashSet<>();
    while (in.hasMore()) {
      members.add(type.cast(read(in)));
    }
    return Collections.unmodifiableSet(members);
  }
}
