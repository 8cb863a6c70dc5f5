package io.keyway.engine.lsm;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.keyway.engine.model.StoredFormat;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/**
 * The file that says which segments make up the database. Replacing it is the one atomic step of a
 * flush or a compaction.
 *
 * @param format the version of every file's format, including the layout of keys and values
 * @param flushedSequence the segments hold every commit up to this one, and the log the rest
 * @param segments newest first
 */
record Manifest(int format, long flushedSequence, long nextSegment, List<SegmentInfo> segments) {
  static final String NAME = "keyway.manifest";
  static final String DRAFT = "keyway.manifest.new";
  static final Manifest EMPTY = new Manifest(1, 0, 1, List.of());

  /** The newest format. A database is marked with the oldest one that can hold its contents. */
  static final int FORMAT_VERSION = StoredFormat.NEWEST;

  private static final byte[] MAGIC = "KEYWAYDB".getBytes(UTF_8);
  private static final int MAX_BYTES = 1 << 28;

  static Manifest read(Folder folder) throws IOException {
    byte[] bytes;
    try (Folder.File file = folder.open(NAME)) {
      bytes = new byte[(int) Math.min(file.length(), MAX_BYTES)];
      file.read(0, bytes, 0, bytes.length);
    }
    // Every format version keeps the magic, the version and the final checksum in these places.
    ByteReader in = new ByteReader(bytes, 0, bytes.length);
    if (bytes.length < MAGIC.length + 2 * Integer.BYTES
        || !Arrays.equals(in.read(MAGIC.length), MAGIC)
        || !Checksums.verify(bytes, bytes.length)) {
      throw StorageErrors.corrupt(folder.describe(NAME), "it fails its checksum", null);
    }
    int version = in.readInt();
    if (version < 1 || version > FORMAT_VERSION) {
      throw StorageErrors.cannotOpen(
          folder.describe(""),
          "it has format version %s, and this Keyway reads up to version %s. Use a newer Keyway."
              .formatted(version, FORMAT_VERSION),
          null);
    }
    return new Manifest(
        version, in.readVarlong(), in.readVarlong(), in.readList(() -> SegmentInfo.read(in)));
  }

  void write(Folder folder) throws IOException {
    ByteWriter out = new ByteWriter(256);
    out.write(MAGIC);
    out.writeInt(format);
    out.writeVarint(flushedSequence);
    out.writeVarint(nextSegment);
    out.writeList(segments, segment -> segment.write(out));
    Checksums.append(out);
    try (Folder.File file = folder.open(DRAFT)) {
      file.truncate(0);
      file.write(0, out.array(), 0, out.size());
      file.sync();
    }
    folder.rename(DRAFT, NAME);
    folder.sync();
  }
}
