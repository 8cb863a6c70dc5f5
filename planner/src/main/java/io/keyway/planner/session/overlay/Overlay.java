package io.keyway.planner.session.overlay;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Constraint;
import io.keyway.engine.model.LazyTables;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.View;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What a file declares, by exact names.
 *
 * @param file the file's name, for messages
 * @param views the file's own, which hide any stored table or view of the same name
 * @param retypedViews for a stored view, the same with the types that the declarations give it
 */
public record Overlay(
    String file,
    Map<String, TableOverlay> tables,
    Map<String, View> views,
    Map<View, View> retypedViews) {
  /**
   * The catalog with these declarations. It fetches no table's definition until that is asked for.
   */
  public Catalog applyTo(Catalog stored) {
    Map<String, View> all =
        new TreeMap<>(
            Maps.transformValues(stored.views(), view -> retypedViews.getOrDefault(view, view)));
    all.putAll(views);
    return new Catalog(
        stored.version(),
        stored.nextId(),
        new Tables(this, stored.tables()),
        Collections.unmodifiableMap(all),
        stored.sequences());
  }

  /** Whether the file declares this column. */
  boolean declares(String table, String column) {
    TableOverlay declared = tables.get(table);
    return declared != null && declared.columns().containsKey(column);
  }

  private static final class Tables extends LazyTables {
    private final Overlay overlay;
    private final Map<String, Table> stored;
    private final Set<String> names;
    private final Map<String, Table> applied = new ConcurrentHashMap<>();

    Tables(Overlay overlay, Map<String, Table> stored) {
      this.overlay = overlay;
      this.stored = stored;
      this.names = Sets.difference(stored.keySet(), overlay.views().keySet());
    }

    @Override
    public boolean isFetched(String table) {
      return !(stored instanceof LazyTables lazy) || lazy.isFetched(table);
    }

    @Override
    public @Nullable Table get(@Nullable Object name) {
      Table table = containsKey(name) ? stored.get(name) : null;
      return table == null ? null : declared(table);
    }

    @Override
    public List<Constraint> declaredConstraints(String table) {
      return stored instanceof LazyTables lazy ? lazy.declaredConstraints(table) : List.of();
    }

    @Override
    protected Set<String> names() {
      return names;
    }

    @Override
    protected Map<String, Table> all() {
      Map<String, Table> all = new TreeMap<>();
      stored.values().stream()
          .filter(table -> names.contains(table.name()))
          .forEach(table -> all.put(table.name(), declared(table)));
      return Collections.unmodifiableMap(all);
    }

    private Table declared(Table table) {
      TableOverlay declared = overlay.tables().get(table.name());
      return declared == null
          ? table
          : applied.computeIfAbsent(table.name(), name -> declared.applyTo(table));
    }
  }
}
