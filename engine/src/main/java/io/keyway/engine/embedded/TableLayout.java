package io.keyway.engine.embedded;

import static java.util.Objects.requireNonNull;

import io.keyway.engine.lsm.ByteReader;
import io.keyway.engine.lsm.Cursor;
import io.keyway.engine.lsm.Lane;
import io.keyway.engine.lsm.ReadView;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.ItemRules;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.UniqueKey;
import io.keyway.engine.model.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table's definition, with what it takes to read and write its items. Immutable. */
final class TableLayout {
  private final Table table;
  private final AttributeNames names;
  private final ItemRules rules;
  private final List<IndexLayout> indexes;
  private final List<IndexLayout> collected;
  private final List<GuardLayout> guards;

  /** Takes a space for each of {@link Table#lookupKeys}. */
  TableLayout(Table table, AttributeNames names, List<Integer> spaces) {
    this.table = table;
    this.names = names;
    rules = new ItemRules(table);
    List<IndexLayout> layouts = new ArrayList<>();
    for (int i = 0; i < rules.shapes().size(); i++) {
      layouts.add(new IndexLayout(rules.shapes().get(i), spaces.get(i), i));
    }
    indexes = List.copyOf(layouts);
    List<GuardLayout> unique = new ArrayList<>();
    for (UniqueKey key : UniqueKey.allOf(table)) {
      unique.add(GuardLayout.of(key, spaces.get(layouts.size() + unique.size())));
    }
    guards = List.copyOf(unique);
    List<IndexLayout> local =
        layouts.stream().filter(index -> index.lane() == Lane.DIRECT).toList();
    collected = local.size() > 1 ? local : List.of();
  }

  Table table() {
    return table;
  }

  int id() {
    return table.primary().id();
  }

  AttributeNames names() {
    return names;
  }

  ItemRules rules() {
    return rules;
  }

  IndexLayout primary() {
    return indexes.get(0);
  }

  /** The table's own layout, then its indexes'. */
  List<IndexLayout> indexes() {
    return indexes;
  }

  /** One for each of {@link Table#uniqueKeys}. */
  List<GuardLayout> guards() {
    return guards;
  }

  /** The guards that are right for a unique key; null if there are none. */
  @Nullable GuardLayout guardsFor(UniqueKey key) {
    return guards.stream().filter(own -> own.key().hasGuardsOf(key)).findFirst().orElse(null);
  }

  List<Integer> spaces() {
    return Stream.concat(
            indexes.stream().map(IndexLayout::space), guards.stream().map(GuardLayout::space))
        .toList();
  }

  @Nullable IndexLayout find(int indexId) {
    for (int i = 0; i < indexes.size(); i++) {
      if (indexes.get(i).index().id() == indexId) {
        return indexes.get(i);
      }
    }
    return null;
  }

  IndexLayout index(Index index) {
    IndexLayout layout = find(index.id());
    if (layout == null) {
      throw new KeywayException(
          SqlState.UNKNOWN_INDEX, "Table " + table.name() + " has no index " + index.name() + ".");
    }
    return layout;
  }

  /** The table key of the item with this primary key, whose values must have its types. */
  byte[] place(List<Value> key) {
    return requireNonNull(primary().prefix(key)).toKey();
  }

  /** The item under a table key, if there is one. */
  @Nullable Item get(ReadView view, byte[] key) {
    return get(view, key, false);
  }

  @Nullable Item get(ReadView view, byte[] key, boolean expected) {
    ByteReader value = view.get(key, expected);
    return value == null
        ? null
        : new StoredItem(names, primary().shape(), key, value).foundIn(view);
  }

  Item decode(IndexLayout index, byte[] key, ByteReader value) {
    return new StoredItem(names, index.shape(), key, value);
  }

  Item decode(IndexLayout index, Cursor entry) {
    ByteReader value = entry.keyAndValue();
    return new StoredItem(names, index.shape(), value.array(), value);
  }

  /** Encodes an entry. A whole item has the same bytes in every index, so they can be shared. */
  byte[] encode(IndexLayout index, Item entry) {
    return StoredItem.encode(names, entry, (index.holdsWholeItems() ? primary() : index).shape());
  }

  /** The table and its LSIs, which make up its item collections. Empty when it has no LSI. */
  List<IndexLayout> collected() {
    return collected;
  }

  /**
   * Whether writes prepared for an earlier layout are still right: no column, index, constraint or
   * TTL differs.
   */
  boolean acceptsWritesOf(TableLayout earlier) {
    return this == earlier
        || (spaces().equals(earlier.spaces())
            && table.columns().equals(earlier.table.columns())
            && table.details().constraints().equals(earlier.table.details().constraints())
            && keysTogether().equals(earlier.keysTogether())
            && Objects.equals(table.ttl(), earlier.table.ttl()));
  }

  private List<Boolean> keysTogether() {
    return table.indexes().stream().map(Index::keysTogether).toList();
  }
}
