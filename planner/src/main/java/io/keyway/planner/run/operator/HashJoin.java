package io.keyway.planner.run.operator;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import io.keyway.planner.api.RowCursor;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.expression.Expression;
import io.keyway.planner.run.expression.MemoryReservation;
import io.keyway.planner.sql.bind.RexNodes;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * Holds one side of a join by its keys, and pairs the other side's rows with it as they stream by.
 * If the held side does not fit in memory, both are divided by key in a temporary file, and joined
 * a part at a time.
 */
final class HashJoin {
  private final JoinOperator.Side outer;
  private final JoinOperator.Side inner;
  private final JoinOperator.Side held;
  private final JoinOperator.Side streamed;
  private final CompiledExpressions others;
  private final int width;
  private final boolean holdsOuter;
  private final boolean semi;
  private final boolean keepsHeld;
  private final boolean keepsStreamed;

  HashJoin(
      JoinRelType type,
      JoinOperator.Side outer,
      JoinOperator.Side inner,
      CompiledExpressions others,
      int width,
      boolean holdsOuter) {
    this.outer = outer;
    this.inner = inner;
    this.held = holdsOuter ? outer : inner;
    this.streamed = holdsOuter ? inner : outer;
    this.others = others;
    this.width = width;
    this.holdsOuter = holdsOuter;
    this.semi = type == JoinRelType.SEMI;
    this.keepsHeld = holdsOuter ? type.generatesNullsOnRight() : type.generatesNullsOnLeft();
    this.keepsStreamed = holdsOuter ? type.generatesNullsOnLeft() : type.generatesNullsOnRight();
  }

  /** Reads both sides, and joins them. */
  RowCursor open(Execution execution) {
    return open(table -> openStreamed(table, execution), execution);
  }

  /** The same, where {@code other} opens the streamed side: for a whole table, or else for null. */
  RowCursor open(Function<@Nullable JoinTable, RowCursor> other, Execution execution) {
    return join(held.rows().open(execution), other, 0, execution);
  }

  /** Whether one table can serve many openings: its side never changes, and no row is marked. */
  boolean canKeepTable() {
    return held.invariant() && !marksHeld() && !streamed.invariant();
  }

  private boolean marksHeld() {
    return keepsHeld || (semi && holdsOuter);
  }

  /** The whole held side; empty if it does not fit in memory. */
  Optional<JoinTable> table(Execution execution) {
    MemoryReservation reservation = execution.hold(held).spilling();
    JoinTable table = new JoinTable();
    try (RowCursor rows = held.rows().open(execution)) {
      if (fill(table, rows, reservation, true, execution)) {
        return Optional.of(table);
      }
    }
    reservation.clear();
    return Optional.empty();
  }

  /** A table of a few of the held side's rows. */
  JoinTable table(List<@Nullable Object[]> rows, Execution execution) {
    JoinTable table = new JoinTable();
    rows.forEach(row -> table.add(held.key(row, execution), row));
    return table;
  }

  /** Adds rows until they end, and then returns true, or until memory is full. */
  private boolean fill(
      JoinTable table,
      RowCursor rows,
      MemoryReservation reservation,
      boolean mayStop,
      Execution execution) {
    ParallelCursor.whole(rows);
    for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
      execution.tick();
      Object key = held.key(row, execution);
      if (key != null || keepsHeld) {
        reservation.hash(row);
        table.add(key, row);
      }
      if (mayStop && reservation.isFull()) {
        return false;
      }
    }
    return true;
  }

  /**
   * {@code other} opens the streamed side, for the table that its rows will meet if that is whole.
   */
  private RowCursor join(
      RowCursor rows,
      Function<@Nullable JoinTable, RowCursor> other,
      int level,
      Execution execution) {
    MemoryReservation reservation = execution.hold(this).spilling();
    JoinTable table = new JoinTable();
    SpilledPartitions heldParts;
    try (rows) {
      boolean divisible = !held.keys().isEmpty() && level <= SpilledPartitions.MAX_LEVEL;
      heldParts =
          fill(table, rows, reservation, divisible, execution)
              ? null
              : new SpilledPartitions(level, execution);
      if (heldParts != null) {
        divide(
            RowCursor.of(Lists.transform(table.all(), entry -> entry.row)),
            held,
            heldParts,
            execution);
        table.clear();
        reservation.clear();
        divide(rows, held, heldParts, execution);
      }
    }
    if (heldParts == null) {
      return table.all().isEmpty() && !keepsStreamed
          ? RowCursors.EMPTY
          : pair(table, other.apply(table), execution);
    }
    SpilledPartitions streamedParts = new SpilledPartitions(level, execution);
    try (RowCursor stream = ParallelCursor.whole(other.apply(null))) {
      divide(stream, streamed, streamedParts, execution);
    }
    return RowCursors.concat(
        SpilledPartitions.NUMBERS,
        number ->
            join(heldParts.read(number), part -> streamedParts.read(number), level + 1, execution));
  }

  private static void divide(
      RowCursor rows, JoinOperator.Side side, SpilledPartitions parts, Execution execution) {
    for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
      execution.tick();
      Object key = side.key(row, execution);
      // Rows without a key match nothing, so they may go anywhere, and are spread out.
      parts.add(key == null ? System.identityHashCode(row) : key, row);
    }
    parts.finish();
  }

  /** Opens the side that is not held, after telling it which keys can find a partner. */
  RowCursor openStreamed(@Nullable JoinTable table, Execution execution) {
    List<RexNode> keys = streamed.keys().nodes();
    for (int i = 0; i < keys.size() && table != null && !keepsStreamed; i++) {
      int position = i;
      int field = RexNodes.field(keys.get(i));
      if (field >= 0 && !streamed.nullSafe().get(i)) {
        streamed.rows().narrow(field, () -> table.keys(position, keys.size()), execution);
      }
    }
    return streamed.rows().open(execution);
  }

  /** The pairs, and then the held rows that an outer join keeps without a partner. */
  RowCursor pair(JoinTable table, RowCursor stream, Execution execution) {
    RowCursor pairs =
        semi && holdsOuter
            ? new Pairs(table, stream, execution)
            : ParallelCursor.staged(stream, execution, (rows, own) -> new Pairs(table, rows, own));
    if (!keepsHeld) {
      return pairs;
    }
    Iterator<@Nullable Object[]> unmatched =
        Iterators.transform(
            Iterators.filter(table.all().iterator(), entry -> !entry.matched),
            entry -> joined(entry.row, Expression.noRow()));
    Iterator<RowCursor> both = List.of(pairs, RowCursor.of(unmatched)).iterator();
    return RowCursors.concat(() -> both.hasNext() ? both.next() : null, pairs);
  }

  private @Nullable Object[] joined(@Nullable Object[] heldRow, @Nullable Object[] other) {
    @Nullable Object[] left = holdsOuter ? heldRow : other;
    @Nullable Object[] right = holdsOuter ? other : heldRow;
    @Nullable Object[] joined = new Object[width];
    System.arraycopy(left, 0, joined, outer.offset(), left.length);
    System.arraycopy(right, 0, joined, inner.offset(), right.length);
    return joined;
  }

  private final class Pairs implements RowCursor {
    private final JoinTable table;
    private final RowCursor stream;
    private final Execution execution;
    private @Nullable Object @Nullable [] current;
    private JoinTable.@Nullable Entry partner;
    private boolean matched;

    Pairs(JoinTable table, RowCursor stream, Execution execution) {
      this.table = table;
      this.stream = stream;
      this.execution = execution;
    }

    @Override
    public @Nullable Object @Nullable [] next() {
      while (true) {
        @Nullable Object[] pair = current == null ? null : nextPair(current);
        if (pair != null) {
          return pair;
        }
        current = stream.next();
        if (current == null) {
          return null;
        }
        matched = false;
        partner = table.first(streamed.key(current, execution));
      }
    }

    private @Nullable Object @Nullable [] nextPair(@Nullable Object[] row) {
      while (partner != null && !(semi && !holdsOuter && matched)) {
        execution.tick();
        JoinTable.Entry entry = partner;
        partner = entry.next;
        if (semi && holdsOuter && entry.matched) {
          continue;
        }
        @Nullable Object[] pair = joined(entry.row, row);
        if (others.holds(pair, execution)) {
          matched = true;
          if (marksHeld()) {
            entry.matched = true;
          }
          return semi ? (holdsOuter ? entry.row : row) : pair;
        }
      }
      current = null;
      return keepsStreamed && !matched ? joined(Expression.noRow(), row) : null;
    }

    @Override
    public void close() {
      stream.close();
    }
  }
}
