package io.keyway.engine.request;

import io.keyway.engine.model.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One request of DynamoDB's API. A part that is null is left out of it. */
public sealed interface ApiRequest {
  /** What a read asks to be told of its cost. */
  String READ_CAPACITY = "TOTAL";

  /** A write asks for each index's share too. */
  String WRITE_CAPACITY = "INDEXES";

  /** The operation's name in the API, such as GetItem. */
  String operation();

  /** The request by the API's names: strings, booleans, integers, values, lists and maps. */
  Map<String, Object> members();

  /** GetItem, which has one key, or BatchGetItem. */
  record Get(
      String table,
      List<Map<String, Value>> keys,
      boolean batch,
      boolean consistent,
      @Nullable String projection,
      @Nullable Map<String, String> names)
      implements ApiRequest {
    @Override
    public String operation() {
      return batch ? "BatchGetItem" : "GetItem";
    }

    @Override
    public Map<String, Object> members() {
      Map<String, Object> members = new LinkedHashMap<>();
      put(members, "TableName", batch ? null : table);
      put(members, batch ? "Keys" : "Key", batch ? keys : keys.get(0));
      put(members, "ProjectionExpression", projection);
      put(members, "ExpressionAttributeNames", names);
      put(members, "ConsistentRead", consistent);
      return priced(
          batch ? Map.of("RequestItems", Map.of(table, members)) : members, READ_CAPACITY);
    }
  }

  /**
   * The first page of a Query or, without a key condition, of a Scan.
   *
   * @param limit the most entries that the page may read
   */
  record Page(
      String table,
      @Nullable String index,
      @Nullable String keyCondition,
      boolean forward,
      FilterText.Sent filter,
      @Nullable String projection,
      @Nullable Map<String, String> names,
      @Nullable Map<String, Value> values,
      boolean consistent,
      @Nullable Integer limit)
      implements ApiRequest {
    @Override
    public String operation() {
      return keyCondition == null ? "Scan" : "Query";
    }

    @Override
    public Map<String, Object> members() {
      Map<String, Object> members = new LinkedHashMap<>();
      put(members, "TableName", table);
      put(members, "IndexName", index);
      put(members, "KeyConditionExpression", keyCondition);
      put(members, "FilterExpression", filter.expression());
      put(members, "ProjectionExpression", projection);
      put(members, "ExpressionAttributeNames", names);
      put(members, "ExpressionAttributeValues", values);
      put(members, "ScanIndexForward", keyCondition == null ? null : forward);
      put(members, "Limit", limit);
      put(members, "ConsistentRead", consistent);
      return priced(members, READ_CAPACITY);
    }
  }

  enum Action {
    PUT,
    UPDATE,
    DELETE
  }

  /**
   * PutItem, UpdateItem or DeleteItem.
   *
   * @param attributes the item to put, or else the key
   */
  record ItemWrite(
      Action action,
      String table,
      Map<String, Value> attributes,
      @Nullable String update,
      @Nullable String condition,
      @Nullable Map<String, String> names,
      @Nullable Map<String, Value> values)
      implements ApiRequest {
    @Override
    public String operation() {
      return verb() + "Item";
    }

    @Override
    public Map<String, Object> members() {
      return priced(own(), WRITE_CAPACITY);
    }

    /** Whether it is an update that sets nothing, so that a transaction only checks its item. */
    public boolean onlyChecks() {
      return action == Action.UPDATE && update == null;
    }

    private String verb() {
      return switch (action) {
        case PUT -> "Put";
        case UPDATE -> "Update";
        case DELETE -> "Delete";
      };
    }

    private String attributesName() {
      return action == Action.PUT ? "Item" : "Key";
    }

    private Map<String, Object> own() {
      Map<String, Object> members = new LinkedHashMap<>();
      put(members, "TableName", table);
      put(members, attributesName(), attributes);
      put(members, "UpdateExpression", update);
      put(members, "ConditionExpression", condition);
      put(members, "ExpressionAttributeNames", names);
      put(members, "ExpressionAttributeValues", values);
      return members;
    }
  }

  /** An UpdateItem whose reply has the item as it was. */
  record UpdateReturningOld(ItemWrite write) implements ApiRequest {
    public static final String RETURN_VALUES = "ALL_OLD";

    @Override
    public String operation() {
      return write.operation();
    }

    @Override
    public Map<String, Object> members() {
      Map<String, Object> members = write.own();
      members.put("ReturnValues", RETURN_VALUES);
      return priced(members, WRITE_CAPACITY);
    }
  }

  /** TransactWriteItems, without the token that each sending draws. */
  record TransactWrite(List<ItemWrite> writes) implements ApiRequest {
    @Override
    public String operation() {
      return "TransactWriteItems";
    }

    @Override
    public Map<String, Object> members() {
      List<Map<String, Map<String, Object>>> items =
          writes.stream()
              .map(w -> Map.of(w.onlyChecks() ? "ConditionCheck" : w.verb(), w.own()))
              .toList();
      return priced(Map.of("TransactItems", items), WRITE_CAPACITY);
    }
  }

  /** BatchWriteItem: puts and deletes in one table, which take no conditions. */
  record BatchWrite(String table, List<ItemWrite> writes) implements ApiRequest {
    @Override
    public String operation() {
      return "BatchWriteItem";
    }

    @Override
    public Map<String, Object> members() {
      List<Map<String, Map<String, Map<String, Value>>>> items =
          writes.stream()
              .map(w -> Map.of(w.verb() + "Request", Map.of(w.attributesName(), w.attributes())))
              .toList();
      return priced(Map.of("RequestItems", Map.of(table, items)), WRITE_CAPACITY);
    }
  }

  private static void put(Map<String, Object> members, String name, @Nullable Object value) {
    if (value != null) {
      members.put(name, value);
    }
  }

  private static Map<String, Object> priced(Map<String, Object> members, String detail) {
    Map<String, Object> all = new LinkedHashMap<>(members);
    all.put("ReturnConsumedCapacity", detail);
    return all;
  }
}
