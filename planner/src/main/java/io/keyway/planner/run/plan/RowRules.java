package io.keyway.planner.run.plan;

import io.keyway.engine.model.Constraint;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.Wording;
import io.keyway.planner.api.Control;
import io.keyway.planner.run.expression.Environment;
import io.keyway.planner.run.operator.ItemExpression;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a table's details ask of each row that is written, and its store does not see to: its CHECK
 * constraints hold, and its identities move past any value that is given to them.
 */
public final class RowRules {
  private record Compiled(Constraint.Check check, ItemExpression condition) {}

  private final Table table;
  private final List<Compiled> checks;

  /** {@code compile} gives the expression for a CHECK's text. */
  RowRules(Table table, Function<String, ItemExpression> compile) {
    this.table = table;
    this.checks =
        table.details().constraints(Constraint.Check.class).stream()
            .map(check -> new Compiled(check, compile.apply(check.sql())))
            .toList();
  }

  static boolean areNeededBy(Table table) {
    return !table.details().identities().isEmpty()
        || !table.details().constraints(Constraint.Check.class).isEmpty();
  }

  /** For one statement: takes an item as it was, or null for a new one, and as it is to be. */
  public BiConsumer<@Nullable Item, Item> enforcer(Environment environment, Control control) {
    List<Function<Item, @Nullable Object>> conditions =
        checks.stream().map(each -> each.condition().evaluator(environment, control)).toList();
    return (before, after) -> {
      for (int i = 0; i < checks.size(); i++) {
        Constraint.Check check = checks.get(i).check();
        if (differ(before, after, check.columns())
            && Boolean.FALSE.equals(conditions.get(i).apply(after))) {
          throw new KeywayException(
              SqlState.CHECK_FAILED,
              "Cannot write item %s to %s: it has %s, and constraint %s is CHECK (%s). Give it values that pass."
                  .formatted(
                      Wording.key(table, after),
                      table.name(),
                      Wording.values(check.columns(), after),
                      check.name(),
                      check.sql()));
        }
      }
      table
          .details()
          .identities()
          .forEach(
              (column, identity) -> {
                if (differ(before, after, List.of(column))) {
                  environment.store().sequences().pass(identity.sequence(), after.get(column));
                }
              });
    };
  }

  private static boolean differ(@Nullable Item before, Item after, List<String> columns) {
    return before == null
        || columns.stream().anyMatch(name -> !Objects.equals(before.get(name), after.get(name)));
  }
}
