package io.keyway.engine.lsm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Collection;
import java.util.function.Consumer;

/** A growing buffer that {@link ByteReader} reads back. Fixed-width numbers are big-endian. */
public final class ByteWriter {
  private byte[] bytes;
  private int size;

  public ByteWriter(int capacity) {
    bytes = new byte[capacity];
  }

  public int size() {
    return size;
  }

  /** The live buffer, of which the first {@link #size} bytes count. */
  public byte[] array() {
    return bytes;
  }

  public byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }

  public void clear() {
    size = 0;
  }

  public void writeByte(int value) {
    reserve(1);
    bytes[size++] = (byte) value;
  }

  public void writeBoolean(boolean value) {
    writeByte(value ? 1 : 0);
  }

  void writeShort(int value) {
    writeByte(value >>> 8);
    writeByte(value);
  }

  public void writeInt(int value) {
    reserve(Integer.BYTES);
    setInt(size, value);
    size += Integer.BYTES;
  }

  /** Leaves {@code length} bytes to be filled in through {@link #array}; returns their offset. */
  public int skip(int length) {
    reserve(length);
    size += length;
    return size - length;
  }

  /** Overwrites four bytes already written. */
  public void setInt(int position, int value) {
    bytes[position] = (byte) (value >>> 24);
    bytes[position + 1] = (byte) (value >>> 16);
    bytes[position + 2] = (byte) (value >>> 8);
    bytes[position + 3] = (byte) value;
  }

  public void writeLong(long value) {
    writeInt((int) (value >>> 32));
    writeInt((int) value);
  }

  /** Seven bits a byte, lowest first. */
  public void writeVarint(long value) {
    long rest = value;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      writeByte((int) rest | 0x80);
    }
    writeByte((int) rest);
  }

  public void write(byte[] source) {
    write(source, 0, source.length);
  }

  public void write(byte[] source, int offset, int length) {
    reserve(length);
    System.arraycopy(source, offset, bytes, size, length);
    size += length;
  }

  /** The length, then the bytes. */
  public void writeSized(byte[] source) {
    writeVarint(source.length);
    write(source);
  }

  /**
   * Writes text up to its first character that is 0, 1 or beyond ASCII, and returns how many that
   * is.
   */
  public int writePlainAscii(String text) {
    int length = text.length();
    reserve(length);
    int count = 0;
    for (char c; count < length && (c = text.charAt(count)) > 1 && c < 0x80; count++) {
      bytes[size + count] = (byte) c;
    }
    size += count;
    return count;
  }

  public void writeString(String text) {
    writeSized(text.getBytes(UTF_8));
  }

  public <T> void writeList(Collection<T> elements, Consumer<T> writeElement) {
    writeVarint(elements.size());
    elements.forEach(writeElement);
  }

  private void reserve(int more) {
    if (more > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, Math.max(size + more, bytes.length * 2));
    }
  }
}
