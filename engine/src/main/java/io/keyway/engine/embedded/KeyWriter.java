package io.keyway.engine.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.keyway.engine.lsm.ByteWriter;
import io.keyway.engine.lsm.Keys;
import io.keyway.engine.model.KeyOrder;
import io.keyway.engine.model.Value;
import java.math.BigDecimal;

/**
 * Builds a key whose bytes sort as DynamoDB sorts its values: the space, a hash of the partition
 * key, then the attributes. No value's encoding is a prefix of another's, so a search by leading
 * values is a search by a byte prefix.
 */
final class KeyWriter {
  static final int ZERO = 0x8000;

  /** Larger than any storable number's exponent, so a bound clamped to it still sorts correctly. */
  static final int EXPONENT_LIMIT = 1000;

  static final int LONG_DIGITS = 18;

  private final ByteWriter out = new ByteWriter(64);

  KeyWriter(int space) {
    out.writeInt(space);
    out.writeInt(0);
  }

  /** Marks the values so far as the partition key. */
  void endPartition() {
    int length = out.size() - Keys.GROUP_BYTES;
    out.setInt(
        Integer.BYTES,
        Hashing.murmur3_32_fixed().hashBytes(out.array(), Keys.GROUP_BYTES, length).asInt());
  }

  byte[] toKey() {
    return out.toArray();
  }

  /** Returns the key so far plus one more value, and leaves this writer unchanged. */
  byte[] toKeyWith(Value value) {
    int size = out.size();
    add(value);
    byte[] key = out.toArray();
    out.clear();
    out.write(key, 0, size);
    return key;
  }

  /** Adds a string, a number or a binary, which need not be one that can be stored. */
  void add(Value value) {
    if (value instanceof Value.S string) {
      addString(string.value());
    } else if (value instanceof Value.N number) {
      addNumber(number.value());
    } else {
      for (byte b : ((Value.B) value).value().toArray()) {
        addEscaped(b & 0xFF);
      }
      out.writeByte(0);
    }
  }

  /** Writes one byte of a value. Zero is the terminator, so 0 and 1 are escaped as two bytes. */
  private void addEscaped(int b) {
    if (b <= 1) {
      out.writeByte(1);
      out.writeByte(b + 1);
    } else {
      out.writeByte(b);
    }
  }

  /** Writes UTF-8. A lone surrogate, possible only in a bound, sorts as in {@link KeyOrder}. */
  private void addString(String text) {
    for (int i = out.writePlainAscii(text); i < text.length(); ) {
      int c = text.codePointAt(i);
      i += Character.charCount(c);
      if (c < 0x80) {
        addEscaped(c);
      } else if (c < Character.MIN_SURROGATE || c > Character.MAX_SURROGATE) {
        out.write(Character.toString(c).getBytes(UTF_8));
      } else if (c < Character.MIN_LOW_SURROGATE) {
        // Just below the first code point that starts with this half.
        int first = Character.toCodePoint((char) c, Character.MIN_LOW_SURROGATE);
        out.write(Character.toString(first).getBytes(UTF_8), 0, 3);
        out.writeByte(0x7F);
      } else {
        out.writeByte(0xFF);
      }
    }
    out.writeByte(0);
  }

  /** Writes two bytes of sign and exponent, then digit pairs, which are inverted if negative. */
  private void addNumber(BigDecimal number) {
    int sign = number.signum();
    long exponent = (long) number.precision() - number.scale();
    int magnitude = (int) Math.max(1, Math.min(2 * EXPONENT_LIMIT, exponent + EXPONENT_LIMIT));
    int head = ZERO + sign * magnitude;
    out.writeByte(head >>> 8);
    out.writeByte(head);
    if (sign == 0) {
      return;
    }
    int invert = sign < 0 ? 0xFF : 0;
    if (number.precision() <= LONG_DIGITS) {
      long digits = Math.abs(number.scaleByPowerOfTen(number.scale()).longValue());
      int pairs = (number.precision() + 1) / 2;
      digits *= number.precision() % 2 == 0 ? 1 : 10;
      int start = out.skip(pairs);
      for (int at = start + pairs - 1; at >= start; at--, digits /= 100) {
        out.array()[at] = (byte) ((1 + digits % 100) ^ invert);
      }
    } else {
      String digits = number.unscaledValue().abs().toString();
      for (int i = 0; i < digits.length(); i += 2) {
        int second = i + 1 < digits.length() ? digits.charAt(i + 1) - '0' : 0;
        out.writeByte((1 + 10 * (digits.charAt(i) - '0') + second) ^ invert);
      }
    }
    out.writeByte(invert);
  }
}
