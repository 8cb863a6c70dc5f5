package io.keyway.engine.lsm;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A memtable deep enough to have branches, against a {@link TreeSet}. */
class MemtableTest {
  private static byte[] key(int n) {
    // Some groups have one key, and one has thousands that end alike.
    return ByteBuffer.allocate(20)
        .put(Keys.start(1, n % 2 == 0 ? 0x8000_0000L : n * 7919L % 100_003 << 15))
        .putInt(n)
        .array();
  }

  @Test
  void rangesAndRevertsAgreeWithAModel() {
    Random random = new Random(1);
    Memtable memtable = new Memtable();
    NavigableSet<byte[]> model = new TreeSet<>(Arrays::compareUnsigned);
    for (int i = 0; i < 20_000; i++) {
      byte[] key = key(random.nextInt(30_000));
      memtable.put(key, key, 1);
      model.add(key);
    }
    // These leave whole leaves empty.
    for (int n = 29_000; n < 34_000; n++) {
      memtable.put(key(n), null, 2);
    }
    for (int n = 29_000; n < 34_000; n++) {
      memtable.revert(key(n), 1);
    }
    for (int i = 0; i < 200; i++) {
      List<byte[]> ends =
          Stream.generate(() -> key(random.nextInt(34_000))).limit(2).sorted(Keys.ORDER).toList();
      NavigableSet<byte[]> expected = model.subSet(ends.get(0), true, ends.get(1), false);
      boolean reverse = random.nextBoolean();
      List<byte[]> found = new ArrayList<>();
      for (Cursor entries = memtable.cursor(ends.get(0), ends.get(1), reverse, 2);
          entries.next(); ) {
        found.add(entries.data);
      }
      assertThat(
              Arrays.deepEquals(
                  found.toArray(), (reverse ? expected.descendingSet() : expected).toArray()))
          .isTrue();
      assertThat(memtable.holds(ends.get(0))).isEqualTo(model.contains(ends.get(0)));
    }
  }

  @Test
  void aReaderSeesEveryEarlierWriteWhileNodesSplit() {
    Memtable memtable = new Memtable();
    AtomicInteger written = new AtomicInteger();
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(
            () -> {
              for (int n = 1; n <= 100_000; n++) {
                memtable.put(key(n), new byte[0], n);
                written.set(n);
              }
            });
    do {
      int asOf = written.get();
      int count = 0;
      for (Cursor entries = memtable.cursor(Keys.LEAST, Keys.PAST_ALL, asOf % 2 == 0, asOf);
          entries.next(); ) {
        count++;
      }
      assertThat(count).isEqualTo(asOf);
      assertThat(memtable.holds(key(asOf))).isEqualTo(asOf > 0);
    } while (!writer.isDone());
    writer.join();
  }
}
