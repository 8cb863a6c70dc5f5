package io.keyway.planner.run.plan;

import static java.util.Objects.requireNonNull;

import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.planner.rules.pushdown.PushDownRules;
import io.keyway.planner.rules.pushdown.ReadRel;
import io.keyway.planner.run.operator.CompiledExpressions;
import io.keyway.planner.run.operator.FilterOperator;
import io.keyway.planner.run.operator.Operator;
import io.keyway.planner.run.operator.ResumeOperator;
import io.keyway.planner.sql.bind.Binder;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * Plans a query with START AFTER. Its conditions stay above the read, so that no key can serve it.
 */
record ResumedScans(Binder binder, OperatorBuilder operators) {
  /** Plans a query that has been bound. */
  Operator plan(RelNode query, List<SqlNode> after) {
    RelNode pushed = PushDownRules.apply(query);
    RelNode rel = pushed;
    while (rel instanceof Project project && !project.containsOver()) {
      rel = project.getInput();
    }
    if (!(rel instanceof ReadRel read)
        || read.relation().index() != null
        || !isPlainLimit(read.sort())) {
      throw new KeywayException(
          SqlState.NOT_SUPPORTED,
          "START AFTER pages through one table in its stored order, so it takes a WHERE and a LIMIT, but no ORDER BY, OFFSET, join, grouping, DISTINCT or index. To page in an order, compare the sort key with its last value.");
    }
    CompiledExpressions key = key(read.relation().table(), after);
    return operators.build(
        pushed,
        OperatorBuilder.all(pushed),
        (whole, needed) -> {
          CompiledExpressions conditions =
              new CompiledExpressions(
                  whole.conditions(), ColumnNames.of(whole), operators.compiler());
          Operator scan =
              new ResumeOperator(
                  operators.read(whole.bareScan(), needed.union(conditions.reads()), List.of()),
                  key);
          return whole.conditions().isEmpty() ? scan : new FilterOperator(scan, conditions);
        });
  }

  private static boolean isPlainLimit(@Nullable Sort sort) {
    return sort == null || (sort.offset == null && sort.getCollation().getKeys().isEmpty());
  }

  private CompiledExpressions key(Table table, List<SqlNode> after) {
    List<String> names = table.primary().key();
    List<RexNode> values = new ArrayList<>();
    for (int i = 0; i < names.size() && names.size() == after.size(); i++) {
      RexNode value =
          Binder.plain(binder.value(after.get(i), requireNonNull(table.column(names.get(i)))));
      if (value != null) {
        values.add(value);
      }
    }
    if (values.size() != names.size()) {
      throw new KeywayException(
          SqlState.INVALID_STATEMENT,
          "START AFTER takes a literal or a parameter for each column of the primary key of %s: (%s)."
              .formatted(table.name(), String.join(", ", names)));
    }
    return new CompiledExpressions(values, List.of(), operators.compiler());
  }
}
