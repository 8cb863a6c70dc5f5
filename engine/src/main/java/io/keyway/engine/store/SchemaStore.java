package io.keyway.engine.store;

import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.SchemaChange;
import io.keyway.engine.model.Table;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A store's catalog of tables and views, and changes to it. */
public interface SchemaStore {
  Catalog catalog();

  Sequences sequences();

  /** The tables that have a foreign key to this one, which may be among them. */
  default List<Table> referrers(String table) {
    return catalog().referrers(table);
  }

  /** Drops a cached catalog that other clients may have changed. False if there is none. */
  default boolean refresh() {
    return false;
  }

  /**
   * For a table that was made elsewhere, the columns known only from a sample of its items, which
   * may have more. Null if the table's columns are all declared.
   */
  default @Nullable Set<String> sampledColumns(Table table) {
    return null;
  }

  /**
   * The API's names of the settings, such as a stream, that a table has and its definition lacks.
   */
  default List<String> otherSettings(Table table) {
    return List.of();
  }

  /** Gives a sampled table a column for each attribute of this item that its sample missed. */
  default void learn(Table table, Item item) {}

  /**
   * Checks a change against the catalog and DynamoDB's limits, and applies it durably. A new GSI is
   * BACKFILLING when this returns.
   */
  void apply(SchemaChange change);

  /** Applies a change that may take long. The meter is told of progress, and can stop it. */
  default void apply(SchemaChange change, Meter meter) {
    apply(change);
  }

  /** Waits up to {@code patience} for a backfill, and says whether it has ended or was dropped. */
  boolean awaitBackfill(Index index, Duration patience);
}
