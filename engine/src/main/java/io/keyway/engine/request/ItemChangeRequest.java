package io.keyway.engine.request;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Value;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The request for an {@link ItemChange}, within DynamoDB's limits on expressions. A condition holds
 * about 150 attributes. A change that depends on more is sent with the part of its condition that
 * fits, and its sender must check the rest.
 */
public final class ItemChangeRequest {
  /** An expression may hold this many operators and functions. */
  private static final int MOST_OPERATORS = 300;

  private static final Pattern OPERATOR = Pattern.compile(" AND | = |\\(");
  private static final String AND = " AND ";

  private final ItemChange change;
  private final boolean byMember;
  private final Placeholders placeholders = new Placeholders();

  private final ApiRequest.ItemWrite request;
  private boolean partlyGuarded;

  /** Refuses a change that sets more attributes than an expression holds. */
  public ItemChangeRequest(ItemChange change) {
    this(change, false);
  }

  /** With {@code byMember}, the same condition compares maps and lists a member at a time. */
  public ItemChangeRequest(ItemChange change, boolean byMember) {
    this.byMember = byMember;
    this.change = change;
    Item after = change.after();
    boolean puts = after != null && change.assigned() == null;
    this.request =
        new ApiRequest.ItemWrite(
            after == null
                ? ApiRequest.Action.DELETE
                : puts ? ApiRequest.Action.PUT : ApiRequest.Action.UPDATE,
            change.table().name(),
            puts
                ? requireNonNull(after).attributes()
                : RequestValues.key(change.table(), change.key()),
            placeholders.use(update()),
            placeholders.use(condition()),
            placeholders.names(),
            placeholders.values());
  }

  public ItemChange change() {
    return change;
  }

  public ApiRequest.ItemWrite request() {
    return request;
  }

  /** Whether the request's condition could pass though {@link #isSafeOn} would not. */
  public boolean needsReread() {
    return partlyGuarded;
  }

  /** Whether the stored item is as the change expects. */
  public boolean isSafeOn(@Nullable Item stored) {
    return stored == null
        ? change.presence() == ItemChange.Presence.EITHER
        : change.expected().entrySet().stream()
            .allMatch(e -> e.getValue().equals(Optional.ofNullable(stored.get(e.getKey()))));
  }

  private Set<String> assigned() {
    return requireNonNullElse(change.assigned(), Set.<String>of());
  }

  private String condition() {
    boolean mustExist = change.presence() == ItemChange.Presence.PRESENT;
    if (change.presence() == ItemChange.Presence.ABSENT) {
      return absent(keyName());
    }
    StringJoiner tests = new StringJoiner(AND);
    if (mustExist) {
      tests.add("attribute_exists(" + keyName() + ")");
    }
    long operators = 1;
    for (Map.Entry<String, Optional<Value>> guard : guards()) {
      String name = placeholders.name(guard.getKey());
      String test = guard.getValue().map(value -> equality(name, value)).orElse(absent(name));
      long more = 1 + OPERATOR.matcher(test).results().count();
      if (operators + more <= MOST_OPERATORS
          && tests.length() + AND.length() + test.length() <= Placeholders.EXPRESSION_LENGTH) {
        tests.add(test);
        operators += more;
      } else {
        partlyGuarded = true;
      }
    }
    return tests.toString();
  }

  private String keyName() {
    return placeholders.name(change.table().primary().partitionKey().get(0));
  }

  /**
   * What must be unchanged, in the order in which it gets a place in the condition: first what is
   * both read and set, as in {@code n = n + 1}, then what has a value, then what must be absent.
   */
  private List<Map.Entry<String, Optional<Value>>> guards() {
    return change.expected().entrySet().stream()
        .sorted(
            Comparator.comparingInt(
                guard ->
                    assigned().contains(guard.getKey()) ? 0 : guard.getValue().isEmpty() ? 2 : 1))
        .toList();
  }

  private String equality(String path, Value value) {
    Map<String, Value> members = new LinkedHashMap<>();
    if (byMember && value instanceof Value.M map) {
      map.values()
          .forEach((name, member) -> members.put(path + "." + placeholders.name(name), member));
    } else if (byMember && value instanceof Value.L list) {
      list.values().forEach(element -> members.put(path + "[" + members.size() + "]", element));
    } else {
      return path + " = " + placeholders.value(value);
    }
    StringJoiner all = new StringJoiner(AND);
    all.add(
        "attribute_type(%s, %s)"
            .formatted(path, placeholders.value(new Value.S(value.type().name()))));
    all.add(
        "size(%s) = %s"
            .formatted(path, placeholders.value(new Value.N(BigDecimal.valueOf(members.size())))));
    members.forEach((inner, member) -> all.add(equality(inner, member)));
    return all.toString();
  }

  private static String absent(String name) {
    return "attribute_not_exists(" + name + ")";
  }

  private String update() {
    StringJoiner set = new StringJoiner(", ", "SET ", " ").setEmptyValue("");
    StringJoiner remove = new StringJoiner(", ", "REMOVE ", "").setEmptyValue("");
    for (String attribute : assigned()) {
      Value value = requireNonNull(change.after()).get(attribute);
      if (value == null) {
        remove.add(placeholders.name(attribute));
      } else {
        set.add(placeholders.name(attribute) + " = " + placeholders.value(value));
      }
    }
    String update = (set.toString() + remove).strip();
    if (update.length() > Placeholders.EXPRESSION_LENGTH) {
      update = update.replace(" = ", "=").replace(", ", ",");
    }
    if (update.length() > Placeholders.EXPRESSION_LENGTH || assigned().size() > MOST_OPERATORS) {
      throw new KeywayException(
          SqlState.LIMIT_EXCEEDED,
          "Cannot write %s: DynamoDB's expressions of 4 KB let one request set %s attributes, and this would set %s. Set fewer at a time, or replace the item with UPSERT."
              .formatted(change.subject(), MOST_OPERATORS, assigned().size()));
    }
    return update;
  }
}
