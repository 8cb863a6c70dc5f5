package io.keyway.engine.store;

import com.google.common.collect.Lists;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes that others see together at commit, or never. Used by one thread at a time. */
public interface Transaction extends AutoCloseable {
  /**
   * The database as of this transaction's start, with its writes so far, in every index. Later
   * writes do not show in it, and it stays readable after the transaction ends, until it is closed.
   */
  Snapshot snapshot();

  /**
   * Checks and applies the writes in order: all of them or, when it throws, none. Writes that grow
   * an item collection past its limit are refused, and the meter is warned from 80% of it.
   */
  void write(Table table, List<Write> writes, Meter meter);

  /**
   * Writes for one statement. A list with both deletes and inserts moves items to new keys: the
   * first delete pairs with the first insert, and so on.
   */
  default void write(Table table, List<Write> writes, Footprint footprint, Meter meter) {
    write(table, writes, meter);
  }

  /**
   * Writes for one statement, computed lazily from an earlier snapshot of this transaction. A store
   * that has {@link Capability#SNAPSHOTS} applies each write before it asks for the next.
   */
  default void writeEach(Table table, Iterator<Write> writes, Footprint footprint, Meter meter) {
    write(table, Lists.newArrayList(writes), footprint, meter);
  }

  /**
   * Makes an update without a read, and returns the item as it was. Null if nothing was written:
   * the item is absent or fails a condition, or this transaction must read what it writes.
   */
  default @Nullable Item increment(Table table, Increment increment, Meter meter) {
    return null;
  }

  /**
   * Makes the commit fail with CONFLICT if another transaction changes one of these items first.
   */
  default void watch(Table table, List<Item> items, Meter meter) {
    throw new KeywayException(SqlState.INTERNAL, "Only an explicit transaction can watch items.");
  }

  /**
   * Makes the writes durable and visible, and ends the transaction. Throws CONFLICT, with nothing
   * written, when another has committed to one of the same items since this one began, and
   * LIMIT_EXCEEDED when others have filled an item collection that this one grows.
   */
  void commit();

  /** Ends the transaction, dropping its writes unless it has committed. */
  @Override
  void close();
}
