package io.keyway.engine.lsm;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A simulated folder that tracks which bytes are on disk and which are only cached. It can show
 * what a power cut might leave, run out of space, and fail any operation.
 */
public final class SimulatedDisk implements Folder {
  private static final int SECTOR = 512;
  private static final int SLICE_SHIFT = 30;

  public enum Operation {
    CREATE,
    WRITE,
    TRUNCATE,
    SYNC,
    RENAME,
    DELETE,
    SYNC_FOLDER
  }

  /** Is called before each operation, and may throw to fail it. */
  public interface Watcher {
    void before(Operation operation, String name) throws IOException;
  }

  private static final class Contents {
    byte[] cached = new byte[0];
    byte[] durable = new byte[0];

    /** The sectors written since the last sync. */
    final Set<Integer> dirty = new TreeSet<>();
  }

  private final Map<String, Contents> files = new TreeMap<>();
  private Map<String, Contents> durableFiles = new TreeMap<>();
  private final List<Consumer<Map<String, Contents>>> unsyncedEntries = new ArrayList<>();
  private Watcher watcher = (operation, name) -> {};
  private long capacity = Long.MAX_VALUE;

  public synchronized void watch(Watcher next) {
    watcher = next;
  }

  public synchronized void setCapacity(long bytes) {
    capacity = bytes;
  }

  public synchronized long used() {
    return files.values().stream().mapToLong(file -> file.cached.length).sum();
  }

  /** The room used, without the reserve, whose size is fixed. */
  public synchronized long usedByData() {
    return used() - (files.containsKey(DiskReserve.NAME) ? bytes(DiskReserve.NAME).length : 0);
  }

  public synchronized byte[] bytes(String name) {
    return files.get(name).cached.clone();
  }

  public synchronized void flip(String name, int bit) {
    files.get(name).cached[bit / 8] ^= (byte) (1 << bit % 8);
  }

  /** What a killed process leaves, once the system has written its cache out. */
  public synchronized SimulatedDisk copy() {
    return diskOf(files, file -> file.cached.clone());
  }

  /**
   * What a power cut might leave. Of the unsynced directory changes, lengths and sectors, any
   * subset survives, and one of the sectors may be torn.
   */
  public synchronized SimulatedDisk afterPowerCut(Random random) {
    double entriesKept = random.nextInt(3) / 2.0;
    Map<String, Contents> left = new TreeMap<>(durableFiles);
    for (Consumer<Map<String, Contents>> change : unsyncedEntries) {
      if (random.nextDouble() < entriesKept) {
        change.accept(left);
      }
    }
    return diskOf(left, file -> surviving(file, random));
  }

  private static byte[] surviving(Contents file, Random random) {
    double kept = random.nextInt(3) / 2.0;
    int least = Math.min(file.durable.length, file.cached.length);
    int[] lengths = {
      file.durable.length,
      file.cached.length,
      least + random.nextInt(file.cached.length - least + 1)
    };
    byte[] bytes = Arrays.copyOf(file.durable, lengths[random.nextInt(lengths.length)]);
    for (int sector : file.dirty) {
      if (random.nextDouble() < kept) {
        copySector(
            file.cached, bytes, sector, random.nextInt(8) == 0 ? random.nextInt(SECTOR) : SECTOR);
      }
    }
    return bytes;
  }

  private static void copySector(byte[] from, byte[] to, int sector, int length) {
    int start = sector * SECTOR;
    int count = Math.min(length, Math.min(from.length, to.length) - start);
    if (count > 0) {
      System.arraycopy(from, start, to, start, count);
    }
  }

  private static SimulatedDisk diskOf(
      Map<String, Contents> files, Function<Contents, byte[]> bytes) {
    SimulatedDisk disk = new SimulatedDisk();
    files.forEach(
        (name, file) -> {
          Contents copy = new Contents();
          copy.cached = bytes.apply(file);
          copy.durable = copy.cached.clone();
          disk.files.put(name, copy);
        });
    disk.durableFiles = new TreeMap<>(disk.files);
    return disk;
  }

  @Override
  public boolean isDurable() {
    return true;
  }

  @Override
  public String describe(String name) {
    return "disk/" + name;
  }

  @Override
  public synchronized List<String> list() {
    return List.copyOf(files.keySet());
  }

  @Override
  public synchronized File open(String name) throws IOException {
    if (!files.containsKey(name)) {
      Contents created = new Contents();
      changeEntries(Operation.CREATE, name, entries -> entries.put(name, created));
    }
    return new OpenFile(name, files.get(name));
  }

  @Override
  public synchronized Mapping map(String name) {
    return new Mapping(List.of(ByteBuffer.wrap(files.get(name).cached)), SLICE_SHIFT);
  }

  @Override
  public synchronized void rename(String from, String to) throws IOException {
    Contents moved = files.get(from);
    changeEntries(
        Operation.RENAME,
        to,
        entries -> {
          entries.remove(from);
          entries.put(to, moved);
        });
  }

  @Override
  public synchronized void delete(String name) throws IOException {
    changeEntries(Operation.DELETE, name, entries -> entries.remove(name));
  }

  private void changeEntries(
      Operation operation, String name, Consumer<Map<String, Contents>> change) throws IOException {
    watcher.before(operation, name);
    change.accept(files);
    unsyncedEntries.add(change);
  }

  @Override
  public synchronized void sync() throws IOException {
    watcher.before(Operation.SYNC_FOLDER, "");
    durableFiles = new TreeMap<>(files);
    unsyncedEntries.clear();
  }

  @Override
  public void close() {}

  private final class OpenFile implements File {
    private final String name;
    private final Contents file;

    OpenFile(String name, Contents file) {
      this.name = name;
      this.file = file;
    }

    @Override
    public long length() {
      synchronized (SimulatedDisk.this) {
        return file.cached.length;
      }
    }

    @Override
    public void read(long position, byte[] target, int offset, int length) {
      synchronized (SimulatedDisk.this) {
        System.arraycopy(file.cached, (int) position, target, offset, length);
      }
    }

    /** On a full disk, writes what fits and then fails. */
    @Override
    public void write(long position, byte[] source, int offset, int length) throws IOException {
      synchronized (SimulatedDisk.this) {
        watcher.before(Operation.WRITE, name);
        long room = Math.min(Integer.MAX_VALUE, Math.max(0, capacity - used()));
        int start = (int) position;
        int count = (int) Math.min(length, file.cached.length + room - start);
        if (count > 0) {
          if (start + count > file.cached.length) {
            file.cached = Arrays.copyOf(file.cached, start + count);
          }
          System.arraycopy(source, offset, file.cached, start, count);
          IntStream.rangeClosed(start / SECTOR, (start + count - 1) / SECTOR)
              .forEach(file.dirty::add);
        }
        if (count < length) {
          throw new IOException("No space left on device");
        }
      }
    }

    @Override
    public void truncate(long length) throws IOException {
      synchronized (SimulatedDisk.this) {
        watcher.before(Operation.TRUNCATE, name);
        file.cached = Arrays.copyOf(file.cached, (int) length);
      }
    }

    /** As on Linux, a sync that fails leaves its sectors cached, unwritten, and no longer dirty. */
    @Override
    public void sync() throws IOException {
      synchronized (SimulatedDisk.this) {
        try {
          watcher.before(Operation.SYNC, name);
          file.durable = Arrays.copyOf(file.durable, file.cached.length);
          file.dirty.forEach(sector -> copySector(file.cached, file.durable, sector, SECTOR));
        } finally {
          file.dirty.clear();
        }
      }
    }

    @Override
    public void close() {}
  }
}
