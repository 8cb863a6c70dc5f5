package io.keyway.engine.model;

import java.util.AbstractMap;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A catalog's tables, whose names are known but whose definitions are fetched on first use. */
public abstract class LazyTables extends AbstractMap<String, Table> {
  public abstract boolean isFetched(String table);

  protected abstract Set<String> names();

  /** Fetches every definition that can be had. */
  protected abstract Map<String, Table> all();

  @Override
  public boolean containsKey(@Nullable Object name) {
    return name instanceof String exact && names().contains(exact);
  }

  @Override
  public Set<String> keySet() {
    return Collections.unmodifiableSet(names());
  }

  @Override
  public int size() {
    return names().size();
  }

  @Override
  public Collection<Table> values() {
    return all().values();
  }

  @Override
  public Set<Map.Entry<String, Table>> entrySet() {
    return all().entrySet();
  }

  /** The constraints that a table was declared with, known without fetching its definition. */
  public abstract List<Constraint> declaredConstraints(String table);
}
