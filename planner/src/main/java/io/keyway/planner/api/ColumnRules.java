package io.keyway.planner.api;

import io.keyway.engine.model.Column;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.Sequence;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.Value;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Applies a column's type and DEFAULT as INSERT does, for code that writes items without SQL. */
public interface ColumnRules {
  /** The value in the column's type and stored form, or a failure that names the column. */
  Value assign(Value value, Column column);

  /** Evaluates the column's DEFAULT anew each time; null is SQL's NULL. */
  Supplier<@Nullable Value> defaultOf(Column column);

  /** Draws the values of an identity column. */
  Supplier<Value> numbering(Column column, Sequence sequence);

  /** Throws for an item that fails a CHECK, and keeps the identities from giving its values. */
  Consumer<Item> rulesOf(Table table);
}
