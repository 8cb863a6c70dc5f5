package io.keyway.engine.embedded;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import com.google.common.primitives.Doubles;
import io.keyway.engine.model.Value;
import io.keyway.engine.store.Filter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The strings and numbers that one attribute can have in an item that passes a filter, in a form
 * that stored bytes are tested against. It may allow too much, but never too little.
 */
final class AllowedValues {
  /** A longer OR or IN allows everything, since each segment of a scan works this out again. */
  private static final int MOST_PARTS = 64;

  /** Numbers are compared as doubles, so bounds are widened by far more than their rounding. */
  private static final double SLACK = 1e-14;

  private static final int MOST_SCALE = 64;
  private static final double[] UNITS =
      IntStream.rangeClosed(-MOST_SCALE, MOST_SCALE)
          .mapToDouble(scale -> Math.pow(10, -scale))
          .toArray();

  /**
   * In order: the first text that is allowed, the next that is not, the next that is, and so on.
   */
  private final byte[][] texts;

  /** The same for numbers. */
  private final double[] numbers;

  private AllowedValues(RangeSet<String> texts, RangeSet<Double> numbers) {
    this.texts =
        edges(texts, "").stream().map(text -> text.getBytes(ISO_8859_1)).toArray(byte[][]::new);
    this.numbers = Doubles.toArray(edges(numbers, Double.NEGATIVE_INFINITY));
  }

  /** Null if the filter rules out no value of the attribute. */
  static @Nullable AllowedValues of(Filter filter, String attribute) {
    RangeSet<String> texts = allowed(filter, attribute, AllowedValues::texts);
    RangeSet<Double> numbers = allowed(filter, attribute, AllowedValues::numbers);
    return texts.complement().isEmpty() && numbers.complement().isEmpty()
        ? null
        : new AllowedValues(texts, numbers);
  }

  private static <T extends Comparable<T>> RangeSet<T> allowed(
      Filter filter, String attribute, BiFunction<Filter.Operator, Value, Range<T>> ranges) {
    RangeSet<T> found = TreeRangeSet.create();
    if (filter instanceof Filter.Junction and && and.all()) {
      found.add(Range.all());
      and.parts().forEach(part -> found.removeAll(allowed(part, attribute, ranges).complement()));
    } else if (filter instanceof Filter.Junction or && or.parts().size() <= MOST_PARTS) {
      or.parts().forEach(part -> found.addAll(allowed(part, attribute, ranges)));
    } else if (filter instanceof Filter.Comparison test && test.attribute().equals(attribute)) {
      found.add(ranges.apply(test.operator(), test.value()));
    } else if (filter instanceof Filter.In in
        && in.attribute().equals(attribute)
        && in.values().size() <= MOST_PARTS) {
      in.values().forEach(value -> found.add(ranges.apply(Filter.Operator.EQUAL, value)));
    } else {
      found.add(Range.all());
    }
    return found;
  }

  /** Each char of the result stands for a byte of UTF-8, which never has the byte 0xFF. */
  private static Range<String> texts(Filter.Operator operator, Value value) {
    if (!(value instanceof Value.S text) || !UTF_8.newEncoder().canEncode(text.value())) {
      return Range.all();
    }
    String bound = new String(text.value().getBytes(UTF_8), ISO_8859_1);
    String next = bound + '\0';
    return switch (operator) {
      case EQUAL -> Range.closedOpen(bound, next);
      case NOT_EQUAL -> Range.all();
      case LESS -> Range.lessThan(bound);
      case AT_MOST -> Range.lessThan(next);
      case GREATER -> Range.atLeast(next);
      case AT_LEAST -> Range.atLeast(bound);
      case BEGINS_WITH -> Range.closedOpen(bound, bound + (char) 0xFF);
    };
  }

  private static Range<Double> numbers(Filter.Operator operator, Value value) {
    if (!(value instanceof Value.N number) || !Double.isFinite(number.value().doubleValue())) {
      return Range.all();
    }
    double bound = number.value().doubleValue();
    double slack = Math.abs(bound) * SLACK + Double.MIN_NORMAL;
    return switch (operator) {
      case EQUAL -> Range.closedOpen(bound - slack, bound + slack);
      case LESS, AT_MOST -> Range.lessThan(bound + slack);
      case GREATER, AT_LEAST -> Range.atLeast(bound - slack);
      case NOT_EQUAL, BEGINS_WITH -> Range.all();
    };
  }

  /** Every range includes its lower end, and not its upper. */
  private static <T extends Comparable<T>> List<T> edges(RangeSet<T> ranges, T least) {
    List<T> edges = new ArrayList<>();
    for (Range<T> range : ranges.asRanges()) {
      edges.add(range.hasLowerBound() ? range.lowerEndpoint() : least);
      if (range.hasUpperBound()) {
        edges.add(range.upperEndpoint());
      }
    }
    return edges;
  }

  boolean hasText(byte[] bytes, int start, int end) {
    int low = 0;
    int high = texts.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (isBelow(bytes, start, end, texts[middle])) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low % 2 == 1;
  }

  /** The texts mostly differ within a few bytes, where a loop beats Arrays.compare. */
  private static boolean isBelow(byte[] bytes, int start, int end, byte[] edge) {
    int shared = Math.min(end - start, edge.length);
    for (int i = 0; i < shared; i++) {
      if (bytes[start + i] != edge[i]) {
        return (bytes[start + i] & 0xFF) < (edge[i] & 0xFF);
      }
    }
    return shared < edge.length;
  }

  boolean hasNumber(long unscaled, int scale) {
    double number = (double) unscaled * UNITS[scale + MOST_SCALE];
    int below = 0;
    for (double edge : numbers) {
      below += edge <= number ? 1 : 0;
    }
    return below % 2 == 1;
  }
}
