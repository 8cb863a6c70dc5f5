package io.keyway.planner.api;

import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A checked statement of one session. It plans itself again when the schema has changed. */
public interface Prepared {
  /** The result's columns; empty when the statement gives a count. */
  List<ResultColumn> columns();

  /** Whether the statement returns rows. No change of schema alters that. */
  boolean givesRows();

  /** Whether it is a write whose rows are those of a RETURNING list. */
  default boolean hasReturning() {
    return false;
  }

  /** One entry for each {@code ?}. */
  List<ResultColumn> parameters();

  /**
   * Runs the statement. Parameters have the classes of {@link RowCursor#next}'s cells, and are
   * converted to the types that the statement needs. An EXPLAIN may be given fewer than it has.
   */
  Result execute(List<@Nullable Object> parameters, Control control);

  /**
   * Runs a statement that gives a count once for each set of parameters, passing each count to
   * {@code counts}. In autocommit mode writes share one commit. If one fails, earlier ones are
   * kept.
   */
  default void executeBatch(
      List<List<@Nullable Object>> batch, Control control, LongConsumer counts) {
    batch.forEach(
        parameters -> counts.accept(((Result.Count) execute(parameters, control)).count()));
  }
}
