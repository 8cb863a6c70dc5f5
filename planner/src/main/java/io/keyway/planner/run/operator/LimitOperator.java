package io.keyway.planner.run.operator;

import com.google.common.math.LongMath;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.planner.api.RowCursor;
import io.keyway.planner.run.explain.PlanStep;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.expression.Expression;
import io.keyway.planner.sql.value.Casts;
import io.keyway.planner.sql.value.SqlValues;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** OFFSET and LIMIT. It closes its input as soon as it has enough. */
public final class LimitOperator extends Operator {
  /** The values of OFFSET and LIMIT, where the statement has them. */
  public record Bounds(@Nullable Expression offset, @Nullable Expression fetch) {
    public static final Bounds NONE = new Bounds(null, null);

    long start(Execution execution) {
      return count(offset, 0, execution);
    }

    /** How many input rows are needed at most. */
    long end(Execution execution) {
      return LongMath.saturatedAdd(start(execution), count(fetch, Long.MAX_VALUE, execution));
    }

    double estimateEnd(Execution execution) {
      return isKnown(execution) ? (double) end(execution) : ASSUMED_ROWS;
    }

    boolean isKnown(Execution execution) {
      return isKnown(offset, execution) && isKnown(fetch, execution);
    }

    private static boolean isKnown(@Nullable Expression bound, Execution execution) {
      return bound == null || !Execution.UNBOUND.equals(bound.eval(Expression.noRow(), execution));
    }

    private static long count(@Nullable Expression bound, long otherwise, Execution execution) {
      Object value = bound == null ? null : bound.eval(Expression.noRow(), execution);
      if (value == null) {
        return otherwise;
      }
      if (SqlValues.hashKey(Casts.number(value)) instanceof Long count && count >= 0) {
        return count;
      }
      throw new KeywayException(
          SqlState.OUT_OF_RANGE,
          "LIMIT and OFFSET need a whole number, 0 or more, not " + SqlValues.brief(value) + ".");
    }
  }

  /** What a LIMIT is taken to be when EXPLAIN was not given its parameter. */
  private static final double ASSUMED_ROWS = 100;

  private final Operator input;
  private final Bounds bounds;

  private LimitOperator(Operator input, Bounds bounds) {
    this.input = input;
    this.bounds = bounds;
  }

  public static Operator of(Operator input, Bounds bounds) {
    return bounds.equals(Bounds.NONE) ? input : new LimitOperator(input, bounds);
  }

  @Override
  public double estimate(Execution execution) {
    return Math.min(input.estimate(execution), bounds.estimateEnd(execution));
  }

  @Override
  boolean mayStopEarly(Execution execution) {
    return input.mayStopEarly(execution);
  }

  @Override
  PickedRows picking(Pick pick) {
    PickedRows picked = input.picking(pick);
    return execution -> {
      long start = bounds.start(execution);
      long end = bounds.end(execution);
      RowCursor rows = start == end ? null : picked.open(execution);
      return rows == null ? null : between(rows, start, end);
    };
  }

  @Override
  RowCursor rows(Execution execution) {
    long start = bounds.start(execution);
    long end = bounds.end(execution);
    return between(start == end ? RowCursors.EMPTY : input.open(execution), start, end);
  }

  private static RowCursor between(RowCursor rows, long start, long end) {
    return new RowCursor() {
      private long taken;

      @Override
      public @Nullable Object @Nullable [] next() {
        while (taken < end) {
          @Nullable Object[] row = rows.next();
          if (row == null || taken++ >= start) {
            return row;
          }
        }
        return null;
      }

      @Override
      public void close() {
        rows.close();
      }
    };
  }

  @Override
  public PlanStep explain(Execution execution) {
    String text = "Limit " + show(bounds.fetch(), execution);
    return PlanStep.of(
        this,
        bounds.offset() == null ? text : text + " offset " + show(bounds.offset(), execution),
        List.of(input.explain(execution)));
  }

  private static String show(@Nullable Expression bound, Execution execution) {
    if (bound == null) {
      return "ALL";
    }
    return Bounds.isKnown(bound, execution)
        ? SqlValues.sql(bound.eval(Expression.noRow(), execution))
        : "?";
  }
}
