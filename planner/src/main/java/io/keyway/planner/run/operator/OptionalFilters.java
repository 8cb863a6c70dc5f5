package io.keyway.planner.run.operator;

import static java.util.Comparator.comparing;

import io.keyway.planner.rules.index.IndexChooser;
import io.keyway.planner.run.expression.Compiler;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.expression.Expression;
import io.keyway.planner.sql.bind.Binder;
import io.keyway.planner.sql.bind.Relation;
import io.keyway.planner.sql.bind.RexNodes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/**
 * Handles optional filters such as {@code (? IS NULL OR status = ?)}. Once the parameter is bound,
 * the condition is either always true or just {@code status = ?}, so each case gets its own
 * chooser.
 */
final class OptionalFilters {
  private static final int MAX_SWITCHES = 4;

  /** For each optional filter, the constant part that turns it off. */
  private final List<Expression> switches = new ArrayList<>();

  /** Bit {@code i} of a position tells whether switch {@code i} holds. */
  private final List<IndexChooser> choosers;

  OptionalFilters(
      List<RexNode> conditions,
      Relation relation,
      Compiler compiler,
      Function<List<RexNode>, IndexChooser> chooserFor) {
    List<List<RexNode>> cases = List.of(List.of());
    // Those on no key are told apart too, so that the advisor sees which of them are used together.
    List<RexNode> optional =
        conditions.stream()
            .filter(condition -> sides(condition).stream().anyMatch(RexNodes::isConstant))
            .sorted(comparing(condition -> !mentionsKey(condition, relation)))
            .limit(MAX_SWITCHES)
            .toList();
    for (RexNode condition : conditions) {
      List<RexNode> sides = sides(condition);
      List<RexNode> constant = sides.stream().filter(RexNodes::isConstant).toList();
      List<RexNode> varying = sides.stream().filter(side -> !RexNodes.isConstant(side)).toList();
      if (!optional.contains(condition)) {
        cases = with(cases, List.of(condition));
      } else {
        switches.add(compiler.compile(RexUtil.composeDisjunction(Binder.REX, constant)));
        List<RexNode> rest = RexNodes.conjuncts(RexUtil.composeDisjunction(Binder.REX, varying));
        cases = Stream.concat(with(cases, rest).stream(), cases.stream()).toList();
      }
    }
    this.choosers = cases.stream().map(chooserFor).toList();
  }

  List<IndexChooser> all() {
    return choosers;
  }

  /** With parameters unknown, every filter is taken to be off, which is the costlier case. */
  IndexChooser chooser(Execution execution) {
    int position = 0;
    for (int i = 0; i < switches.size(); i++) {
      boolean off = !execution.isBound() || switches.get(i).holds(Expression.noRow(), execution);
      position |= off ? 1 << i : 0;
    }
    return choosers.get(position);
  }

  private static List<RexNode> sides(RexNode condition) {
    return condition.isA(SqlKind.OR) ? ((RexCall) condition).getOperands() : List.of();
  }

  private static boolean mentionsKey(RexNode condition, Relation relation) {
    return RexNodes.columns(condition).asList().stream()
        .map(field -> relation.columns().get(field).name())
        .anyMatch(name -> relation.table().lookupKeys().stream().anyMatch(i -> i.isKey(name)));
  }

  private static List<List<RexNode>> with(List<List<RexNode>> cases, List<RexNode> more) {
    return cases.stream()
        .map(each -> Stream.concat(each.stream(), more.stream()).toList())
        .toList();
  }
}
