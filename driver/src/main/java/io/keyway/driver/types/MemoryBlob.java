package io.keyway.driver.types;

import com.google.common.primitives.Bytes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.sql.Blob;
import java.sql.SQLException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A copy of some bytes. It outlives its transaction, and writing to it changes no row. */
public final class MemoryBlob implements Blob {
  /** The content is the first {@link #size} bytes. The rest is room to grow. */
  private byte @Nullable [] buffer;

  private int size;

  /** Takes the array as its own. */
  public MemoryBlob(byte[] content) {
    this.buffer = content;
    this.size = content.length;
  }

  private byte[] buffer() throws SQLException {
    return LobBounds.unlessFreed(buffer);
  }

  private int size() throws SQLException {
    LobBounds.unlessFreed(buffer);
    return size;
  }

  @Override
  public long length() throws SQLException {
    return size();
  }

  @Override
  public byte[] getBytes(long position, int length) throws SQLException {
    int start = LobBounds.index(position, size());
    return Arrays.copyOfRange(buffer(), start, LobBounds.endAtMost(start, length, size));
  }

  @Override
  public InputStream getBinaryStream() throws SQLException {
    return getBinaryStream(1, size());
  }

  @Override
  public InputStream getBinaryStream(long position, long length) throws SQLException {
    int start = LobBounds.index(position, size());
    return new ByteArrayInputStream(
        Arrays.copyOfRange(buffer(), start, LobBounds.end(start, length, size)));
  }

  @Override
  public long position(byte[] sought, long start) throws SQLException {
    long from = Math.min(start, size() + 1L);
    int found = Bytes.indexOf(getBytes(from, size), LobBounds.given(sought));
    return found < 0 ? -1 : from + found;
  }

  @Override
  public long position(Blob sought, long start) throws SQLException {
    return LobBounds.given(sought).length() > size()
        ? -1
        : position(sought.getBytes(1, (int) sought.length()), start);
  }

  @Override
  public int setBytes(long position, byte[] part) throws SQLException {
    return setBytes(position, part, 0, LobBounds.given(part).length);
  }

  @Override
  public int setBytes(long position, byte[] whole, int offset, int length) throws SQLException {
    int start = LobBounds.index(position, size());
    LobBounds.end(offset, length, LobBounds.given(whole).length);
    LobBounds.checkSize((long) start + length);
    size = Math.max(size, start + length);
    buffer = Bytes.ensureCapacity(buffer(), size, size);
    System.arraycopy(whole, offset, buffer, start, length);
    return length;
  }

  @Override
  public OutputStream setBinaryStream(long position) throws SQLException {
    LobBounds.index(position, size());
    return new OutputStream() {
      private long next = position;

      @Override
      public void write(int one) throws IOException {
        write(new byte[] {(byte) one}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        try {
          next += setBytes(next, bytes, offset, length);
        } catch (SQLException e) {
          throw new IOException(e.getMessage(), e);
        }
      }
    };
  }

  @Override
  public void truncate(long length) throws SQLException {
    size = LobBounds.end(0, length, size());
  }

  @Override
  public void free() {
    buffer = null;
  }
}
