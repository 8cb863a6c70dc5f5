package io.keyway.driver.types;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.StringReader;
import java.io.Writer;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A copy of some text. It outlives its transaction, and writing to it changes no row. */
public final class MemoryClob implements NClob {
  private @Nullable StringBuilder content;

  public MemoryClob(String text) {
    this.content = new StringBuilder(text);
  }

  private StringBuilder text() throws SQLException {
    return LobBounds.unlessFreed(content);
  }

  @Override
  public long length() throws SQLException {
    return text().length();
  }

  @Override
  public String getSubString(long position, int length) throws SQLException {
    int start = LobBounds.index(position, text().length());
    return text().substring(start, LobBounds.endAtMost(start, length, text().length()));
  }

  @Override
  public Reader getCharacterStream() throws SQLException {
    return new StringReader(text().toString());
  }

  @Override
  public Reader getCharacterStream(long position, long length) throws SQLException {
    int start = LobBounds.index(position, text().length());
    return new StringReader(text().substring(start, LobBounds.end(start, length, text().length())));
  }

  @Override
  public InputStream getAsciiStream() throws SQLException {
    return new ByteArrayInputStream(text().toString().getBytes(US_ASCII));
  }

  @Override
  public long position(String sought, long start) throws SQLException {
    int from = LobBounds.index(Math.min(start, length() + 1), text().length());
    int found = text().indexOf(LobBounds.given(sought), from);
    return found < 0 ? -1 : found + 1L;
  }

  @Override
  public long position(Clob sought, long start) throws SQLException {
    return LobBounds.given(sought).length() > length()
        ? -1
        : position(sought.getSubString(1, (int) sought.length()), start);
  }

  @Override
  public int setString(long position, String part) throws SQLException {
    int start = LobBounds.index(position, text().length());
    LobBounds.checkSize((long) start + LobBounds.given(part).length());
    text().replace(start, start + part.length(), part);
    return part.length();
  }

  @Override
  public int setString(long position, String whole, int offset, int length) throws SQLException {
    int end = LobBounds.end(offset, length, LobBounds.given(whole).length());
    return setString(position, whole.substring(offset, end));
  }

  @Override
  public OutputStream setAsciiStream(long position) throws SQLException {
    Writer writer = setCharacterStream(position);
    return new OutputStream() {
      @Override
      public void write(int ascii) throws IOException {
        write(new byte[] {(byte) ascii}, 0, 1);
      }

      @Override
      public void write(byte[] ascii, int offset, int length) throws IOException {
        writer.write(new String(ascii, offset, length, US_ASCII));
      }
    };
  }

  @Override
  public Writer setCharacterStream(long position) throws SQLException {
    LobBounds.index(position, text().length());
    return new Writer() {
      private long next = position;

      @Override
      public void write(char[] characters, int offset, int length) throws IOException {
        try {
          next += setString(next, new String(characters, offset, length));
        } catch (SQLException e) {
          throw new IOException(e.getMessage(), e);
        }
      }

      @Override
      public void flush() {}

      @Override
      public void close() {}
    };
  }

  @Override
  public void truncate(long length) throws SQLException {
    text().setLength(LobBounds.end(0, length, text().length()));
  }

  @Override
  public void free() {
    content = null;
  }
}
