package io.keyway.planner.run.operator;

import static java.util.Comparator.comparing;

import com.google.common.collect.Iterators;
import io.keyway.engine.model.KeywayException;
import io.keyway.planner.api.RowCursor;
import io.keyway.planner.run.explain.PlanStep;
import io.keyway.planner.run.expression.Compiler;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.sql.bind.RexNodes;
import io.keyway.planner.sql.value.SqlValues;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Reads a system table, and skips the parts that its conditions or a join rule out by name. */
public final class SystemReadOperator extends Operator {
  private static final double ROWS_PER_PART = 10;

  private final String text;
  private final SystemTable table;
  private final CompiledExpressions byName;
  private final int keysSlot;

  /** What a join will accept in each of some fields. */
  private record JoinKeys(Map<Integer, Predicate<@Nullable Object>> byField) {}

  /** A filter above must still test the {@code conditions}. */
  public SystemReadOperator(
      String text, SystemTable table, List<RexNode> conditions, Compiler compiler) {
    this.text = text;
    this.table = table;
    this.byName =
        new CompiledExpressions(
            conditions.stream()
                .filter(c -> RexNodes.isMovable(c) && table.naming().contains(RexNodes.columns(c)))
                .sorted(comparing(c -> !RexNodes.subqueries(List.of(c)).isEmpty()))
                .toList(),
            List.of(),
            compiler);
    this.keysSlot = compiler.slots().newSlot();
  }

  @Override
  public double estimate(Execution execution) {
    boolean known =
        execution.isBound() && byName.nodes().stream().allMatch(RexNodes::readsOnlyItsRow);
    return ROWS_PER_PART
        * (double)
            table.parts().apply(execution).filter(p -> !known || mayMatch(p, execution)).count();
  }

  @Override
  void narrow(int field, Supplier<Predicate<@Nullable Object>> keys, Execution execution) {
    if (table.naming().get(field)) {
      JoinKeys wanted = joinKeys(execution);
      wanted.byField().put(field, keys.get());
      execution.set(keysSlot, wanted);
    }
  }

  @Override
  RowCursor rows(Execution execution) {
    Map<Integer, Predicate<@Nullable Object>> keys = joinKeys(execution).byField();
    execution.set(keysSlot, null);
    Stream<SystemTable.Part> parts =
        table
            .parts()
            .apply(execution)
            .filter(
                part ->
                    keys.entrySet().stream()
                        .allMatch(
                            key ->
                                key.getValue().test(SqlValues.hashKey(part.label()[key.getKey()]))))
            .filter(part -> mayMatch(part, execution));
    // A stream's flatMap would hold all the rows of a part at once.
    Iterator<@Nullable Object[]> rows =
        Iterators.concat(parts.map(part -> part.rows().get().iterator()).iterator());
    return RowCursors.map(
        RowCursor.of(rows),
        row -> {
          execution.tick();
          return row;
        });
  }

  private JoinKeys joinKeys(Execution execution) {
    return execution.get(keysSlot) instanceof JoinKeys keys ? keys : new JoinKeys(new HashMap<>());
  }

  private boolean mayMatch(SystemTable.Part part, Execution execution) {
    try {
      return byName.holds(part.label(), execution);
    } catch (KeywayException e) {
      // The filter fails in the same way, unless another of its conditions guards this one.
      return true;
    }
  }

  @Override
  public PlanStep explain(Execution execution) {
    return PlanStep.of(this, text, List.of());
  }
}
