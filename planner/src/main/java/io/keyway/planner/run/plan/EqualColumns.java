package io.keyway.planner.run.plan;

import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import io.keyway.planner.sql.bind.Binder;
import io.keyway.planner.sql.bind.RexNodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Finds the equalities that follow from a join's: {@code a = c} from {@code a = b AND b = c}. */
final class EqualColumns {
  /** A longer chain would give too many pairs to weigh. */
  private static final int MOST_COLUMNS = 8;

  private EqualColumns() {}

  static List<RexNode> implied(List<RexNode> conditions) {
    MutableGraph<RexNode> equal = GraphBuilder.undirected().allowsSelfLoops(true).build();
    for (RexNode condition : conditions) {
      if (condition instanceof RexCall call
          && call.isA(SqlKind.EQUALS)
          && call.getOperands().stream().allMatch(EqualColumns::isPlainColumn)) {
        equal.putEdge(
            RexNodes.withoutIdleCasts(call.getOperands().get(0)),
            RexNodes.withoutIdleCasts(call.getOperands().get(1)));
      }
    }
    List<RexNode> implied = new ArrayList<>();
    for (RexNode one : equal.nodes()) {
      Set<RexNode> chain = Graphs.reachableNodes(equal, one);
      for (RexNode other : chain.size() > MOST_COLUMNS ? Set.<RexNode>of() : chain) {
        if (RexNodes.field(one) < RexNodes.field(other) && !equal.hasEdgeConnecting(one, other)) {
          implied.add(Binder.REX.makeCall(SqlStdOperatorTable.EQUALS, one, other));
        }
      }
    }
    return implied;
  }

  /** A document equals more than one text, so its equalities do not chain. */
  private static boolean isPlainColumn(RexNode node) {
    return RexNodes.withoutIdleCasts(node) instanceof RexInputRef column
        && (SqlTypeUtil.isNumeric(column.getType())
            || SqlTypeUtil.isString(column.getType())
            || SqlTypeUtil.isDatetime(column.getType()));
  }
}
