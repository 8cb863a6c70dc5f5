package io.keyway.engine.lsm;

import com.google.common.math.IntMath;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** Files on the heap, for a database that ends with its store. */
public final class MemoryFolder implements Folder {
  /**
   * G1 gives an array of a megabyte two regions of that size, so slices are smaller if they can be.
   */
  private static final int USUAL_SLICE_BYTES = 64 * 1024;

  private final Map<String, MemoryFile> files = new ConcurrentHashMap<>();

  @Override
  public boolean isDurable() {
    return false;
  }

  @Override
  public String describe(String name) {
    return "mem:" + name;
  }

  @Override
  public List<String> list() {
    return List.copyOf(new TreeSet<>(files.keySet()));
  }

  @Override
  public File open(String name) {
    return files.computeIfAbsent(name, absent -> new MemoryFile());
  }

  @Override
  public Mapping map(String name) throws IOException {
    MemoryFile file = existing(name);
    List<ByteBuffer> slices = new ArrayList<>();
    for (long start = 0; start < file.size; start += file.sliceBytes) {
      int length = (int) Math.min(file.sliceBytes, file.size - start);
      slices.add(ByteBuffer.wrap(file.slices.get(slices.size()), 0, length));
    }
    return new Mapping(slices, Integer.numberOfTrailingZeros(file.sliceBytes));
  }

  @Override
  public void rename(String from, String to) throws IOException {
    files.put(to, existing(from));
    files.remove(from);
  }

  @Override
  public void delete(String name) {
    files.remove(name);
  }

  @Override
  public void sync() {}

  @Override
  public void close() {
    files.clear();
  }

  private MemoryFile existing(String name) throws IOException {
    MemoryFile file = files.get(name);
    if (file == null) {
      throw new NoSuchFileException(name);
    }
    return file;
  }

  private static final class MemoryFile implements File {
    private final List<byte[]> slices = new ArrayList<>();
    private long size;
    private int sliceBytes = USUAL_SLICE_BYTES;

    @Override
    public int usePages(int leastBytes, int wantedBytes) {
      sliceBytes = Math.max(USUAL_SLICE_BYTES, IntMath.ceilingPowerOfTwo(leastBytes));
      return Math.min(wantedBytes, sliceBytes);
    }

    @Override
    public long length() {
      return size;
    }

    @Override
    public void read(long position, byte[] target, int offset, int length) throws IOException {
      if (position + length > size) {
        throw new EOFException();
      }
      for (int done = 0; done < length; ) {
        int start = (int) ((position + done) % sliceBytes);
        int count = Math.min(length - done, sliceBytes - start);
        System.arraycopy(
            slice(position + done, start + count), start, target, offset + done, count);
        done += count;
      }
    }

    @Override
    public void write(long position, byte[] source, int offset, int length) {
      for (int done = 0; done < length; ) {
        int start = (int) ((position + done) % sliceBytes);
        int count = Math.min(length - done, sliceBytes - start);
        System.arraycopy(
            source, offset + done, slice(position + done, start + count), start, count);
        done += count;
      }
      size = Math.max(size, position + length);
    }

    /** The slice that holds a position, grown to at least {@code bytes} bytes. */
    private byte[] slice(long position, int bytes) {
      int number = (int) (position / sliceBytes);
      while (slices.size() <= number) {
        slices.add(new byte[0]);
      }
      byte[] slice = slices.get(number);
      if (slice.length < bytes) {
        slice = Arrays.copyOf(slice, Math.min(sliceBytes, Math.max(bytes, slice.length * 2)));
        slices.set(number, slice);
      }
      return slice;
    }

    @Override
    public void truncate(long length) {
      size = Math.min(size, length);
    }

    @Override
    public void sync() {}

    @Override
    public void close() {}
  }
}
