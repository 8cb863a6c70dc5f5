package io.keyway.planner.session.ddl;

import io.keyway.engine.model.Constraint;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SchemaChange;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.TableStep;
import io.keyway.engine.store.SchemaStore;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Keeps other tables' foreign keys true when what they name is renamed or dropped. */
record ForeignKeys(SchemaStore store) {
  /**
   * The changes that follow the drop of a table, or of one of its columns. Throws if a table that
   * refers to it may not lose its foreign key.
   */
  List<SchemaChange> afterDropping(
      String table, @Nullable String column, Predicate<String> mayLoseKey) {
    Predicate<Constraint.ForeignKey> goes =
        key -> key.table().equals(table) && (column == null || key.referenced().contains(column));
    List<SchemaChange> changes = new ArrayList<>();
    for (Table other : store.referrers(table)) {
      boolean own = other.name().equals(table);
      for (Constraint.ForeignKey key : other.details().constraints(Constraint.ForeignKey.class)) {
        if (!goes.test(key) || (own && column == null)) {
          continue;
        }
        if (!own && !mayLoseKey.test(other.name())) {
          throw new KeywayException(
              SqlState.STILL_USED,
              "Cannot drop %s: foreign key %s of %s refers to it. Drop that first, or add CASCADE."
                  .formatted(
                      column == null ? "table " + table : "column " + column + " of " + table,
                      key.name(),
                      other.name()));
        }
        changes.add(
            new SchemaChange.AlterTable(other.name(), DetailDefinitions.removal(key.name())));
      }
    }
    return changes;
  }

  /** The changes that follow a table's renaming, once that is done. */
  List<SchemaChange> afterRenaming(String table, String to) {
    return edits(
        table, key -> new Constraint.ForeignKey(key.name(), key.columns(), to, key.referenced()));
  }

  List<SchemaChange> afterRenamingColumn(String table, String column, String to) {
    return edits(
        table,
        key ->
            new Constraint.ForeignKey(
                key.name(),
                key.columns(),
                table,
                key.referenced().stream().map(name -> name.equals(column) ? to : name).toList()));
  }

  private List<SchemaChange> edits(String table, UnaryOperator<Constraint.ForeignKey> edit) {
    TableStep step =
        new TableStep.EditDetails(
            old ->
                old.withConstraints(
                    old.constraints().stream()
                        .map(
                            each ->
                                each instanceof Constraint.ForeignKey key
                                        && key.table().equals(table)
                                    ? edit.apply(key)
                                    : each)
                        .toList()));
    return store.referrers(table).stream()
        .<SchemaChange>map(other -> new SchemaChange.AlterTable(other.name(), step))
        .toList();
  }
}
