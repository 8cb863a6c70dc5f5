package io.keyway.planner.session.ddl;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Constraint;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SchemaChange;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.planner.api.Suggestions;
import io.keyway.planner.sql.ast.Name;
import io.keyway.planner.sql.bind.CatalogLookup;
import io.keyway.planner.sql.parse.Identifiers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the index that a DROP INDEX or an ALTER INDEX means, with or without its table's name. */
final class IndexLookup {
  record Found(Table table, Index index) {}

  /** An index or a unique index, by its exact name. */
  private record Match(Table table, String name) {}

  private final Catalog catalog;
  private final Name name;
  private final @Nullable Name on;
  private final List<Match> matches;

  IndexLookup(Catalog catalog, Name name, @Nullable Name on) {
    this.catalog = catalog;
    this.name = name;
    this.on = on;
    if (on == null) {
      List<Match> plain = in(catalog.tables().values(), name);
      this.matches = plain.isEmpty() ? qualified(catalog, name) : plain;
    } else {
      boolean known = CatalogLookup.relation(catalog, on) != null;
      this.matches = known ? in(List.of(CatalogLookup.table(catalog, on)), name) : List.of();
    }
  }

  boolean exists() {
    return !matches.isEmpty();
  }

  Found toAlter() {
    Match match = one("ALTER INDEX %s ON %s SET (...)");
    Index index = match.table().index(match.name());
    if (index == null) {
      throw new KeywayException(
          SqlState.INVALID_STATEMENT,
          "Unique index %s has no options. Drop it to change it.".formatted(match.name()));
    }
    return new Found(match.table(), index);
  }

  SchemaChange drop() {
    Match match = one("DROP INDEX %s ON %s");
    return match.table().index(match.name()) == null
        ? new SchemaChange.AlterTable(match.table().name(), DetailDefinitions.removal(match.name()))
        : new SchemaChange.DropIndex(match.table().name(), match.name());
  }

  /** The only match. {@code statement} is a format, of an index and a table, for each cure. */
  private Match one(String statement) {
    if (on != null && matches.isEmpty()) {
      Table table = CatalogLookup.table(catalog, on);
      return new Match(table, CatalogLookup.index(table, name).name());
    }
    if (matches.size() > 1) {
      throw new KeywayException(
          SqlState.AMBIGUOUS_NAME,
          "Tables %s each have an index %s. Add ON and the table's name:\n%s"
              .formatted(
                  matches.stream().map(found -> found.table().name()).collect(joining(" and ")),
                  name,
                  matches.stream()
                      .map(
                          found ->
                              statement.formatted(
                                  Identifiers.sql(found.name()),
                                  Identifiers.sql(found.table().name())))
                      .collect(joining("\n"))));
    }
    if (matches.isEmpty()) {
      List<String> known =
          catalog.tables().values().stream()
              .flatMap(table -> CatalogLookup.indexNames(table).stream())
              .toList();
      throw new KeywayException(
          SqlState.UNKNOWN_INDEX,
          "There is no index " + name + "." + Suggestions.suggest(name.text(), known));
    }
    return matches.get(0);
  }

  /** Reads one name as {@code table.index}, as metadata lists it under index_names=unique. */
  private static List<Match> qualified(Catalog catalog, Name name) {
    List<Match> found = new ArrayList<>();
    for (String table : catalog.tables().keySet()) {
      if (name.text().startsWith(table + ".")) {
        Name index = new Name(name.text().substring(table.length() + 1), true);
        found.addAll(in(List.of(requireNonNull(catalog.tables().get(table))), index));
      }
    }
    return found;
  }

  private static List<Match> in(Collection<Table> tables, Name name) {
    List<Match> found = new ArrayList<>();
    for (Table table : tables) {
      List<String> names = new ArrayList<>(CatalogLookup.indexNames(table));
      table.details().constraints(Constraint.Unique.class).forEach(each -> names.add(each.name()));
      String exact = name.among(names);
      if (exact != null) {
        found.add(new Match(table, exact));
      }
    }
    return found;
  }
}
