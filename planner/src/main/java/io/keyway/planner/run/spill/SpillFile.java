package io.keyway.planner.run.spill;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.collect.Iterators;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.planner.api.RowCursor;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One execution's temporary file, which holds any number of runs of rows, in chunks. The operating
 * system deletes it when it is closed or the process ends, however that happens.
 */
public final class SpillFile implements AutoCloseable {
  private static final int CHUNK_BYTES = 32 * 1024;

  private record Chunk(long position, int bytes, int rows) {}

  private @Nullable FileChannel channel;
  private long length;

  public Run newRun() {
    return new Run();
  }

  /** Rows that are written in turn, and then read in the same order. */
  public final class Run {
    private final List<Chunk> chunks = new ArrayList<>();
    private ByteArrayOutputStream pending = new ByteArrayOutputStream(0);
    private DataOutputStream out = new DataOutputStream(pending);
    private int rows;

    public void add(@Nullable Object[] row) {
      try {
        RowCodec.write(out, row);
        rows++;
        if (pending.size() >= CHUNK_BYTES) {
          flush();
        }
      } catch (IOException e) {
        throw failed(e);
      }
    }

    private void flush() throws IOException {
      chunks.add(new Chunk(length, pending.size(), rows));
      for (ByteBuffer bytes = ByteBuffer.wrap(pending.toByteArray()); bytes.hasRemaining(); ) {
        length += channel().write(bytes, length);
      }
      pending.reset();
      rows = 0;
    }

    /** Ends the writing, and frees its buffer. */
    public void finish() {
      try {
        if (rows > 0) {
          flush();
        }
      } catch (IOException e) {
        throw failed(e);
      }
      pending = new ByteArrayOutputStream(0);
      out = new DataOutputStream(pending);
    }

    public RowCursor read() {
      finish();
      return RowCursor.of(
          Iterators.concat(
              Iterators.transform(chunks.iterator(), chunk -> rows(chunk).iterator())));
    }
  }

  private List<@Nullable Object[]> rows(Chunk chunk) {
    try {
      ByteBuffer bytes = ByteBuffer.allocate(chunk.bytes());
      while (bytes.hasRemaining()) {
        if (channel().read(bytes, chunk.position() + bytes.position()) < 0) {
          throw new EOFException("it was cut short");
        }
      }
      DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes.array()));
      List<@Nullable Object[]> rows = new ArrayList<>(chunk.rows());
      while (rows.size() < chunk.rows()) {
        rows.add(RowCodec.read(in));
      }
      return rows;
    } catch (IOException e) {
      throw failed(e);
    }
  }

  private FileChannel channel() throws IOException {
    if (channel == null) {
      channel =
          FileChannel.open(Files.createTempFile("keyway-", ".spill"), READ, WRITE, DELETE_ON_CLOSE);
    }
    return channel;
  }

  private static KeywayException failed(IOException cause) {
    return new KeywayException(
        SqlState.DISK_FULL,
        "The rows that the statement sorts, joins or groups fit neither in memory nor in a temporary file in %s: %s. Make room there, set java.io.tmpdir, or raise -Xmx."
            .formatted(System.getProperty("java.io.tmpdir"), cause),
        cause);
  }

  @Override
  public void close() {
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException ignored) {
      // Nothing more is read from it.
    }
  }
}
