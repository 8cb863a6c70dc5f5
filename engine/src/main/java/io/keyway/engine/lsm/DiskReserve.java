package io.keyway.engine.lsm;

import java.io.IOException;
import java.util.SplittableRandom;

/**
 * A file that holds some of the disk back, so that there is room to log a DROP or a DELETE when the
 * rest is full. Its contents mean nothing.
 */
final class DiskReserve {
  static final String NAME = "disk.reserve";
  static final int BYTES = 512 * 1024;

  private final Folder folder;
  private boolean tried;

  /**
   * The last flush as of which it was tried. A later one has deleted a log, and so may have made
   * room.
   */
  private long triedAt;

  DiskReserve(Folder folder) {
    this.folder = folder;
  }

  /** Writes the file if it is missing and the disk has room. It tries once for each flush. */
  void keep(long flushedSequence) {
    if (tried && triedAt == flushedSequence) {
      return;
    }
    triedAt = flushedSequence;
    tried = true;
    try (Folder.File file = folder.open(NAME)) {
      if (file.length() < BYTES) {
        // A file system that compresses would keep no room for zeros.
        byte[] noise = new byte[BYTES];
        new SplittableRandom(0).nextBytes(noise);
        file.write(0, noise, 0, BYTES);
      }
    } catch (IOException e) {
      Leftovers.delete(folder, NAME);
    }
  }

  /** Gives the room up, until the next flush. */
  void spend() {
    tried = true;
    Leftovers.delete(folder, NAME);
  }
}
