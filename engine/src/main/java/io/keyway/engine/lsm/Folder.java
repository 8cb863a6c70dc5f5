package io.keyway.engine.lsm;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Every file operation that the engine makes, so that a test can make any of them fail. */
public interface Folder extends Closeable {
  /** An open file. An interrupt of one thread must not close it for other threads. */
  interface File extends Closeable {
    long length() throws IOException;

    void read(long position, byte[] target, int offset, int length) throws IOException;

    void write(long position, byte[] source, int offset, int length) throws IOException;

    void truncate(long length) throws IOException;

    /**
     * Picks the size of the pages that an empty file will be written in. No page crosses from one
     * slice of its {@link Mapping} to the next.
     */
    default int usePages(int leastBytes, int wantedBytes) {
      return wantedBytes;
    }

    /** Makes the contents durable. May run while another thread writes. */
    void sync() throws IOException;
  }

  /**
   * A file's contents, in slices of {@code 1 << sliceShift} bytes, each at least a page.
   *
   * @param arena owns the slices, where the JDK has arenas
   */
  record Mapping(List<ByteBuffer> slices, int sliceShift, @Nullable MappingArena arena) {
    public Mapping(List<ByteBuffer> slices, int sliceShift) {
      this(slices, sliceShift, null);
    }
  }

  /** Whether the files outlive the process. Where they do not, no log is kept. */
  boolean isDurable();

  /** How a message names a file of this folder. */
  String describe(String name);

  List<String> list() throws IOException;

  /** Opens a file, creating it if it is absent. */
  File open(String name) throws IOException;

  /** Maps a file that will not change again. */
  Mapping map(String name) throws IOException;

  /** Renames a file atomically, over any other of that name. */
  void rename(String from, String to) throws IOException;

  void delete(String name) throws IOException;

  /** Makes creations, renamings and deletions durable. */
  void sync() throws IOException;
}
