package io.keyway.planner.run.plan;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.planner.run.expression.Expression;
import io.keyway.planner.run.operator.Operator;
import io.keyway.planner.run.operator.ValuesOperator;
import io.keyway.planner.sql.ast.Name;
import io.keyway.planner.sql.ast.OverridingInsert;
import io.keyway.planner.sql.ast.PartiQl;
import io.keyway.planner.sql.bind.Binder;
import io.keyway.planner.sql.bind.CatalogLookup;
import io.keyway.planner.sql.bind.KeywayOperator;
import io.keyway.planner.sql.bind.Relation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlInsert;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Plans an INSERT or an UPSERT: the rows of its source, and how each becomes an item. */
final class InsertPlanner {
  /** Calcite's time for a select list grows with the square of its length. */
  private static final int VALUES_PER_SELECT = 100;

  record Planned(Operator source, TableChange change) {}

  private final Binder binder;
  private final OperatorBuilder operators;
  private final Table table;
  private final @Nullable Set<String> sampled;

  /**
   * {@code sampled} has the columns whose types are only a sample's guess; null for a declared
   * table.
   */
  InsertPlanner(
      Binder binder, OperatorBuilder operators, Table table, @Nullable Set<String> sampled) {
    this.binder = binder;
    this.operators = operators;
    this.table = table;
    this.sampled = sampled;
  }

  Planned plan(SqlInsert insert) {
    List<Column> given = given(insert);
    if (insert.getSource().getKind() != SqlKind.VALUES) {
      return fromQuery(insert, given);
    }
    List<SqlNode> rows = ((SqlCall) insert.getSource()).getOperandList();
    List<List<SqlNode>> cells = rows.stream().map(row -> ((SqlCall) row).getOperandList()).toList();
    Operator source = values(cells, given);
    cells.forEach(row -> requireAssignable(insert, row, given));
    return planned(
        insert,
        source,
        given.stream().map(AssignmentTarget::of).toList(),
        ItemAssembler.Copying.NONE);
  }

  private Planned fromQuery(SqlInsert insert, List<Column> given) {
    Binder.Query query = binder.stored(insert.getSource(), given);
    CopiedColumns copied = new CopiedColumns(table, sampled, query);
    List<Column> columns = insert.getTargetColumnList() == null ? copied.unlisted(given) : given;
    checkCount(query.columns().size(), columns);
    requireAssignable(insert, Collections.nCopies(columns.size(), insert.getSource()), columns);
    List<AssignmentTarget> targets = new ArrayList<>();
    for (Column column : columns) {
      targets.add(AssignmentTarget.of(column).from(query.columns().get(targets.size()).type()));
    }
    return planned(
        insert,
        operators.query(query.rel()),
        targets,
        new ItemAssembler.Copying(copied.keepingTypes(columns), copied.renamed(columns)));
  }

  private Planned planned(
      SqlInsert insert,
      Operator source,
      List<AssignmentTarget> targets,
      ItemAssembler.Copying copying) {
    return new Planned(source, change(insert, targets, copying));
  }

  /** The values of a MERGE's INSERT, each with its column. */
  SetClause assignments(SqlInsert insert, List<SqlNode> values) {
    List<Column> columns = given(insert);
    checkCount(values.size(), columns);
    requireAssignable(insert, values, columns);
    List<SqlNode> rewritten = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      AssignmentTarget.requireFits(values.get(i), columns.get(i));
      rewritten.add(binder.value(values.get(i), columns.get(i), table));
    }
    return new SetClause(columns.stream().map(AssignmentTarget::of).toList(), rewritten);
  }

  TableChange.Insert change(
      SqlInsert insert, List<AssignmentTarget> targets, ItemAssembler.Copying copying) {
    ItemAssembler items =
        new ItemAssembler(
            table,
            requireNonNullElse(sampled, Set.of()),
            targets,
            copying,
            defaults(Lists.transform(targets, AssignmentTarget::column)));
    return new TableChange.Insert(table, insert.isUpsert(), items);
  }

  private List<Column> given(SqlInsert insert) {
    if (PartiQl.givesItems(insert)) {
      return List.of(Relation.ITEM_JSON);
    }
    SqlNodeList named = insert.getTargetColumnList();
    if (named == null) {
      return table.columns().stream().filter(column -> !column.hidden()).toList();
    }
    Set<Column> columns = new LinkedHashSet<>();
    for (SqlNode node : named) {
      Name name = Name.last((SqlIdentifier) node);
      boolean whole =
          name.matches(Relation.ITEM_JSON.name())
              && name.among(Lists.transform(table.columns(), Column::name)) == null;
      if (!columns.add(whole ? Relation.ITEM_JSON : CatalogLookup.column(table, name))) {
        throw AssignmentTarget.givenTwice(node);
      }
    }
    return List.copyOf(columns);
  }

  private ItemAssembler.@Nullable Defaults defaults(List<Column> given) {
    List<Column> columns =
        table.columns().stream()
            .filter(
                c ->
                    (c.defaultSql() != null || table.details().identities().containsKey(c.name()))
                        && !given.contains(c))
            .toList();
    SqlNode byDefault = SqlStdOperatorTable.DEFAULT.createCall(SqlParserPos.ZERO);
    return columns.isEmpty()
        ? null
        : new ItemAssembler.Defaults(
            columns, values(List.of(Collections.nCopies(columns.size(), byDefault)), columns));
  }

  /** Literals and parameters skip Calcite. The other values share a few SELECTs. */
  private Operator values(List<List<SqlNode>> rows, List<Column> columns) {
    List<SqlNode> computed = new ArrayList<>();
    List<@Nullable RexNode> plain = new ArrayList<>();
    for (List<SqlNode> row : rows) {
      checkCount(row.size(), columns);
      for (int i = 0; i < row.size(); i++) {
        AssignmentTarget.requireFits(row.get(i), columns.get(i));
        SqlNode value = binder.value(row.get(i), columns.get(i), table);
        RexNode node = Binder.plain(value);
        plain.add(node);
        if (node == null) {
          computed.add(value);
        }
      }
    }
    List<Binder.Query> queries =
        Lists.partition(computed, VALUES_PER_SELECT).stream()
            .map(part -> binder.query(Binder.select(part, null, null)))
            .toList();
    List<Expression> cells = new ArrayList<>();
    int field = 0;
    for (RexNode node : plain) {
      Column column = columns.get(cells.size() % columns.size());
      if (node == null) {
        ColumnType type =
            queries.get(field / VALUES_PER_SELECT).columns().get(field % VALUES_PER_SELECT).type();
        cells.add(AssignmentTarget.typed(Expression.column(field++), type, column));
      } else {
        Expression value = operators.compiler().compile(node);
        cells.add(
            node instanceof RexCall call && call.getOperator() instanceof KeywayOperator.Cast cast
                ? AssignmentTarget.typed(value, cast.target(), column)
                : value);
      }
    }
    return new ValuesOperator(
        columns.isEmpty()
            ? List.of(List.of())
            : Lists.partition(cells, columns.size()).stream().map(List::copyOf).toList(),
        queries.stream().map(query -> operators.query(query.rel())).toList());
  }

  private void requireAssignable(SqlInsert insert, List<SqlNode> values, List<Column> columns) {
    for (int i = 0; i < values.size() && !(insert instanceof OverridingInsert); i++) {
      AssignmentTarget.requireAssignable(values.get(i), columns.get(i), table);
    }
  }

  private void checkCount(int values, List<Column> columns) {
    if (values != columns.size()) {
      throw new KeywayException(
          SqlState.COLUMN_COUNT,
          "The number of values, %s, is not the number of columns, %s: %s (%s)."
              .formatted(
                  values,
                  columns.size(),
                  table.name(),
                  columns.stream().map(Column::name).collect(joining(", "))));
    }
  }
}
