package io.keyway.planner.run.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.keyway.engine.model.Column;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.Value;
import io.keyway.planner.rules.pushdown.PushDownRules;
import io.keyway.planner.rules.pushdown.ReadRel;
import io.keyway.planner.run.operator.CompiledExpressions;
import io.keyway.planner.run.operator.ConflictOperator;
import io.keyway.planner.run.operator.MergeClause;
import io.keyway.planner.run.operator.MergeOperator;
import io.keyway.planner.run.operator.Operator;
import io.keyway.planner.sql.ast.Command;
import io.keyway.planner.sql.ast.Name;
import io.keyway.planner.sql.bind.Binder;
import io.keyway.planner.sql.bind.Relation;
import io.keyway.planner.sql.bind.RexNodes;
import io.keyway.planner.sql.bind.SourceNames;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlInsert;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlTableRef;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Plans MERGE and ON CONFLICT. All their conditions and values are bound as one select list over a
 * join, and then compiled apart, so that each is evaluated only for the rows that reach it.
 */
final class MergePlanner {
  private static final SqlParserPos POS = SqlParserPos.ZERO;
  private static final SetClause NO_VALUES = new SetClause(List.of(), List.of());
  private static final Column CONDITION =
      Column.of("condition", ColumnType.of(ColumnType.Kind.BOOLEAN));

  /**
   * A clause's place in the select list: its condition, if any, and from {@code first} its values.
   */
  private record Listed(boolean conditional, int first, SetClause set) {}

  private final Binder binder;
  private final OperatorBuilder operators;
  private final Table table;
  private final InsertPlanner inserts;

  /** The select list. It starts with the target's stored item. */
  private final List<SqlNode> list = new ArrayList<>();

  MergePlanner(Binder binder, OperatorBuilder operators, Table table, InsertPlanner inserts) {
    this.binder = binder;
    this.operators = operators;
    this.table = table;
    this.inserts = inserts;
  }

  InsertPlanner.Planned plan(Command.Merge merge) {
    requireReachable(merge.clauses());
    SqlIdentifier alias = declareTarget(merge.table(), merge.alias());
    SqlIdentifier sourceAlias = nameOf(merge.source());
    binder.declare(sourceAlias);
    SourceNames sourceNames = new SourceNames(table, alias, sourceAlias);
    List<Listed> listed =
        merge.clauses().stream().map(when -> list(when, alias, sourceNames)).toList();
    boolean keepsUnmatched = merge.clauses().stream().anyMatch(when -> !when.matched());
    SqlNode source =
        merge.source().getKind() == SqlKind.AS ? merge.source() : as(merge.source(), sourceAlias);
    Binder.Query query =
        bind(
            source,
            keepsUnmatched ? JoinType.LEFT : JoinType.INNER,
            as(merge.table(), alias),
            merge.on());
    Project select = (Project) query.rel();

    List<TableChange> actions = new ArrayList<>();
    List<MergeClause> clauses = new ArrayList<>();
    int itemField = RexNodes.field(select.getProjects().get(0));
    ImmutableBitSet needed = ImmutableBitSet.of(itemField);
    for (Command.When when : merge.clauses()) {
      Listed place = listed.get(clauses.size());
      TableChange action = action(when, place.set().typed(query, place.first()));
      MergeClause clause =
          compile(
              when.matched(), place, select, action == null ? MergeClause.NOTHING : actions.size());
      clauses.add(clause);
      needed = needed.union(clause.reads());
      if (action != null) {
        actions.add(action);
      }
    }
    Operator rows =
        new MergeOperator(operators.query(select.getInput(), needed), table, itemField, clauses);
    return new InsertPlanner.Planned(
        rows, change(new MergeActions(table, actions, null, false, newSlot())));
  }

  InsertPlanner.Planned plan(Command.OnConflict conflict) {
    List<List<String>> keys = ConflictKeys.of(conflict, table);
    InsertPlanner.Planned insert = inserts.plan(conflict.insert());
    SqlIdentifier name = (SqlIdentifier) conflict.insert().getTargetTable();
    SqlIdentifier alias = declareTarget(name, conflict.alias());
    SqlIdentifier excluded = new SqlIdentifier("excluded", POS);
    binder.declare(excluded);
    Listed place = list(conflict.where(), set(conflict.assignments(), alias));
    Binder.Query query =
        bind(
            as(name, alias),
            JoinType.INNER,
            as(name, excluded),
            SqlLiteral.createBoolean(true, POS));
    Project select = (Project) query.rel();
    RelNode stored = select.getInput().getInput(0);

    List<TableChange> actions = new ArrayList<>(List.of(insert.change()));
    ConflictOperator.Update onConflict = null;
    List<AssignmentTarget> targets = place.set().typed(query, place.first());
    if (!targets.isEmpty()) {
      onConflict =
          new ConflictOperator.Update(
              compile(true, place, select, actions.size()),
              read(stored).relation(),
              read(select.getInput().getInput(1)).relation(),
              row -> updated(row, targets));
      actions.add(update(targets));
    }
    List<ConflictOperator.Arbiter> arbiters =
        keys.stream().map(key -> arbiter(key, read(stored))).toList();
    ItemAssembler items = ((TableChange.Insert) insert.change()).items();
    boolean checksAll = ConflictKeys.leaveNoDuplicate(keys, targets, table);
    return new InsertPlanner.Planned(
        new ConflictOperator(insert.source(), items::item, table, arbiters, onConflict),
        change(new MergeActions(table, actions, insert.source(), checksAll, newSlot())));
  }

  private TableChange change(MergeActions actions) {
    return new TableChange.Merge(table, actions);
  }

  private int newSlot() {
    return operators.compiler().slots().newSlot();
  }

  private SqlIdentifier declareTarget(SqlIdentifier name, @Nullable SqlIdentifier given) {
    SqlIdentifier alias = requireNonNullElse(given, name.getComponent(name.names.size() - 1));
    binder.declare(alias);
    list.add(alias.plus(Relation.ITEM.name(), POS));
    return alias;
  }

  /** The name by which the clauses know a MERGE's source. */
  private static SqlIdentifier nameOf(SqlNode source) {
    if (source instanceof SqlJoin) {
      throw new KeywayException(
          SqlState.NOT_SUPPORTED,
          "The source of a MERGE cannot be a bare join. Write USING (SELECT ... FROM a JOIN b ON ...) AS s.");
    }
    if (source instanceof SqlTableRef hinted) {
      return nameOf(hinted.operand(0));
    }
    if (source instanceof SqlIdentifier name) {
      return name.getComponent(name.names.size() - 1);
    }
    return source.getKind() == SqlKind.AS
        ? ((SqlCall) source).operand(1)
        : new SqlIdentifier("the source", POS);
  }

  private static void requireReachable(List<Command.When> clauses) {
    Set<Boolean> settled = new HashSet<>();
    for (Command.When when : clauses) {
      if (settled.contains(when.matched())) {
        throw new KeywayException(
            SqlState.SYNTAX,
            "A WHEN %sMATCHED clause follows one with no AND, so no row can reach it. Put that one last."
                .formatted(when.matched() ? "" : "NOT "));
      }
      if (when.condition() == null) {
        settled.add(when.matched());
      }
    }
  }

  private Listed list(Command.When when, SqlIdentifier alias, SourceNames source) {
    SqlNode condition = when.condition();
    if (when.matched()) {
      return list(condition, set(when.assignments(), alias));
    }
    SqlInsert insert = when.insert();
    return list(
        condition == null ? null : source.qualify(condition),
        insert == null
            ? NO_VALUES
            : inserts.assignments(insert, (SqlNodeList) source.qualify(insert.getSource())));
  }

  private Listed list(@Nullable SqlNode condition, SetClause set) {
    if (condition != null) {
      list.add(
          binder.value(
              SqlStdOperatorTable.IS_TRUE.createCall(condition.getParserPosition(), condition),
              CONDITION));
    }
    Listed place = new Listed(condition != null, list.size(), set);
    list.addAll(set.values());
    return place;
  }

  private SetClause set(List<Command.Assignment> assignments, SqlIdentifier alias) {
    return SetClause.of(
        assignments,
        path -> AssignmentTarget.of(path, table, Name.last(alias)).checked(),
        table,
        binder);
  }

  private Binder.Query bind(SqlNode left, JoinType type, SqlNode right, SqlNode on) {
    SqlJoin join =
        new SqlJoin(
            POS,
            left,
            SqlLiteral.createBoolean(false, POS),
            type.symbol(POS),
            right,
            JoinConditionType.ON.symbol(POS),
            on);
    // The target has an alias in the join, which hides its schema.
    Name target = Name.of((SqlIdentifier) list.get(0), 0);
    SqlShuttle unqualified =
        new SqlShuttle() {
          @Override
          public SqlNode visit(SqlIdentifier id) {
            return AssignmentTarget.withoutSchema(id, target);
          }
        };
    join.setOperand(5, on.accept(unqualified));
    list.replaceAll(value -> requireNonNull(value.accept(unqualified)));
    Binder.Query query = binder.query(Binder.select(list, join, null));
    if (((Project) query.rel()).containsOver()) {
      throw new KeywayException(
          SqlState.INVALID_STATEMENT,
          "MERGE and ON CONFLICT take a window function only in their source. Move it there.");
    }
    return query;
  }

  private static SqlNode as(SqlNode from, SqlIdentifier alias) {
    return SqlStdOperatorTable.AS.createCall(from.getParserPosition(), from, alias);
  }

  private MergeClause compile(boolean matched, Listed place, Project select, int action) {
    List<String> names = ColumnNames.of(select.getInput());
    List<RexNode> all = select.getProjects();
    int first = place.first();
    return new MergeClause(
        matched,
        new CompiledExpressions(
            all.subList(place.conditional() ? first - 1 : first, first),
            names,
            operators.compiler()),
        new CompiledExpressions(
            all.subList(first, first + place.set().values().size()), names, operators.compiler()),
        action);
  }

  private @Nullable TableChange action(Command.When when, List<AssignmentTarget> targets) {
    SqlInsert insert = when.insert();
    if (insert != null) {
      return inserts.change(insert, targets, ItemAssembler.Copying.NONE);
    }
    if (when.deletes()) {
      return new TableChange.Delete(table);
    }
    return targets.isEmpty() ? null : update(targets);
  }

  private TableChange update(List<AssignmentTarget> targets) {
    return new TableChange.Update(table, targets, new Removals(List.of()));
  }

  /** The item that an update's row leaves. */
  private static Item updated(@Nullable Object[] row, List<AssignmentTarget> targets) {
    Map<String, Value> attributes =
        new LinkedHashMap<>(((Item) requireNonNull(row[0])).attributes());
    for (int i = 0; i < targets.size(); i++) {
      targets.get(i).assign(attributes, row[i + 1]);
    }
    return Item.of(attributes);
  }

  private static ReadRel read(RelNode scan) {
    return (ReadRel) PushDownRules.apply(scan);
  }

  private ConflictOperator.Arbiter arbiter(List<String> key, ReadRel read) {
    List<Column> fields = read.relation().columns();
    List<Column> columns = key.stream().map(name -> requireNonNull(table.column(name))).toList();
    List<RexNode> values =
        columns.stream()
            .<RexNode>map(column -> RexInputRef.of(fields.indexOf(column), read.getRowType()))
            .toList();
    int itemField = fields.indexOf(Relation.ITEM);
    return new ConflictOperator.Arbiter(
        columns, operators.read(read, ImmutableBitSet.of(itemField), values), itemField);
  }
}
