package io.keyway.planner.sql.function;

import com.fasterxml.jackson.databind.JsonNode;
import io.keyway.planner.sql.value.SqlValues;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The conditions in a JSON path's filter, in three-valued logic. An error gives unknown. */
final class JsonPathConditions {
  /** A test of two items; null if they are not of types that it takes. */
  interface Relation {
    @Nullable Boolean holds(JsonNode left, JsonNode right, JsonPath.Walk walk);
  }

  private JsonPathConditions() {}

  /** {@code &&} if {@code decisive} is false, and {@code ||} if it is true. */
  static JsonPath.Condition junction(List<JsonPath.Condition> tests, boolean decisive) {
    return (item, walk) -> {
      Boolean result = !decisive;
      for (JsonPath.Condition test : tests) {
        Boolean one = test.apply(item, walk);
        if (one == null) {
          result = null;
        } else if (one == decisive) {
          return decisive;
        }
      }
      return result;
    };
  }

  static JsonPath.Condition not(JsonPath.Condition test) {
    return (item, walk) -> {
      Boolean result = test.apply(item, walk);
      return result == null ? null : (Boolean) !result;
    };
  }

  static JsonPath.Condition exists(JsonPath.Step operand) {
    return unlessMismatched((item, walk) -> !operand.apply(item, walk).isEmpty());
  }

  /** True if the relation holds between any item on the left and any on the right. */
  static JsonPath.Condition any(JsonPath.Step left, JsonPath.Step right, Relation relation) {
    return unlessMismatched(
        (item, walk) -> {
          boolean found = false;
          boolean unknown = false;
          List<JsonNode> others = items(right, item, walk);
          for (JsonNode a : items(left, item, walk)) {
            for (JsonNode b : others) {
              Boolean holds = relation.holds(a, b, walk);
              found |= Boolean.TRUE.equals(holds);
              unknown |= holds == null;
            }
          }
          return (unknown && (walk.strict() || !found)) ? null : (Boolean) found;
        });
  }

  /** A comparison such as {@code <=}. JSON's null equals only itself. */
  static Relation comparison(String operator) {
    boolean unequal = operator.equals("!=") || operator.equals("<>");
    return (a, b, walk) -> {
      if (a.isNull() != b.isNull()) {
        return unequal;
      }
      if (a.getNodeType() != b.getNodeType() || a.isContainerNode()) {
        return null;
      }
      int order = SqlValues.compare(JsonNodes.cell(a), JsonNodes.cell(b));
      return unequal ? order != 0 : operator.contains(order < 0 ? "<" : order > 0 ? ">" : "=");
    };
  }

  static @Nullable Boolean startsWith(JsonNode text, JsonNode prefix, JsonPath.Walk walk) {
    return (text.isTextual() && prefix.isTextual())
        ? (Boolean) text.textValue().startsWith(prefix.textValue())
        : null;
  }

  static Relation likeRegex(String flags) {
    return (text, regex, walk) ->
        (text.isTextual() && regex.isTextual())
            ? (Boolean)
                new RegexSearch(
                        walk.call(),
                        text.textValue(),
                        regex.textValue(),
                        PatternFunctions.flags(walk.call(), flags))
                    .matchesPart()
            : null;
  }

  private static List<JsonNode> items(JsonPath.Step operand, JsonNode item, JsonPath.Walk walk) {
    return operand.apply(item, walk).stream().flatMap(each -> walk.unwrap(each).stream()).toList();
  }

  private static JsonPath.Condition unlessMismatched(JsonPath.Condition test) {
    return (item, walk) -> {
      try {
        return test.apply(item, walk);
      } catch (JsonPath.Mismatch e) {
        return null;
      }
    };
  }
}
