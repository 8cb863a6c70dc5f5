package io.keyway.planner.run.operator;

import io.keyway.engine.model.Item;
import io.keyway.planner.sql.value.SqlValues;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The keys that a hash join holds, as a test of the items on its other side. A scan decodes only
 * the one field of an item that has no partner.
 */
record JoinFilter(ItemDecoder decoder, int field, Predicate<@Nullable Object> keys) {
  /** One cursor's use of some filters. It stops testing if nearly all of the first items pass. */
  static final class Probe {
    private static final int TRIAL_ITEMS = 256;

    private final List<JoinFilter> filters;
    private final @Nullable Object[] row;
    private long seen;
    private long passed;
    private boolean stopped;

    Probe(List<JoinFilter> filters) {
      this.filters = filters;
      this.row = new Object[1 + filters.stream().mapToInt(JoinFilter::field).max().orElse(0)];
    }

    boolean passes(Item item) {
      stopped |= seen++ == TRIAL_ITEMS && passed > TRIAL_ITEMS * 3 / 4;
      for (int i = 0; i < filters.size() && !stopped; i++) {
        JoinFilter filter = filters.get(i);
        row[filter.field()] = null;
        filter.decoder().decode(item, row);
        Object key = SqlValues.hashKey(row[filter.field()]);
        if (key == null || !filter.keys().test(key)) {
          return false;
        }
      }
      passed++;
      return true;
    }

    /** About how many rows the read would have given by itself, which is what advice needs. */
    long withoutIt(long given) {
      return passed == 0 ? given : Math.round((double) given * (double) seen / (double) passed);
    }
  }
}
