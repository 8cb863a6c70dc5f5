package io.keyway.planner.sql.bind;

import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.Identity;
import io.keyway.engine.model.Table;
import io.keyway.engine.store.SchemaStore;
import io.keyway.planner.api.ResultColumn;
import io.keyway.planner.sql.ast.Source;
import io.keyway.planner.sql.function.Type;
import io.keyway.planner.sql.parse.Parser;
import io.keyway.planner.sql.parse.StatementShape;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Properties;
import java.util.stream.IntStream;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.config.CalciteConnectionConfigImpl;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Binds one statement's queries and values to a catalog, giving Calcite's relational trees. */
public final class Binder {
  /** Builds and copies expressions without folding them. */
  public static final RexBuilder REX = Convertlets.REX;

  private static final CalciteConnectionConfig CONNECTION =
      new CalciteConnectionConfigImpl(new Properties());

  /**
   * A bound query.
   *
   * @param names the columns' names as an outer query sees them
   * @param stars one for each table whose items a {@code *} brings to the result
   */
  public record Query(
      RelNode rel, List<ResultColumn> columns, List<String> names, List<Star> stars) {}

  private final SchemaStore store;
  private final Source source;
  private final Relations relations;
  private final NameMatcher names = new NameMatcher();
  private final LiteralLifter lifter;
  private final Rewriter rewriter;
  private final Parameters parameters;

  /** Creates a binder. {@code given} has the types of the parameters' values, if they are known. */
  public Binder(
      SchemaStore store,
      Catalog catalog,
      SystemCatalog system,
      Source source,
      StatementShape shape,
      List<Type> given) {
    this.store = store;
    this.source = source;
    this.relations = new Relations(catalog, system);
    this.lifter = new LiteralLifter(source, shape);
    this.parameters = new Parameters(shape.parameters(), given);
    this.rewriter = new Rewriter(source, relations, names, lifter, parameters);
  }

  public static SqlSelect select(
      List<SqlNode> items, @Nullable SqlNode from, @Nullable SqlNode where) {
    SqlParserPos pos = SqlParserPos.ZERO;
    SqlNodeList list = SqlNodeList.of(pos, new ArrayList<>(items));
    return new SqlSelect(
        pos, null, list, from, where, null, null, null, null, null, null, null, null);
  }

  /** The literals whose values the plan depends on, by their position among the statement's. */
  public BitSet pinned() {
    return lifter.pinned();
  }

  /** Whether the statement mentions this name, ignoring case. */
  public boolean mentions(String name) {
    return names.isMentioned(name);
  }

  /** The tables and views that the statement reads. */
  public List<String> uses() {
    return relations.uses();
  }

  /** Whether the statement has an expression such as UUID(), which differs each time. */
  public boolean varies() {
    return rewriter.varies();
  }

  public boolean drawsFromSequence() {
    return rewriter.draws();
  }

  public Parameters parameters() {
    return parameters;
  }

  /** Lets the values that follow qualify their columns with this name. */
  public void declare(SqlIdentifier table) {
    rewriter.declare(table);
  }

  /** Rewrites an expression, or DEFAULT, whose value goes into a column. */
  public SqlNode value(SqlNode node, Column column, Table table) {
    Identity identity = table.details().identities().get(column.name());
    return identity != null && node.getKind() == SqlKind.DEFAULT
        ? rewriter.nextValue(identity.sequence())
        : value(node, column);
  }

  /** The same for a column that is no identity. */
  public SqlNode value(SqlNode node, Column column) {
    if (node.getKind() == SqlKind.DEFAULT) {
      String sql = column.defaultSql();
      return sql == null
          ? SqlLiteral.createNull(node.getParserPosition())
          : rewriter.value(Parser.expression(sql), column, false);
    }
    if (node instanceof SqlDynamicParam parameter) {
      parameters.infer(parameter, column.type());
    }
    return rewriter.value(node, column, true);
  }

  /** Converts a rewritten value that is simple enough to skip Calcite's validator; else null. */
  public static @Nullable RexNode plain(SqlNode value) {
    if (value instanceof SqlDynamicParam parameter) {
      return REX.makeDynamicParam(Types.any(), parameter.getIndex());
    }
    if (SqlUtil.isNullLiteral(value, false)) {
      return REX.makeNullLiteral(Types.any());
    }
    if (value instanceof SqlLiteral literal && literal.getValue() instanceof Boolean truth) {
      return REX.makeLiteral(truth);
    }
    if (value instanceof SqlCall call && call.getOperator() instanceof KeywayOperator.Slot slot) {
      return Convertlets.slot(slot, Types.any());
    }
    if (value instanceof SqlCall call && call.getOperator() instanceof KeywayOperator.NextValue) {
      return REX.makeCall(Types.of(ColumnType.Kind.BIGINT, false), call.getOperator(), List.of());
    }
    if (value instanceof SqlCall call && call.getOperator() instanceof KeywayOperator.Cast cast) {
      RexNode operand = plain(call.operand(0));
      return operand == null ? null : REX.makeCall(cast, operand);
    }
    return null;
  }

  /** Binds a write's RETURNING list as a query of its table, after the write's own query. */
  public Query returning(List<SqlNode> items, SqlNode table) {
    relations.startAnotherQuery();
    return query(select(items, table, null));
  }

  public Query query(SqlNode parsed) {
    return bind(parsed, false, List.of());
  }

  /**
   * Binds a query whose rows are stored: in these columns, or in a file. After its columns, a row
   * may have maps of {@linkplain OtherAttributes other attributes}.
   */
  public Query stored(SqlNode parsed, List<Column> targets) {
    return bind(parsed, true, targets);
  }

  private Query bind(SqlNode parsed, boolean stored, List<Column> targets) {
    SqlNode rewritten = rewriter.query(parsed);
    ResultLabels labels = new ResultLabels(source, parsed, names, relations);
    CalciteCatalogReader reader =
        new CalciteCatalogReader(
            relations.schema(names::isMentioned),
            names,
            List.of(List.of()),
            Types.FACTORY,
            CONNECTION) {};
    boolean testsStoredNulls = StoredNulls.areTestedIn(rewritten);
    StarFinder stars = new StarFinder(rewritten, stored, relations, store);
    RecursiveTypes recursion = new RecursiveTypes(rewritten);
    try {
      Validator validator;
      SqlNode valid;
      do {
        SqlNode statement = recursion.statement();
        validator = new Validator(reader, names, relations, new JsonAppends(statement, targets));
        valid = validator.validate(statement);
      } while (recursion.haveWidened(validator));
      RelOptCluster cluster =
          RelOptCluster.create(new HepPlanner(HepProgram.builder().build()), REX);
      RelRoot root =
          new Converter(validator, reader, cluster, parameters, stars)
              .convertQuery(valid, false, true);
      RelNode rel = UtcClock.inColumns(root.project(), zoned(targets, root.fields.size()));
      rel = testsStoredNulls ? StoredNulls.expose(rel) : rel;
      return new Query(
          stored ? OtherAttributes.passOn(rel) : rel,
          labels.columns(root.validatedRowType, validator.getFieldOrigins(valid)),
          root.validatedRowType.getFieldNames(),
          stars.all());
    } catch (CalciteException e) {
      throw ValidationErrors.explain(e, source, relations);
    }
  }

  private static ImmutableBitSet zoned(List<Column> targets, int width) {
    return IntStream.range(0, Math.min(width, targets.size()))
        .filter(i -> targets.get(i).type().subtype() == ColumnType.Subtype.TIMESTAMPTZ)
        .boxed()
        .collect(ImmutableBitSet.toImmutableBitSet());
  }
}
