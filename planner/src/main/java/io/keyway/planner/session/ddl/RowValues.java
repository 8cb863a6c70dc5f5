package io.keyway.planner.session.ddl;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.keyway.engine.model.Column;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.Constraint;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.Sequence;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.Value;
import io.keyway.engine.model.Wording;
import io.keyway.engine.store.Sequences;
import io.keyway.engine.store.Snapshot;
import io.keyway.planner.api.ColumnRules;
import io.keyway.planner.api.Control;
import io.keyway.planner.api.RowCursor;
import io.keyway.planner.run.expression.Environment;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.operator.SystemTable;
import io.keyway.planner.run.plan.Plan;
import io.keyway.planner.run.plan.Planner;
import io.keyway.planner.sql.ast.Command;
import io.keyway.planner.sql.ast.Name;
import io.keyway.planner.sql.parse.Parser;
import io.keyway.planner.sql.parse.StatementShape;
import io.keyway.planner.sql.value.Attributes;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Evaluates what a definition says of values, for DDL and for code that writes without SQL. */
public final class RowValues implements ColumnRules {
  private final Environment environment;
  private final Map<String, Map<String, SystemTable>> systemSchemas;
  private final Control control;

  public RowValues(
      Environment environment,
      Map<String, Map<String, SystemTable>> systemSchemas,
      Control control) {
    this.environment = environment;
    this.systemSchemas = systemSchemas;
    this.control = control;
  }

  @Override
  public Value assign(Value value, Column column) {
    Object cell =
        column.type().kind() == ColumnType.Kind.JSON
            ? null
            : Attributes.toCell(value, ColumnType.of(ColumnType.Kind.DECIMAL));
    return cell == null ? value : Attributes.assign(cell, column);
  }

  @Override
  public Supplier<@Nullable Value> defaultOf(Column column) {
    return planDefault(column).values();
  }

  @Override
  public Supplier<Value> numbering(Column column, Sequence sequence) {
    return () -> Attributes.assign(sequences().next(sequence), column);
  }

  @Override
  public Consumer<Item> rulesOf(Table table) {
    BiConsumer<@Nullable Item, Item> rules =
        planner("").rules(table).enforcer(environment, control);
    return item -> rules.accept(null, item);
  }

  Sequences sequences() {
    return environment.store().sequences();
  }

  /**
   * Checks a column's default, and gives its values for the items that exist: one for all of them,
   * unless each must have its own. Null if it has none, or that is NULL.
   */
  @Nullable Supplier<@Nullable Value> fillFor(Column column) {
    if (column.defaultSql() == null) {
      return null;
    }
    Default planned = planDefault(column);
    Value first = planned.planner().drawsFromSequence() ? null : planned.values().get();
    return planned.planner().varies() ? planned.values() : first == null ? null : () -> first;
  }

  private record Default(Planner planner, Supplier<@Nullable Value> values) {}

  private Default planDefault(Column column) {
    boolean zoned = column.type().subtype() == ColumnType.Subtype.TIMESTAMPTZ;
    String sql =
        (zoned ? "SELECT CAST((%s\n) AS TIMESTAMPTZ)" : "SELECT (%s\n)")
            .formatted(column.defaultSql());
    Planner planner = planner(sql);
    Plan plan = planner.plan(new Command.Query(Parser.query(sql)));
    planner.requireNoExplain("A DEFAULT");
    if (!planner.uses().isEmpty()) {
      throw new KeywayException(
          SqlState.INVALID_STATEMENT, "The DEFAULT of " + column.name() + " cannot read a table.");
    }
    StatementShape shape = new StatementShape(sql);
    // A value that is already JSON is not read again as JSON text.
    ColumnType given = plan.columns().get(0).type();
    boolean isJson =
        column.type().kind() == ColumnType.Kind.JSON
            && (given == null || given.equals(column.type()));
    Snapshot none = Execution.noSnapshot();
    return new Default(
        planner,
        () -> {
          Execution execution = plan.bind(List.of(), shape, environment, none, control);
          try (RowCursor rows = plan.open(execution)) {
            Object cell = requireNonNull(rows.next())[0];
            return cell == null
                ? null
                : isJson ? Attributes.verbatim(cell) : Attributes.assign(cell, column);
          } finally {
            execution.release();
          }
        });
  }

  /** The columns that a CHECK's condition reads. Throws if it is no such condition. */
  List<String> columnsIn(Table table, String condition) {
    return planner("").condition(table, condition).attributes();
  }

  /** Throws for a stored item that fails a CHECK that is being added. */
  Consumer<Item> validator(Table table, Constraint.Check check) {
    Function<Item, @Nullable Object> condition =
        planner("").condition(table, check.sql()).evaluator(environment, control);
    return item -> {
      if (Boolean.FALSE.equals(condition.apply(item))) {
        throw new KeywayException(
            SqlState.CHECK_FAILED,
            "Constraint %s of %s is CHECK (%s), and item %s has %s. Change or delete it first."
                .formatted(
                    check.name(),
                    table.name(),
                    check.sql(),
                    Wording.key(table, item),
                    Wording.values(check.columns(), item)));
      }
    };
  }

  /** Computes each item's value for a column's new type: by USING, or else as an UPDATE would. */
  Function<Item, @Nullable Value> conversion(
      Table table, Column from, Column to, @Nullable String using) {
    Function<Item, @Nullable Object> cells =
        planner("")
            .conversion(table, requireNonNullElse(using, Name.quote(from.name())))
            .evaluator(environment, control);

    return item -> {
      try {
        Object cell = cells.apply(item);
        if (cell == null) {
          return using == null ? item.get(from.name()) : null;
        }
        return Attributes.assign(cell, to);
      } catch (KeywayException e) {
        throw new KeywayException(
            e.state(),
            "Cannot convert item %s of %s. %s"
                .formatted(Wording.key(table, item), table.name(), e.getMessage()),
            e);
      }
    };
  }

  Planner planner(String sql) {
    return new Planner(
        environment.store(), environment.store().catalog(), systemSchemas, new StatementShape(sql));
  }
}
