package io.keyway.engine.dynamo;

import io.keyway.engine.model.Value;
import io.keyway.engine.request.ApiRequest;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchWriteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.ConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.GetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.KeysAndAttributes;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItem;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItemsRequest;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;
import software.amazon.awssdk.services.dynamodb.model.WriteRequest;

/** Copies each {@link ApiRequest} into the SDK's class for it. */
final class SdkRequests {
  private SdkRequests() {}

  static GetItemRequest get(ApiRequest.Get get) {
    return GetItemRequest.builder()
        .tableName(get.table())
        .key(SdkValues.encode(get.keys().get(0)))
        .consistentRead(get.consistent())
        .projectionExpression(get.projection())
        .expressionAttributeNames(get.names())
        .returnConsumedCapacity(ApiRequest.READ_CAPACITY)
        .build();
  }

  /** {@code keys} are those of the batch that are still to be read. */
  static BatchGetItemRequest batchGet(ApiRequest.Get get, List<Map<String, AttributeValue>> keys) {
    KeysAndAttributes wanted =
        KeysAndAttributes.builder()
            .keys(keys)
            .consistentRead(get.consistent())
            .projectionExpression(get.projection())
            .expressionAttributeNames(get.names())
            .build();
    return BatchGetItemRequest.builder()
        .requestItems(Map.of(get.table(), wanted))
        .returnConsumedCapacity(ApiRequest.READ_CAPACITY)
        .build();
  }

  /** The caller gives each page its start and its limit. */
  static QueryRequest.Builder query(ApiRequest.Page page) {
    return QueryRequest.builder()
        .tableName(page.table())
        .indexName(page.index())
        .consistentRead(page.consistent())
        .scanIndexForward(page.forward())
        .keyConditionExpression(page.keyCondition())
        .filterExpression(page.filter().expression())
        .projectionExpression(page.projection())
        .expressionAttributeNames(page.names())
        .expressionAttributeValues(encode(page.values()))
        .returnConsumedCapacity(ApiRequest.READ_CAPACITY);
  }

  static ScanRequest.Builder scan(ApiRequest.Page page) {
    return ScanRequest.builder()
        .tableName(page.table())
        .indexName(page.index())
        .consistentRead(page.consistent())
        .filterExpression(page.filter().expression())
        .projectionExpression(page.projection())
        .expressionAttributeNames(page.names())
        .expressionAttributeValues(encode(page.values()))
        .returnConsumedCapacity(ApiRequest.READ_CAPACITY);
  }

  /** Sends one write, and returns what it consumed. */
  static @Nullable ConsumedCapacity send(ApiRequest.ItemWrite write, DynamoDbClient client) {
    Map<String, AttributeValue> attributes = SdkValues.encode(write.attributes());
    Map<String, AttributeValue> values = encode(write.values());
    return switch (write.action()) {
      case DELETE ->
          client
              .deleteItem(
                  r ->
                      r.tableName(write.table())
                          .key(attributes)
                          .conditionExpression(write.condition())
                          .expressionAttributeNames(write.names())
                          .expressionAttributeValues(values)
                          .returnConsumedCapacity(ApiRequest.WRITE_CAPACITY))
              .consumedCapacity();
      case PUT ->
          client
              .putItem(
                  r ->
                      r.tableName(write.table())
                          .item(attributes)
                          .conditionExpression(write.condition())
                          .expressionAttributeNames(write.names())
                          .expressionAttributeValues(values)
                          .returnConsumedCapacity(ApiRequest.WRITE_CAPACITY))
              .consumedCapacity();
      case UPDATE -> client.updateItem(update(write).build()).consumedCapacity();
    };
  }

  static UpdateItemRequest update(ApiRequest.UpdateReturningOld request) {
    return update(request.write())
        .returnValues(ApiRequest.UpdateReturningOld.RETURN_VALUES)
        .build();
  }

  private static UpdateItemRequest.Builder update(ApiRequest.ItemWrite write) {
    return UpdateItemRequest.builder()
        .tableName(write.table())
        .key(SdkValues.encode(write.attributes()))
        .updateExpression(write.update())
        .conditionExpression(write.condition())
        .expressionAttributeNames(write.names())
        .expressionAttributeValues(encode(write.values()))
        .returnConsumedCapacity(ApiRequest.WRITE_CAPACITY);
  }

  /** Draws a token, which makes a retry of the request idempotent. */
  static TransactWriteItemsRequest transaction(ApiRequest.TransactWrite transaction) {
    return TransactWriteItemsRequest.builder()
        .transactItems(transaction.writes().stream().map(SdkRequests::inTransaction).toList())
        .clientRequestToken(UUID.randomUUID().toString())
        .returnConsumedCapacity(ApiRequest.WRITE_CAPACITY)
        .build();
  }

  private static TransactWriteItem inTransaction(ApiRequest.ItemWrite write) {
    Map<String, AttributeValue> attributes = SdkValues.encode(write.attributes());
    Map<String, AttributeValue> values = encode(write.values());
    TransactWriteItem.Builder part = TransactWriteItem.builder();
    if (write.action() == ApiRequest.Action.DELETE) {
      part.delete(
          r ->
              r.tableName(write.table())
                  .key(attributes)
                  .conditionExpression(write.condition())
                  .expressionAttributeNames(write.names())
                  .expressionAttributeValues(values));
    } else if (write.action() == ApiRequest.Action.PUT) {
      part.put(
          r ->
              r.tableName(write.table())
                  .item(attributes)
                  .conditionExpression(write.condition())
                  .expressionAttributeNames(write.names())
                  .expressionAttributeValues(values));
    } else if (write.onlyChecks()) {
      part.conditionCheck(
          r ->
              r.tableName(write.table())
                  .key(attributes)
                  .conditionExpression(write.condition())
                  .expressionAttributeNames(write.names())
                  .expressionAttributeValues(values));
    } else {
      part.update(
          r ->
              r.tableName(write.table())
                  .key(attributes)
                  .updateExpression(write.update())
                  .conditionExpression(write.condition())
                  .expressionAttributeNames(write.names())
                  .expressionAttributeValues(values));
    }
    return part.build();
  }

  static BatchWriteItemRequest batchWrite(ApiRequest.BatchWrite batch) {
    return BatchWriteItemRequest.builder()
        .requestItems(
            Map.of(batch.table(), batch.writes().stream().map(SdkRequests::inBatch).toList()))
        .returnConsumedCapacity(ApiRequest.WRITE_CAPACITY)
        .build();
  }

  private static WriteRequest inBatch(ApiRequest.ItemWrite write) {
    Map<String, AttributeValue> attributes = SdkValues.encode(write.attributes());
    return write.action() == ApiRequest.Action.DELETE
        ? WriteRequest.builder().deleteRequest(r -> r.key(attributes)).build()
        : WriteRequest.builder().putRequest(r -> r.item(attributes)).build();
  }

  private static @Nullable Map<String, AttributeValue> encode(@Nullable Map<String, Value> values) {
    return values == null ? null : SdkValues.encode(values);
  }
}
