package io.keyway.engine.model;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What SQL declares about a table beyond its columns and indexes. DynamoDB has no place for any of
 * it.
 *
 * @param comments by column, with the table's own under {@link #WHOLE_TABLE}
 * @param identities by column
 */
public record TableDetails(
    List<Constraint> constraints, Map<String, String> comments, Map<String, Identity> identities) {
  public static final TableDetails NONE = new TableDetails(List.of(), Map.of(), Map.of());
  public static final String WHOLE_TABLE = "";

  public <T extends Constraint> List<T> constraints(Class<T> kind) {
    return constraints.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  /** Whether a foreign key names this table. */
  public boolean refersTo(String table) {
    return constraints(Constraint.ForeignKey.class).stream()
        .anyMatch(key -> key.table().equals(table));
  }

  public List<Sequence> sequences() {
    return identities.values().stream().map(Identity::sequence).toList();
  }

  public TableDetails withConstraints(List<Constraint> changed) {
    return new TableDetails(List.copyOf(changed), comments, identities);
  }

  /** A copy with a column's comment replaced, or removed if the text is null. */
  public TableDetails withComment(String column, @Nullable String text) {
    return new TableDetails(constraints, with(comments, column, text), identities);
  }

  /** A copy with a column's identity replaced, or removed if that is null. */
  public TableDetails withIdentity(String column, @Nullable Identity identity) {
    return new TableDetails(constraints, comments, with(identities, column, identity));
  }

  /** The same details once a column has another name. The text of a CHECK stays as it is. */
  public TableDetails renaming(String column, String to) {
    UnaryOperator<String> rename = name -> name.equals(column) ? to : name;
    return withComment(column, null)
        .withComment(to, comments.get(column))
        .withIdentity(column, null)
        .withIdentity(to, identities.get(column))
        .withConstraints(
            constraints.stream()
                .map(each -> each.withColumns(each.columns().stream().map(rename).toList()))
                .toList());
  }

  private static <V> Map<String, V> with(Map<String, V> map, String key, @Nullable V value) {
    Map<String, V> changed = new HashMap<>(map);
    changed.compute(key, (same, old) -> value);
    return Map.copyOf(changed);
  }
}
