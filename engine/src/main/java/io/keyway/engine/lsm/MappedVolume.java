package io.keyway.engine.lsm;

import java.io.File;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import org.jspecify.annotations.Nullable;
import org.mapdb.volume.ByteBufferVol;

/** A finished segment's bytes, as MapDB reads them. */
final class MappedVolume extends ByteBufferVol {
  private final long length;
  private final @Nullable MappingArena arena;

  MappedVolume(Folder.Mapping mapping) {
    super(true, mapping.sliceShift(), true);
    slices = mapping.slices().toArray(new ByteBuffer[0]);
    arena = mapping.arena();
    length = mapping.slices().stream().mapToLong(ByteBuffer::limit).sum();
  }

  /** The slice that holds a position. No page, and no eight aligned bytes, span two. */
  ByteBuffer sliceAt(long position) {
    return slices[(int) (position >>> sliceShift)];
  }

  int offsetInSlice(long position) {
    return (int) position & sliceSizeModMask;
  }

  long longAt(long position) {
    return sliceAt(position).getLong(offsetInSlice(position));
  }

  /** Unmaps the file. Reading it at the same moment would crash the JVM. */
  @Override
  public void close() {
    ByteBuffer[] mapped = slices;
    slices = new ByteBuffer[0];
    if (arena != null) {
      arena.close();
      return;
    }
    for (ByteBuffer slice : mapped) {
      if (slice instanceof MappedByteBuffer buffer) {
        unmap(buffer);
      }
    }
  }

  @Override
  public long length() {
    return length;
  }

  @Override
  public boolean isReadOnly() {
    return true;
  }

  @Override
  public @Nullable File getFile() {
    return null;
  }

  @Override
  public boolean getFileLocked() {
    return false;
  }

  @Override
  public void sync() {}

  @Override
  public void ensureAvailable(long offset) {
    throw new UnsupportedOperationException("A segment is read-only");
  }

  @Override
  public void truncate(long size) {
    throw new UnsupportedOperationException("A segment is read-only");
  }
}
