package io.keyway.engine.lsm;

import com.google.common.base.Strings;
import io.keyway.engine.model.KeywayException;
import java.io.IOException;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One file of the write-ahead log, named after the first commit that it holds. One thread appends
 * at a time. Threads that wait for the disk share one sync (group commit).
 */
final class Log {
  private static final String SUFFIX = ".wal";
  private static final Pattern NAME = Pattern.compile("\\d{16}\\.wal");
  private static final int FRAME_BYTES = 256 * 1024;
  private static final int MAX_GROWTH = 1 << 20;
  private static final byte[] ZEROS = new byte[32 * 1024];

  /** An upper bound on the bytes that length fields and frame headers add to one write. */
  private static final int WRITE_OVERHEAD = 8;

  private final Folder.File file;
  private final String description;
  private final ByteWriter frame = new ByteWriter(1024);
  private final ReentrantLock syncLock = new ReentrantLock();
  private final Condition syncEnded = syncLock.newCondition();
  private long allocated;
  private boolean sealed;
  private boolean syncing;
  private volatile long written;
  private volatile long synced;
  private volatile @Nullable IOException failure;

  private Log(Folder.File file, String description, long length, boolean sealed) {
    this.sealed = sealed;
    this.file = file;
    this.description = description;
    allocated = length;
    written = length;
    synced = length;
  }

  static String name(long firstSequence) {
    return Strings.padStart(Long.toString(firstSequence), 16, '0') + SUFFIX;
  }

  static boolean isLog(String name) {
    return NAME.matcher(name).matches();
  }

  static long firstSequence(String name) {
    return Long.parseLong(name.substring(0, name.length() - SUFFIX.length()));
  }

  static Log create(Folder folder, long firstSequence) throws IOException {
    return open(folder, name(firstSequence), new LogReplay.End(firstSequence - 1, 0, 0));
  }

  /** Opens a log for appending, after durably truncating it to its last whole commit. */
  static Log open(Folder folder, String name, LogReplay.End end) throws IOException {
    long length = end.offset();
    Folder.File file = folder.open(name);
    try {
      long found = file.length();
      if (found > length) {
        file.truncate(length);
      }
      rewrite(file, end.synced(), length);
      if (found > 0) {
        file.sync();
      }
      folder.sync();
      return new Log(
          file, folder.describe(name), length, length - end.synced() <= LogFrame.HEADER_BYTES);
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  /**
   * Writes the unsynced bytes again. After a failed sync the operating system may keep cached pages
   * that it will never write, and report the next sync as a success.
   */
  private static void rewrite(Folder.File file, long from, long to) throws IOException {
    byte[] chunk = new byte[(int) Math.min(to - from, FRAME_BYTES)];
    for (long position = from; position < to; position += chunk.length) {
      int count = (int) Math.min(chunk.length, to - position);
      file.read(position, chunk, 0, count);
      file.write(position, chunk, 0, count);
    }
  }

  /**
   * Preallocates room for a batch by writing zeros. A full disk then fails here, before any of the
   * commit is written, and most syncs need not record a new file size.
   */
  void reserve(Batch batch) {
    long needed =
        written
            + batch.bytes()
            + batch.bytes() / 1024
            + (long) batch.count() * WRITE_OVERHEAD
            + 4 * LogFrame.HEADER_BYTES;
    if (needed <= allocated) {
      return;
    }
    long wanted = needed + Math.min(allocated, MAX_GROWTH);
    try {
      while (allocated < wanted) {
        file.write(allocated, ZEROS, 0, ZEROS.length);
        allocated += ZEROS.length;
      }
    } catch (IOException e) {
      if (allocated < needed) {
        throw StorageErrors.cannotWrite(description, e, "Nothing was committed.");
      }
    }
  }

  /** Hands a commit to the operating system, and returns the offset at which it ends. */
  long append(long sequence, Batch batch) {
    sealed = false;
    try {
      startFrame(sequence);
      append(sequence, batch.writes(Lane.DIRECT), 0);
      append(sequence, batch.writes(Lane.DEFERRED), 1);
      writeFrame(LogFrame.LAST);
      return written;
    } catch (IOException e) {
      failure = e;
      throw failed(e);
    }
  }

  private void append(long sequence, Batch.Writes writes, int laneBit) throws IOException {
    for (int i = 0; i < writes.keys.size(); i++) {
      if (frame.size() > FRAME_BYTES) {
        writeFrame(LogFrame.PART);
        startFrame(sequence);
      }
      byte[] key = writes.keys.get(i);
      byte[] value = writes.values.get(i);
      frame.writeVarint(key.length << 1 | laneBit);
      frame.write(key);
      frame.writeVarint(value == null ? 0 : value.length + 1);
      if (value != null) {
        frame.write(value);
      }
    }
  }

  private void startFrame(long sequence) {
    frame.clear();
    frame.write(ZEROS, 0, LogFrame.HEADER_BYTES);
    frame.writeVarint(sequence);
  }

  private void writeFrame(int kind) throws IOException {
    long position = written;
    LogFrame.finish(frame, kind, synced, position);
    file.write(position, frame.array(), 0, frame.size());
    written = position + frame.size();
  }

  /** Returns once the file is on disk up to an offset. */
  void sync(long offset) {
    syncLock.lock();
    try {
      while (synced < offset) {
        if (syncing) {
          syncEnded.awaitUninterruptibly();
        } else {
          requireHealthy();
          syncForAll();
        }
      }
    } finally {
      syncLock.unlock();
    }
  }

  private void syncForAll() {
    long target = written;
    syncing = true;
    syncLock.unlock();
    try {
      file.sync();
      synced = target;
    } catch (IOException e) {
      // Never retried: the system may have dropped the pages, and would call a second try a
      // success.
      failure = e;
    } finally {
      syncLock.lock();
      syncing = false;
      syncEnded.signalAll();
    }
  }

  boolean isHealthy() {
    return failure == null;
  }

  void requireHealthy() {
    IOException cause = failure;
    if (cause != null) {
      throw failed(cause);
    }
  }

  private KeywayException failed(IOException cause) {
    return StorageErrors.cannotWrite(
        description,
        cause,
        "The database takes no more writes until it is reopened. A commit that was under way will"
            + " then be there whole, or not at all.");
  }

  /** Syncs and closes the file. A log that has already failed is only closed. */
  void close() {
    try (file) {
      if (isHealthy() && !sealed) {
        sync(written);
        seal();
      }
    } catch (IOException e) {
      failure = e;
      throw failed(e);
    }
  }

  private void seal() {
    try {
      frame.clear();
      frame.write(ZEROS, 0, LogFrame.HEADER_BYTES);
      writeFrame(LogFrame.SEAL);
      file.truncate(written);
    } catch (IOException ignored) {
      // Every commit is on disk. The log merely looks as it would after a crash.
    }
  }
}
