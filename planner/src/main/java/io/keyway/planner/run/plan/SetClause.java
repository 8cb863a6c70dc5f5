package io.keyway.planner.run.plan;

import io.keyway.engine.model.Table;
import io.keyway.planner.sql.ast.Command;
import io.keyway.planner.sql.bind.Binder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlNode;

/** The assignments of a SET: where each value goes, and the values, rewritten for a select list. */
record SetClause(List<AssignmentTarget> targets, List<SqlNode> values) {
  static SetClause of(
      List<Command.Assignment> assignments,
      Function<Command.Path, AssignmentTarget> resolve,
      Table table,
      Binder binder) {
    List<AssignmentTarget> targets = new ArrayList<>();
    List<SqlNode> values = new ArrayList<>();
    for (Command.Assignment assignment : assignments) {
      AssignmentTarget target = resolve.apply(assignment.path());
      if (targets.contains(target)) {
        throw AssignmentTarget.givenTwice(assignment.path().column());
      }
      AssignmentTarget.requireFits(assignment.value(), target.column());
      AssignmentTarget.requireAssignable(assignment.value(), target.column(), table);
      targets.add(target);
      values.add(binder.value(assignment.value(), target.column(), table));
    }
    return new SetClause(targets, values);
  }

  /** The targets, once the values have been bound as a query's columns from {@code first} on. */
  List<AssignmentTarget> typed(Binder.Query query, int first) {
    List<AssignmentTarget> typed = new ArrayList<>(targets);
    for (int i = 0; i < typed.size(); i++) {
      // A parameter has no type here, and its text is the user's JSON.
      if (!(values.get(i) instanceof SqlDynamicParam)) {
        typed.set(i, typed.get(i).from(query.columns().get(first + i).type()));
      }
    }
    return typed;
  }
}
