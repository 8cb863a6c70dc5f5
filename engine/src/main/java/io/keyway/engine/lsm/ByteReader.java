package io.keyway.engine.lsm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** Reads what {@link ByteWriter} wrote, from bytes whose checksum has been verified. */
public final class ByteReader {
  private byte[] bytes;
  private int end;
  private int position;

  public ByteReader(byte[] bytes, int offset, int length) {
    this.bytes = bytes;
    position = offset;
    end = offset + length;
  }

  /** Reads other bytes from now on. A scan uses one reader for all its entries. */
  void moveTo(byte[] others, int offset, int length) {
    bytes = others;
    position = offset;
    end = offset + length;
  }

  public byte[] array() {
    return bytes;
  }

  public int position() {
    return position;
  }

  public int end() {
    return end;
  }

  public boolean hasMore() {
    return position < end;
  }

  /** Skips {@code length} bytes, and returns the offset at which they start. */
  public int take(int length) {
    int start = position;
    position += length;
    return start;
  }

  public int readByte() {
    return bytes[position++] & 0xFF;
  }

  public boolean readBoolean() {
    return readByte() != 0;
  }

  public int readInt() {
    return readByte() << 24 | readByte() << 16 | readByte() << 8 | readByte();
  }

  public long readLong() {
    return (long) readInt() << 32 | Integer.toUnsignedLong(readInt());
  }

  public int readVarint() {
    byte first = bytes[position];
    if (first >= 0) {
      position++;
      return first;
    }
    byte second = bytes[position + 1];
    if (second < 0) {
      return (int) readVarlong();
    }
    position += 2;
    return (first & 0x7F) | (second << 7);
  }

  public long readVarlong() {
    byte next = bytes[position++];
    long value = next & 0x7F;
    for (int shift = 7; next < 0; shift += 7) {
      next = bytes[position++];
      value |= (next & 0x7FL) << shift;
    }
    return value;
  }

  public byte[] read(int length) {
    int start = take(length);
    return Arrays.copyOfRange(bytes, start, start + length);
  }

  public byte[] readSized() {
    return read(readVarint());
  }

  public String readString() {
    int length = readVarint();
    return new String(bytes, take(length), length, UTF_8);
  }

  public <T> List<T> readList(Supplier<T> readElement) {
    List<T> elements = new ArrayList<>();
    for (int left = readVarint(); left > 0; left--) {
      elements.add(readElement.get());
    }
    return List.copyOf(elements);
  }
}
