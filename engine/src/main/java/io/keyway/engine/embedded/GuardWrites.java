package io.keyway.engine.embedded;

import static java.util.Objects.requireNonNull;

import io.keyway.engine.lsm.ReadView;
import io.keyway.engine.model.GuardTable;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.UniqueKey;
import io.keyway.engine.model.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a table's guards in step with one statement's writes. A value that is taken is tried again
 * when the statement ends, since a later write may free it, as in {@code SET n = n + 1}.
 */
final class GuardWrites {
  /** Takes each change of a guard. Null means no guard. */
  interface Sink {
    void replace(GuardLayout layout, byte[] place, @Nullable Item before, @Nullable Item after);
  }

  /** What a waiting claim takes of the heap, besides its text and key. */
  private static final int CLAIM_BYTES = 120;

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Claim(GuardLayout layout, String id, byte[] tableKey) {}

  private final TableLayout table;
  private final ReadView current;
  private final Sink sink;
  private final List<Claim> waiting = new ArrayList<>();
  private long bytes;

  /** {@code current} must show what the sink has taken, and the statement's items so far. */
  GuardWrites(TableLayout table, ReadView current, Sink sink) {
    this.table = table;
    this.current = current;
    this.sink = sink;
  }

  /**
   * Follows the replacement of the item under a table key. Returns whether a unique value changes.
   */
  boolean replace(byte[] tableKey, @Nullable Item before, @Nullable Item after) {
    boolean changes = false;
    for (GuardLayout layout : table.guards()) {
      String old = layout.key().guardOf(before);
      String id = layout.key().guardOf(after);
      if (Objects.equals(old, id)) {
        continue;
      }
      changes = true;
      if (old != null) {
        release(layout, old, requireNonNull(before));
      }
      if (id != null && claim(layout, id, requireNonNull(after)) != null) {
        waiting.add(new Claim(layout, id, tableKey));
        bytes += CLAIM_BYTES + id.length() + tableKey.length;
      }
    }
    return changes;
  }

  /** The heap that the waiting claims take. */
  long bytes() {
    return bytes;
  }

  /**
   * Ends the statement. Throws DUPLICATE_KEY if it leaves two items with one value.
   *
   * @param refused is first given the table key and the item that cannot have its value
   */
  void finish(BiConsumer<byte[], Item> refused) {
    for (Claim claim : waiting) {
      UniqueKey key = claim.layout().key();
      Item item = table.get(current, claim.tableKey());
      // The statement may have written the item again.
      if (item != null && claim.id().equals(key.guardOf(item))) {
        List<Value> holder = claim(claim.layout(), claim.id(), item);
        if (holder != null) {
          refused.accept(claim.tableKey(), item);
          throw key.duplicate(item, holder);
        }
      }
    }
  }

  /** An item whose own claim is still waiting leaves the guard to its holder. */
  private void release(GuardLayout layout, String id, Item item) {
    byte[] place = layout.place(id);
    Item guard = layout.get(current, place);
    if (guard != null && GuardTable.holder(guard).equals(table.table().keyOf(item))) {
      sink.replace(layout, place, guard, null);
    }
  }

  /** Gives a value to an item, or returns the key of the other item that has it. */
  private @Nullable List<Value> claim(GuardLayout layout, String id, Item item) {
    byte[] place = layout.place(id);
    List<Value> own = table.table().keyOf(item);
    Item guard = layout.get(current, place);
    if (guard == null) {
      sink.replace(layout, place, null, GuardTable.guard(id, own));
      return null;
    }
    List<Value> holder = GuardTable.holder(guard);
    return holder.equals(own) ? null : holder;
  }
}
