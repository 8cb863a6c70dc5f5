package io.keyway.engine.embedded;

import io.keyway.engine.lsm.Batch;
import io.keyway.engine.lsm.Cursor;
import io.keyway.engine.lsm.Lane;
import io.keyway.engine.lsm.ReadView;
import io.keyway.engine.model.GuardTable;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Writes the guards that a schema needs for the items that exist, under the commit lock and just
 * before that schema is committed. They go to new spaces, so a backfill that is cut short is never
 * seen.
 */
final class GuardBackfill {
  private static final int CHUNK_BYTES = 256 * 1024;

  private GuardBackfill() {}

  /** Throws DUPLICATE_KEY, and leaves nothing behind, if two items have one value. */
  static void run(Committer committer, Schema next) {
    Schema schema = committer.head().schema();
    Set<Integer> filled = new HashSet<>();
    schema.layouts().forEach(table -> filled.addAll(table.spaces()));
    try {
      for (TableLayout table : next.layouts()) {
        for (GuardLayout guards : table.guards()) {
          if (!filled.contains(guards.space())) {
            fill(committer, next, table, guards);
          }
        }
      }
    } catch (KeywayException e) {
      if (e.state() == SqlState.DUPLICATE_KEY) {
        committer.publish(committer.head(), true);
        committer.tree().retire(committer.head().schema().liveSpaces());
        committer.tree().flushSoon();
      }
      throw e;
    }
  }

  private static void fill(
      Committer committer, Schema next, TableLayout table, GuardLayout guards) {
    try (ReadView view = committer.tree().latest()) {
      Cursor items = table.primary().entries(view);
      boolean more = items.next();
      Schema schema = committer.head().schema();
      if (more && schema.nextSpace() < next.nextSpace()) {
        committer.commitSchema(schema.reserving(next.nextSpace()), Map.of());
      }
      while (more) {
        Batch batch = new Batch();
        Map<String, Item> inBatch = new HashMap<>();
        try (ReadView earlier = committer.tree().latest()) {
          for (; more && batch.bytes() < CHUNK_BYTES; more = items.next()) {
            Item item = table.decode(table.primary(), items);
            String id = guards.key().guardOf(item);
            if (id != null) {
              byte[] place = guards.place(id);
              Item guard = GuardTable.guard(id, table.table().keyOf(item));
              Item rival = inBatch.putIfAbsent(id, guard);
              rival = rival == null ? guards.get(earlier, place) : rival;
              if (rival != null) {
                throw guards.key().alreadyBroken(item, GuardTable.holder(rival));
              }
              batch.put(Lane.DIRECT, place, guards.encode(guard));
            }
          }
        }
        committer.publish(committer.stage(batch, Map.of()), false);
      }
    }
  }
}
