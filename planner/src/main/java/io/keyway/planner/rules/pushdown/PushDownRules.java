package io.keyway.planner.rules.pushdown;

import io.keyway.engine.store.Cancellation;
import io.keyway.planner.sql.bind.RexNodes;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptCostImpl;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.rules.FilterMergeRule;
import org.jspecify.annotations.Nullable;

/**
 * The push-down rules, in the order in which they run. Each always helps, so there is no cost-based
 * search. Calcite's own rules skip correlated conditions, which make the best keys.
 */
public final class PushDownRules {
  private static final List<RelOptRule> CONDITIONS =
      List.of(
          rule("ReadTable", TableScan.class, ReadRel::of),
          rule("MergeFilters", Filter.class, Filter.class, FilterRules::merge),
          rule("PushFilterIntoRead", Filter.class, ReadRel.class, FilterRules::intoRead),
          rule("PushFilterPastProject", Filter.class, Project.class, FilterRules::pastProject),
          rule(
              "PushFilterPastAggregate", Filter.class, Aggregate.class, FilterRules::pastAggregate),
          rule(
              "PushFilterPastSetOperation",
              Filter.class,
              SetOp.class,
              FilterRules::pastSetOperation),
          rule("PushFilterPastLateral", Filter.class, Correlate.class, FilterRules::pastLateral),
          rule("PushFilterIntoJoin", Filter.class, Join.class, JoinRules::takeFilter),
          rule("PushJoinCondition", Join.class, JoinRules::pushCondition),
          rule(
              "GuardFilteredArguments",
              Aggregate.class,
              Project.class,
              AggregateRules::guardArguments));

  private static final List<RelOptRule> ORDER =
      List.of(
          rule("PushSortPastProject", Sort.class, Project.class, PushDownRules::sortPastProject),
          rule(
              "PushSortIntoRead",
              Sort.class,
              ReadRel.class,
              (sort, read) -> read.sort() == null ? read.sorted(sort) : null));

  private static final HepProgram PROGRAM =
      HepProgram.builder().addRuleCollection(CONDITIONS).addRuleCollection(ORDER).build();

  private PushDownRules() {}

  public static RelNode apply(RelNode query) {
    RelNode pushed = run(query);
    RelNode extended = pushed.accept(new ImpliedConditions());
    return extended.equals(pushed) ? pushed : run(extended);
  }

  private static RelNode run(RelNode query) {
    HepPlanner planner = new HepPlanner(PROGRAM, null, true, null, RelOptCostImpl.FACTORY);
    planner.setRoot(query);
    return planner.findBestExp();
  }

  private static @Nullable RelNode sortPastProject(Sort sort, Project project) {
    List<RelFieldCollation> keys = new ArrayList<>();
    for (RelFieldCollation key : sort.getCollation().getFieldCollations()) {
      int field = RexNodes.field(project.getProjects().get(key.getFieldIndex()));
      if (field < 0) {
        return null;
      }
      keys.add(key.withFieldIndex(field));
    }
    Sort below =
        LogicalSort.create(project.getInput(), RelCollations.of(keys), sort.offset, sort.fetch);
    return project.containsOver() ? null : project.copy(project.getTraitSet(), List.of(below));
  }

  /** A rule's body. It returns the node's replacement, or null if the rule does not apply. */
  private interface Change<T> {
    @Nullable RelNode apply(T node);
  }

  private interface PairChange<T, I> {
    @Nullable RelNode apply(T node, I input);
  }

  private static <T extends RelNode> RelOptRule rule(String name, Class<T> node, Change<T> change) {
    return new Rule(
        name, b -> b.operand(node).anyInputs(), call -> change.apply(node.cast(call.rel(0))));
  }

  private static <T extends RelNode, I extends RelNode> RelOptRule rule(
      String name, Class<T> node, Class<I> input, PairChange<T, I> change) {
    return new Rule(
        name,
        b -> b.operand(node).oneInput(c -> c.operand(input).anyInputs()),
        call -> change.apply(node.cast(call.rel(0)), input.cast(call.rel(1))));
  }

  private static final class Rule extends RelRule<RelRule.Config> {
    private final Change<RelOptRuleCall> change;

    /**
     * Calcite's configurations are generated classes, so this borrows one and replaces its content.
     */
    Rule(String name, RelRule.OperandTransform operands, Change<RelOptRuleCall> change) {
      super(FilterMergeRule.Config.DEFAULT.withOperandSupplier(operands).withDescription(name));
      this.change = change;
    }

    @Override
    public void onMatch(RelOptRuleCall call) {
      Cancellation.check();
      RelNode changed = change.apply(call);
      if (changed != null) {
        call.transformTo(changed);
      }
    }
  }
}
