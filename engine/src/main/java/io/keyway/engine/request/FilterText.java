package io.keyway.engine.request;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.keyway.engine.model.Sizes;
import io.keyway.engine.model.Value;
import io.keyway.engine.store.Filter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Translates a {@link Filter} into a FilterExpression. Any part that DynamoDB would refuse is left
 * out, in such a way that more items pass and never fewer.
 */
public final class FilterText {
  private static final int LONGEST_IN = 100;

  /** Half of the bytes that DynamoDB allows for one request's placeholder values. */
  private static final int VALUE_BYTES = 1 << 20;

  /** DynamoDB allows 300 operators. This many terms and their ANDs stay below that. */
  private static final int MOST_TERMS = 100;

  /**
   * What a request gets of a filter.
   *
   * @param expression null if no part can be sent
   * @param whole the parts of the filter's top-level AND that are sent with nothing left out
   */
  public record Sent(@Nullable String expression, Set<Filter> whole) {}

  /**
   * An expression. Only an OR inside an AND gets parentheses, since DynamoDB refuses doubled ones.
   */
  private record Text(String words, boolean isOr) {}

  private final Placeholders placeholders;
  private final Predicate<String> testable;
  private long bytes;
  private int terms;
  private int omissions;

  private FilterText(Placeholders placeholders, Predicate<String> testable) {
    this.placeholders = placeholders;
    this.testable = testable;
  }

  static Sent of(Filter filter, Predicate<String> testable, Placeholders placeholders) {
    FilterText writer = new FilterText(placeholders, testable);
    List<Filter> conjuncts =
        filter instanceof Filter.Junction and && and.all() ? and.parts() : List.of(filter);
    String kept = "";
    Set<Filter> whole = Sets.newIdentityHashSet();
    for (Filter conjunct : conjuncts) {
      int omitted = writer.omissions;
      Text text = writer.text(conjunct);
      if (text != null) {
        String longer = (kept.isEmpty() ? "" : kept + " AND ") + enclosed(text);
        if (longer.length() <= Placeholders.EXPRESSION_LENGTH) {
          kept = longer;
          if (writer.omissions == omitted) {
            whole.add(conjunct);
          }
        }
      }
    }
    return new Sent(placeholders.use(kept), whole);
  }

  /** Returns null for a filter that is left out, which then counts as true. */
  private @Nullable Text text(Filter filter) {
    if (filter instanceof Filter.Junction junction) {
      List<Text> parts = new ArrayList<>();
      for (Filter part : junction.parts()) {
        Text text = text(part);
        if (text != null) {
          parts.add(text);
        } else if (!junction.all()) {
          return null;
        } else {
          omissions++;
        }
      }
      return joined(parts, !junction.all());
    }
    String attribute = ((Filter.Term) filter).attribute();
    if (!testable.test(attribute)) {
      return null;
    }
    String name = placeholders.name(attribute);
    if (filter instanceof Filter.Comparison comparison) {
      return isOrderedAlike(comparison) && admits(List.of(comparison.value()), 3)
          ? comparison(name, comparison)
          : null;
    }
    if (filter instanceof Filter.In in) {
      List<List<Value>> lists = Lists.partition(in.values(), LONGEST_IN);
      return admits(in.values(), lists.size())
          ? joined(lists.stream().map(list -> in(name, list)).toList(), true)
          : null;
    }
    return admits(List.of(), 2) ? isNull(name, ((Filter.IsNull) filter).negated()) : null;
  }

  private Text comparison(String name, Filter.Comparison comparison) {
    String form =
        switch (comparison.operator()) {
          case EQUAL -> "%s = %s";
          case NOT_EQUAL -> "%s <> %s";
          case LESS -> "%s < %s";
          case AT_MOST -> "%s <= %s";
          case GREATER -> "%s > %s";
          case AT_LEAST -> "%s >= %s";
          case BEGINS_WITH -> "begins_with(%s, %s)";
        };
    String test = form.formatted(name, placeholders.value(comparison.value()));
    if (isEquality(comparison)) {
      return new Text(test, false);
    }
    // Test the type first: comparing two types is false on DynamoDB, but fails on some servers.
    Value type = new Value.S(comparison.value().type().name());
    String typed = "attribute_type(%s, %s) AND %s".formatted(name, placeholders.value(type), test);
    // On dynalite, attribute_type is false for an empty string.
    boolean passesEmpty =
        comparison.value() instanceof Value.S
            && (comparison.operator() == Filter.Operator.LESS
                || comparison.operator() == Filter.Operator.AT_MOST);
    return new Text(
        passesEmpty
            ? "%s OR %s = %s".formatted(typed, name, placeholders.value(new Value.S("")))
            : typed,
        passesEmpty);
  }

  private static boolean isEquality(Filter.Comparison comparison) {
    return comparison.operator() == Filter.Operator.EQUAL
        || comparison.operator() == Filter.Operator.NOT_EQUAL;
  }

  /** Whether all servers agree: some order strings by UTF-16, and binaries by their Base64. */
  private static boolean isOrderedAlike(Filter.Comparison comparison) {
    Value value = comparison.value();
    return isEquality(comparison)
        || value instanceof Value.N
        || (value instanceof Value.S text
            && text.value().chars().allMatch(c -> c < Character.MIN_SURROGATE));
  }

  private Text in(String name, List<Value> values) {
    return new Text(
        values.stream().map(placeholders::value).collect(joining(",", name + " IN (", ")")), false);
  }

  private Text isNull(String name, boolean negated) {
    return negated
        ? new Text("attribute_exists(" + name + ")", false)
        : new Text(
            "attribute_not_exists(%1$s) OR attribute_type(%1$s, %2$s)"
                .formatted(name, placeholders.value(new Value.S("NULL"))),
            true);
  }

  private boolean admits(List<Value> values, int more) {
    if (!values.stream().allMatch(value -> RequestValues.accepts(value) && Sizes.of(value) > 0)) {
      return false;
    }
    long size = values.stream().mapToLong(Sizes::of).sum();
    boolean fits = bytes + size <= VALUE_BYTES && terms + more <= MOST_TERMS;
    bytes += fits ? size : 0;
    terms += fits ? more : 0;
    return fits;
  }

  private static @Nullable Text joined(List<Text> parts, boolean isOr) {
    if (parts.size() < 2) {
      return Iterables.getFirst(parts, null);
    }
    return isOr
        ? new Text(parts.stream().map(Text::words).collect(joining(" OR ")), true)
        : new Text(parts.stream().map(FilterText::enclosed).collect(joining(" AND ")), false);
  }

  private static String enclosed(Text text) {
    return text.isOr() ? "(" + text.words() + ")" : text.words();
  }
}
