package io.keyway.planner.run.operator;

import io.keyway.planner.api.RowCursor;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.usage.Accounting;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Ways to build one cursor from others. Closing it closes whichever are open. */
final class RowCursors {
  static final RowCursor EMPTY = RowCursor.of(List.of());

  /** Turns a row into another, or into none. */
  interface Mapping {
    @Nullable Object @Nullable [] apply(@Nullable Object[] row);
  }

  /** Gives the next cursor of a series, or null after the last. */
  interface Series {
    @Nullable RowCursor next();
  }

  private RowCursors() {}

  static RowCursor one(@Nullable Object[] row) {
    return new RowCursor() {
      private boolean given;

      @Override
      public @Nullable Object @Nullable [] next() {
        boolean first = !given;
        given = true;
        return first ? row : null;
      }

      @Override
      public void close() {}
    };
  }

  static RowCursor map(RowCursor input, Mapping mapping) {
    return new RowCursor() {
      @Override
      public @Nullable Object @Nullable [] next() {
        for (@Nullable Object[] row = input.next(); row != null; row = input.next()) {
          @Nullable Object[] mapped = mapping.apply(row);
          if (mapped != null) {
            return mapped;
          }
        }
        return null;
      }

      @Override
      public void close() {
        input.close();
      }
    };
  }

  static RowCursor filter(RowCursor input, Predicate<@Nullable Object[]> test) {
    return map(input, row -> test.test(row) ? row : null);
  }

  /** Reads a cursor to its end, and closes it. */
  static void forEach(RowCursor rows, Consumer<@Nullable Object[]> action) {
    try (rows) {
      for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
        action.accept(row);
      }
    }
  }

  /** Each cursor is opened when the one before has ended. */
  static <T> RowCursor concat(List<T> parts, Function<T, RowCursor> open) {
    if (parts.size() == 1) {
      return open.apply(parts.get(0));
    }
    Iterator<T> left = parts.iterator();
    return concat(() -> left.hasNext() ? open.apply(left.next()) : null, EMPTY);
  }

  /** The series may draw on {@code source}, which is closed with the result. */
  static RowCursor concat(Series series, RowCursor source) {
    return new RowCursor() {
      private @Nullable RowCursor current = EMPTY;

      @Override
      public @Nullable Object @Nullable [] next() {
        while (current != null) {
          @Nullable Object[] row = current.next();
          if (row != null) {
            return row;
          }
          current.close();
          current = null;
          current = series.next();
        }
        return null;
      }

      @Override
      public void close() {
        try (source) {
          if (current != null) {
            current.close();
            current = null;
          }
        }
      }
    };
  }

  /** Opens a cursor that adds to a step's counters, when the execution keeps them. */
  static RowCursor counted(Object step, Execution execution, Function<Execution, RowCursor> open) {
    Accounting.Counters counters = execution.accounting().counters(step);
    if (counters == null) {
      return open.apply(execution);
    }
    long opening = System.nanoTime();
    RowCursor input = open.apply(execution);
    counters.nanos += System.nanoTime() - opening;
    return new RowCursor() {
      @Override
      public @Nullable Object @Nullable [] next() {
        long start = System.nanoTime();
        @Nullable Object[] row = input.next();
        counters.nanos += System.nanoTime() - start;
        counters.rowsOut += row == null ? 0 : 1;
        return row;
      }

      @Override
      public void close() {
        input.close();
      }
    };
  }
}
