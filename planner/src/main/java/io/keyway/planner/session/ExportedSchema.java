package io.keyway.planner.session;

import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Constraint;
import io.keyway.engine.model.Sequence;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.View;
import io.keyway.engine.store.SchemaStore;
import io.keyway.planner.api.Export;
import io.keyway.planner.sql.ast.Name;
import io.keyway.planner.sql.bind.CatalogLookup;
import io.keyway.planner.sql.unparse.DdlText;
import io.keyway.planner.sql.unparse.SequenceText;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Gathers the definitions for EXPORT SCHEMA, with each after those that it needs. */
final class ExportedSchema {
  private final Catalog catalog;
  private final Set<String> seen = new HashSet<>();
  private final List<Table> tables = new ArrayList<>();
  private final List<String> views = new ArrayList<>();
  private final List<String> ddl = new ArrayList<>();

  /** The foreign keys to tables that come later. */
  private final List<String> deferred = new ArrayList<>();

  private ExportedSchema(Catalog catalog) {
    this.catalog = catalog;
  }

  /** The named tables and views, or all of them if there are no names. */
  static Export.Schema of(Catalog catalog, SchemaStore store, List<Name> names) {
    ExportedSchema schema = new ExportedSchema(catalog);
    if (names.isEmpty()) {
      schema.add(catalog.only(List.copyOf(catalog.tables().keySet())).tables().keySet());
      schema.add(catalog.views().keySet());
    }
    for (Name name : names) {
      String exact = CatalogLookup.relation(catalog, name);
      schema.add(List.of(exact == null ? CatalogLookup.table(catalog, name).name() : exact));
    }
    List<String> ddl = new ArrayList<>();
    for (Sequence sequence : new TreeMap<>(catalog.sequences()).values()) {
      if (names.isEmpty()
          || schema.tables.stream().anyMatch(table -> table.defaultsMention(sequence.name()))) {
        ddl.add(SequenceText.create(store.sequences().resumed(sequence)));
      }
    }
    ddl.addAll(schema.ddl);
    ddl.addAll(schema.deferred);
    return new Export.Schema(schema.tables, schema.views, ddl, store::otherSettings);
  }

  private void add(Collection<String> names) {
    for (String name : new TreeSet<>(names)) {
      if (!seen.add(name)) {
        continue;
      }
      View view = catalog.views().get(name);
      Name exact = new Name(name, true);
      if (view == null) {
        add(CatalogLookup.table(catalog, exact));
      } else {
        add(view.uses());
        views.add(name);
        ddl.add(DdlText.of(catalog, exact));
      }
    }
  }

  private void add(Table table) {
    tables.add(table);
    Set<String> relations = CatalogLookup.relations(catalog);
    List<Constraint> inline = new ArrayList<>();
    for (Constraint constraint : table.details().constraints()) {
      if (constraint instanceof Constraint.ForeignKey key && !seen.contains(key.table())) {
        deferred.add(DdlText.addConstraint(table, key, relations));
      } else {
        inline.add(constraint);
      }
    }
    ddl.add(DdlText.of(table.withDetails(table.details().withConstraints(inline)), relations));
  }
}
