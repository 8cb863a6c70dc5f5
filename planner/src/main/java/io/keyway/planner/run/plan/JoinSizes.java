package io.keyway.planner.run.plan;

import io.keyway.engine.model.Index;
import io.keyway.engine.model.Table;
import io.keyway.engine.store.Statistics;
import io.keyway.engine.store.Store;
import io.keyway.planner.rules.index.CostModel;
import io.keyway.planner.rules.keyparts.KnownConditions;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/**
 * The table sizes by which joins are ordered. It remembers them, to tell when a plan is outdated.
 */
final class JoinSizes {
  /**
   * A table counts as at least this large, so that a trial on ten rows gets the order that it will
   * keep.
   */
  static final double LEAST_ITEMS = 1000;

  /** The entries that such a table is taken to have for each partition key. */
  private static final double PER_KEY = 10;

  private static final double DRIFT = 4;

  private final Store store;
  private final IdentityHashMap<Table, Double> seen = new IdentityHashMap<>();
  private final IdentityHashMap<Table, TableMeasures> measures = new IdentityHashMap<>();

  JoinSizes(Store store) {
    this.store = store;
  }

  double items(Table table) {
    return seen.computeIfAbsent(table, this::current);
  }

  boolean isLarge(Table table) {
    return items(table) > LEAST_ITEMS;
  }

  TableMeasures measure(Table table) {
    return measures.computeIfAbsent(table, absent -> new TableMeasures(table, store));
  }

  /** Whether a table has since grown or shrunk enough for the order to be worked out again. */
  boolean hasDrifted() {
    if (seen.isEmpty()) {
      return false;
    }
    return seen.entrySet().stream()
        .map(table -> current(table.getKey()) / table.getValue())
        .anyMatch(ratio -> ratio > DRIFT || ratio < 1 / DRIFT);
  }

  /** The items read under some conditions; all of them if those give no partition key. */
  double itemsFor(Table table, KnownConditions conditions) {
    Set<String> given = conditions.givenAttributes();
    Set<String> chosen = conditions.chosenAttributes();
    double fewest = items(table);
    if (given.containsAll(table.primary().key())) {
      return 1;
    }
    if (table.uniqueKeys().stream().anyMatch(key -> given.containsAll(key.key()))) {
      return 1;
    }
    for (Index index : table.allIndexes()) {
      if (given.containsAll(index.partitionKey())) {
        Statistics statistics = store.statistics(table, index);
        double perKey =
            statistics.items() < LEAST_ITEMS
                ? PER_KEY
                : (double) statistics.items() / Math.max(2, statistics.partitionKeys());
        if (Collections.disjoint(chosen, index.key())) {
          // A partition that a view names is one kind of item, and no average partition.
          perKey = Math.max(perKey, items(table) * CostModel.guessedShare(1));
        }
        int sortGiven = (int) index.sortKey().stream().takeWhile(given::contains).count();
        fewest = Math.min(fewest, Math.max(2, CostModel.guessedEntries(perKey, sortGiven, false)));
      }
    }
    return fewest;
  }

  private double current(Table table) {
    return Math.max(LEAST_ITEMS, (double) store.statistics(table, table.primary()).items());
  }
}
