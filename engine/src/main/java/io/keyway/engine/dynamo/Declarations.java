package io.keyway.engine.dynamo;

import static java.util.Objects.requireNonNull;

import io.keyway.engine.model.Column;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.Projection;
import io.keyway.engine.model.Sequence;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.TableDetails;
import io.keyway.engine.model.View;
import io.keyway.engine.store.Meter;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;

/**
 * Reads and writes the catalog table: an item for each declared table, view and sequence. Only DDL
 * creates the table.
 */
final class Declarations {
  static final String NAME = "name";
  private static final String KIND = "kind";
  static final String REVISION = "revision";
  private static final String TABLE = "table";
  private static final String VIEW = "view";
  private static final String SEQUENCE = "sequence";

  private final Service service;
  private final TableRequests tables;
  private final String name;

  Declarations(Service service, TableRequests tables) {
    this.service = service;
    this.tables = tables;
    this.name = service.options().catalogTable();
  }

  static Map<String, AttributeValue> key(String kind, String name) {
    return Map.of(KIND, AttributeValue.fromS(kind), NAME, AttributeValue.fromS(name));
  }

  String table() {
    return name;
  }

  /** The views; null if there is no catalog table, or these credentials may not read it. */
  @Nullable Map<String, View> views() {
    Map<String, View> views = new TreeMap<>();
    try {
      for (Map<String, AttributeValue> item : all(VIEW)) {
        View view = DeclarationCodec.view(item, name);
        views.put(view.name(), view);
      }
      return Collections.unmodifiableMap(views);
    } catch (KeywayException e) {
      if (e.state() == SqlState.UNKNOWN_TABLE || e.state() == SqlState.NOT_ALLOWED) {
        return null;
      }
      throw e.state() == SqlState.BAD_DATA ? notOurs(e) : e;
    }
  }

  Map<String, Sequence> sequences() {
    Map<String, Sequence> sequences = new TreeMap<>();
    all(SEQUENCE).stream()
        .map(item -> DeclarationCodec.sequence(item, name))
        .forEach(sequence -> sequences.put(sequence.name(), sequence));
    return Collections.unmodifiableMap(sequences);
  }

  /** The constraints, identities and comments of every declared table, by its name. */
  Map<String, TableDetails> details() {
    Map<String, TableDetails> details = new TreeMap<>();
    all(TABLE)
        .forEach(
            item ->
                details.put(requireNonNull(item.get(NAME)).s(), DeclarationCodec.details(item)));
    return details;
  }

  private List<Map<String, AttributeValue>> all(String kind) {
    QueryRequest request =
        QueryRequest.builder()
            .tableName(name)
            .consistentRead(true)
            .keyConditionExpression("#k = :k")
            .expressionAttributeNames(Map.of("#k", KIND))
            .expressionAttributeValues(Map.of(":k", AttributeValue.fromS(kind)))
            .build();
    return reading().send(c -> c.queryPaginator(request).items().stream().toList());
  }

  Declaration of(String table, String identity) {
    return decode(get(TABLE, table), identity);
  }

  /** Makes the catalog table, unless it is there. */
  void prepare(Meter meter) {
    if (tables.find(name, meter) == null) {
      ColumnType text = ColumnType.of(ColumnType.Kind.VARCHAR);
      Index key =
          Index.define(name, Index.Kind.TABLE, List.of(KIND), List.of(NAME), Projection.ALL, null);
      try {
        tables.create(
            new Table(List.of(Column.of(KIND, text), Column.of(NAME, text)), key, List.of(), null),
            meter);
      } catch (KeywayException e) {
        if (e.state() != SqlState.TABLE_EXISTS) {
          throw e;
        }
      }
    }
    tables.awaitUsable(name, meter);
  }

  /** Edits a table's declaration under an optimistic lock, retrying if another client wins. */
  void edit(String table, String identity, UnaryOperator<Declaration> edit) {
    while (true) {
      Map<String, AttributeValue> old = get(TABLE, table);
      AttributeValue revision = old.get(REVISION);
      Map<String, AttributeValue> item = DeclarationCodec.encode(edit.apply(decode(old, identity)));
      if (putIfUnchanged(TABLE, table, item, revision == null ? null : revision.s()) != null) {
        return;
      }
    }
  }

  /**
   * Replaces an item that has this revision, or none. Returns the new revision; null if it had not.
   */
  @Nullable String putIfUnchanged(
      String kind, String key, Map<String, AttributeValue> attributes, @Nullable String revision) {
    String next = UUID.randomUUID().toString();
    Map<String, AttributeValue> item = new HashMap<>(attributes);
    item.putAll(key(kind, key));
    item.put(REVISION, AttributeValue.fromS(next));
    PutItemRequest request =
        PutItemRequest.builder()
            .tableName(name)
            .item(item)
            .conditionExpression(revision == null ? "attribute_not_exists(#r)" : "#r = :r")
            .expressionAttributeNames(Map.of("#r", REVISION))
            .expressionAttributeValues(
                revision == null ? null : Map.of(":r", AttributeValue.fromS(revision)))
            .build();
    try {
      writing().send(c -> c.putItem(request));
      return next;
    } catch (KeywayException e) {
      if (!Errors.is(e, Errors.CONDITION_FAILED)) {
        throw e;
      }
      return null;
    }
  }

  void removeTable(String table) {
    remove(TABLE, table);
  }

  void put(View view) {
    put(VIEW, view.name(), DeclarationCodec.encode(view));
  }

  void removeView(String view) {
    remove(VIEW, view);
  }

  /** Stores a sequence, and says whether it did: without {@code replace}, its name must be free. */
  boolean put(Sequence sequence, boolean replace) {
    AttributeValue revision = replace ? get(SEQUENCE, sequence.name()).get(REVISION) : null;
    return putIfUnchanged(
                SEQUENCE,
                sequence.name(),
                DeclarationCodec.encode(sequence),
                revision == null ? null : revision.s())
            != null
        // A retry after a lost reply finds its own write.
        || sequence.equals(sequences().get(sequence.name()));
  }

  void removeSequence(String sequence) {
    remove(SEQUENCE, sequence);
  }

  private void put(String kind, String key, Map<String, AttributeValue> attributes) {
    Map<String, AttributeValue> item = new HashMap<>(attributes);
    item.putAll(key(kind, key));
    writing().send(c -> c.putItem(r -> r.tableName(name).item(item)));
  }

  void remove(String kind, String key) {
    writing().send(c -> c.deleteItem(r -> r.tableName(name).key(key(kind, key))));
  }

  /** Empty if there is no such item. */
  Map<String, AttributeValue> get(String kind, String key) {
    return reading()
        .send(c -> c.getItem(r -> r.tableName(name).key(key(kind, key)).consistentRead(true)))
        .item();
  }

  private Declaration decode(Map<String, AttributeValue> item, String identity) {
    Declaration found = item.isEmpty() ? null : DeclarationCodec.declaration(item, name);
    return found != null && found.identity().equals(identity) ? found : Declaration.none(identity);
  }

  private KeywayException notOurs(KeywayException cause) {
    return new KeywayException(
        SqlState.BAD_SETTING,
        "Table %s does not have the key of Keyway's catalog. Add ;catalog_table=NAME with an unused name."
            .formatted(name),
        cause);
  }

  private RetriedRequest reading() {
    return service.reading("Keyway's catalog table " + name, Meter.NONE);
  }

  private RetriedRequest writing() {
    return service.writing("Keyway's catalog table " + name, Meter.NONE);
  }
}
