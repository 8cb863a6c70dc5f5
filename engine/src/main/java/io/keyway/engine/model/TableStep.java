package io.keyway.engine.model;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One step of an ALTER TABLE, and what it does to each stored item. */
public sealed interface TableStep {
  /** Whether an item could be changed by the step, or forbid it. */
  boolean readsItems();

  /**
   * Whether the step changes an item. Throws if the item forbids the step.
   *
   * @param table as it was before the first step, to name the item by
   */
  boolean affects(Table table, Item item);

  /** An affected item, once changed. */
  Item applyTo(Item item);

  /** Declares a column. Each item that lacks the attribute gets a value from {@code fill}. */
  record AddColumn(Column column, @Nullable Supplier<@Nullable Value> fill) implements TableStep {
    @Override
    public boolean readsItems() {
      return fill != null || !column.nullable();
    }

    @Override
    public boolean affects(Table table, Item item) {
      Value value = item.get(column.name());
      boolean lacks = value == null || (!column.nullable() && value instanceof Value.Null);
      if (lacks && fill == null && !column.nullable()) {
        throw new KeywayException(
            SqlState.NULL_NOT_ALLOWED,
            "Cannot add column %s to %s as NOT NULL: some items have no value for it. Give it a DEFAULT."
                .formatted(column.name(), table.name()));
      }
      return lacks && fill != null;
    }

    @Override
    public Item applyTo(Item item) {
      return item.with(column.name(), requireNonNull(fill).get());
    }
  }

  /** Removes the column, and its attribute from every item. */
  record DropColumn(String column) implements TableStep {
    @Override
    public boolean readsItems() {
      return true;
    }

    @Override
    public boolean affects(Table table, Item item) {
      return item.get(column) != null;
    }

    @Override
    public Item applyTo(Item item) {
      return item.with(column, null);
    }
  }

  /**
   * Gives a column another name, type, default or nullability.
   *
   * @param conversion computes an item's new value; null if every value stays as it is stored
   */
  record AlterColumn(Column from, Column to, @Nullable Function<Item, @Nullable Value> conversion)
      implements TableStep {
    public boolean renames() {
      return !from.name().equals(to.name());
    }

    /** Whether the stored attribute may come to differ, in its name or its value. */
    public boolean rewrites() {
      return renames() || conversion != null;
    }

    @Override
    public boolean readsItems() {
      return rewrites() || (from.nullable() && !to.nullable());
    }

    @Override
    public boolean affects(Table table, Item item) {
      Value value = valueFor(item);
      if (!to.nullable() && readsItems() && (value == null || value instanceof Value.Null)) {
        throw new KeywayException(
            SqlState.NULL_NOT_ALLOWED,
            "Column %s of %s must be NOT NULL, and item %s has no value for it. Give every item one first."
                .formatted(from.name(), table.name(), Wording.key(table, item)));
      }
      if (renames() && item.get(to.name()) != null) {
        throw new KeywayException(
            SqlState.COLUMN_EXISTS,
            "Cannot rename column %s of %s: item %s has an undeclared attribute %s. Remove it, or choose another name."
                .formatted(from.name(), table.name(), Wording.key(table, item), to.name()));
      }
      return renames() ? value != null : !Objects.equals(value, item.get(from.name()));
    }

    @Override
    public Item applyTo(Item item) {
      return (renames() ? item.with(from.name(), null) : item).with(to.name(), valueFor(item));
    }

    private @Nullable Value valueFor(Item item) {
      return conversion == null ? item.get(from.name()) : conversion.apply(item);
    }
  }

  /**
   * Changes the table's details, and no item.
   *
   * @param edit may be applied more than once
   * @param check throws for an item that the new details forbid
   */
  record EditDetails(UnaryOperator<TableDetails> edit, @Nullable Consumer<Item> check)
      implements TableStep {
    public EditDetails(UnaryOperator<TableDetails> edit) {
      this(edit, null);
    }

    @Override
    public boolean readsItems() {
      return check != null;
    }

    @Override
    public boolean affects(Table table, Item item) {
      if (check != null) {
        check.accept(item);
      }
      return false;
    }

    @Override
    public Item applyTo(Item item) {
      return item;
    }
  }
}
