package io.keyway.planner.sql.ast;

import org.apache.calcite.sql.SqlInsert;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** An INSERT with OVERRIDING SYSTEM VALUE, which may give values to any identity column. */
public final class OverridingInsert extends SqlInsert {
  public OverridingInsert(
      SqlParserPos pos, SqlNode table, SqlNode source, @Nullable SqlNodeList columns) {
    super(pos, SqlNodeList.EMPTY, table, source, columns);
  }
}
