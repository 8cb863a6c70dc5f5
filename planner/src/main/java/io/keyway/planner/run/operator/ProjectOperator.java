package io.keyway.planner.run.operator;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import io.keyway.planner.api.RowCursor;
import io.keyway.planner.run.explain.KnownValues;
import io.keyway.planner.run.explain.PlanStep;
import io.keyway.planner.run.explain.StandIn;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.expression.Expression;
import io.keyway.planner.sql.bind.RexNodes;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** A select list. One that only picks columns is no step in EXPLAIN. */
public final class ProjectOperator extends Operator {
  private final Operator input;
  private final CompiledExpressions values;
  private final int[] positions;
  private final int width;

  /** For each value, the input's field that it is, or -1 if it must be computed. */
  private final int[] copied;

  private final PickedRows picked;

  /** The values go to these positions of a row whose other cells nobody reads. */
  public ProjectOperator(
      Operator input, CompiledExpressions values, ImmutableBitSet positions, int width) {
    this.input = input;
    this.values = values;
    this.positions = positions.toArray();
    this.width = width;
    this.copied =
        values.nodes().stream()
            .mapToInt(node -> node instanceof RexInputRef field ? field.getIndex() : -1)
            .toArray();
    this.picked = picking(new Pick(positions.asList(), positions.asList(), width));
  }

  @Override
  public double estimate(Execution execution) {
    return input.estimate(execution);
  }

  @Override
  boolean givesOrder(Execution execution) {
    return input.givesOrder(execution);
  }

  @Override
  boolean mayStopEarly(Execution execution) {
    return input.mayStopEarly(execution);
  }

  @Override
  ImmutableBitSet dividedBy(Execution execution) {
    List<Integer> values =
        Lists.transform(input.dividedBy(execution).asList(), field -> Ints.indexOf(copied, field));
    return values.contains(-1)
        ? ImmutableBitSet.of()
        : ImmutableBitSet.of(Lists.transform(values, value -> positions[value]));
  }

  @Override
  void narrow(int field, Supplier<Predicate<@Nullable Object>> keys, Execution execution) {
    int value = Ints.indexOf(positions, field);
    if (value >= 0 && copied[value] >= 0) {
      input.narrow(copied[value], keys, execution);
    }
  }

  @Override
  PickedRows picking(Pick pick) {
    List<Integer> fields =
        pick.fields().stream()
            .map(field -> Arrays.binarySearch(positions, field))
            .map(value -> value < 0 ? -1 : copied[value])
            .toList();
    // A computed value may fail, or draw from a sequence, even if it is not picked.
    return Ints.contains(copied, -1)
            || fields.contains(-1)
            || Set.copyOf(fields).size() < fields.size()
        ? PickedRows.NEVER
        : input.picking(new Pick(fields, pick.positions(), pick.width()));
  }

  @Override
  RowCursor rows(Execution execution) {
    // EXPLAIN ANALYZE counts the rows of each step between.
    RowCursor rows = execution.accounting().isProfiling() ? null : picked.open(execution);
    return rows != null
        ? rows
        : ParallelCursor.staged(input.open(execution), execution, this::project);
  }

  private RowCursor project(RowCursor rows, Execution execution) {
    List<Expression> expressions = values.expressions();
    return RowCursors.map(
        rows,
        row -> {
          @Nullable Object[] result = new Object[width];
          for (int i = 0; i < positions.length; i++) {
            result[positions[i]] =
                copied[i] < 0 ? expressions.get(i).eval(row, execution) : row[copied[i]];
          }
          return result;
        });
  }

  @Override
  public List<@Nullable Object[]> sketch(KnownValues known, String origin, Execution execution) {
    @Nullable Object[] row = new Object[width];
    for (int i = 0; i < positions.length; i++) {
      List<RexNode> node = values.nodes().subList(i, i + 1);
      boolean reads = !RexNodes.columns(node).isEmpty() || !RexNodes.subqueries(node).isEmpty();
      row[positions[i]] =
          RexNodes.isConstant(node.get(0))
              ? known.cell(values.expressions().get(i), Expression.noRow())
              : StandIn.of(values.text(execution).list(node) + (reads ? " from " + origin : ""));
    }
    return List.<@Nullable Object[]>of(row);
  }

  @Override
  public PlanStep explain(Execution execution) {
    List<RexNode> computed =
        values.nodes().stream()
            .filter(node -> RexNodes.withoutIdleCasts(node) instanceof RexCall)
            .toList();
    PlanStep step = input.explain(execution);
    return computed.isEmpty()
        ? step
        : PlanStep.of(this, "Compute " + values.text(execution).list(computed), List.of(step))
            .withInputs(values.subquerySteps(execution));
  }
}
