package io.keyway.planner.run.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.store.SchemaStore;
import io.keyway.engine.store.Store;
import io.keyway.planner.api.ResultColumn;
import io.keyway.planner.run.expression.SlotAllocator;
import io.keyway.planner.run.operator.ItemExpression;
import io.keyway.planner.run.operator.Operator;
import io.keyway.planner.run.operator.SystemTable;
import io.keyway.planner.run.operator.WatchOperator;
import io.keyway.planner.sql.ast.Command;
import io.keyway.planner.sql.ast.Name;
import io.keyway.planner.sql.ast.PartiQl;
import io.keyway.planner.sql.ast.Source;
import io.keyway.planner.sql.bind.Binder;
import io.keyway.planner.sql.bind.CatalogLookup;
import io.keyway.planner.sql.bind.Relation;
import io.keyway.planner.sql.bind.RexNodes;
import io.keyway.planner.sql.bind.SystemCatalog;
import io.keyway.planner.sql.function.Type;
import io.keyway.planner.sql.parse.Parser;
import io.keyway.planner.sql.parse.StatementShape;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlInsert;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Plans one statement against one catalog. */
public final class Planner {
  private final SchemaStore schemas;
  private final Catalog catalog;
  private final Map<String, Map<String, SystemTable>> systemSchemas;
  private final String sql;
  private final Binder binder;
  private final SlotAllocator slots;
  private final JoinSizes sizes;
  private final OperatorBuilder operators;
  private boolean hasExplain;
  private Command.@Nullable Returned returned;
  private @Nullable PlannedIncrement increment;

  public Planner(
      Store store,
      Catalog catalog,
      Map<String, Map<String, SystemTable>> systemSchemas,
      StatementShape shape) {
    this(store, catalog, systemSchemas, shape, List.of());
  }

  /** A planner for parameters whose values have these types. */
  public Planner(
      Store store,
      Catalog catalog,
      Map<String, Map<String, SystemTable>> systemSchemas,
      StatementShape shape,
      List<Type> parameters) {
    this(store, new JoinSizes(store), catalog, systemSchemas, shape, parameters);
  }

  private Planner(
      SchemaStore schemas,
      JoinSizes sizes,
      Catalog catalog,
      Map<String, Map<String, SystemTable>> systemSchemas,
      StatementShape shape,
      List<Type> parameters) {
    this.schemas = schemas;
    this.catalog = catalog;
    this.systemSchemas = systemSchemas;
    this.sql = shape.sql();
    this.slots = new SlotAllocator(shape.parameters() + shape.literals().size());
    this.sizes = sizes;
    this.operators = new OperatorBuilder(sizes, slots);
    SystemCatalog system =
        new SystemCatalog() {
          @Override
          public Map<String, SystemTable> tablesOf(String schema) {
            return requireNonNull(systemSchemas.get(schema));
          }

          @Override
          public SystemTable explanation(StatementShape explain, int first) {
            hasExplain = true;
            List<Type> own =
                parameters.isEmpty()
                    ? parameters
                    : parameters.subList(first, first + explain.parameters());
            return ExplainTable.of(
                new Planner(schemas, sizes, catalog, systemSchemas, explain, own), explain, first);
          }
        };
    this.binder = new Binder(schemas, catalog, system, new Source(shape.sql()), shape, parameters);
  }

  public Plan plan(Command.Data statement) {
    if (statement instanceof Command.Returned whole) {
      returned = whole;
      return plan(whole.write());
    }
    if (statement instanceof Command.Query query) {
      return query(query);
    }
    if (statement instanceof Command.Insert insert) {
      return insert(insert.insert());
    }
    if (statement instanceof Command.OnConflict conflict) {
      return finish(merging(insertedInto(conflict.insert())).plan(conflict));
    }
    if (statement instanceof Command.Merge merge) {
      return finish(
          merging(CatalogLookup.table(catalog, Name.inPublic(merge.table()))).plan(merge));
    }
    if (statement instanceof Command.Update update) {
      return update(update);
    }
    if (statement instanceof Command.ConditionCheck check) {
      return onItems(check.target(), TableChange.Check::new);
    }
    return onItems(((Command.Delete) statement).target(), TableChange.Delete::new);
  }

  private Plan query(Command.Query query) {
    List<Name> locked = query.locked();
    List<Table> watched =
        locked == null ? List.of() : LockedTables.addTo(query.query(), locked, catalog);
    Binder.Query bound = binder.query(query.query());
    List<SqlNode> after = query.after();
    Operator rows =
        after == null
            ? operators.query(bound.rel())
            : new ResumedScans(binder, operators).plan(bound.rel(), after);
    int width = bound.columns().size() - watched.size();
    return finish(
        watched.isEmpty() ? rows : new WatchOperator(rows, width, watched),
        null,
        List.copyOf(bound.columns().subList(0, width)));
  }

  /** Plans a CHECK's condition. The table need not be in the catalog as it is given. */
  public ItemExpression condition(Table table, String text) {
    Planner own = over(table, "(" + text + "\n) AND TRUE");
    ItemExpression condition = own.expression("A CHECK");
    if (own.varies()
        || !condition.attributes().stream().allMatch(name -> table.column(name) != null)) {
      throw new KeywayException(
          SqlState.NOT_SUPPORTED,
          "A CHECK reads only declared columns, and no sequence or random value.");
    }
    return condition;
  }

  /** The same for the USING of a change of type. */
  public ItemExpression conversion(Table table, String text) {
    return over(table, text).expression("USING");
  }

  private Planner over(Table table, String text) {
    StatementShape shape =
        new StatementShape("SELECT (%s\n) FROM %s".formatted(text, Name.quote(table.name())));
    Map<String, Table> tables =
        Maps.asMap(
            Sets.union(catalog.tables().keySet(), Set.of(table.name())),
            name -> name.equals(table.name()) ? table : requireNonNull(catalog.tables().get(name)));
    return new Planner(schemas, sizes, catalog.withTables(tables), systemSchemas, shape, List.of());
  }

  private ItemExpression expression(String clause) {
    if (binder.query(Parser.query(sql)).rel() instanceof Project project
        && !project.containsOver()
        && project.getInput() instanceof TableScan scan
        && RexNodes.subqueries(project.getProjects()).isEmpty()) {
      return new ItemExpression(
          scan.getTable().unwrapOrThrow(Relation.class),
          project.getProjects().get(0),
          operators.compiler());
    }
    throw new KeywayException(
        SqlState.NOT_SUPPORTED,
        clause + " sees one row, so it takes no subquery, aggregate or window function.");
  }

  /** What the table's details ask of each row that is written. */
  public RowRules rules(Table table) {
    return new RowRules(table, text -> condition(table, text));
  }

  /** Whether the planned statement has an expression such as UUID(), which differs each time. */
  public boolean varies() {
    return binder.varies();
  }

  public boolean drawsFromSequence() {
    return binder.drawsFromSequence();
  }

  /** Plans what an EXPORT reads. Its rows may have {@link PassedAttributes} after their columns. */
  public Plan export(Command.Data source) {
    SqlNode query =
        source instanceof Command.Contents contents
            ? everythingIn(contents.name())
            : ((Command.Query) source).query();
    Binder.Query bound = binder.stored(query, List.of());
    return finish(operators.query(bound.rel()), null, bound.columns());
  }

  /** Checks a view's query, and that it can be run. */
  public Binder.Query check(SqlNode query) {
    Binder.Query bound = binder.query(query);
    operators.query(bound.rel());
    return bound;
  }

  /** The tables and views that the planned statement reads. */
  public List<String> uses() {
    return binder.uses();
  }

  /** Refuses to store a statement with an EXPLAIN in it, whose tables {@link #uses} leaves out. */
  public void requireNoExplain(String storedAs) {
    if (hasExplain) {
      throw new KeywayException(
          SqlState.NOT_SUPPORTED,
          "%s cannot hold an EXPLAIN. To keep a plan, use CREATE TABLE AS.".formatted(storedAs));
    }
  }

  private SqlSelect everythingIn(SqlIdentifier name) {
    boolean inPublic =
        name.isSimple() || (name.names.size() == 2 && Name.of(name, 0).matches(Name.PUBLIC));
    String exact = inPublic ? CatalogLookup.relation(catalog, Name.last(name)) : null;
    SqlParserPos pos = name.getParserPosition();
    SqlNode wanted =
        exact != null && catalog.tables().containsKey(exact)
            ? new SqlIdentifier(Relation.ITEM.name(), pos)
            : SqlIdentifier.star(pos);
    return Binder.select(List.of(wanted), name, null);
  }

  private Plan insert(SqlInsert insert) {
    return finish(inserting(insertedInto(insert)).plan(insert));
  }

  private InsertPlanner inserting(Table table) {
    return new InsertPlanner(binder, operators, table, schemas.sampledColumns(table));
  }

  private MergePlanner merging(Table table) {
    return new MergePlanner(binder, operators, table, inserting(table));
  }

  private Table insertedInto(SqlInsert insert) {
    SqlNode target = insert.getTargetTable();
    if (!(target instanceof SqlIdentifier name)) {
      throw new KeywayException(
          SqlState.INVALID_STATEMENT, "INSERT takes a table's name alone: no hint or EXTEND.");
    }
    return CatalogLookup.table(catalog, Name.inPublic(name));
  }

  private Plan finish(InsertPlanner.Planned planned) {
    return finish(planned.source(), planned.change(), List.of());
  }

  private Plan update(Command.Update update) {
    Table table = CatalogLookup.table(catalog, Name.inPublic(update.target().table()));
    SqlIdentifier alias = alias(update.target());
    binder.declare(alias);
    boolean partiQl = PartiQl.isUsedIn(returned == null ? update : returned);
    Function<Command.Path, AssignmentTarget> resolve =
        path -> {
          AssignmentTarget target = AssignmentTarget.of(path, table, Name.last(alias));
          return (partiQl ? target.asGiven(sampled(table)) : target).checked();
        };
    SetClause set = SetClause.of(update.assignments(), resolve, table, binder);
    Removals removals =
        Removals.of(table, Lists.transform(update.removals(), resolve::apply), set.targets());
    Binder.Query query = items(update.target(), set.values());
    List<AssignmentTarget> targets = set.typed(query, 1);
    TableChange.Update change = new TableChange.Update(table, targets, removals);
    Operator rows = operators.query(query.rel());
    increment = PlannedIncrement.of(change, query.rel(), operators.compiler());
    return finish(rows, change, List.of());
  }

  /** A statement that needs only the stored items that match. */
  private Plan onItems(Command.Target target, Function<Table, TableChange> change) {
    Table table = CatalogLookup.table(catalog, Name.inPublic(target.table()));
    return finish(operators.query(items(target, List.of()).rel()), change.apply(table), List.of());
  }

  /** The columns that are known only from a sample. */
  private Set<String> sampled(Table table) {
    return requireNonNullElse(schemas.sampledColumns(table), Set.of());
  }

  private static SqlIdentifier alias(Command.Target target) {
    return requireNonNullElse(
        target.alias(), target.table().getComponent(target.table().names.size() - 1));
  }

  /** The query for the items that a write changes, each followed by these values. */
  private Binder.Query items(Command.Target target, List<SqlNode> values) {
    SqlParserPos pos = target.table().getParserPosition();
    List<SqlNode> list = new ArrayList<>(values);
    list.add(0, new SqlIdentifier(Relation.ITEM.name(), pos));
    SqlSelect select =
        Binder.select(
            list,
            SqlStdOperatorTable.AS.createCall(pos, target.table(), alias(target)),
            target.where());
    select.setHints(new SqlNodeList(target.hints(), pos));
    return binder.query(select);
  }

  private Plan finish(Operator source, @Nullable TableChange change, List<ResultColumn> columns) {
    boolean readsNothing = binder.uses().isEmpty();
    int reads = operators.reads().size();
    ReturningList returning =
        returned == null ? null : new ReturningList(returned, binder, operators);
    WritePlan write =
        change == null
            ? null
            : new WritePlan(
                change,
                change.footprint(binder::mentions),
                RowRules.areNeededBy(change.table()) ? rules(change.table()) : null,
                increment,
                returning);
    return new Plan(
        source,
        write,
        returning == null ? columns : returning.columns(),
        readsNothing && reads == operators.reads().size(),
        binder,
        sql,
        slots,
        catalog.version(),
        sizes,
        new ScanGuard(operators.reads()),
        operators.graph());
  }
}
