package io.keyway.planner.run.plan;

import static java.util.Objects.requireNonNull;

import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.planner.api.ResultColumn;
import io.keyway.planner.api.RowCursor;
import io.keyway.planner.rules.pushdown.PushDownRules;
import io.keyway.planner.rules.pushdown.ReadRel;
import io.keyway.planner.run.explain.PlanStep;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.operator.Operator;
import io.keyway.planner.run.operator.WrittenItemOperator;
import io.keyway.planner.sql.ast.Command;
import io.keyway.planner.sql.ast.PartiQl;
import io.keyway.planner.sql.bind.Binder;
import io.keyway.planner.sql.bind.Relation;
import io.keyway.planner.sql.bind.RexNodes;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** A planned RETURNING list. */
final class ReturningList implements WriteOutput {
  private final List<ResultColumn> columns;
  private final boolean old;
  private final boolean plain;
  private final int slot;
  private final Set<String> attributes = new LinkedHashSet<>();
  private final Operator values;

  ReturningList(Command.Returned statement, Binder binder, OperatorBuilder operators) {
    Binder.Query query = binder.returning(statement.items(), from(statement.write()));
    RelNode rel = PushDownRules.apply(query.rel());
    requireRowByRow(rel);
    this.columns = query.columns();
    this.old = statement.old();
    this.plain =
        !(rel instanceof Project project)
            || (project.getInput() instanceof ReadRel
                && project.getProjects().stream().allMatch(node -> RexNodes.field(node) >= 0));
    this.slot = operators.compiler().slots().newSlot();
    this.values =
        operators.build(
            rel,
            OperatorBuilder.all(rel),
            (read, needed) -> {
              attributes.addAll(read.relation().attributesFor(needed));
              return new WrittenItemOperator(read.relation(), needed, slot);
            });
  }

  /** The table, under the name that the write gives it. */
  private static SqlNode from(Command.Data write) {
    if (write instanceof Command.Insert insert) {
      return insert.insert().getTargetTable();
    } else if (write instanceof Command.OnConflict conflict) {
      return as(conflict.insert().getTargetTable(), conflict.alias());
    } else if (write instanceof Command.Merge merge) {
      return as(merge.table(), merge.alias());
    }
    Command.Target target = requireNonNull(PartiQl.target(write));
    return as(target.table(), target.alias());
  }

  private static SqlNode as(SqlNode table, @Nullable SqlIdentifier alias) {
    return alias == null
        ? table
        : SqlStdOperatorTable.AS.createCall(alias.getParserPosition(), table, alias);
  }

  private static void requireRowByRow(RelNode rel) {
    if (rel instanceof Project project && !project.containsOver()) {
      requireRowByRow(project.getInput());
    } else if (!(rel instanceof ReadRel)) {
      throw new KeywayException(
          SqlState.INVALID_STATEMENT,
          "RETURNING gives a row for each row that is written, so it takes no aggregate or window function.");
    }
  }

  @Override
  public List<ResultColumn> columns() {
    return columns;
  }

  @Override
  public boolean isPlain() {
    return plain;
  }

  @Override
  public @Nullable Set<String> attributes() {
    return attributes.contains(Relation.ITEM_JSON.name()) ? null : attributes;
  }

  @Override
  public @Nullable Object[] row(@Nullable Item before, @Nullable Item after, Execution execution) {
    execution.set(slot, old || after == null ? before : after);
    try (RowCursor row = values.open(execution)) {
      return requireNonNull(row.next());
    }
  }

  PlanStep explain(Execution execution) {
    return values.explain(execution);
  }
}
