package io.keyway.engine.dynamo;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.DetailsCodec;
import io.keyway.engine.model.KeysTogether;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.Sequence;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.StoredFormat;
import io.keyway.engine.model.TableDetails;
import io.keyway.engine.model.Value;
import io.keyway.engine.model.View;
import io.keyway.engine.store.UnindexedItems;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Declarations, views and sequences as items of the catalog table, in plain maps and lists. */
final class DeclarationCodec {

  private DeclarationCodec() {}

  static Map<String, AttributeValue> encode(Declaration declaration) {
    Map<String, AttributeValue> item = new HashMap<>(requiredFields(declaration));
    if (!declaration.keysTogether().isEmpty()) {

      item.put(
          KeysTogether.OPTION,
          AttributeValue.fromM(
              Maps.transformValues(
                  declaration.keysTogether(), key -> list(key, AttributeValue::fromS))));
    }
    if (!declaration.details().equals(TableDetails.NONE)) {
      item.putAll(SdkValues.encode(Map.of("details", DetailsCodec.encode(declaration.details()))));
    }
    return item;
  }

  private static Map<String, AttributeValue> requiredFields(Declaration declaration) {
    return Map.of(
        "format",
        number(
            StoredFormat.of(
                declaration.columns(),
                !declaration.keysTogether().isEmpty(),
                declaration.details())),
        "identity",
        AttributeValue.fromS(declaration.identity()),
        "open",
        AttributeValue.fromBool(declaration.open()),
        "columns",
        list(declaration.columns(), DeclarationCodec::encode),
        "index_order",
        list(declaration.indexOrder(), AttributeValue::fromS),
        "skipped",
        AttributeValue.fromM(
            Maps.transformValues(
                declaration.skipped(), groups -> list(groups, DeclarationCodec::encode))),
        "standard_dates",
        AttributeValue.fromM(
            Maps.transformValues(declaration.standardDates(), AttributeValue::fromBool)));
  }

  static Map<String, AttributeValue> encode(View view) {
    return Map.of(
        "format",
        number(StoredFormat.of(view)),
        "columns",
        list(view.columns(), DeclarationCodec::encode),
        "sql",
        AttributeValue.fromS(view.sql()),
        "uses",
        list(view.uses(), AttributeValue::fromS));
  }

  static Map<String, AttributeValue> encode(Sequence sequence) {
    Map<String, AttributeValue> item =
        new HashMap<>(SdkValues.encode(DetailsCodec.encode(sequence).values()));
    item.put("format", number(StoredFormat.DETAILS));
    return item;
  }

  static Sequence sequence(Map<String, AttributeValue> item, String catalogTable) {
    return decoded(
        item,
        catalogTable,
        () -> DetailsCodec.sequence(new Value.M(SdkValues.item(item).attributes())));
  }

  static Declaration declaration(Map<String, AttributeValue> item, String catalogTable) {
    return decoded(
        item,
        catalogTable,
        () ->
            new Declaration(
                text(item, "identity"),
                field(item, "open").bool(),
                columns(item),
                texts(item, "index_order"),
                Map.copyOf(
                    Maps.transformValues(
                        field(item, "skipped").m(),
                        groups ->
                            groups.l().stream().map(group -> unindexedItems(group.m())).toList())),
                item.containsKey("standard_dates")
                    ? Map.copyOf(
                        Maps.transformValues(
                            field(item, "standard_dates").m(), AttributeValue::bool))
                    : Map.of(),
                keysTogether(item),
                details(item)));
  }

  static TableDetails details(Map<String, AttributeValue> item) {
    Value document = SdkValues.item(Maps.filterKeys(item, "details"::equals)).get("details");
    return document == null ? TableDetails.NONE : DetailsCodec.decode(document);
  }

  private static Map<String, List<String>> keysTogether(Map<String, AttributeValue> item) {
    Map<String, AttributeValue> keys =
        item.containsKey(KeysTogether.OPTION) ? field(item, KeysTogether.OPTION).m() : Map.of();
    return Maps.toMap(keys.keySet(), index -> texts(keys, index));
  }

  static View view(Map<String, AttributeValue> item, String catalogTable) {
    return decoded(
        item,
        catalogTable,
        () ->
            new View(
                text(item, Declarations.NAME),
                columns(item),
                text(item, "sql"),
                texts(item, "uses")));
  }

  private static <T> T decoded(
      Map<String, AttributeValue> item, String catalogTable, Supplier<T> read) {
    String what =
        "The entry for %s in table %s".formatted(text(item, Declarations.NAME), catalogTable);
    try {
      long format = number(item, "format");
      if (format > StoredFormat.NEWEST) {
        throw new KeywayException(
            SqlState.NOT_SUPPORTED,
            "%s has format %s, and this Keyway reads up to %s. Upgrade Keyway."
                .formatted(what, format, StoredFormat.NEWEST));
      }
      return read.get();
    } catch (KeywayException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new KeywayException(
          SqlState.CORRUPT,
          what
              + " is not as Keyway wrote it. Delete that item, or set catalog_table to another table.",
          e);
    }
  }

  private static AttributeValue encode(Column column) {
    Map<String, AttributeValue> fields = new LinkedHashMap<>();
    fields.put("name", AttributeValue.fromS(column.name()));
    fields.put("type", AttributeValue.fromS(column.type().name()));
    fields.put("precision", number(column.type().precision()));
    fields.put("scale", number(column.type().scale()));
    fields.put("nullable", AttributeValue.fromBool(column.nullable()));
    fields.put("hidden", AttributeValue.fromBool(column.hidden()));
    if (column.defaultSql() != null) {
      fields.put("default", AttributeValue.fromS(column.defaultSql()));
    }
    return AttributeValue.fromM(fields);
  }

  private static List<Column> columns(Map<String, AttributeValue> item) {
    return field(item, "columns").l().stream().map(column -> column(column.m())).toList();
  }

  private static Column column(Map<String, AttributeValue> fields) {
    return new Column(
        text(fields, "name"),
        ColumnType.named(
            text(fields, "type"), (int) number(fields, "precision"), (int) number(fields, "scale")),
        field(fields, "nullable").bool(),
        fields.containsKey("default") ? text(fields, "default") : null,
        field(fields, "hidden").bool());
  }

  private static AttributeValue encode(UnindexedItems group) {
    return AttributeValue.fromM(
        Map.of(
            "absent",
            number(group.absent()),
            "unusable",
            number(group.unusable()),
            "items",
            number(group.items())));
  }

  private static UnindexedItems unindexedItems(Map<String, AttributeValue> fields) {
    return new UnindexedItems(
        (int) number(fields, "absent"), (int) number(fields, "unusable"), number(fields, "items"));
  }

  private static <T> AttributeValue list(List<T> elements, Function<T, AttributeValue> encode) {
    return AttributeValue.fromL(elements.stream().map(encode).toList());
  }

  private static AttributeValue number(long value) {
    return AttributeValue.fromN(Long.toString(value));
  }

  private static long number(Map<String, AttributeValue> fields, String name) {
    return Long.parseLong(field(fields, name).n());
  }

  private static String text(Map<String, AttributeValue> fields, String name) {
    return requireNonNull(field(fields, name).s(), name);
  }

  private static List<String> texts(Map<String, AttributeValue> fields, String name) {
    return field(fields, name).l().stream().map(AttributeValue::s).toList();
  }

  private static AttributeValue field(Map<String, AttributeValue> fields, String name) {
    return requireNonNull(fields.get(name), name);
  }
}
