package io.keyway.planner.run.operator;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.Picker;
import io.keyway.engine.model.Value;
import io.keyway.planner.sql.bind.Relation;
import io.keyway.planner.sql.bind.Star;
import io.keyway.planner.sql.value.Attributes;
import io.keyway.planner.sql.value.Document;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Fills some fields of an item's row. */
final class ItemDecoder {
  /** Where in the row each attribute goes. */
  private final int[] fields;

  private final List<String> names;
  private final ColumnType[] types;
  private final boolean[] keepsPlain;
  private final int itemField;
  private final int jsonField;
  private final int othersField;
  private final @Nullable Star star;
  private final int[] storedCopies;
  private final List<Column> columns;

  /**
   * The picker for the kind of item last seen. Threads may race to replace it, which is harmless.
   */
  private Picker picker = (item, row) -> false;

  ItemDecoder(Relation relation, ImmutableBitSet wanted) {
    this(relation, wanted, inPlace(relation, wanted));
  }

  /** For a pick of attributes alone. */
  ItemDecoder(Relation relation, Operator.Pick pick) {
    this(relation, ImmutableBitSet.of(), pick);
  }

  private ItemDecoder(Relation relation, ImmutableBitSet wanted, Operator.Pick attributes) {
    columns = relation.columns();
    fields = Ints.toArray(attributes.positions());
    names = attributes.fields().stream().map(field -> columns.get(field).name()).toList();
    types = new ColumnType[fields.length];
    keepsPlain = new boolean[fields.length];
    for (int i = 0; i < fields.length; i++) {
      types[i] = columns.get(attributes.fields().get(i)).type();
      keepsPlain[i] = Attributes.keepsPlain(types[i]);
    }
    itemField = hiddenField(Relation.ITEM, relation, wanted);
    jsonField = hiddenField(Relation.ITEM_JSON, relation, wanted);
    othersField = hiddenField(Relation.OTHERS, relation, wanted);
    star = relation.star();
    storedCopies =
        wanted.asList().stream().filter(relation::isStoredCopy).mapToInt(f -> f).toArray();
  }

  private static Operator.Pick inPlace(Relation relation, ImmutableBitSet wanted) {
    List<Integer> attributes = wanted.asList().stream().filter(relation::isAttribute).toList();
    return new Operator.Pick(attributes, attributes, relation.columns().size());
  }

  private static int hiddenField(Column column, Relation relation, ImmutableBitSet wanted) {
    int field = relation.columns().indexOf(column);
    return field >= 0 && wanted.get(field) && !relation.isAttribute(field) ? field : -1;
  }

  /** The fields must be null so far. */
  void decode(Item item, @Nullable Object[] row) {
    if (fields.length > 0) {
      for (Picker known = picker; !known.pick(item, row); picker = known) {
        known = item.picker(names, fields);
      }
    }
    for (int i = 0; i < fields.length; i++) {
      Object plain = row[fields[i]];
      boolean isCell = keepsPlain[i] && (plain instanceof Long || plain instanceof String);
      if (plain != null && !isCell) {
        row[fields[i]] = Attributes.plainToCell(plain, types[i]);
      }
    }
    for (int field : storedCopies) {
      row[field] = Document.stored(item.get(columns.get(field).name()));
    }
    if (itemField >= 0) {
      row[itemField] = item;
    }
    if (jsonField >= 0) {
      row[jsonField] = new Document(new Value.M(item.attributes()));
    }
    if (othersField >= 0) {
      row[othersField] = others(item, requireNonNull(star));
    }
  }

  private static @Nullable Document others(Item item, Star star) {
    boolean nulls = star.others() == Star.Others.PASSED_WITH_NULLS;
    Map<String, Value> others = new LinkedHashMap<>(item.attributes());
    others
        .entrySet()
        .removeIf(
            each ->
                star.covered().contains(each.getKey())
                    && !(nulls && each.getValue() instanceof Value.Null));
    return others.isEmpty() ? null : new Document(new Value.M(others));
  }
}
