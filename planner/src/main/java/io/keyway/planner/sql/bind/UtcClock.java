package io.keyway.planner.sql.bind;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * A TIMESTAMP WITH TIME ZONE is held in UTC, and the clock gives the JVM's local time. Where the
 * two meet, the clock is read in UTC, so that both stand for instants.
 */
final class UtcClock extends RexShuttle {
  private static final Set<String> CLOCKS =
      Set.of("CURRENT_TIMESTAMP", "LOCALTIMESTAMP", "NOW", "CURRENT_DATE");

  private UtcClock() {}

  static RexNode in(RexNode node) {
    return node.accept(new UtcClock());
  }

  /** A call's operands, with the clock in UTC if any of them is zoned. */
  static List<RexNode> besideZoned(List<RexNode> operands) {
    return operands.stream().anyMatch(operand -> Types.isZoned(operand.getType()))
        ? operands.stream().map(UtcClock::in).toList()
        : operands;
  }

  /** A query, with the clock in UTC in these of its columns, whichever subquery reads it. */
  static RelNode inColumns(RelNode query, ImmutableBitSet columns) {
    if (columns.isEmpty()) {
      return query;
    }
    if (query instanceof Project project) {
      List<RexNode> values = new ArrayList<>(project.getProjects());
      ImmutableBitSet read = RexNodes.columns(columns.asList().stream().map(values::get).toList());
      columns.forEach(column -> values.set(column, in(values.get(column))));
      return project.copy(
          project.getTraitSet(), inColumns(project.getInput(), read), values, project.getRowType());
    }
    return query instanceof SetOp || query instanceof Sort || query instanceof Filter
        ? query.copy(
            query.getTraitSet(),
            query.getInputs().stream().map(input -> inColumns(input, columns)).toList())
        : query;
  }

  @Override
  public RexNode visitCall(RexCall call) {
    if (KeywayOperator.IN_UTC.equals(call.getOperator())) {
      return call;
    }
    return CLOCKS.contains(call.getOperator().getName())
        ? Binder.REX.makeCall(call.getType(), KeywayOperator.IN_UTC, List.of(call))
        : super.visitCall(call);
  }
}
