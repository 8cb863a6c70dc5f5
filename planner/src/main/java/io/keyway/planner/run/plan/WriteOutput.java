package io.keyway.planner.run.plan;

import com.google.common.collect.Sets;
import io.keyway.engine.model.Item;
import io.keyway.engine.store.Footprint;
import io.keyway.planner.api.ResultColumn;
import io.keyway.planner.run.expression.Execution;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a write gives back for each item: its RETURNING list, or the keys that JDBC asked for. */
interface WriteOutput {
  List<ResultColumn> columns();

  /** The attributes that it shows, which must be as they were read; null for all of them. */
  @Nullable Set<String> attributes();

  /** Whether it only shows attributes, and so cannot fail once the item is written. */
  default boolean isPlain() {
    return true;
  }

  /** The row for one item, which is absent before an insert and after a delete. */
  @Nullable Object[] row(@Nullable Item before, @Nullable Item after, Execution execution);

  /**
   * A write's footprint with these attributes among those read. A store without snapshots then
   * refuses the write if the row that is given back has ceased to be true.
   */
  default Footprint widen(Footprint footprint, boolean deletes) {
    Set<String> read = footprint.read();
    Set<String> shown = attributes();
    // A delete that depends on no attribute may be sent unconditionally, and so by two clients.
    return new Footprint(
        read == null || shown == null || deletes ? null : Sets.union(read, shown),
        footprint.assigned(),
        footprint.merges());
  }
}
