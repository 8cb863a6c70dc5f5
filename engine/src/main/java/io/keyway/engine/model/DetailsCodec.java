package io.keyway.engine.model;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** A table's details and a sequence as documents, which is how both stores keep them. */
public final class DetailsCodec {
  private DetailsCodec() {}

  public static Value.M encode(TableDetails details) {
    Map<String, Value> fields = new LinkedHashMap<>();
    fields.put("constraints", list(details.constraints(), DetailsCodec::encode));
    // A list, since a map's name cannot be empty on DynamoDB.
    fields.put(
        "comments",
        list(
            new TreeMap<>(details.comments()).entrySet(),
            comment -> texts(List.of(comment.getKey(), comment.getValue()))));
    Map<String, Value> identities = new TreeMap<>();
    details
        .identities()
        .forEach(
            (column, identity) ->
                identities.put(
                    column,
                    new Value.M(
                        ImmutableMap.of(
                            "sequence",
                            encode(identity.sequence()),
                            "always",
                            new Value.Bool(identity.always())))));
    fields.put("identities", new Value.M(identities));
    return new Value.M(fields);
  }

  public static TableDetails decode(Value document) {
    Map<String, String> comments = new HashMap<>();
    for (Value comment : list(field(document, "comments"))) {
      comments.put(texts(comment).get(0), texts(comment).get(1));
    }
    return new TableDetails(
        list(field(document, "constraints")).stream().map(DetailsCodec::constraint).toList(),
        Map.copyOf(comments),
        Map.copyOf(
            Maps.transformValues(
                ((Value.M) field(document, "identities")).values(),
                identity ->
                    new Identity(
                        sequence(field(identity, "sequence")), truth(identity, "always")))));
  }

  public static Value.M encode(Sequence sequence) {
    return new Value.M(
        ImmutableMap.of(
            "name", new Value.S(sequence.name()),
            "counter", new Value.S(sequence.counter()),
            "start", Value.of(sequence.start()),
            "first", Value.of(sequence.first()),
            "increment", Value.of(sequence.increment()),
            "minimum", Value.of(sequence.minimum()),
            "maximum", Value.of(sequence.maximum()),
            "cycles", new Value.Bool(sequence.cycles()),
            "cache", Value.of(sequence.cache())));
  }

  public static Sequence sequence(Value document) {
    return new Sequence(
        text(field(document, "name")),
        text(field(document, "counter")),
        number(document, "start"),
        number(document, "first"),
        number(document, "increment"),
        number(document, "minimum"),
        number(document, "maximum"),
        truth(document, "cycles"),
        number(document, "cache"));
  }

  private static long number(Value document, String name) {
    return ((Value.N) field(document, name)).value().longValueExact();
  }

  private static boolean truth(Value document, String name) {
    return ((Value.Bool) field(document, name)).value();
  }

  private static Value encode(Constraint constraint) {
    Map<String, Value> fields = new LinkedHashMap<>();
    fields.put("name", new Value.S(constraint.name()));
    fields.put("columns", texts(constraint.columns()));
    if (constraint instanceof Constraint.Unique unique) {
      fields.put("kind", new Value.S(unique.isIndex() ? "unique_index" : "unique"));
    } else if (constraint instanceof Constraint.Check check) {
      fields.put("kind", new Value.S("check"));
      fields.put("sql", new Value.S(check.sql()));
    } else if (constraint instanceof Constraint.ForeignKey key) {
      fields.put("kind", new Value.S("foreign_key"));
      fields.put("table", new Value.S(key.table()));
      fields.put("referenced", texts(key.referenced()));
    } else {
      fields.put("kind", new Value.S("primary_key"));
    }
    return new Value.M(fields);
  }

  private static Constraint constraint(Value document) {
    String name = text(field(document, "name"));
    List<String> columns = texts(field(document, "columns"));
    String kind = text(field(document, "kind"));
    return switch (kind) {
      case "unique", "unique_index" ->
          new Constraint.Unique(name, columns, kind.equals("unique_index"));
      case "check" -> new Constraint.Check(name, columns, text(field(document, "sql")));
      case "foreign_key" ->
          new Constraint.ForeignKey(
              name, columns, text(field(document, "table")), texts(field(document, "referenced")));
      case "primary_key" -> new Constraint.PrimaryKey(name, columns);
      default -> throw new IllegalArgumentException("An unknown kind of constraint: " + kind);
    };
  }

  private static <T> Value list(Collection<T> elements, Function<T, Value> encode) {
    return new Value.L(elements.stream().map(encode).toList());
  }

  private static List<Value> list(Value list) {
    return ((Value.L) list).values();
  }

  private static Value texts(List<String> texts) {
    return list(texts, Value.S::new);
  }

  private static List<String> texts(Value list) {
    return list(list).stream().map(DetailsCodec::text).toList();
  }

  private static String text(Value text) {
    return ((Value.S) text).value();
  }

  private static Value field(Value document, String name) {
    return requireNonNull(((Value.M) document).values().get(name), name);
  }
}
