package io.keyway.engine.lsm;

import io.keyway.engine.model.Bytes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.mapdb.SortedTableMap;

/** Writes entries, in key order, as a segment. */
final class SegmentWriter {
  /** Upper bounds on what will be written, which size the pages and the filter. */
  record Estimate(long bytes, long hashes, int largestEntry) {
    static final Estimate NOTHING = new Estimate(0, 0, 0);

    Estimate plus(Memtable memtable) {
      return new Estimate(
          bytes + memtable.bytes(),
          hashes + 2 * memtable.count(),
          Math.max(largestEntry, memtable.largestEntry()));
    }

    Estimate plus(SegmentInfo info, IntPredicate isLive) {
      long live = info.bytes(isLive);
      return live == 0
          ? this
          : new Estimate(
              bytes + live,
              hashes + info.entries() + info.groups(),
              Math.max(largestEntry, info.largestEntry()));
    }
  }

  /** The most entries in a block. It is low because a read copies and checks a whole block. */
  private static final int BLOCK_ENTRIES = 32;

  private final Folder.File file;
  private final FileVolume volume;
  private final SortedTableMap.Sink<byte[], Supplier<ByteBuffer>> sink;
  private final BloomFilter filter;
  private final int blockBytes;
  private final BlockWriter block;
  private final ByteWriter lastKey = new ByteWriter(64);
  private final Map<Integer, SegmentInfo.Space> spaces = new HashMap<>();
  private LargestGroups spaceGroups = new LargestGroups();
  private long spaceBytes;
  private long entries;
  private long groups;
  private long tombstones;
  private long lastSequence;
  private int largestEntry;
  private int blocks;

  private SegmentWriter(Folder.File file, Estimate estimate, int blockBytes) {
    this.file = file;
    this.blockBytes = blockBytes;
    block = new BlockWriter(2 * blockBytes);
    volume = new FileVolume(file);
    filter = new BloomFilter(estimate.hashes());
    // A node must fit a page, and holds up to three keys. The last page is padded, so a small
    // segment gets small pages.
    int node =
        (int) Math.min(Nodes.MAX_PAGE_BYTES, 3L * estimate.largestEntry() + 2L * blockBytes + 256);
    int page =
        file.usePages(
            node, (int) Math.min(Nodes.MAX_PAGE_BYTES, Math.max(node, estimate.bytes() / 64)));
    sink =
        SortedTableMap.create(volume, NodeFormat.KEYS, NodeFormat.BLOCKS)
            .pageSize(page)
            .nodeSize(1)
            .createFromSink();
  }

  /**
   * Writes the entries that pass {@code keep} to a synced file. A failure may leave it partial.
   *
   * @param horizon commits up to this one are stored as zero, since no reader tells them apart
   * @return null when no entry passed
   */
  static @Nullable SegmentInfo write(
      Folder folder,
      long number,
      Estimate estimate,
      int blockBytes,
      Cursor entries,
      Predicate<Cursor> keep,
      long horizon)
      throws IOException {
    try (Folder.File file = folder.open(SegmentInfo.fileName(number))) {
      file.truncate(0);
      SegmentWriter writer = new SegmentWriter(file, estimate, blockBytes);
      while (entries.next()) {
        if (keep.test(entries)) {
          writer.add(entries, entries.sequence <= horizon ? 0 : entries.sequence);
        }
      }
      return writer.finish(number);
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private void add(Cursor entry, long sequence) {
    summarize(entry, sequence);
    if (block.size() == 0) {
      block.begin(lastKey);
    }
    block.add(entry, sequence);
    lastKey.clear();
    lastKey.write(entry.key, 0, entry.keyLength);
    if (block.size() >= blockBytes || block.entries() == BLOCK_ENTRIES) {
      endBlock();
    }
  }

  private void summarize(Cursor entry, long sequence) {
    if (entries == 0 || entry.group() != Keys.group(lastKey.array())) {
      if (entries > 0 && Keys.space(entry.key) != Keys.space(lastKey.array())) {
        endSpace();
      }
      filter.add(Keys.hashOfGroup(entry.group()));
      groups++;
    }
    filter.add(Keys.hashOfKey(entry.key, entry.keyLength));
    int size = entry.keyLength + Math.max(0, entry.length);
    entries++;
    spaceBytes += size;
    largestEntry = Math.max(largestEntry, size);
    lastSequence = Math.max(lastSequence, sequence);
    if (entry.isDeleted()) {
      tombstones++;
    } else {
      spaceGroups.add(entry.group());
    }
  }

  private void endSpace() {
    spaces.put(
        Keys.space(lastKey.array()), new SegmentInfo.Space(spaceBytes, spaceGroups.finish()));
    spaceGroups = new LargestGroups();
    spaceBytes = 0;
  }

  private void endBlock() {
    byte[] bytes = block.finish();
    sink.put(lastKey.toArray(), () -> ByteBuffer.wrap(bytes));
    blocks++;
  }

  private @Nullable SegmentInfo finish(long number) throws IOException {
    if (entries == 0) {
      return null;
    }
    endSpace();
    if (block.size() > 0) {
      endBlock();
    }
    sink.create();
    filter.write(file, volume.length());
    BlockIndex.write(volume, file);
    file.sync();
    return new SegmentInfo(
        number,
        volume.length(),
        filter.lines(),
        blocks,
        Checksums.of(file.length(), file::read),
        lastSequence,
        entries,
        groups,
        tombstones,
        largestEntry,
        Bytes.copyOf(lastKey.toArray()),
        spaces);
  }
}
