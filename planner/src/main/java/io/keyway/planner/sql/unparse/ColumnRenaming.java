package io.keyway.planner.sql.unparse;

import com.google.common.collect.Lists;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.Table;
import io.keyway.planner.sql.ast.Name;
import io.keyway.planner.sql.ast.Source;
import io.keyway.planner.sql.parse.Identifiers;
import io.keyway.planner.sql.parse.Parser;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.jspecify.annotations.Nullable;

/** Renames a column in the text of an expression over one table, and leaves the rest as typed. */
public final class ColumnRenaming {
  private static final String BEFORE = "SELECT (";

  private ColumnRenaming() {}

  public static String in(String expression, Table table, String column, String to) {
    Source source = new Source(BEFORE + expression + "\n)");
    List<String> columns = Lists.transform(table.columns(), Column::name);
    NavigableMap<Integer, Integer> places = new TreeMap<>();
    Parser.query(source.sql())
        .accept(
            new SqlBasicVisitor<@Nullable Void>() {
              @Override
              public @Nullable Void visit(SqlIdentifier id) {
                int part = id.names.size() > 1 && Name.of(id, 0).matches(table.name()) ? 1 : 0;
                if (column.equals(Name.of(id, part).among(columns))) {
                  SqlParserPos pos = id.getComponentParserPosition(part);
                  places.put(
                      source.start(pos) - BEFORE.length(), source.end(pos) - BEFORE.length());
                }
                return null;
              }
            });
    StringBuilder renamed = new StringBuilder(expression);
    places
        .descendingMap()
        .forEach((start, end) -> renamed.replace(start, end, Identifiers.sql(to)));
    return renamed.toString();
  }
}
