package io.keyway.sqltests.benchmark;

import com.google.common.primitives.Ints;
import java.util.Collections;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/** The benchmark's rows, each about 200 bytes, and each a function of its number. */
final class Events {
  static final int PER_PARTITION = 50;
  static final int SCORES = 1_000_000;

  private static final int PAYLOAD_LENGTH = 140;
  private static final String[] STATUSES = {"open", "paid", "shipped", "closed"};
  private static final String LETTERS =
      new Random(1)
          .ints(1 << 16, 'a', 'z' + 1)
          .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
          .toString();

  private Events() {}

  static String pk(long row) {
    return "user-" + (1_000_000 + row / PER_PARTITION);
  }

  static long sk(long row) {
    return 1_700_000_000L + 61 * (row % PER_PARTITION);
  }

  static int score(long row) {
    return (int) (mix(row) % SCORES);
  }

  /** Unique, and in no order. */
  static String email(long row) {
    return Long.toString(mix(row) >>> 38, 36) + "." + row + "@example.com";
  }

  static String status(long row) {
    return STATUSES[(int) (mix(row) >>> 61)];
  }

  static long amount(long row) {
    return (mix(row) >>> 24) % 100_000;
  }

  static String payload(long row) {
    int start = (int) (mix(row) % (LETTERS.length() - PAYLOAD_LENGTH));
    return LETTERS.substring(start, start + PAYLOAD_LENGTH);
  }

  /** The numbers below {@code rows}, in a random order that is the same each time. */
  static int[] shuffled(int rows) {
    int[] order = IntStream.range(0, rows).toArray();
    Collections.shuffle(Ints.asList(order), new Random(2));
    return order;
  }

  static int any(int below) {
    return ThreadLocalRandom.current().nextInt(below);
  }

  private static long mix(long row) {
    return new SplittableRandom(row).nextLong() >>> 1;
  }
}
