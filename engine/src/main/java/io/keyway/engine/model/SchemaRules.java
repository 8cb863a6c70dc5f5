package io.keyway.engine.model;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What each schema change does to a catalog, and when it is refused. Every store applies these. */
public final class SchemaRules {
  private final Map<String, Table> tables;
  private final Map<String, View> views;
  private final long version;

  /** Copied only to be changed, since reading them may take a request. */
  private Map<String, Sequence> sequences;

  private int nextId;

  private SchemaRules(Catalog catalog) {
    tables = new TreeMap<>(catalog.tables());
    views = new TreeMap<>(catalog.views());
    sequences = catalog.sequences();
    version = catalog.version() + 1;
    nextId = catalog.nextId();
  }

  /** The catalog after a change. Changes to the items themselves are the store's to make. */
  public static Catalog apply(Catalog catalog, SchemaChange change) {
    SchemaRules rules = new SchemaRules(catalog);
    rules.change(change);
    return rules.catalog();
  }

  /** The catalog once a GSI's backfill has ended. */
  public static Catalog activate(Catalog catalog, String tableName, String indexName) {
    SchemaRules rules = new SchemaRules(catalog);
    Table table = rules.table(tableName);
    Index index = index(table, indexName);
    rules.put(replacing(table, index.with(index.id(), Index.State.ACTIVE)));
    return rules.catalog();
  }

  private Catalog catalog() {
    return new Catalog(
        version,
        nextId,
        Collections.unmodifiableMap(tables),
        Collections.unmodifiableMap(views),
        sequences);
  }

  private void change(SchemaChange change) {
    if (change instanceof SchemaChange.CreateTable c) {
      createTable(c.table());
    } else if (change instanceof SchemaChange.DropTable c) {
      dropReaders("table", table(c.table()).name(), c.cascade());
      tables.remove(c.table());
    } else if (change instanceof SchemaChange.TruncateTable c) {
      put(table(c.table()));
    } else if (change instanceof SchemaChange.RenameTable c) {
      renameTable(table(c.table()), c.to());
    } else if (change instanceof SchemaChange.AlterTable c) {
      c.steps()
          .forEach(step -> put(new StepRules(table(c.table()), readers(c.table())).after(step)));
    } else if (change instanceof SchemaChange.SetThroughput c) {
      setThroughput(table(c.table()), c.index(), c.throughput());
    } else if (change instanceof SchemaChange.SetTtl c) {
      Table table = table(c.table());
      put(
          new Table(
              table.columns(), table.primary(), table.indexes(), c.attribute(), table.details()));
    } else if (change instanceof SchemaChange.CreateIndex c) {
      createIndex(table(c.table()), c.index());
    } else if (change instanceof SchemaChange.DropIndex c) {
      dropIndex(table(c.table()), c.index());
    } else if (change instanceof SchemaChange.SetKeysTogether c) {
      Table table = table(c.table());
      put(replacing(table, index(table, c.index()).withKeysTogether(c.together())));
    } else if (change instanceof SchemaChange.CreateSequence c) {
      putSequence(c.sequence().name(), c.sequence(), c.replace());
    } else if (change instanceof SchemaChange.DropSequence c) {
      putSequence(c.sequence(), null, true);
    } else if (change instanceof SchemaChange.CreateView c) {
      createView(c.view(), c.replace());
    } else {
      SchemaChange.DropView c = (SchemaChange.DropView) change;
      dropView(c.view(), c.cascade());
    }
  }

  private void createTable(Table table) {
    requireFree(table.name());
    Index primary = table.primary().with(nextId++, Index.State.ACTIVE);
    List<Column> columns =
        table.columns().stream().map(c -> primary.isKey(c.name()) ? c.notNull() : c).toList();
    List<Index> indexes = new ArrayList<>();
    for (Index index : table.indexes()) {
      indexes.add(billedLike(primary, index.with(nextId++, Index.State.ACTIVE)));
    }
    put(new Table(columns, primary, List.copyOf(indexes), table.ttl(), table.details()));
  }

  private void renameTable(Table table, String to) {
    requireFree(to);
    List<View> readers = readers(table.name());
    if (!readers.isEmpty()) {
      throw new KeywayException(
          SqlState.STILL_USED,
          "Cannot rename table %s: view %s reads it. Drop the view first, and create it again after."
              .formatted(table.name(), readers.get(0).name()));
    }
    tables.remove(table.name());
    put(
        new Table(
            table.columns(),
            table.primary().named(to),
            table.indexes(),
            table.ttl(),
            table.details()));
  }

  /** Adds, replaces or, given null, drops a sequence. */
  private void putSequence(String name, @Nullable Sequence sequence, boolean mustExist) {
    TableRules.checkName("sequence", name);
    if (sequences.containsKey(name) != mustExist) {
      throw mustExist
          ? new KeywayException(SqlState.UNKNOWN_TABLE, "There is no sequence " + name + ".")
          : new KeywayException(
              SqlState.TABLE_EXISTS,
              "Sequence %s already exists. Drop it first, or choose another name.".formatted(name));
    }
    Map<String, Sequence> changed = new TreeMap<>(sequences);
    changed.compute(name, (same, old) -> sequence);
    sequences = Collections.unmodifiableMap(changed);
  }

  private void setThroughput(Table table, @Nullable String name, @Nullable Throughput throughput) {
    if (name != null) {
      put(replacing(table, index(table, name).with(throughput)));
      return;
    }
    Index primary = table.primary().with(throughput);
    List<Index> indexes =
        table.indexes().stream()
            .map(index -> throughput == null ? index.with(null) : billedLike(primary, index))
            .toList();
    put(new Table(table.columns(), primary, indexes, table.ttl(), table.details()));
  }

  /** A GSI of a provisioned table that states no capacity starts with the table's figures. */
  private static Index billedLike(Index primary, Index index) {
    return index.kind() == Index.Kind.GSI && index.throughput() == null
        ? index.with(primary.throughput())
        : index;
  }

  private void createIndex(Table table, Index index) {
    if (index.kind() == Index.Kind.LSI) {
      throw new KeywayException(
          SqlState.INVALID_STATEMENT,
          "Cannot add local index %s to %s: local indexes exist only from CREATE TABLE.\n"
                  .formatted(index.name(), table.name())
              + "A global index serves the same reads: "
              + Wording.globalIndexDdl(table, index));
    }
    Index added = billedLike(table.primary(), index.with(nextId++, Index.State.BACKFILLING));
    put(table.withIndexes(plus(table.indexes(), added)));
  }

  private void dropIndex(Table table, String name) {
    Index index = index(table, name);
    if (index.kind() == Index.Kind.LSI) {
      throw new KeywayException(
          SqlState.INVALID_STATEMENT,
          "Cannot drop local index %s of %s: a local index lasts as long as its table.\n"
                  .formatted(name, table.name())
              + "Recreate the table without it. A global index serves the same reads, and can be"
              + " dropped: "
              + Wording.globalIndexDdl(table, index));
    }
    put(table.withIndexes(table.indexes().stream().filter(i -> i.id() != index.id()).toList()));
  }

  private void createView(View view, boolean replace) {
    TableRules.checkName("view", view.name());
    if (!(replace && views.containsKey(view.name()))) {
      requireFree(view.name());
    }
    TableRules.checkColumns("View " + view.name(), view.columns());
    Set<String> dependents = withReaders(view.name());
    for (String used : view.uses()) {
      if (dependents.contains(used)) {
        throw new KeywayException(
            SqlState.INVALID_STATEMENT,
            "View %s would read itself, through %s.".formatted(view.name(), used));
      }
      if (!tables.containsKey(used) && !views.containsKey(used)) {
        throw new KeywayException(
            SqlState.UNKNOWN_TABLE,
            "View %s reads %s, which does not exist.".formatted(view.name(), used));
      }
    }
    views.put(view.name(), view);
  }

  private void dropView(String name, boolean cascade) {
    if (!views.containsKey(name)) {
      throw new KeywayException(
          SqlState.UNKNOWN_TABLE,
          tables.containsKey(name)
              ? name + " is a table, not a view. Use DROP TABLE."
              : "There is no view " + name + ".");
    }
    dropReaders("view", name, cascade);
    views.remove(name);
  }

  private void dropReaders(String kind, String name, boolean cascade) {
    List<View> readers = readers(name);
    if (!cascade && !readers.isEmpty()) {
      throw new KeywayException(
          SqlState.STILL_USED,
          "Cannot drop %s %s: view %s reads it. Drop that view first, or add CASCADE."
              .formatted(kind, name, readers.get(0).name()));
    }
    views.keySet().removeAll(withReaders(name));
  }

  private List<View> readers(String name) {
    return views.values().stream().filter(view -> view.uses().contains(name)).toList();
  }

  /** The name, and every view that reads it directly or through others. */
  private Set<String> withReaders(String name) {
    Set<String> found = new HashSet<>();
    Deque<String> pending = new ArrayDeque<>(List.of(name));
    while (!pending.isEmpty()) {
      String next = pending.remove();
      if (found.add(next)) {
        readers(next).forEach(view -> pending.add(view.name()));
      }
    }
    return found;
  }

  private void requireFree(String name) {
    if (tables.containsKey(name) || views.containsKey(name)) {
      throw new KeywayException(
          SqlState.TABLE_EXISTS,
          "%s %s already exists. Drop it first, or choose another name."
              .formatted(tables.containsKey(name) ? "Table" : "View", name));
    }
  }

  private void put(Table table) {
    TableRules.check(table);
    tables.put(table.name(), table);
  }

  private Table table(String name) {
    Table table = tables.get(name);
    if (table == null) {
      throw new KeywayException(
          SqlState.UNKNOWN_TABLE,
          views.containsKey(name)
              ? name + " is a view, not a table."
              : "There is no table " + name + ".");
    }
    return table;
  }

  private static Index index(Table table, String name) {
    Index index = table.index(name);
    if (index == null) {
      throw new KeywayException(
          SqlState.UNKNOWN_INDEX, "Table " + table.name() + " has no index " + name + ".");
    }
    return index;
  }

  private static Table replacing(Table table, Index index) {
    return table.withIndexes(
        table.indexes().stream().map(old -> old.id() == index.id() ? index : old).toList());
  }

  private static <T> List<T> plus(List<T> list, T element) {
    return Stream.concat(list.stream(), Stream.of(element)).toList();
  }
}
