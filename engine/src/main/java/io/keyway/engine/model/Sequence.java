package io.keyway.engine.model;

import java.math.BigInteger;
import java.util.UUID;

/**
 * A generator of whole numbers. Its definition never changes as values are drawn: a store counts
 * the values taken, and {@link #valueAt} turns that count into a value.
 *
 * @param counter the id of that count. A restart takes a new one, so no value reserved earlier is
 *     used after it
 * @param start the declared START WITH
 * @param first the value at the count of zero
 * @param cache how many values a process reserves at a time; 0 lets Keyway choose
 */
public record Sequence(
    String name,
    String counter,
    long start,
    long first,
    long increment,
    long minimum,
    long maximum,
    boolean cycles,
    long cache) {
  public Sequence {
    if (increment == 0) {
      throw invalid(name, "INCREMENT BY cannot be 0");
    }
    if (minimum >= maximum) {
      throw invalid(name, "MINVALUE must be less than MAXVALUE");
    }
    if (Math.min(start, first) < minimum || Math.max(start, first) > maximum) {
      throw invalid(
          name,
          "it must start between its MINVALUE, %s, and its MAXVALUE, %s"
              .formatted(minimum, maximum));
    }
  }

  public static String newCounter() {
    return UUID.randomUUID().toString();
  }

  /** The same sequence with a new counter, which gives this value first. */
  public Sequence restartedAt(long value) {
    return new Sequence(
        name, newCounter(), start, value, increment, minimum, maximum, cycles, cache);
  }

  /** The value that follows so many others. Throws if the sequence has run out. */
  public long valueAt(long taken) {
    BigInteger step = BigInteger.valueOf(increment);
    BigInteger value = BigInteger.valueOf(first).add(step.multiply(BigInteger.valueOf(taken)));
    long end = increment > 0 ? maximum : minimum;
    if (value.compareTo(BigInteger.valueOf(end)) * Long.signum(increment) <= 0) {
      return value.longValueExact();
    }
    if (!cycles) {
      throw new KeywayException(
          SqlState.SEQUENCE_EXHAUSTED,
          "Sequence %s has reached its limit of %s. Raise the limit, or restart it."
              .formatted(name, end));
    }
    long again = increment > 0 ? minimum : maximum;
    BigInteger place = BigInteger.valueOf(taken).subtract(count(first, end)).mod(count(again, end));
    return BigInteger.valueOf(again).add(step.multiply(place)).longValueExact();
  }

  /** How many values it has in all. */
  public long length() {
    return cycles ? Long.MAX_VALUE : capped(count(first, increment > 0 ? maximum : minimum));
  }

  /** How many values must be taken for all later ones to lie past this one; 0 if none can. */
  public long takenToPass(long value) {
    boolean ahead =
        increment > 0 ? value >= first && value < maximum : value <= first && value > minimum;
    return ahead && !cycles ? capped(count(first, value)) : 0;
  }

  private static long capped(BigInteger count) {
    return count.min(BigInteger.valueOf(Long.MAX_VALUE)).longValueExact();
  }

  private BigInteger count(long from, long through) {
    return BigInteger.valueOf(through)
        .subtract(BigInteger.valueOf(from))
        .divide(BigInteger.valueOf(increment))
        .add(BigInteger.ONE);
  }

  private static KeywayException invalid(String name, String rule) {
    return new KeywayException(SqlState.BAD_SETTING, "Sequence %s: %s.".formatted(name, rule));
  }
}
