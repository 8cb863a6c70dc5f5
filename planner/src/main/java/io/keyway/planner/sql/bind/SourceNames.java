package io.keyway.planner.sql.bind;

import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.planner.sql.ast.Name;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * The names in a MERGE's WHEN NOT MATCHED clause. It is bound over the join of source and target,
 * but sees only the source.
 */
public record SourceNames(Table target, SqlIdentifier targetAlias, SqlIdentifier sourceAlias) {
  /** Puts the source's name before each column that the target has too. */
  public SqlNode qualify(SqlNode expression) {
    return SqlTrees.eachName(expression, this::qualified);
  }

  private @Nullable SqlNode qualified(SqlIdentifier id) {
    Name first = Name.of(id, 0);
    if (!id.isSimple() && first.matches(sourceAlias.getSimple())) {
      return null;
    }
    if (!id.isSimple() && first.matches(targetAlias.getSimple())) {
      throw new KeywayException(
          SqlState.INVALID_STATEMENT,
          "WHEN NOT MATCHED cannot read %s, since the target has no row there. Read the source's columns."
              .formatted(id));
    }
    return target.columns().stream().anyMatch(column -> first.matches(column.name()))
        ? id.add(0, sourceAlias.getSimple(), sourceAlias.getParserPosition())
        : null;
  }
}
