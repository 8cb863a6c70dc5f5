package io.keyway.engine.lsm;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The tree, and a single segment, against a {@link TreeMap}. */
class TreePropertyTest {
  private static final byte[] ALPHABET = {0, 1, 0x7F, (byte) 0xFF};

  private record Frozen(ReadView view, long sequence, NavigableMap<byte[], byte[]> model) {}

  private static byte[] key(Random random, int space) {
    byte[] key =
        Arrays.copyOf(
            Keys.start(space, random.nextInt(4) * 0x5555_5555L),
            Keys.GROUP_BYTES + random.nextInt(4));
    for (int i = Keys.GROUP_BYTES; i < key.length; i++) {
      key[i] = ALPHABET[random.nextInt(ALPHABET.length)];
    }
    return key;
  }

  private static String hex(byte[] bytes) {
    return bytes == null ? null : HexFormat.of().formatHex(bytes);
  }

  private static byte[] rest(ByteReader value) {
    return value == null ? null : value.read(value.end() - value.position());
  }

  private static void assertRange(
      Cursor cursor,
      NavigableMap<byte[], byte[]> model,
      byte[] lower,
      byte[] upper,
      boolean reverse) {
    List<String> expected = new ArrayList<>();
    if (Arrays.compareUnsigned(lower, upper) < 0) {
      model.subMap(lower, upper).forEach((key, value) -> expected.add(hex(key) + "=" + hex(value)));
    }
    List<String> found = new ArrayList<>();
    while (found.size() <= expected.size() && cursor.next()) {
      found.add(hex(cursor.key()) + "=" + hex(rest(cursor.value())));
    }
    assertThat(found).isEqualTo(reverse ? Lists.reverse(expected) : expected);
  }

  /** MapDB's own iterators repeat a node in reverse, and can pass an upper bound going forward. */
  @ParameterizedTest(name = "blocks of {0} bytes")
  @ValueSource(ints = {1, 40, 300})
  void aSegmentGivesEveryRangeInBothDirections(int blockBytes) throws IOException {
    Memtable memtable = new Memtable();
    NavigableMap<byte[], byte[]> model = new TreeMap<>(Arrays::compareUnsigned);
    for (int i = 1; i < 100; i += 2) {
      memtable.put(Keys.start(1, i), new byte[i], 1);
      model.put(Keys.start(1, i), new byte[i]);
    }
    Folder folder = new MemoryFolder();
    SegmentWriter.Estimate severalPages = new SegmentWriter.Estimate(0, 100, 107);
    Segment segment =
        Segment.open(
            folder,
            SegmentWriter.write(
                folder, 1, severalPages, blockBytes, memtable.cursor(1), entry -> true, 0));
    for (int from = 0; from <= 101; from++) {
      byte[] lower = Keys.start(1, from);
      assertThat(segment.find(lower) != null).isEqualTo(model.containsKey(lower));
      for (int to = from + 1; to <= 102; to += 1 + (to - from) / 8) {
        byte[] upper = Keys.start(1, to);
        assertRange(segment.cursor(lower, upper, false), model, lower, upper, false);
        assertRange(segment.cursor(lower, upper, true), model, lower, upper, true);
      }
    }
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void viewsKeepTheirPastThroughFlushesCompactionsAndReopenings(int seed) {
    Random random = new Random(seed);
    Tuning tuning =
        new Tuning(500 + random.nextInt(6000), 1 + random.nextInt(200), 0, seed % 2 == 0);
    SimulatedDisk disk = new SimulatedDisk();
    NavigableMap<byte[], byte[]> model = new TreeMap<>(Arrays::compareUnsigned);
    Map<String, Long> lastWritten = new HashMap<>();
    for (int opening = 0; opening < 8; opening++) {
      try (Tree tree = Tree.open(disk, tuning)) {
        List<Frozen> views = new ArrayList<>();
        for (int commit = 0; commit < 100; commit++) {
          tree.commit(batch(random, model, key -> lastWritten.put(hex(key), tree.sequence() + 1)));
          if (random.nextInt(30) == 0) {
            tree.settle();
          }
          if (views.size() > 2) {
            views.remove(random.nextInt(views.size())).view().close();
          }
          views.add(new Frozen(tree.latest(), tree.sequence(), new TreeMap<>(model)));
          tree.catchUp(tree.sequence());
          for (Frozen frozen : views) {
            compare(random, frozen);
            byte[] key = key(random, 1);
            assertThat(views.get(views.size() - 1).view().changedSince(key, frozen.sequence()))
                .isEqualTo(lastWritten.getOrDefault(hex(key), 0L) > frozen.sequence());
          }
        }
        // Half of the reopenings follow a crash.
        disk = opening % 2 == 0 ? disk : disk.copy();
      }
    }
  }

  private static Batch batch(Random random, Map<byte[], byte[]> model, Consumer<byte[]> written) {
    Batch batch = new Batch();
    for (int left = random.nextInt(8); left > 0; left--) {
      int space = 1 + random.nextInt(2);
      byte[] key = key(random, space);
      byte[] value =
          random.nextInt(3) == 0
              ? null
              : new byte[random.nextInt(random.nextInt(50) == 0 ? 3000 : 20)];
      if (value == null) {
        model.remove(key);
      } else {
        random.nextBytes(value);
        model.put(key, value);
      }
      batch.put(space == 1 ? Lane.DIRECT : Lane.DEFERRED, key, value);
      written.accept(key);
    }
    return batch;
  }

  private static void compare(Random random, Frozen frozen) {
    int space = 1 + random.nextInt(2);
    ReadView view = space == 1 ? frozen.view() : frozen.view().deferred(frozen.sequence());
    byte[] lower = key(random, space);
    byte[] upper = random.nextBoolean() ? key(random, space) : Keys.after(lower);
    boolean reverse = random.nextBoolean();
    assertThat(rest(view.get(lower))).isEqualTo(frozen.model().get(lower));
    assertRange(view.range(lower, upper, reverse), frozen.model(), lower, upper, reverse);
  }

  @Test
  void aWriterThatOutrunsTheQueueAppliesTheBacklogItself() {
    try (Tree tree = Tree.open(new MemoryFolder(), new Tuning(64L << 20, 2048, 0, false))) {
      for (int commit = 0; commit < 120; commit++) {
        Batch batch = new Batch();
        for (int i = 0; i < 1000; i++) {
          batch.put(Lane.DEFERRED, Keys.start(1, commit * 1000L + i), new byte[0]);
        }
        tree.commit(batch);
        assertThat(1000 * (tree.sequence() - tree.queuePosition()))
            .isBetween(1000L, DeferredWriteQueue.MAX_BACKLOG + 1000L);
      }
    }
  }

  @ParameterizedTest(name = "after {0} writes, {1} reads are too few and {2} enough")
  @CsvSource({"0, 100, 1000", "300, 20000, 40000"})
  void readsThatKeepVisitingSeveralSegmentsEarnAMerge(int writes, int tooFew, int enough) {
    Folder folder = new MemoryFolder();
    try (Tree tree = Tree.open(folder, new Tuning(1 << 20, 128, 0, false))) {
      for (int size : new int[] {100_000, 10}) {
        Batch batch = new Batch();
        batch.put(Lane.DIRECT, Keys.start(1, size), new byte[size]);
        tree.commit(batch);
        tree.settle();
      }
      for (int i = 0; i < writes; i++) {
        Batch batch = new Batch();
        batch.put(Lane.DIRECT, Keys.start(2, i), new byte[1]);
        tree.commit(batch);
      }
      for (int reads : new int[] {tooFew, enough}) {
        try (ReadView view = tree.latest()) {
          assertThat(view.version().segments).hasSize(2);
          for (int i = 0; i < reads; i++) {
            assertThat(view.get(Keys.start(1, 100_000))).isNotNull();
          }
          assertThat(view.version().slowsReads()).isEqualTo(reads == enough);
        }
      }
      if (writes == 0) {
        tree.settle();
        try (ReadView view = tree.latest()) {
          assertThat(view.version().segments).hasSize(1);
          assertThat(rest(view.get(Keys.start(1, 10)))).hasSize(10);
        }
      }
    }
  }

  /** Reads from the head of a queue remember how far it is deleted, and later writes fill that. */
  @ParameterizedTest(name = "seed {0}")
  @ValueSource(ints = {1, 2, 3, 4})
  void aQueueShowsWhatIsPutBackAmongItsTombstones(int seed) {
    Random random = new Random(seed);
    NavigableMap<byte[], byte[]> model = new TreeMap<>(Arrays::compareUnsigned);
    Lane lane = seed > 2 ? Lane.DEFERRED : Lane.DIRECT;
    IntFunction<byte[]> key = n -> Bytes.concat(Keys.start(1, 7), Ints.toByteArray(n));
    List<Frozen> views = new ArrayList<>();
    int skips = 0;
    try (Tree tree = Tree.open(new MemoryFolder(), new Tuning(30_000, 128, 0, seed % 2 == 0))) {
      for (int step = 1; step < 4000; step++) {
        Batch batch = new Batch();
        if (!model.isEmpty() && random.nextInt(5) < 3) {
          batch.put(lane, model.pollFirstEntry().getKey(), null);
        } else {
          byte[] added = key.apply(random.nextInt(12) == 0 ? random.nextInt(step) : step);
          model.put(added, Ints.toByteArray(step));
          batch.put(lane, added, model.get(added));
        }
        tree.commit(batch);
        tree.catchUp(tree.sequence());
        if (views.size() > 3) {
          views.remove(random.nextInt(views.size())).view().close();
        }
        views.add(new Frozen(tree.latest(), tree.sequence(), new TreeMap<>(model)));
        for (Frozen frozen : views) {
          ReadView view =
              lane == Lane.DIRECT ? frozen.view() : frozen.view().deferred(frozen.sequence());
          byte[] lower = key.apply(random.nextInt(4) == 0 ? random.nextInt(step) : 0);
          byte[] upper = key.apply(random.nextInt(2 * step));
          assertRange(view.range(lower, upper, false), frozen.model(), lower, upper, false);
          skips += Arrays.equals(view.pastDeleted(lower), lower) ? 0 : 1;
        }
      }
    }
    assertThat(skips).as("reads that skipped tombstones").isGreaterThan(200);
  }
}
