package io.keyway.engine.request;

import io.keyway.engine.model.Table;
import io.keyway.engine.model.Value;
import io.keyway.engine.store.Filter;
import io.keyway.engine.store.Increment;
import java.math.BigDecimal;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;

/** Builds the UpdateItem for an {@link Increment}. Its conditions fail where there is no item. */
public final class IncrementRequest {
  private static final Map<Filter.Operator, String> SYMBOLS =
      Map.of(
          Filter.Operator.EQUAL,
          "=",
          Filter.Operator.LESS,
          "<",
          Filter.Operator.AT_MOST,
          "<=",
          Filter.Operator.GREATER,
          ">",
          Filter.Operator.AT_LEAST,
          ">=");

  private IncrementRequest() {}

  public static ApiRequest.UpdateReturningOld of(Table table, Increment increment) {
    Placeholders placeholders = new Placeholders();
    Function<BigDecimal, String> number = value -> placeholders.value(new Value.N(value));
    StringJoiner set = new StringJoiner(", ", "SET ", "");
    StringJoiner remove = new StringJoiner(", ", " REMOVE ", "").setEmptyValue("");
    increment
        .amounts()
        .forEach(
            (attribute, amount) ->
                set.add(
                    "%1$s = %1$s + %2$s"
                        .formatted(placeholders.name(attribute), number.apply(amount))));
    increment
        .assigned()
        .forEach(
            (attribute, value) ->
                value.ifPresentOrElse(
                    present ->
                        set.add(placeholders.name(attribute) + " = " + placeholders.value(present)),
                    () -> remove.add(placeholders.name(attribute))));
    StringJoiner tests = new StringJoiner(" AND ");
    for (Filter.Comparison test : increment.conditions()) {
      tests.add(
          "%s %s %s"
              .formatted(
                  placeholders.name(test.attribute()),
                  SYMBOLS.get(test.operator()),
                  placeholders.value(test.value())));
    }
    return new ApiRequest.UpdateReturningOld(
        new ApiRequest.ItemWrite(
            ApiRequest.Action.UPDATE,
            table.name(),
            RequestValues.key(table, increment.key()),
            placeholders.use(set.toString() + remove),
            placeholders.use(tests.toString()),
            placeholders.names(),
            placeholders.values()));
  }
}
