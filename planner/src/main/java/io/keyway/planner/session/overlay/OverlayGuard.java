package io.keyway.planner.session.overlay;

import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SchemaChange;
import io.keyway.engine.model.SchemaRules;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.TableDetails;
import io.keyway.engine.model.TableStep;
import io.keyway.engine.model.View;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Refuses a schema change that would store something that rests on the file, or take away something
 * that the file rests on.
 *
 * @param stored the catalog without the declarations
 */
record OverlayGuard(Overlay overlay, Catalog stored) {
  void check(SchemaChange change) {
    if (change instanceof SchemaChange.CreateView create) {
      checkView(create.view());
    } else if (change instanceof SchemaChange.DropView drop) {
      requireUnneeded("drop view", drop.view());
    } else if (change instanceof SchemaChange.DropTable drop) {
      requireUnneeded("drop table", drop.table());
    } else if (change instanceof SchemaChange.RenameTable rename) {
      requireUnneeded("rename table", rename.table());
    } else if (change instanceof SchemaChange.AlterTable alter) {
      alter.steps().forEach(step -> checkStep(alter.table(), step));
    } else if (change instanceof SchemaChange.CreateIndex create) {
      checkIndex(create.table(), create.index());
    } else if (change instanceof SchemaChange.DropIndex drop) {
      requireUndeclared("drop", drop.table(), drop.index());
    } else if (change instanceof SchemaChange.SetKeysTogether set && !set.together()) {
      requireUndeclared("change", set.table(), set.index());
    }
  }

  private void checkStep(String table, TableStep step) {
    String column =
        step instanceof TableStep.DropColumn drop
            ? drop.column()
            : step instanceof TableStep.AlterColumn alter ? alter.from().name() : null;
    if (column == null) {
      return;
    }
    if (overlay.declares(table, column)) {
      throw needed(
          "%s column %s of %s"
              .formatted(step instanceof TableStep.DropColumn ? "drop" : "change", column, table));
    }
    // The file's views may read it. Earlier steps may have removed the details that name it.
    Catalog declared = overlay.applyTo(stored).only(List.of(table));
    Table before = declared.find(table);
    if (before != null && before.column(column) != null) {
      SchemaRules.apply(
          declared.withTables(Map.of(table, before.withDetails(TableDetails.NONE))),
          new SchemaChange.AlterTable(table, step));
    }
  }

  private void checkView(View view) {
    if (overlay.views().containsKey(view.name())) {
      throw needed("replace view " + view.name());
    }
    for (String used : withUses(view.uses())) {
      TableOverlay table = overlay.tables().get(used);
      if (overlay.views().containsKey(used) || (table != null && !table.columns().isEmpty())) {
        throw new KeywayException(
            SqlState.INVALID_STATEMENT,
            "Cannot store view %s: it reads %s as %s declares it, and other connections do not see that. Add the view to that file, or connect without declarations."
                .formatted(view.name(), used, overlay.file()));
      }
    }
  }

  private void checkIndex(String name, Index index) {
    Table table = stored.tables().get(name);
    TableOverlay declared = overlay.tables().get(name);
    if (table == null || declared == null) {
      return;
    }
    for (String key : index.key()) {
      Column column = declared.columns().get(key);
      Column own = table.column(key);
      if (column != null
          && (own == null
              || own.type().kind().attributeType() != column.type().kind().attributeType())) {
        throw new KeywayException(
            SqlState.INVALID_STATEMENT,
            "Cannot create index %s: only %s declares its key %s as %s. Connect without declarations, and store the column first."
                .formatted(index.name(), overlay.file(), key, column.type()));
      }
    }
  }

  private void requireUnneeded(String verb, String name) {
    if (overlay.tables().containsKey(name) || withUses(overlay.views().keySet()).contains(name)) {
      throw needed(verb + " " + name);
    }
  }

  private void requireUndeclared(String verb, String table, String index) {
    TableOverlay declared = overlay.tables().get(table);
    if (declared != null && declared.keysTogether().containsKey(index)) {
      throw needed("%s index %s of %s".formatted(verb, index, table));
    }
  }

  /** These tables and views, and all that they read, directly or through other views. */
  private Set<String> withUses(Collection<String> names) {
    Set<String> found = new LinkedHashSet<>();
    Deque<String> pending = new ArrayDeque<>(names);
    while (!pending.isEmpty()) {
      String name = pending.remove();
      View view = overlay.views().getOrDefault(name, stored.views().get(name));
      if (found.add(name) && view != null) {
        pending.addAll(view.uses());
      }
    }
    return found;
  }

  private KeywayException needed(String action) {
    return new KeywayException(
        SqlState.STILL_USED,
        "Cannot %s: %s declares or reads it. Change that file and connect again, or connect without declarations."
            .formatted(action, overlay.file()));
  }
}
