package io.keyway.planner.session;

import io.keyway.engine.model.KeywayException;
import io.keyway.planner.api.ResultColumn;
import io.keyway.planner.run.explain.Explanation;
import io.keyway.planner.run.plan.Plan;
import io.keyway.planner.sql.ast.Command;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement, compiled as far as is possible without its parameters' values. */
sealed interface Compiled {
  /** A query or a write; with {@code explanation}, its EXPLAIN; with {@code to}, its EXPORT. */
  record Planned(
      Plan plan,
      @Nullable Explanation explanation,
      Command.@Nullable Destination to,
      List<String> warnings)
      implements Compiled {
    Planned(Plan plan, @Nullable Explanation explanation, Command.@Nullable Destination to) {
      this(plan, explanation, to, List.of());
    }
  }

  /**
   * A query or a write that cannot be planned until its parameters' types are known, as {@code CASE
   * WHEN x THEN ? ELSE ? END} cannot.
   *
   * @param columns its result as far as that is known; none for a write without RETURNING
   * @param failure why it could not be planned
   */
  record Untyped(
      List<ResultColumn> columns,
      @Nullable Explanation explanation,
      boolean writes,
      KeywayException failure,
      long catalogVersion)
      implements Compiled {}

  /** Any other statement. It is checked when it runs. */
  record Other(Command command) implements Compiled {}
}
