package io.keyway.engine.lsm;

import com.google.common.base.Strings;
import io.keyway.engine.model.Bytes;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;

/**
 * What the manifest records of a segment.
 *
 * @param filterOffset where the MapDB table ends and the Bloom filter starts
 * @param checksum covers every byte of the file, for verification
 * @param lastSequence the newest commit that has an entry here
 * @param largestEntry the greatest length of a key and its value
 */
record SegmentInfo(
    long number,
    long filterOffset,
    int filterLines,
    int blocks,
    int checksum,
    long lastSequence,
    long entries,
    long groups,
    long tombstones,
    int largestEntry,
    Bytes lastKey,
    Map<Integer, Space> spaces) {
  private static final Pattern NAME = Pattern.compile("\\d{16}\\.seg");

  /**
   * One space's part of the segment.
   *
   * @param largestGroups the entry counts of the few groups that have the most
   */
  record Space(long bytes, Map<Long, Long> largestGroups) {}

  static String fileName(long number) {
    return Strings.padStart(Long.toString(number), 16, '0') + ".seg";
  }

  static boolean isSegment(String name) {
    return NAME.matcher(name).matches();
  }

  long blockIndexOffset() {
    return filterOffset + (long) filterLines * BloomFilter.LINE_BYTES;
  }

  long fileLength() {
    return blockIndexOffset() + BlockIndex.bytes(blocks);
  }

  /** The length of the keys and values in some of the spaces. */
  long bytes(IntPredicate inSpace) {
    long bytes = 0;
    for (Map.Entry<Integer, Space> space : spaces.entrySet()) {
      bytes += inSpace.test(space.getKey()) ? space.getValue().bytes() : 0;
    }
    return bytes;
  }

  void write(ByteWriter out) {
    out.writeVarint(number);
    out.writeVarint(filterOffset);
    out.writeVarint(filterLines);
    out.writeVarint(blocks);
    out.writeInt(checksum);
    out.writeVarint(lastSequence);
    out.writeVarint(entries);
    out.writeVarint(groups);
    out.writeVarint(tombstones);
    out.writeVarint(largestEntry);
    out.writeSized(lastKey.toArray());
    out.writeVarint(spaces.size());
    spaces.forEach(
        (id, space) -> {
          out.writeVarint(id);
          out.writeVarint(space.bytes());
          out.writeVarint(space.largestGroups().size());
          space
              .largestGroups()
              .forEach(
                  (group, count) -> {
                    out.writeLong(group);
                    out.writeVarint(count);
                  });
        });
  }

  static SegmentInfo read(ByteReader in) {
    return new SegmentInfo(
        in.readVarlong(),
        in.readVarlong(),
        in.readVarint(),
        in.readVarint(),
        in.readInt(),
        in.readVarlong(),
        in.readVarlong(),
        in.readVarlong(),
        in.readVarlong(),
        in.readVarint(),
        Bytes.copyOf(in.readSized()),
        readSpaces(in));
  }

  private static Map<Integer, Space> readSpaces(ByteReader in) {
    Map<Integer, Space> spaces = new HashMap<>();
    for (int left = in.readVarint(); left > 0; left--) {
      int id = in.readVarint();
      long bytes = in.readVarlong();
      Map<Long, Long> largest = new HashMap<>();
      for (int groups = in.readVarint(); groups > 0; groups--) {
        largest.put(in.readLong(), in.readVarlong());
      }
      spaces.put(id, new Space(bytes, largest));
    }
    return spaces;
  }
}
