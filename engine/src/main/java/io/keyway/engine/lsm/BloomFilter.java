package io.keyway.engine.lsm;

import java.io.IOException;

/**
 * A segment's Bloom filter of keys and groups, probed directly in the mapped file. Each hash
 * touches one cache line: seven words of bits and one check word, since a lost bit would hide an
 * entry.
 */
final class BloomFilter {
  static final int LINE_BYTES = 64;

  private static final int WORDS = 7;
  private static final int HASHES_PER_LINE = 44;
  private static final int LINES_PER_CHUNK = 1024;

  /** Keeps a line of zeros from passing its check. */
  private static final long CHECK_SEED = 0x4B45595741594442L;

  private final int lines;

  /** The bits, split into chunks because a small heap may have no room for one large array. */
  private final long[][] chunks;

  BloomFilter(long hashes) {
    lines = Math.toIntExact(hashes / HASHES_PER_LINE + 1);
    chunks = new long[(lines + LINES_PER_CHUNK - 1) / LINES_PER_CHUNK][];
    for (int i = 0; i < chunks.length; i++) {
      chunks[i] = new long[Math.min(LINES_PER_CHUNK, lines - i * LINES_PER_CHUNK) * WORDS];
    }
  }

  /** Whether a filter is far too large for its hashes, as when a merge dropped most entries. */
  static boolean isOversized(int lines, long hashes) {
    return lines > 4 * (hashes / HASHES_PER_LINE) + 16;
  }

  int lines() {
    return lines;
  }

  void add(long hash) {
    int line = line(hash, lines);
    long[] chunk = chunks[line / LINES_PER_CHUNK];
    for (int word = 0; word < WORDS; word++) {
      chunk[line % LINES_PER_CHUNK * WORDS + word] |= bit(hash, word);
    }
  }

  void write(Folder.File file, long offset) throws IOException {
    long position = offset;
    ByteWriter out = new ByteWriter(LINE_BYTES);
    for (long[] chunk : chunks) {
      out.clear();
      for (int start = 0; start < chunk.length; start += WORDS) {
        long check = CHECK_SEED;
        for (int word = 0; word < WORDS; word++) {
          out.writeLong(chunk[start + word]);
          check = Long.rotateLeft(check, 1) ^ chunk[start + word];
        }
        out.writeLong(check);
      }
      file.write(position, out.array(), 0, out.size());
      position += out.size();
    }
  }

  /** False only if the hash was never added. A damaged line rules nothing out. */
  static boolean mayHold(MappedVolume volume, long offset, int lines, long hash) {
    long start = offset + (long) line(hash, lines) * LINE_BYTES;
    long check = CHECK_SEED;
    long missing = 0;
    for (int word = 0; word < WORDS; word++) {
      long bits = volume.longAt(start + (long) word * Long.BYTES);
      missing |= bit(hash, word) & ~bits;
      check = Long.rotateLeft(check, 1) ^ bits;
    }
    return missing == 0 || check != volume.longAt(start + WORDS * Long.BYTES);
  }

  private static int line(long hash, int lines) {
    return (int) (((hash >>> 32) * lines) >>> 32);
  }

  private static long bit(long hash, int word) {
    return 1L << ((hash * 0x9E3779B97F4A7C15L) >>> (58 - 6 * word));
  }
}
