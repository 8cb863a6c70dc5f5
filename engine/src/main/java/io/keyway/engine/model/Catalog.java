package io.keyway.engine.model;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every table, view and sequence at one moment, by exact name.
 *
 * @param version grows with every change, an index becoming ACTIVE included
 * @param nextId the id that the next table or index gets
 */
public record Catalog(
    long version,
    int nextId,
    Map<String, Table> tables,
    Map<String, View> views,
    Map<String, Sequence> sequences) {
  public static final Catalog EMPTY = new Catalog(0, 1, Map.of(), Map.of(), Map.of());

  public Catalog withTables(Map<String, Table> others) {
    return new Catalog(version, nextId, others, views, sequences);
  }

  /** The named sequences, and those of the tables' identity columns. */
  public Set<Sequence> allSequences() {
    Set<Sequence> all = new HashSet<>(sequences.values());
    tables.values().forEach(table -> all.addAll(table.details().sequences()));
    return all;
  }

  /** The tables that have a foreign key to this one. It looks at every table. */
  public List<Table> referrers(String table) {
    return tables.values().stream().filter(other -> other.details().refersTo(table)).toList();
  }

  /** The table, or null if there is none or its definition has yet to be fetched. */
  public @Nullable Table atHand(String name) {
    return tables instanceof LazyTables lazy && !lazy.isFetched(name) ? null : tables.get(name);
  }

  /**
   * The table, or null if there is none. A lazy map may list a name whose table has been dropped,
   * or was never made; it then stops listing it.
   */
  public @Nullable Table find(String name) {
    try {
      return tables.get(name);
    } catch (KeywayException e) {
      if (e.state() != SqlState.UNKNOWN_TABLE) {
        throw e;
      }
      return null;
    }
  }

  /**
   * Every name that a constraint of this table may have, the primary key's first. It fetches no
   * definition.
   */
  public List<String> constraintNames(String name) {
    Table table = atHand(name);
    List<Constraint> declared =
        table != null
            ? table.details().constraints()
            : tables instanceof LazyTables lazy ? lazy.declaredConstraints(name) : List.of();
    return Stream.concat(
            Stream.of(Wording.primaryKey(name)),
            declared.stream()
                .sorted(Comparator.comparing(each -> !(each instanceof Constraint.PrimaryKey)))
                .map(Constraint::name))
        .distinct()
        .toList();
  }

  /** A copy with all views but only these tables, so that checking a change fetches no others. */
  public Catalog only(Collection<String> names) {
    Map<String, Table> kept = new TreeMap<>();
    for (String name : names) {
      Table table = find(name);
      if (table != null) {
        kept.put(name, table);
      }
    }
    return withTables(kept);
  }
}
