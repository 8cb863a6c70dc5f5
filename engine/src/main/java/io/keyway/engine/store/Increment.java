package io.keyway.engine.store;

import static java.util.Objects.requireNonNull;

import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeyOrder;
import io.keyway.engine.model.Limits;
import io.keyway.engine.model.Value;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An update of one item that adds to its numbers, and so needs no read before it.
 *
 * @param amounts what to add, by attribute
 * @param assigned the other attributes to write; empty for one to remove
 * @param conditions comparisons with numbers that must hold beforehand. Every attribute in {@code
 *     amounts} has one
 */
public record Increment(
    List<Value> key,
    Map<String, BigDecimal> amounts,
    Map<String, Optional<Value>> assigned,
    List<Filter.Comparison> conditions) {
  /** Whether the conditions hold, and each sum has few enough digits to be stored. */
  public boolean appliesTo(Item item) {
    return conditions.stream()
            .allMatch(
                test -> item.get(test.attribute()) instanceof Value.N number && holds(test, number))
        && amounts.keySet().stream()
            .allMatch(name -> sum(item, name).value().precision() <= Limits.NUMBER_DIGITS);
  }

  private static boolean holds(Filter.Comparison test, Value.N number) {
    int order = KeyOrder.compare(number, test.value());
    return switch (test.operator()) {
      case EQUAL -> order == 0;
      case LESS -> order < 0;
      case AT_MOST -> order <= 0;
      case GREATER -> order > 0;
      case AT_LEAST -> order >= 0;
      case NOT_EQUAL, BEGINS_WITH -> throw new IllegalArgumentException(test.toString());
    };
  }

  private Value.N sum(Item item, String name) {
    return new Value.N(
        ((Value.N) requireNonNull(item.get(name))).value().add(requireNonNull(amounts.get(name))));
  }

  /** The item afterwards. */
  public Item applyTo(Item before) {
    Map<String, Value> attributes = new LinkedHashMap<>(before.attributes());
    amounts.keySet().forEach(name -> attributes.put(name, sum(before, name)));
    assigned.forEach((name, value) -> attributes.compute(name, (same, old) -> value.orElse(null)));
    return Item.of(attributes);
  }
}
