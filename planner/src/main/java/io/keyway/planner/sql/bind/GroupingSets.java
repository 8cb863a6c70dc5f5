package io.keyway.planner.sql.bind;

import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;

/**
 * Counts a GROUP BY's grouping sets without listing them, since a CUBE doubles with each column.
 */
final class GroupingSets {
  private static final int MOST = 4096;

  private GroupingSets() {}

  static void requireFew(@Nullable SqlNodeList group) {
    if (group != null && product(group) > MOST) {
      throw new KeywayException(
          SqlState.TOO_COMPLEX,
          "The GROUP BY has more than %s grouping sets; a CUBE can have 12 columns. List those that are needed with GROUPING SETS."
              .formatted(MOST));
    }
  }

  private static double product(List<SqlNode> items) {
    return items.stream().mapToDouble(GroupingSets::count).reduce(1, (a, b) -> a * b);
  }

  private static double count(SqlNode item) {
    if (!(item instanceof SqlCall call)) {
      return 1;
    }
    return switch (call.getKind()) {
      case CUBE -> Math.pow(2, call.operandCount());
      case ROLLUP -> call.operandCount() + 1;
      case GROUPING_SETS -> call.getOperandList().stream().mapToDouble(GroupingSets::count).sum();
      case ROW, GROUP_BY_DISTINCT -> product(call.getOperandList());
      default -> 1;
    };
  }
}
