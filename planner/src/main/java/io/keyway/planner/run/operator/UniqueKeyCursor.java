package io.keyway.planner.run.operator;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.Limits;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.Value;
import io.keyway.engine.store.ItemCursor;
import io.keyway.engine.store.KeyRange;
import io.keyway.engine.store.ReadOptions;
import io.keyway.planner.rules.index.AccessPath;
import io.keyway.planner.run.expression.Execution;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The items that have some values of a unique key. Across a network, they are got in batches. */
final class UniqueKeyCursor implements ItemCursor {
  private final Iterator<Item> items;

  UniqueKeyCursor(AccessPath path, List<KeyRange> keys, ReadOptions options, Execution execution) {
    Table table = path.request().table();
    List<List<Value>> values = Lists.transform(keys, KeyRange::partition);
    Iterator<Iterator<Item>> batches =
        Iterators.transform(
            Lists.partition(values, Limits.BATCH_KEYS).iterator(),
            batch ->
                Iterators.filter(
                    execution
                        .snapshot()
                        .getByUniqueKey(table, path.index(), batch, options)
                        .iterator(),
                    Item.class));
    items = Iterators.concat(batches);
  }

  @Override
  public @Nullable Item next() {
    return items.hasNext() ? items.next() : null;
  }

  @Override
  public void close() {}
}
