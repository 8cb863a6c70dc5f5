package io.keyway.planner.rules.index;

import static java.util.Comparator.comparing;

import com.google.common.collect.BoundType;
import com.google.common.collect.RangeSet;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeyOrder;
import io.keyway.engine.model.Value;
import io.keyway.engine.store.KeyRange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes key ranges disjoint, so that no entry is read twice. */
public final class KeyRanges {
  /** The point just before, or just after, all keys that start with these values. */
  private record Edge(List<Value> values, boolean after) implements Comparable<Edge> {
    static Edge of(KeyRange range, KeyRange.@Nullable Bound bound, boolean upper) {
      List<Value> values = new ArrayList<>(leading(range));
      if (bound == null) {
        return new Edge(values, upper);
      }
      values.add(bound.value());
      return new Edge(values, bound.inclusive() == upper);
    }

    @Override
    public int compareTo(Edge other) {
      int shared = Math.min(values.size(), other.values.size());
      for (int i = 0; i < shared; i++) {
        int order = KeyOrder.compare(values.get(i), other.values.get(i));
        if (order != 0) {
          return order;
        }
      }
      return Integer.compare(side(shared), other.side(shared));
    }

    private int side(int shared) {
      return values.size() > shared ? 0 : after ? 1 : -1;
    }
  }

  private record Span(KeyRange range, Edge from, Edge to) {}

  private KeyRanges() {}

  /** The values that a range fixes: its partition key, then its sort prefix. */
  public static List<Value> leading(KeyRange range) {
    if (range.sortPrefix().isEmpty()) {
      return range.partition();
    }
    if (range.partition().size() == 1 && range.sortPrefix().size() == 1) {
      return List.of(range.partition().get(0), range.sortPrefix().get(0));
    }
    List<Value> values = new ArrayList<>(range.partition().size() + range.sortPrefix().size());
    values.addAll(range.partition());
    values.addAll(range.sortPrefix());
    return values;
  }

  /** Whether an item is in a range of an index that has these key attributes. */
  static boolean holds(KeyRange range, List<String> key, Item item) {
    return has(item, key, 0, range.partition()) && holdsInSomePartition(range, key, item);
  }

  /** Whether an item would be in a range, if it had the range's partition key. */
  static boolean holdsInSomePartition(KeyRange range, List<String> key, Item item) {
    int fixed = range.partition().size() + range.sortPrefix().size();
    Value next = range.lower() == null && range.upper() == null ? null : item.get(key.get(fixed));
    return has(item, key, range.partition().size(), range.sortPrefix())
        && isOnSide(next, range.lower(), 1)
        && isOnSide(next, range.upper(), -1);
  }

  private static boolean has(Item item, List<String> key, int from, List<Value> values) {
    for (int i = 0; i < values.size(); i++) {
      if (!values.get(i).equals(item.get(key.get(from + i)))) {
        return false;
      }
    }
    return true;
  }

  /** Whether a value is on the kept side of a bound: above it for side 1, below it for -1. */
  static boolean isOnSide(@Nullable Value value, KeyRange.@Nullable Bound bound, int side) {
    if (bound == null || value == null || value.type() != bound.value().type()) {
      return bound == null;
    }
    int order = Integer.signum(KeyOrder.compare(value, bound.value()));
    return order == side || (order == 0 && bound.inclusive());
  }

  /** The ranges whose next sort attribute, after these values, is among the text. */
  public static List<KeyRange> ofText(
      List<Value> partition, List<Value> sortPrefix, RangeSet<String> texts) {
    return texts.asRanges().stream()
        .map(
            text ->
                new KeyRange(
                    partition,
                    sortPrefix,
                    text.hasLowerBound()
                        ? bound(text.lowerEndpoint(), text.lowerBoundType())
                        : null,
                    text.hasUpperBound()
                        ? bound(text.upperEndpoint(), text.upperBoundType())
                        : null))
        .toList();
  }

  private static KeyRange.Bound bound(String text, BoundType type) {
    return new KeyRange.Bound(new Value.S(text), type == BoundType.CLOSED);
  }

  /**
   * The same entries, in key order. Ranges that fix different numbers of values nest or are apart.
   */
  static List<KeyRange> disjoint(List<KeyRange> ranges) {
    if (ranges.size() < 2) {
      return ranges;
    }
    List<Span> spans = new ArrayList<>();
    ranges.forEach(
        r -> spans.add(new Span(r, Edge.of(r, r.lower(), false), Edge.of(r, r.upper(), true))));
    spans.sort(comparing(Span::from).thenComparing(Span::to, Comparator.reverseOrder()));
    List<KeyRange> merged = new ArrayList<>();
    Edge end = null;
    for (Span span : spans) {
      if (end == null || span.from().compareTo(end) >= 0) {
        merged.add(span.range());
        end = span.to();
      } else if (span.to().compareTo(end) > 0) {
        KeyRange last = merged.remove(merged.size() - 1);
        merged.add(
            new KeyRange(last.partition(), last.sortPrefix(), last.lower(), span.range().upper()));
        end = span.to();
      }
    }
    return merged;
  }
}
