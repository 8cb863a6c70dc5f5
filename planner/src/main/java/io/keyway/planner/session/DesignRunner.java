package io.keyway.planner.session;

import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.store.Snapshot;
import io.keyway.planner.advice.Advisor;
import io.keyway.planner.advice.model.StatedWorkload;
import io.keyway.planner.api.Control;
import io.keyway.planner.api.Design;
import io.keyway.planner.api.DesignRequest;
import io.keyway.planner.api.Export;
import io.keyway.planner.run.expression.Environment;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.plan.Plan;
import io.keyway.planner.sql.parse.StatementShape;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Plans the statements of a {@link DesignRequest}, runs none, and hands them to the advisor. */
record DesignRunner(LocalSession session, PlanCache plans) {
  private static final int MOST_PATTERNS = 2000;

  Design run(@Nullable DesignRequest request, Control control) {
    Environment environment = session.environment(false);
    Function<Catalog, Export.Schema> schema =
        catalog -> ExportedSchema.of(catalog, environment.store(), List.of());
    if (request != null) {
      requireFew(request);
      // Planning may discover columns, and the snapshot must have them all.
      request.patterns().forEach(pattern -> at(pattern, () -> compile(pattern, session.catalog())));
    }
    try (Snapshot snapshot = session.snapshot()) {
      Execution execution = new Execution(environment, snapshot, control, new Object[0]);
      if (request == null) {
        return Advisor.design(execution, schema);
      }
      List<StatedWorkload.Planned> planned = new ArrayList<>();
      for (DesignRequest.Pattern pattern : request.patterns()) {
        control.check();
        at(pattern, () -> plan(pattern, execution)).ifPresent(planned::add);
      }
      return Advisor.design(request, planned, execution, schema);
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError | AssertionError e) {
      throw StatementErrors.of(e);
    }
  }

  private static void requireFew(DesignRequest request) {
    if (request.patterns().size() > MOST_PATTERNS) {
      throw new KeywayException(
          SqlState.LIMIT_EXCEEDED,
          "%s: A design takes at most %s statements. Keep one of each shape, with their rates added up."
              .formatted(request.patterns().get(MOST_PATTERNS).place(), MOST_PATTERNS));
    }
  }

  /** Nothing, for a statement that touches no stored table. */
  private Optional<StatedWorkload.Planned> plan(DesignRequest.Pattern pattern, Execution outer) {
    Plan plan = compile(pattern, outer.snapshot().catalog());
    Execution execution =
        plan.bind(
            List.of(),
            new StatementShape(pattern.sql()),
            outer.environment().with(pattern.settings()),
            outer.snapshot(),
            outer.control());
    return Optional.ofNullable(plan.outline())
        .map(
            outline ->
                new StatedWorkload.Planned(
                    pattern,
                    outline,
                    plan.knownReads(execution),
                    plan.readsNothing() ? plan.estimate(execution) : Double.NaN,
                    plan.addsInPlace()));
  }

  private Plan compile(DesignRequest.Pattern pattern, Catalog catalog) {
    Compiled compiled = plans.get(new StatementShape(pattern.sql()), catalog);
    if (compiled instanceof Compiled.Untyped untyped) {
      throw untyped.failure();
    }
    if (compiled instanceof Compiled.Planned planned) {
      return planned.plan();
    }
    throw new KeywayException(
        SqlState.INVALID_STATEMENT, "Only a query or a write is an access pattern. Remove it.");
  }

  private static <T> T at(DesignRequest.Pattern pattern, Supplier<T> work) {
    try {
      return work.get();
    } catch (KeywayException e) {
      throw new KeywayException(e.state(), pattern.place() + ": " + e.getMessage(), e);
    }
  }
}
