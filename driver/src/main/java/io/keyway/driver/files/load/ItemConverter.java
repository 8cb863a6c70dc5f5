package io.keyway.driver.files.load;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Maps;
import io.keyway.driver.files.format.LocaleDates;
import io.keyway.driver.files.input.ImportOptions;
import io.keyway.driver.files.input.ParsedItem;
import io.keyway.driver.files.json.DynamoJson;
import io.keyway.driver.files.json.LocatedJson;
import io.keyway.engine.model.AttributeType;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.TableDetails;
import io.keyway.engine.model.Value;
import io.keyway.planner.api.ColumnRules;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Converts a parsed item to the item that INSERT would store in the table. */
final class ItemConverter {
  private final Table table;
  private final boolean converts;
  private final ColumnRules rules;
  private final @Nullable Boolean dayFirst;
  private final Map<String, Column> exactly = new HashMap<>();
  private final Map<String, Optional<Column>> loosely =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, Supplier<@Nullable Value>> defaults = new LinkedHashMap<>();
  private final Map<String, Supplier<Value>> identities = new LinkedHashMap<>();
  private final @Nullable Consumer<Item> rowRules;
  private long standIn = Long.MIN_VALUE;

  /**
   * With {@code converts}, every value is converted to its column's type. Without it, the table was
   * defined by the file: DynamoDB JSON is left as it is, and the store refuses a wrong type.
   */
  ItemConverter(Table table, boolean converts, ColumnRules rules, ImportOptions options) {
    this.table = table;
    this.converts = converts;
    this.rules = rules;
    this.dayFirst = options.dayFirst();
    this.rowRules = table.details().equals(TableDetails.NONE) ? null : rules.rulesOf(table);
    table
        .details()
        .identities()
        .forEach(
            (name, identity) ->
                identities.put(
                    name,
                    rules.numbering(requireNonNull(table.column(name)), identity.sequence())));
    for (Column column : table.columns()) {
      exactly.put(column.name(), column);
      loosely.merge(column.name(), Optional.of(column), (one, other) -> Optional.empty());
      if (column.hidden()) {
        defaults.put(column.name(), () -> new Value.S(UUID.randomUUID().toString()));
      } else if (column.defaultSql() != null) {
        defaults.put(column.name(), rules.defaultOf(column));
      }
    }
  }

  /**
   * Gives the attributes their columns' names and types. SQL NULLs are still among them.
   *
   * @param toStore false in a pass that only checks, where a stand-in spares an identity its values
   */
  ParsedItem convert(ParsedItem parsed, boolean toStore) {
    Map<String, Value> given = parsed.attributes();
    Map<String, Value> attributes = Maps.newLinkedHashMapWithExpectedSize(given.size());
    given.forEach(
        (name, value) -> {
          Column column = exactly.get(name);
          if (column == null && !parsed.exact()) {
            column =
                loosely
                    .getOrDefault(name, Optional.empty())
                    .filter(
                        other ->
                            !given.containsKey(other.name())
                                && !attributes.containsKey(other.name()))
                    .orElse(null);
          }
          if (column == null) {
            attributes.put(name, value);
          } else {
            attributes.put(
                column.name(),
                converts || !parsed.exact() ? assign(value, column, parsed.exact()) : value);
          }
        });
    defaults.forEach(
        (name, byDefault) -> attributes.computeIfAbsent(name, unused -> byDefault.get()));
    boolean isWhole = number(attributes, toStore);
    for (String key : table.primary().key()) {
      if (attributes.getOrDefault(key, ParsedItem.SQL_NULL) instanceof Value.Null) {
        throw new KeywayException(
            SqlState.NULL_NOT_ALLOWED,
            "The item lacks its key attribute " + key + ". Give it one, or remove the item.");
      }
    }
    if (rowRules != null && isWhole) {
      rowRules.accept(
          Item.of(Maps.filterValues(attributes, value -> !ParsedItem.isSqlNull(value))));
    }
    return new ParsedItem(attributes, parsed.exact(), parsed.place());
  }

  /** Fills the identity columns that are empty. False if one got a stand-in. */
  private boolean number(Map<String, Value> attributes, boolean toStore) {
    boolean isWhole = true;
    for (Map.Entry<String, Supplier<Value>> identity : identities.entrySet()) {
      if (attributes.getOrDefault(identity.getKey(), ParsedItem.SQL_NULL) instanceof Value.Null) {
        attributes.put(
            identity.getKey(),
            toStore ? identity.getValue().get() : new Value.N(BigDecimal.valueOf(standIn++)));
        isWhole = toStore;
      }
    }
    return isWhole;
  }

  static Item item(ParsedItem converted) {
    converted.attributes().values().removeIf(ParsedItem::isSqlNull);
    return Item.of(converted.attributes());
  }

  private Value assign(Value value, Column column, boolean exact) {
    ColumnType.Kind kind = column.type().kind();
    Value given = value;
    if (value instanceof Value.S text) {
      try {
        if (kind == ColumnType.Kind.VARBINARY && !exact) {
          given =
              DynamoJson.value(
                  AttributeType.B, LocatedJson.detached(TextNode.valueOf(text.value())));
        } else if (kind != ColumnType.Kind.VARCHAR && kind.attributeType() == AttributeType.S) {
          given = new Value.S(LocaleDates.toIso(text.value(), dayFirst));
        }
      } catch (KeywayException e) {
        throw new KeywayException(e.state(), "Column " + column.name() + ": " + e.getMessage(), e);
      }
    }
    return rules.assign(given, column);
  }
}
