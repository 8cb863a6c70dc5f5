package io.keyway.driver.copy;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Constraint;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.Limits;
import io.keyway.engine.model.SchemaChange;
import io.keyway.engine.model.Sequence;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.View;
import io.keyway.engine.store.Capability;
import io.keyway.engine.store.Snapshot;
import io.keyway.engine.store.Store;
import io.keyway.engine.store.WriteOptions;
import io.keyway.planner.api.Control;
import io.keyway.planner.api.Suggestions;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Copies tables, views and sequences between stores. It makes all its checks before it creates
 * anything.
 */
public final class DatabaseCopy {
  /**
   * How to copy.
   *
   * @param overwrite whether a table that exists takes the items, in place of those with their keys
   */
  public record Options(
      boolean overwrite,
      boolean schemaOnly,
      CapacityLimiter reads,
      CapacityLimiter writes,
      WriteOptions writeOptions) {}

  /** Is told of each table and each view once it has been copied. */
  public interface Listener {
    void table(String name, long items);

    void view(String name);
  }

  private final Store from;
  private final Store to;
  private final Options options;
  private final Control control;

  public DatabaseCopy(Store from, Store to, Options options, Control control) {
    this.from = from;
    this.to = to;
    this.options = options;
    this.control = control;
  }

  /** Copies the named tables and views or, with no names, all of them. */
  public void run(List<String> names, Listener listener) {
    try (Snapshot source = from.snapshot()) {
      Catalog catalog = source.catalog();
      Set<String> all =
          Sets.union(
              Sets.union(catalog.tables().keySet(), catalog.views().keySet()),
              catalog.sequences().keySet());
      Set<String> wanted =
          new LinkedHashSet<>(
              names.isEmpty() ? all : Lists.transform(names, name -> exact(name, all)));
      List<Table> tables =
          wanted.stream()
              .map(name -> names.isEmpty() ? catalog.find(name) : catalog.tables().get(name))
              .filter(Objects::nonNull)
              .toList();
      Map<String, View> views = new LinkedHashMap<>();
      wanted.forEach(name -> addView(name, catalog, wanted, views));
      tables.forEach(this::check);
      views.values().forEach(view -> check(view, wanted));
      for (Sequence sequence : catalog.sequences().values()) {
        if (wanted.contains(sequence.name())
            || tables.stream().anyMatch(table -> table.defaultsMention(sequence.name()))) {
          copy(sequence);
        }
      }
      for (Table table : tables) {
        listener.table(
            table.name(), new TableCopy(from, source, table, to, options, control).run());
      }
      for (View view : views.values()) {
        to.apply(new SchemaChange.CreateView(view, options.overwrite()));
        listener.view(view.name());
      }
    }
  }

  /** The copy goes on where the original has got to. One that exists is never moved back. */
  private void copy(Sequence sequence) {
    Sequence existing = to.catalog().sequences().get(sequence.name());
    long taken = Math.min(from.sequences().taken(sequence), sequence.length());
    if (existing == null) {
      to.apply(new SchemaChange.CreateSequence(from.sequences().resumed(sequence), false));
    } else if (taken > 0) {
      to.sequences().pass(existing, sequence.valueAt(taken - 1));
    }
  }

  /** Adds a view after the wanted views that it reads. */
  private static void addView(
      String name, Catalog catalog, Set<String> wanted, Map<String, View> views) {
    View view = catalog.views().get(name);
    if (view != null && wanted.contains(name) && !views.containsKey(name)) {
      view.uses().forEach(used -> addView(used, catalog, wanted, views));
      views.put(name, view);
    }
  }

  private static String exact(String name, Set<String> known) {
    List<String> matches =
        known.contains(name)
            ? List.of(name)
            : known.stream().filter(name::equalsIgnoreCase).toList();
    if (matches.size() != 1) {
      throw new KeywayException(
          SqlState.UNKNOWN_TABLE,
          "The source has no table or view %s.%s"
              .formatted(name, Suggestions.suggest(name, known)));
    }
    return matches.get(0);
  }

  private void check(Table table) {
    Catalog target = to.catalog();
    Table existing = target.find(table.name());
    requireRoom(table.name(), target.views().containsKey(table.name()), existing != null);
    if (existing != null && !key(existing).equals(key(table))) {
      throw new KeywayException(
          SqlState.INVALID_STATEMENT,
          "Table %s has the key %s in the source, and %s in the target. Drop the target's first."
              .formatted(table.name(), key(table), key(existing)));
    }
    for (Constraint.Check check :
        existing == null
            ? List.<Constraint.Check>of()
            : existing.details().constraints(Constraint.Check.class)) {
      if (table.details().constraints(Constraint.Check.class).stream()
          .noneMatch(own -> own.sql().equals(check.sql()))) {
        throw new KeywayException(
            SqlState.INVALID_STATEMENT,
            "The target's table %s has constraint %s, which the source's items may not pass. Drop it, and add it again after the copy."
                .formatted(table.name(), check.name()));
      }
    }
    for (Index index : table.allIndexes()) {
      if (existing == null
          && !to.has(Capability.ANY_NAME)
          && !Limits.isPortableName(index.name())) {
        throw new KeywayException(
            SqlState.INVALID_STATEMENT,
            "DynamoDB refuses the name %s, in table %s: it takes 3 to 255 letters, digits, dots, dashes and underscores. Nothing was copied."
                .formatted(index.name(), table.name()));
      }
    }
  }

  private void check(View view, Set<String> wanted) {
    Catalog target = to.catalog();
    requireRoom(
        view.name(),
        target.tables().containsKey(view.name()),
        target.views().containsKey(view.name()));
    for (String used : view.uses()) {
      if (!wanted.contains(used)
          && !target.tables().containsKey(used)
          && !target.views().containsKey(used)) {
        throw new KeywayException(
            SqlState.UNKNOWN_TABLE,
            "View %s reads %s, which the target lacks. Name that too."
                .formatted(view.name(), used));
      }
    }
  }

  private void requireRoom(String name, boolean otherKind, boolean sameKind) {
    if (otherKind || (sameKind && !options.overwrite())) {
      throw new KeywayException(
          SqlState.TABLE_EXISTS,
          "The target already has %s, so nothing was copied. Drop it%s."
              .formatted(name, otherKind ? "" : ", or add --overwrite to copy into it"));
    }
  }

  private static List<String> key(Table table) {
    return table.primary().key().stream()
        .map(name -> name + " " + requireNonNull(table.column(name)).type().kind().attributeType())
        .toList();
  }
}
