package io.keyway.planner.run.operator;

import io.keyway.engine.model.Index;
import io.keyway.engine.model.Table;
import io.keyway.engine.store.EntryCount;
import io.keyway.engine.store.ItemSample;
import io.keyway.engine.store.KeyRange;
import io.keyway.engine.store.Statistics;
import io.keyway.engine.store.UnindexedItems;
import io.keyway.planner.rules.index.TableStatistics;
import io.keyway.planner.run.expression.Execution;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What an execution's store and snapshot know of one table.
 *
 * @param datesSlot where the execution keeps the table's mixed dates
 */
record StoreStatistics(Table table, Execution execution, int datesSlot) implements TableStatistics {
  private record MixedDates(Set<String> columns) {}

  @Override
  public Statistics of(Index index) {
    return execution.store().statistics(table, index);
  }

  @Override
  public long largestPartition(Index index) {
    return execution.store().largestPartition(table, index);
  }

  /** An index that is still backfilling cannot be read, so is not counted either. */
  @Override
  public @Nullable EntryCount countEntries(Index index, KeyRange range, long enough) {
    return index.state() == Index.State.ACTIVE
        ? execution.snapshot().countEntries(table, index, range, enough)
        : null;
  }

  @Override
  public ItemSample sample() {
    return execution.store().sample(table);
  }

  @Override
  public @Nullable List<UnindexedItems> unindexedItems(Index index) {
    return execution.snapshot().unindexedItems(table, index);
  }

  @Override
  public List<UnindexedItems> knownUnindexedItems(Index index) {
    return execution.snapshot().knownUnindexedItems(table, index);
  }

  /**
   * Asked once in an execution, so that the order that a read promises is the order that it gives.
   */
  @Override
  public Set<String> mixedDates() {
    MixedDates known = (MixedDates) execution.get(datesSlot);
    if (known == null) {
      known = new MixedDates(execution.snapshot().mixedDates(table));
      execution.set(datesSlot, known);
    }
    return known.columns();
  }

  @Override
  public long version() {
    return execution.snapshot().version();
  }
}
