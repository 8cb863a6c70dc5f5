package io.keyway.planner.sql.value;

import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Value;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A map, a list or a set as a cell. It keeps its DynamoDB type; as text it is JSON. */
public record Document(Value value) {
  /** An attribute as the cell of its own type. */
  public static @Nullable Object cell(@Nullable Value value) {
    return Attributes.toCell(value, ColumnType.of(ColumnType.Kind.JSON));
  }

  /** Like {@link #cell}, but only an absent attribute is null: the NULL type is a document. */
  public static @Nullable Object stored(@Nullable Value value) {
    return value instanceof Value.Null ? new Document(value) : cell(value);
  }

  /** The cell of a {@link #member}. */
  public @Nullable Object at(Object step, boolean anyCase) {
    return cell(member(step, anyCase));
  }

  /** A map's member by name, or a list's element from 0; null if there is none. */
  public @Nullable Value member(Object step, boolean anyCase) {
    if (value instanceof Value.M map && step instanceof String name) {
      return map.values().get(DocumentEdits.spelling(map, name, anyCase));
    }
    boolean within =
        value instanceof Value.L list
            && SqlValues.hashKey(step) instanceof Long n
            && n >= 0
            && n < list.values().size();
    return within ? ((Value.L) value).values().get(((Number) step).intValue()) : null;
  }

  /** A list's or a set's elements; a map has none. */
  public List<@Nullable Object> elements() {
    return Arrays.asList(members(value).stream().map(Document::cell).toArray());
  }

  /**
   * Whether it equals parsed JSON, in which an array may stand for a set and Base64 for a binary.
   */
  public boolean isSpelledBy(Value json) {
    return value.equals(DocumentEdits.like(value, json));
  }

  public int size() {
    return value instanceof Value.M map ? map.values().size() : members(value).size();
  }

  /** The elements as a set, or null if there are none, since no set is empty. */
  public @Nullable Document toSet() {
    Collection<? extends Value> members = members(value);
    Value set = members.isEmpty() ? null : DocumentEdits.asSet(members);
    if (value instanceof Value.M || (set == null && !members.isEmpty())) {
      throw new KeywayException(
          SqlState.BAD_DATA,
          "%s cannot be a set, which holds only strings, only numbers or only binaries."
              .formatted(SqlValues.brief(this)));
    }
    return set == null ? null : new Document(set);
  }

  /** The elements of a list or a set. */
  public static Collection<? extends Value> members(Value value) {
    return switch (value.type()) {
      case L -> ((Value.L) value).values();
      case SS -> ((Value.SS) value).values();
      case NS -> ((Value.NS) value).values();
      case BS -> ((Value.BS) value).values();
      default -> List.of();
    };
  }

  @Override
  public String toString() {
    return Documents.toJson(value);
  }
}
