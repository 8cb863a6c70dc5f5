package io.keyway.planner.run.operator;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import io.keyway.planner.api.RowCursor;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.expression.Expression;
import io.keyway.planner.run.expression.MemoryReservation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The groups of one grouping set, by their keys. Once memory is full, the rows of further groups
 * wait in a temporary file, and are grouped in parts after these have been given.
 */
final class GroupTable {
  /** The approximate memory of a group, and again of each of its functions. */
  private static final int GROUP_BYTES = 80;

  /**
   * What to gather from each row.
   *
   * @param keys the fields that make up a group's key
   * @param cells for each key of the result, its field, or -1 if this set does not group by it
   * @param filters for each function, the field that must be TRUE, or -1
   * @param merges whether the rows are partial groups: keys, then a state for each function
   */
  @SuppressWarnings("ArrayRecordComponent") // They are never compared.
  record Layout(
      int[] keys,
      int[] cells,
      List<Supplier<Accumulator>> functions,
      int[] filters,
      boolean merges,
      @Nullable WaitingValues values) {}

  @SuppressWarnings("ArrayRecordComponent")
  private record Group(@Nullable Object[] row, Accumulator[] accumulators) {}

  private final Layout layout;
  private final @Nullable MemoryReservation reservation;
  private final int level;
  private final Execution execution;
  private final Map<Object, Group> groups = new LinkedHashMap<>();
  private final @Nullable Group only;
  private @Nullable SpilledPartitions waiting;

  /** Without a reservation, the caller limits its size. */
  GroupTable(
      Layout layout, @Nullable MemoryReservation reservation, int level, Execution execution) {
    this.layout = layout;
    this.reservation = reservation;
    this.level = level;
    this.execution = execution;
    this.only = layout.keys().length == 0 ? newGroup(List.of(), Expression.noRow()) : null;
  }

  int size() {
    return groups.size();
  }

  void add(@Nullable Object[] row) {
    Group group = only == null ? groupOf(row) : only;
    if (group == null) {
      return;
    }
    Accumulator[] accumulators = group.accumulators();
    int[] filters = layout.filters();
    for (int i = 0; i < accumulators.length; i++) {
      if (layout.merges()) {
        ((Accumulator.Mergeable) accumulators[i]).merge(row[layout.cells().length + i]);
      } else if (filters[i] < 0 || Boolean.TRUE.equals(row[filters[i]])) {
        accumulators[i].add(row);
      }
    }
  }

  /** Null if the row has to wait. */
  private @Nullable Group groupOf(@Nullable Object[] row) {
    Object key = RowKey.of(row, layout.keys());
    Group group = groups.get(key);
    if (group != null) {
      return group;
    }
    if (waiting == null
        && reservation != null
        && reservation.isFull()
        && level <= SpilledPartitions.MAX_LEVEL) {
      waiting = new SpilledPartitions(level, execution);
    }
    if (waiting == null) {
      return newGroup(key, row);
    }
    waiting.add(key, row);
    return null;
  }

  private Group newGroup(Object key, @Nullable Object[] first) {
    int[] cells = layout.cells();
    Accumulator[] accumulators = new Accumulator[layout.functions().size()];
    @Nullable Object[] row = new Object[cells.length + accumulators.length];
    for (int i = 0; i < cells.length; i++) {
      row[i] = cells[i] < 0 ? null : first[cells[i]];
    }
    for (int i = 0; i < accumulators.length; i++) {
      accumulators[i] = layout.functions().get(i).get();
    }
    if (reservation != null) {
      reservation.hash(row);
      reservation.add(GROUP_BYTES * (1L + accumulators.length));
    }
    Group group = new Group(row, accumulators);
    groups.put(key, group);
    return group;
  }

  /** Gives each group with its functions' states, and forgets it. */
  RowCursor states() {
    return drain(accumulator -> ((Accumulator.Mergeable) accumulator).state());
  }

  /** Gives each group that is in memory with its results, and forgets it. */
  RowCursor results() {
    if (waiting != null) {
      waiting.finish();
    }
    if (layout.values() != null) {
      layout.values().deliver();
    }
    return drain(Accumulator::result);
  }

  /** The results of the rows that waited. Nothing else may hold memory in the reservation. */
  RowCursor laterResults() {
    SpilledPartitions parts = waiting;
    if (parts == null) {
      return RowCursors.EMPTY;
    }
    return RowCursors.concat(
        SpilledPartitions.NUMBERS,
        number -> {
          requireNonNull(reservation).clear();
          GroupTable part = new GroupTable(layout, reservation, level + 1, execution);
          RowCursors.forEach(
              parts.read(number),
              row -> {
                execution.tick();
                part.add(row);
              });
          return RowCursors.concat(
              List.<Supplier<RowCursor>>of(part::results, part::laterResults), Supplier::get);
        });
  }

  private RowCursor drain(Function<Accumulator, @Nullable Object> finish) {
    return RowCursor.of(
        Iterators.transform(
            Iterators.consumingIterator(groups.values().iterator()),
            group -> {
              execution.tick();
              for (int i = 0; i < group.accumulators().length; i++) {
                group.row()[layout.cells().length + i] = finish.apply(group.accumulators()[i]);
              }
              return group.row();
            }));
  }
}
