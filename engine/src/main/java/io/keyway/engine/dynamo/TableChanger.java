package io.keyway.engine.dynamo;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.Constraint;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SchemaChange;
import io.keyway.engine.model.SchemaRules;
import io.keyway.engine.model.Sequence;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.TableDetails;
import io.keyway.engine.model.TableStep;
import io.keyway.engine.model.Wording;
import io.keyway.engine.store.Meter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Carries out an ALTER TABLE, a step at a time. All steps are tried on the definition, and on every
 * item, before the first is made.
 */
record TableChanger(
    DynamoBackend backend,
    Declarations declarations,
    DynamoCounters counters,
    GuardTables guards,
    Meter meter) {
  void apply(SchemaChange.AlterTable alter) {
    Catalogs catalogs = backend.catalogs();
    List<Table> states = states(alter);
    Table first = states.get(0);
    Table last = states.get(states.size() - 1);
    String identity = catalogs.described(alter.table()).declaration().identity();
    if (!last.uniqueKeys().equals(first.uniqueKeys())) {
      guards.check(last);
    }
    Set<Sequence> before = Set.copyOf(first.details().sequences());
    Set<Sequence> after = Set.copyOf(last.details().sequences());
    // Dropping a column declares nothing, and so needs no catalog table.
    if (!alter.steps().stream().allMatch(TableStep.DropColumn.class::isInstance)) {
      catalogs.prepareDeclarations(meter);
    }
    Sets.difference(after, before).forEach(counters::create);
    rehearse(first, alter.steps());
    for (int i = 0; i < alter.steps().size(); i++) {
      try {
        carryOut(alter.steps().get(i), states.get(i), states.get(i + 1), identity);
      } catch (KeywayException e) {
        throw i == 0
            ? e
            : new KeywayException(
                e.state(),
                "%s DynamoDB makes a statement's changes one by one, and the earlier ones stand: see SHOW CREATE TABLE %s."
                    .formatted(e.getMessage(), Wording.name(alter.table())),
                e);
      }
    }
    Sets.difference(before, after).forEach(counters::drop);
  }

  /** The table before each step, and after the last. Throws if a step is not allowed. */
  private List<Table> states(SchemaChange.AlterTable alter) {
    String name = alter.table();
    Catalog catalog = backend.catalogs().current().only(List.of(name));
    Table table = catalog.find(name);
    if (table == null) {
      throw TableRequests.gone(name);
    }
    Set<String> sampled =
        new HashSet<>(
            requireNonNullElse(backend.catalogs().described(name).sampledColumns(), Set.of()));
    List<Table> states = new ArrayList<>(List.of(table));
    for (TableStep step : alter.steps()) {
      if (step instanceof TableStep.AddColumn add && sampled.remove(add.column().name())) {
        // It declares the type of a column that was known only from the sample.
        requireKeyType(table, add.column());
        table =
            table.withColumns(
                table.columns().stream()
                    .map(c -> c.name().equals(add.column().name()) ? add.column() : c)
                    .toList());
      } else {
        if (step instanceof TableStep.AlterColumn column) {
          requireFixedNames(table, column);
        }
        table =
            requireNonNull(
                SchemaRules.apply(
                        catalog.withTables(Map.of(name, table)),
                        new SchemaChange.AlterTable(name, step))
                    .find(name));
      }
      states.add(table);
    }
    return states;
  }

  private static void requireKeyType(Table table, Column column) {
    ColumnType given = requireNonNull(table.column(column.name())).type();
    if (table.allIndexes().stream().anyMatch(index -> index.isKey(column.name()))
        && given.kind().attributeType() != column.type().kind().attributeType()) {
      throw new KeywayException(
          SqlState.INVALID_STATEMENT,
          "Column %s of %s is a key of type %s, so it cannot be declared %s."
              .formatted(column.name(), table.name(), given, column.type()));
    }
  }

  /** DynamoDB itself knows the name and the type of a key, and the names that are projected. */
  private static void requireFixedNames(Table table, TableStep.AlterColumn alter) {
    String name = alter.from().name();
    boolean retyped =
        alter.from().type().kind().attributeType() != alter.to().type().kind().attributeType();
    for (Index index : table.allIndexes()) {
      if (index.isKey(name)
          ? alter.renames() || retyped
          : alter.renames() && index.projection().included().contains(name)) {
        throw notInPlace(
            table,
            alter,
            index.kind() == Index.Kind.GSI
                ? "index %s uses it. Drop the index, change the column, and create the index again."
                    .formatted(index.name())
                : "it is in a key that lasts as long as the table. Create a new table, and fill it with INSERT INTO ... SELECT.");
      }
    }
    if (alter.renames() && name.equals(table.ttl())) {
      throw notInPlace(table, alter, "it is the table's TTL attribute. Turn TTL off first.");
    }
  }

  /**
   * Tries the steps on each item. A column's values are never rewritten in place: that would not be
   * atomic, and would lose what other clients write meanwhile.
   */
  private void rehearse(Table table, List<TableStep> steps) {
    // A lone step that adds or drops a column meets each item anyway.
    if (steps.stream()
        .noneMatch(
            step ->
                step.readsItems()
                    && (step instanceof TableStep.AlterColumn
                        || step instanceof TableStep.EditDetails
                        || (steps.size() > 1
                            && step instanceof TableStep.AddColumn add
                            && add.fill() == null)))) {
      return;
    }
    new Rewrite(backend, table, meter)
        .inspect(
            stored -> {
              Item item = stored;
              for (TableStep step : steps) {
                if (step.affects(table, item)) {
                  if (step instanceof TableStep.AlterColumn column) {
                    throw notInPlace(
                        table,
                        column,
                        "item %s would have to change. Add a new column, fill it with UPDATE, and drop the old one."
                            .formatted(Wording.key(table, stored)));
                  }
                  item = step.applyTo(item);
                }
              }
            });
  }

  private static KeywayException notInPlace(
      Table table, TableStep.AlterColumn alter, String reason) {
    return new KeywayException(
        SqlState.NOT_SUPPORTED,
        "DynamoDB cannot %s column %s of %s in place: %s"
            .formatted(
                alter.renames() ? "rename" : "convert", alter.from().name(), table.name(), reason));
  }

  private void carryOut(TableStep step, Table before, Table after, String identity) {
    Consumer<UnaryOperator<Declaration>> declare =
        edit -> declarations.edit(after.name(), identity, edit);
    if (step instanceof TableStep.AddColumn add) {
      if (add.readsItems()) {
        new Rewrite(backend, after, meter).apply(add, add.column().name());
      }
      declare.accept(old -> old.with(add.column().name(), add.column()));
    } else if (step instanceof TableStep.DropColumn drop) {
      new Rewrite(backend, after, meter).apply(drop, drop.column());
      backend.catalogs().forgetSample(after);
      if (backend.catalogs().hasDeclarations()
          && declarations.of(after.name(), identity).columns().stream()
              .anyMatch(c -> c.name().equals(drop.column()))) {
        declare.accept(old -> old.with(drop.column(), null));
      }
    } else if (step instanceof TableStep.AlterColumn column) {
      guards.change(
          before,
          after,
          () ->
              declare.accept(
                  old -> old.altering(column.from(), column.to()).withDetails(after.details())),
          () ->
              declare.accept(
                  old -> old.altering(column.to(), column.from()).withDetails(before.details())));
    } else {
      UnaryOperator<TableDetails> edit = ((TableStep.EditDetails) step).edit();
      guards.change(
          before,
          after,
          () ->
              declare.accept(
                  old -> withConstrainedColumns(old, after).withDetails(edit.apply(old.details()))),
          () -> declare.accept(old -> old.withDetails(before.details())));
    }
  }

  /** Declares the sampled columns of constraints, which a later sample might not show. */
  private static Declaration withConstrainedColumns(Declaration declaration, Table table) {
    Declaration result = declaration;
    for (Constraint constraint : table.details().constraints()) {
      for (String name : constraint.columns()) {
        if (result.columns().stream().noneMatch(column -> column.name().equals(name))) {
          result = result.with(name, table.column(name));
        }
      }
    }
    return result;
  }
}
