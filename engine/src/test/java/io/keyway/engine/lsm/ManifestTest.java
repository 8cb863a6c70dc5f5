package io.keyway.engine.lsm;

import static io.keyway.engine.model.Examples.assertRefused;

import io.keyway.engine.model.SqlState;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class ManifestTest {
  @Test
  void aNewerFormatIsRefusedAndLeftAlone() throws IOException {
    SimulatedDisk disk = new SimulatedDisk();
    Tree.open(disk, Tuning.standard()).close();
    byte[] bytes = disk.bytes(Manifest.NAME);
    ByteWriter newer = new ByteWriter(bytes.length);
    newer.write(bytes, 0, bytes.length - Integer.BYTES);
    newer.setInt(8, Manifest.FORMAT_VERSION + 1);
    Checksums.append(newer);
    disk.open(Manifest.NAME).write(0, newer.array(), 0, newer.size());
    disk.watch(
        (operation, name) -> {
          throw new AssertionError(operation + " " + name);
        });
    assertRefused(
        SqlState.CANNOT_CONNECT,
        () -> Tree.open(disk, Tuning.standard()),
        "format version 4",
        "newer Keyway");
  }
}
