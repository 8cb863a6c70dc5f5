package io.keyway.engine.embedded;

import io.keyway.engine.lsm.ReadView;
import io.keyway.engine.model.GuardTable;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.UniqueKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one unique key's guards in a space of the tree. They are stored as the items that the
 * DynamoDB store writes, and so are priced as those are.
 */
record GuardLayout(UniqueKey key, TableLayout guards) {
  static GuardLayout of(UniqueKey key, int space) {
    Table table = GuardTable.of(key.table());
    return new GuardLayout(
        key,
        new TableLayout(table, AttributeNames.NONE.including(table.columns()), List.of(space)));
  }

  int space() {
    return guards.primary().space();
  }

  /** Where the guard with this id is, or would be, in the tree. */
  byte[] place(String id) {
    return guards.place(GuardTable.key(id));
  }

  @Nullable Item get(ReadView view, byte[] place) {
    return guards.get(view, place);
  }

  byte[] encode(Item guard) {
    return guards.encode(guards.primary(), guard);
  }
}
