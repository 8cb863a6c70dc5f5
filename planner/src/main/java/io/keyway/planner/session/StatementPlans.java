package io.keyway.planner.session;

import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.KeywayException;
import io.keyway.planner.api.ResultColumn;
import io.keyway.planner.run.plan.Plan;
import io.keyway.planner.sql.function.Type;
import io.keyway.planner.sql.parse.StatementShape;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The plans of one prepared statement: the general plan, and the latest one that was made for
 * particular parameter types.
 */
final class StatementPlans {
  private record Typed(List<Type> types, Plan plan) {}

  private final PlanCache cache;
  private final StatementShape shape;
  private volatile Compiled general;
  private volatile @Nullable Typed last;

  /** {@code general} is a {@link Compiled.Planned} or a {@link Compiled.Untyped}. */
  StatementPlans(PlanCache cache, StatementShape shape, Compiled general) {
    this.cache = cache;
    this.shape = shape;
    this.general = general;
  }

  List<ResultColumn> columns(Catalog catalog) {
    return columnsOf(general(catalog));
  }

  private static List<ResultColumn> columnsOf(Compiled current) {
    return current instanceof Compiled.Planned planned
        ? planned.plan().columns()
        : ((Compiled.Untyped) current).columns();
  }

  /** Whether the statement gives rows, which no change of schema alters. */
  boolean hasColumns() {
    return !columnsOf(general).isEmpty();
  }

  /** The type of each {@code ?}; null where any will do. */
  List<@Nullable ColumnType> parameters() {
    return general instanceof Compiled.Planned planned
        ? planned.plan().parameters().types()
        : Arrays.asList(new ColumnType[shape.parameters()]);
  }

  List<String> warnings() {
    return general instanceof Compiled.Planned planned ? planned.warnings() : List.of();
  }

  /** Whether it is known to read no table. */
  boolean readsNothing() {
    return general instanceof Compiled.Planned planned && planned.plan().readsNothing();
  }

  Plan planFor(Catalog catalog, List<@Nullable Object> values) {
    Compiled current = general(catalog);
    if (current instanceof Compiled.Planned planned) {
      List<Type> types = planned.plan().parameters().typesFor(values);
      return types.isEmpty() ? planned.plan() : typed(types, catalog);
    }
    if (values.size() < shape.parameters()) {
      KeywayException failure = ((Compiled.Untyped) current).failure();
      throw new KeywayException(failure.state(), String.valueOf(failure.getMessage()), failure);
    }
    return typed(values.stream().map(Type::ofValue).toList(), catalog);
  }

  private Plan typed(List<Type> types, Catalog catalog) {
    Typed typed = last;
    if (typed == null || !typed.types().equals(types) || !typed.plan().suits(catalog)) {
      typed = new Typed(types, ((Compiled.Planned) cache.get(shape, types, catalog)).plan());
      last = typed;
    }
    return typed.plan();
  }

  private Compiled general(Catalog catalog) {
    Compiled current = general;
    boolean suits =
        current instanceof Compiled.Planned planned
            ? planned.plan().suits(catalog)
            : ((Compiled.Untyped) current).catalogVersion() == catalog.version();
    if (!suits) {
      current = cache.get(shape, catalog);
      general = current;
    }
    return current;
  }
}
