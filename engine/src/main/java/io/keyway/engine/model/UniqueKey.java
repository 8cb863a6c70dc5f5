package io.keyway.engine.model;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a UNIQUE constraint. Both stores keep a <i>guard</i> for each value of them: a
 * small item that names the one item with that value. A guard's id is the value as text, such as
 * {@code (email) = ('a@b.c')}. Ids are stored, so their spelling must never change.
 */
public final class UniqueKey {
  /** For values that are all real, so that none is a stand-in. */
  public static final Function<Value, @Nullable String> ALL_KNOWN = value -> null;

  /** Longer text is replaced by its hash, so that any value fits a partition key. */
  private static final int LONGEST_TEXT = 200;

  private static final int LONGEST_PLAIN_SCALE = 40;

  private final Table table;
  private final Index index;
  private final List<Column> columns;
  private final String prefix;

  /** Takes one of the table's {@link Table#uniqueKeys}. */
  public UniqueKey(Table table, Index index) {
    this.table = table;
    this.index = index;
    columns = index.key().stream().map(name -> requireNonNull(table.column(name))).toList();
    prefix = shortened(tuple(index.key().stream().map(Wording::name))) + " = ";
  }

  public static List<UniqueKey> allOf(Table table) {
    return table.uniqueKeys().stream().map(index -> new UniqueKey(table, index)).toList();
  }

  public Table table() {
    return table;
  }

  public Index index() {
    return index;
  }

  /** What the ids of its guards start with, and those of the table's other keys do not. */
  public String prefix() {
    return prefix;
  }

  /** Whether guards that were made for the other key are right for this one. */
  public boolean hasGuardsOf(UniqueKey other) {
    return prefix.equals(other.prefix) && dateTypes().equals(other.dateTypes());
  }

  private List<String> dateTypes() {
    return columns.stream().map(c -> c.type().holdsDates() ? c.type().toString() : "").toList();
  }

  /** The id of an item's guard. Null if there is no item, or one of the columns is NULL in it. */
  public @Nullable String guardOf(@Nullable Item item) {
    return item == null ? null : guardOf(item::get, ALL_KNOWN);
  }

  /**
   * The id of the guard of an item with these attributes.
   *
   * @param standIns the text to show for a value that EXPLAIN does not know; null for any other
   */
  public @Nullable String guardOf(
      Function<String, @Nullable Value> attributes, Function<Value, @Nullable String> standIns) {
    List<Value> values = new ArrayList<>(columns.size());
    for (Column column : columns) {
      Value value = attributes.apply(column.name());
      if (value == null || value instanceof Value.Null) {
        return null;
      }
      values.add(value);
    }
    return id(values, true, standIns);
  }

  /**
   * The id of the guard that a lookup reads. Only the standard spelling of a date counts as that
   * date, so that two different lookups never find the same item.
   */
  public String guardFor(List<Value> values, Function<Value, @Nullable String> standIns) {
    return id(values, false, standIns);
  }

  private String id(
      List<Value> values, boolean stored, Function<Value, @Nullable String> standIns) {
    StringJoiner text = new StringJoiner(", ", "(", ")");
    boolean known = true;
    for (int i = 0; i < values.size(); i++) {
      String standIn = standIns.apply(values.get(i));
      known &= standIn == null;
      text.add(standIn == null ? literal(values.get(i), columns.get(i).type(), stored) : standIn);
    }
    return prefix + (known ? shortened(text.toString()) : text.toString());
  }

  private static String literal(Value value, ColumnType type, boolean stored) {
    TemporalAccessor date = null;
    if (type.holdsDates() && value instanceof Value.S text) {
      date = StoredDates.read(text.value(), type);
      if (date == null && stored) {
        date = fitted(DateParser.readStored(text.value(), type.kind()), type);
      }
    }
    return date == null ? literal(value) : "date '" + date + "'";
  }

  /** A date in another program's spelling, cut to what its column shows of it. */
  private static @Nullable TemporalAccessor fitted(
      @Nullable TemporalAccessor date, ColumnType type) {
    if (!(date instanceof LocalDateTime stamp)) {
      return date == null ? null : StoredDates.truncate((LocalTime) date, type);
    }
    LocalTime time = StoredDates.truncate(stamp.toLocalTime(), type);
    return switch (type.kind()) {
      case DATE -> stamp.toLocalDate();
      case TIME -> time;
      default -> stamp.with(time);
    };
  }

  /** Text that two values share only if they are equal. A column can hold any type of attribute. */
  private static String literal(Value value) {
    return switch (value.type()) {
      case S -> quoted(((Value.S) value).value());
      case N -> {
        BigDecimal number = ((Value.N) value).value();
        yield Math.abs((long) number.scale()) <= LONGEST_PLAIN_SCALE
            ? number.toPlainString()
            : number.toString();
      }
      case B -> "x'" + ((Value.B) value).value() + "'";
      case BOOL -> String.valueOf(((Value.Bool) value).value());
      case NULL -> "null";
      case L -> "list" + tuple(((Value.L) value).values().stream().map(UniqueKey::literal));
      case M ->
          "map"
              + tuple(
                  ((Value.M) value)
                      .values().entrySet().stream()
                          .map(
                              member -> quoted(member.getKey()) + ": " + literal(member.getValue()))
                          .sorted());
      case SS -> set(((Value.SS) value).values());
      case NS -> set(((Value.NS) value).values());
      case BS -> set(((Value.BS) value).values());
    };
  }

  private static String set(Set<? extends Value> members) {
    return "set" + tuple(members.stream().map(UniqueKey::literal).sorted());
  }

  private static String quoted(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  private static String tuple(Stream<String> parts) {
    return parts.collect(joining(", ", "(", ")"));
  }

  private static String shortened(String text) {
    return text.length() <= LONGEST_TEXT
        ? text
        : "sha256:" + Hashing.sha256().hashUnencodedChars(text);
  }

  /** The failure of writing an item whose value the item with this key has. */
  public KeywayException duplicate(Item item, List<Value> holder) {
    return new KeywayException(
        SqlState.DUPLICATE_KEY,
        "Duplicate value: unique constraint %s of %s allows one item with %s, and item %s has that. Give item %s another value."
            .formatted(
                index.name(),
                table.name(),
                Wording.values(index.key(), item),
                keyText(holder),
                Wording.key(table, item)));
  }

  /** The failure of adding the constraint, where the item with this key has an item's value too. */
  public KeywayException alreadyBroken(Item item, List<Value> holder) {
    return new KeywayException(
        SqlState.DUPLICATE_KEY,
        "Cannot enforce unique constraint %s of %s: items %s and %s both have %s. Change or delete one of them first."
            .formatted(
                index.name(),
                table.name(),
                keyText(holder),
                Wording.key(table, item),
                Wording.values(index.key(), item)));
  }

  private String keyText(List<Value> key) {
    Map<String, Value> attributes = new HashMap<>();
    table.primary().key().forEach(name -> attributes.put(name, key.get(attributes.size())));
    return Wording.key(table, Item.of(attributes));
  }
}
