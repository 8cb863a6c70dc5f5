package io.keyway.planner.session.ddl;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.View;
import io.keyway.planner.api.ResultColumn;
import io.keyway.planner.run.plan.Planner;
import io.keyway.planner.sql.ast.Definition;
import io.keyway.planner.sql.ast.Name;
import io.keyway.planner.sql.bind.Binder;
import io.keyway.planner.sql.parse.Identifiers;
import io.keyway.planner.sql.parse.Parser;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.apache.calcite.util.Util;

/** Turns CREATE VIEW into what the catalog stores. */
final class ViewDefinitions {
  private ViewDefinitions() {}

  /** Defines a view. A {@code *} is expanded, so that a later ADD COLUMN does not widen it. */
  static View define(String name, Definition.CreateView create, Planner planner) {
    Binder.Query query = planner.check(Parser.query(create.sql()));
    planner.requireNoExplain("A view");
    List<String> labels =
        create.columns().isEmpty()
            ? Lists.transform(query.columns(), ResultColumn::label)
            : Lists.transform(create.columns(), Name::text);
    if (labels.size() != query.columns().size()) {
      throw new KeywayException(
          SqlState.COLUMN_COUNT,
          "View %s names %s columns, and its query gives %s."
              .formatted(name, labels.size(), query.columns().size()));
    }
    List<Column> columns = new ArrayList<>();
    StringJoiner list = new StringJoiner(", ");
    for (ResultColumn column : query.columns()) {
      String label = labels.get(columns.size());
      String inner = query.names().get(columns.size());
      list.add(
          Identifiers.sql(inner) + (inner.equals(label) ? "" : " AS " + Identifiers.sql(label)));
      columns.add(column(label, column));
    }
    boolean fixed = labels.equals(query.names()) && !create.sql().replace("(*)", "").contains("*");
    String from = "(%s) AS %s".formatted(create.sql(), Identifiers.sql(name));
    String sql = fixed ? create.sql() : "SELECT %s FROM %s".formatted(list, from);
    if (!Util.isDistinct(query.names())) {
      // Columns of one name can be told apart only by their positions.
      sql =
          "SELECT * FROM %s (%s)"
              .formatted(from, labels.stream().map(Identifiers::sql).collect(joining(", ")));
    }
    return new View(name, columns, sql, planner.uses());
  }

  static Column column(String label, ResultColumn result) {
    ColumnType type = requireNonNullElse(result.type(), ColumnType.of(ColumnType.Kind.JSON));
    return new Column(label, type, result.nullable(), null, false);
  }
}
