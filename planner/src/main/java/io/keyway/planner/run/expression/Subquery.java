package io.keyway.planner.run.expression;

import com.google.common.base.Suppliers;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.planner.api.RowCursor;
import io.keyway.planner.sql.value.SqlValues;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.jspecify.annotations.Nullable;

/**
 * A query inside an expression. It runs once for each distinct set of the outer values that it
 * reads, which are constants to it, so it can look them up by key.
 */
public final class Subquery {
  private static final int REMEMBERED_ROWS = 100_000;

  /** The memory of a remembered result, apart from its rows. */
  private static final int RESULT_BYTES = 300;

  private final RowSource source;
  private final List<Expression> outer;
  private final int slot;

  /** An execution's results, by outer values. */
  private static final class Memory {
    final Map<List<@Nullable Object>, Rows> results = new HashMap<>();
    final MemoryReservation reservation;
    long rows;

    Memory(MemoryReservation reservation) {
      this.reservation = reservation;
    }
  }

  /** One result, hashed for IN or cut down for SOME when that first needs it. */
  private static final class Rows {
    final List<@Nullable Object[]> all = new ArrayList<>();
    final Supplier<InSet> members = Suppliers.memoize(this::hashed);
    final Supplier<List<@Nullable Object[]>> extremes = Suppliers.memoize(this::extremes);

    private InSet hashed() {
      InSet set = new InSet();
      all.forEach(set::add);
      return set;
    }

    /**
     * Of rows of one value: the least and the greatest of each kind, and a NULL. A value is less
     * than, greater than or unlike some row exactly if it is so for one of these.
     */
    private List<@Nullable Object[]> extremes() {
      // Each kind has two places: its least, then its greatest.
      List<@Nullable Object[]> ends = new ArrayList<>();
      for (@Nullable Object[] row : all) {
        int kind = 0;
        while (kind < ends.size() && !alike(ends.get(kind)[0], row[0])) {
          kind += 2;
        }
        if (kind == ends.size()) {
          Collections.addAll(ends, row, row);
        } else if (SqlValues.compare(row[0], ends.get(kind)[0]) < 0) {
          ends.set(kind, row);
        } else if (SqlValues.compare(row[0], ends.get(kind + 1)[0]) > 0) {
          ends.set(kind + 1, row);
        }
      }
      // In order, so that which comparison fails first does not depend on how the rows were read.
      ends.sort((a, b) -> SqlValues.compare(a[0], b[0]));
      return ends;
    }

    private static boolean alike(@Nullable Object a, @Nullable Object b) {
      return (a == null || b == null) ? (a == null && b == null) : SqlValues.comparable(a, b);
    }
  }

  Subquery(RowSource source, Set<SlotAllocator.Outer> reads, SlotAllocator slots) {
    this.source = source;
    this.outer = reads.stream().map(slots::read).toList();
    this.slot = slots.newSlot();
  }

  public RowSource source() {
    return source;
  }

  public boolean isCorrelated() {
    return !outer.isEmpty();
  }

  public List<@Nullable Object[]> rows(Execution execution) {
    return run(execution, Integer.MAX_VALUE).all;
  }

  /**
   * The expression that uses the subquery as {@code role} does: as EXISTS, as IN, as a value, and
   * so on.
   */
  Expression as(RexSubQuery role, List<Expression> operands) {
    return switch (role.getKind()) {
      case EXISTS -> (row, execution) -> !run(execution, 1).all.isEmpty();
      case SCALAR_QUERY -> (row, execution) -> only(run(execution, 2).all);
      case IN ->
          (row, execution) ->
              run(execution, Integer.MAX_VALUE)
                  .members
                  .get()
                  .contain(Expression.evalAll(operands, row, execution));
      case SOME -> {
        SqlKind comparison = ((SqlQuantifyOperator) role.getOperator()).comparisonKind;
        yield (row, execution) ->
            some(comparison, Expression.evalAll(operands, row, execution), execution);
      }
      case UNIQUE ->
          (row, execution) ->
              rows(execution).stream()
                  .filter(r -> !hasNull(r))
                  .map(SqlValues::rowKey)
                  .allMatch(new HashSet<>()::add);
      case ARRAY_QUERY_CONSTRUCTOR, MULTISET_QUERY_CONSTRUCTOR ->
          (row, execution) ->
              rows(execution).stream().map(r -> r.length == 1 ? r[0] : Arrays.asList(r)).toList();
      default ->
          throw new KeywayException(
              SqlState.NOT_SUPPORTED, role.getOperator() + " of a subquery is not supported.");
    };
  }

  private @Nullable Boolean some(
      SqlKind comparison, @Nullable Object[] tested, Execution execution) {
    Rows rows = run(execution, Integer.MAX_VALUE);
    if (comparison == SqlKind.EQUALS) {
      return rows.members.get().contain(tested);
    }
    Boolean result = false;
    for (@Nullable Object[] row : tested.length == 1 ? rows.extremes.get() : rows.all) {
      execution.tick();
      Boolean one = Logic.compareRows(comparison, tested, row);
      if (one == null) {
        result = null;
      } else if (one) {
        return true;
      }
    }
    return result;
  }

  private static @Nullable Object only(List<@Nullable Object[]> rows) {
    if (rows.size() > 1) {
      throw new KeywayException(
          SqlState.TOO_MANY_ROWS,
          "A subquery used as a value gave more than one row. Add LIMIT 1, or use IN.");
    }
    return rows.isEmpty() ? null : rows.get(0)[0];
  }

  private Rows run(Execution execution, int most) {
    if (outer.isEmpty()) {
      Rows known = (Rows) execution.get(slot);
      if (known == null) {
        known = execution.share(this, Rows.class, own -> read(most, own.hold(this), own));
        execution.set(slot, known);
      }
      return known;
    }
    Memory memory = (Memory) execution.get(slot);
    List<@Nullable Object> key =
        Arrays.asList(Expression.evalAll(outer, Expression.noRow(), execution));
    Rows rows = memory == null ? null : memory.results.get(key);
    if (rows != null) {
      return rows;
    }
    if (memory == null || memory.rows > REMEMBERED_ROWS || memory.reservation.isFull()) {
      memory = new Memory(execution.hold(this).spilling());
      execution.set(slot, memory);
    }
    rows = read(most, memory.reservation, execution);
    memory.reservation.add(RESULT_BYTES);
    memory.results.put(key, rows);
    memory.rows += 1 + rows.all.size();
    return rows;
  }

  private Rows read(int most, MemoryReservation reservation, Execution execution) {
    Rows rows = new Rows();
    try (RowCursor cursor = source.open(execution)) {
      @Nullable Object[] row;
      while (rows.all.size() < most && (row = cursor.next()) != null) {
        reservation.hash(row);
        rows.all.add(row);
      }
    }
    return rows;
  }

  private static boolean hasNull(@Nullable Object[] row) {
    return Arrays.asList(row).contains(null);
  }
}
