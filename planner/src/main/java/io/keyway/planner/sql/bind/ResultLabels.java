package io.keyway.planner.sql.bind;

import com.google.common.base.CharMatcher;
import io.keyway.engine.model.Column;
import io.keyway.planner.api.ResultColumn;
import io.keyway.planner.sql.ast.Source;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/** Describes a query's columns as users expect them, where Calcite says EXPR$0 or ID0. */
final class ResultLabels {
  private static final int MAX_LENGTH = 120;

  private final Source source;
  private final NameMatcher names;
  private final Relations relations;
  private final List<SqlNode> items;

  ResultLabels(Source source, SqlNode query, NameMatcher names, Relations relations) {
    this.source = source;
    this.names = names;
    this.relations = relations;
    this.items = selectList(query);
  }

  List<ResultColumn> columns(RelDataType row, List<@Nullable List<String>> origins) {
    List<ResultColumn> columns = new ArrayList<>();
    Iterator<SqlNode> unnamed =
        items.stream().filter(item -> SqlValidatorUtil.alias(item) == null).iterator();
    for (RelDataTypeField field : row.getFieldList()) {
      String label = field.getName();
      RelDataType type = Types.requireStorable(field.getType());
      List<String> origin = origins.get(field.getIndex());
      Relation relation =
          origin == null ? null : relations.at(origin.subList(0, origin.size() - 1));
      if (origin != null && relation != null) {
        columns.add(stored(label, type, relation, origin.get(origin.size() - 1)));
        continue;
      }
      if (SqlUtil.isGeneratedAlias(label) && unnamed.hasNext()) {
        label = text(unnamed.next(), label);
      }
      columns.add(new ResultColumn(label, Types.columnType(type), type.isNullable(), null));
    }
    return columns;
  }

  private ResultColumn stored(String label, RelDataType type, Relation relation, String name) {
    Column column =
        relation.columns().stream().filter(c -> c.name().equals(name)).findFirst().orElseThrow();
    boolean ownName =
        !names.isAlias(label)
            && label.regionMatches(true, 0, name, 0, name.length())
            && label.substring(name.length()).chars().allMatch(Character::isDigit);
    return new ResultColumn(
        ownName ? name : label,
        column.type(),
        type.isNullable(),
        relation.schema().isEmpty()
            ? null
            : new ResultColumn.Origin(
                relation.schema(), relation.name(), name, relation.isIdentity(name)));
  }

  private String text(SqlNode item, String fallback) {
    String text = source.text(item.getParserPosition()).replaceAll("\\s+", " ");
    // The parser leaves a subquery's brackets out of its position.
    boolean whole = CharMatcher.is('(').countIn(text) == CharMatcher.is(')').countIn(text);
    boolean query = item.getKind() == SqlKind.SCALAR_QUERY || item.isA(SqlKind.QUERY);
    return text.isEmpty() || text.length() > MAX_LENGTH || query || !whole ? fallback : text;
  }

  private static List<SqlNode> selectList(SqlNode query) {
    if (query instanceof SqlSelect select) {
      return List.copyOf(select.getSelectList());
    }
    if (query instanceof SqlWith with) {
      return selectList(with.body);
    }
    return query.isA(SqlKind.SET_QUERY) || query instanceof SqlOrderBy
        ? selectList(((SqlCall) query).operand(0))
        : List.of();
  }
}
