package io.keyway.planner.sql.bind;

import static java.util.Objects.requireNonNull;

import io.keyway.engine.model.Column;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.Table;
import io.keyway.planner.sql.ast.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** A table as one place in a statement uses it. */
public final class Relation extends AbstractTable {
  /** The hidden column that holds the whole item as JSON. */
  public static final Column ITEM_JSON = Column.of("_item", ColumnType.of(ColumnType.Kind.JSON));

  /** The hidden column through which UPDATE and DELETE get the stored {@link Item} itself. */
  public static final Column ITEM = Column.of("\0item", ColumnType.of(ColumnType.Kind.JSON));

  /**
   * The field with a map of the attributes that a {@link Star} passes on; NULL if there are none.
   */
  public static final Column OTHERS = Column.of("\0others", ColumnType.of(ColumnType.Kind.JSON));

  /** How the statement narrows the planner's choice. */
  public enum Steering {
    NONE,
    /** The hint NO_INDEX. */
    TABLE_ONLY,
    /** The hint INDEX: that index, if it holds every matching item. */
    HINTED,
    /** {@code FROM table.index}: that index as it is. */
    NAMED
  }

  private final String schema;
  private final String name;
  private final SystemCatalog.@Nullable Entry system;
  private final @Nullable Table table;
  private final List<Column> declared;
  private final Steering steering;
  private final @Nullable Index index;
  private List<Column> columns = List.of();
  private int storedFields;
  private ImmutableBitSet storedCopies = ImmutableBitSet.of();
  private @Nullable Star star;

  Relation(Table table, Steering steering, @Nullable Index index) {
    this.schema = Name.PUBLIC;
    this.name = table.name();
    this.system = null;
    this.table = table;
    this.declared = table.columns();
    this.steering = steering;
    this.index = index;
  }

  /** A system table or, with an empty schema, an EXPLAIN's result. */
  Relation(String schema, String name, SystemCatalog.Entry system) {
    this.schema = schema;
    this.name = name;
    this.system = system;
    this.table = null;
    this.declared = system.columns();
    this.steering = Steering.NONE;
    this.index = null;
  }

  /** Whether an entry of a select list is {@link #ITEM}. */
  static boolean namesItem(SqlNode entry) {
    return entry instanceof SqlIdentifier id && Name.last(id).text().equals(ITEM.name());
  }

  public String schema() {
    return schema;
  }

  public String name() {
    return name;
  }

  public boolean isSystem() {
    return table == null;
  }

  public SystemCatalog.Entry system() {
    return requireNonNull(system);
  }

  public Table table() {
    return requireNonNull(table);
  }

  public Steering steering() {
    return steering;
  }

  /** The index that is hinted or named. */
  public @Nullable Index index() {
    return index;
  }

  /** The row's columns, in order. */
  public List<Column> columns() {
    return columns;
  }

  /** Whether a field is one of an item's attributes, and does not stand for the whole item. */
  public boolean isAttribute(int field) {
    return field < storedFields;
  }

  /** Whether a field repeats an attribute as it is stored, so that the NULL type is not NULL. */
  public boolean isStoredCopy(int field) {
    return storedCopies.get(field);
  }

  /** A copy whose rows end with a {@linkplain #isStoredCopy stored copy} of a field. */
  Relation withStoredCopy(int field) {
    Relation wider = with(Column.of(columns.get(field).name(), ITEM_JSON.type()));
    wider.storedCopies = storedCopies.set(columns.size());
    return wider;
  }

  /** Null unless a {@code *} brings this use of the table to the statement's result. */
  public @Nullable Star star() {
    return star;
  }

  /** A copy for one use of the table, which is under a star. */
  Relation under(Star chain) {
    Relation copy = with();
    copy.star = chain;
    return copy;
  }

  /** A copy whose rows end with {@link #OTHERS}. */
  Relation passing(Star chain) {
    return under(chain).with(OTHERS);
  }

  /** What an index must project to give these fields. {@code _item} stands for every attribute. */
  public List<String> attributesFor(ImmutableBitSet fields) {
    Stream<Column> whole =
        star != null && star.needsWholeItems() ? Stream.of(ITEM_JSON) : Stream.of();
    return Stream.concat(fields.asList().stream().map(columns::get), whole)
        .filter(column -> !column.equals(OTHERS))
        .map(Column::name)
        .distinct()
        .toList();
  }

  /** A copy as under the hint NO_INDEX. */
  public Relation withoutIndexes() {
    return with(Steering.TABLE_ONLY);
  }

  private Relation with(Column... more) {
    return with(steering, more);
  }

  private Relation with(Steering steered, Column... more) {
    Relation copy = new Relation(table(), steered, index);
    copy.columns = Stream.concat(columns.stream(), Stream.of(more)).toList();
    copy.storedFields = storedFields;
    copy.storedCopies = storedCopies;
    copy.star = star;
    return copy;
  }

  /** Settles the columns. A hidden one is in the row only if the statement mentions its name. */
  void reveal(Predicate<String> mentioned) {
    if (isSettled()) {
      return;
    }
    List<Column> all = new ArrayList<>(declared);
    if (table != null) {
      Stream.of(ITEM_JSON, ITEM).filter(c -> table().column(c.name()) == null).forEach(all::add);
    }
    columns = all.stream().filter(c -> !isHidden(c.name()) || mentioned.test(c.name())).toList();
    storedFields = (int) columns.stream().filter(declared::contains).count();
  }

  /** Whether a query has been bound to its columns, which must then stay as they are. */
  boolean isSettled() {
    return !columns.isEmpty();
  }

  /** Whether {@code *} leaves the column out. */
  boolean isHidden(String column) {
    if (table == null) {
      return false;
    }
    Column found = table.column(column);
    return found == null
        || found.hidden()
        || (steering == Steering.NAMED && !table.projects(requireNonNull(index), column));
  }

  @Override
  public RelDataType getRowType(RelDataTypeFactory factory) {
    RelDataTypeFactory.Builder row = factory.builder();
    columns.forEach(c -> row.add(c.name(), Types.of(c.type(), c.nullable() || c.promised())));
    return row.build();
  }

  boolean isIdentity(String column) {
    return table != null && table.details().identities().containsKey(column);
  }
}
