package io.keyway.planner.sql.bind;

import com.google.common.collect.Iterables;
import io.keyway.engine.store.Cancellation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.plan.ViewExpanders;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.hint.RelHint;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Calcite's converter, except that a subquery gets the outer columns that it reads as the operands
 * of an {@link KeywayOperator.Correlated} call. Calcite's correlation variables point at the wrong
 * columns above a GROUP BY, and tie a condition to its place in the plan.
 */
final class Converter extends SqlToRelConverter {
  private static final Config CONFIG =
      SqlToRelConverter.config()
          .withExpand(false)
          .withAddJsonTypeOperatorEnabled(false)
          .withTrimUnusedFields(false)
          .withInSubQueryThreshold(Integer.MAX_VALUE)
          .withRelBuilderConfigTransform(
              // The simplifier evaluates by Calcite's own rules: strings in UTF-16 order, for one.
              config ->
                  RelBuilder.Config.DEFAULT
                      .withSimplify(false)
                      .withSimplifyValues(false)
                      .withBloat(-1)
                      .withPruneInputOfAggregate(false)
                      .withAggregateUnique(true));

  /** A subquery that is being converted, and the values that it takes from the query around it. */
  private record Call(
      SqlNode subquery, Query outer, CorrelationId variable, List<RexNode> arguments) {}

  private final Validator names;
  private final Parameters parameters;
  private final StarFinder stars;
  private final RepeatedOperands repeated = new RepeatedOperands();
  private @Nullable Call current;

  /** The star, if any, over the part of a FROM that is being converted. */
  private @Nullable Star star;

  /** Creates a converter, which also infers the types of the parameters that have none yet. */
  Converter(
      Validator validator,
      CalciteCatalogReader reader,
      RelOptCluster cluster,
      Parameters parameters,
      StarFinder stars) {
    super(
        ViewExpanders.simpleContext(cluster),
        validator,
        reader,
        cluster,
        new Convertlets(),
        CONFIG);
    this.names = validator;
    this.parameters = parameters;
    this.stars = stars;
  }

  @Override
  protected void convertFrom(
      Blackboard query, @Nullable SqlNode from, @Nullable List<String> fieldNames) {
    star = from == null ? null : stars.of(from);
    super.convertFrom(query, from, fieldNames);
  }

  @Override
  public RelNode toRel(RelOptTable table, List<RelHint> hints) {
    RelNode scan = super.toRel(table, hints);
    return star == null
        ? scan
        : FieldCarrier.scan((TableScan) scan, table.unwrapOrThrow(Relation.class).under(star));
  }

  @Override
  public RexDynamicParam convertDynamicParam(SqlDynamicParam parameter) {
    RelDataType known = names.getValidatedNodeTypeIfKnown(parameter);
    RelDataType type =
        known == null || known.getSqlTypeName() == SqlTypeName.UNKNOWN ? Types.any() : known;
    parameters.infer(parameter, Types.columnType(type));
    return Binder.REX.makeDynamicParam(type, parameter.getIndex());
  }

  @Override
  protected Blackboard createBlackboard(
      SqlValidatorScope scope, @Nullable Map<String, RexNode> nodes, boolean top) {
    return new Query(scope, nodes, top);
  }

  private final class Query extends Blackboard {
    private final @Nullable Call caller = current;

    Query(SqlValidatorScope scope, @Nullable Map<String, RexNode> nodes, boolean top) {
      super(scope, nodes, top);
    }

    @Override
    public RexNode convertExpression(SqlNode node) {
      SqlNode subquery =
          node instanceof SqlCall call
              ? Iterables.find(call.getOperandList(), o -> o != null && o.isA(SqlKind.QUERY), null)
              : null;
      Cancellation.check();
      if (subquery == null) {
        return repeated.check(super.convertExpression(node));
      }
      Call before = current;
      Call own = new Call(subquery, this, cluster.createCorrel(), new ArrayList<>());
      current = own;
      RexNode body = super.convertExpression(node);
      current = before;
      if (own.arguments().isEmpty()) {
        return body;
      }
      own.arguments().add(body);
      return Binder.REX.makeCall(
          body.getType(), new KeywayOperator.Correlated(own.variable()), own.arguments());
    }

    @Override
    public RexNode visit(SqlIdentifier id) {
      SqlValidatorNamespace table = caller == null || id.isSimple() ? null : names.owner(scope, id);
      if (caller == null || table == null || !table.equals(names.owner(caller.outer().scope, id))) {
        return super.visit(id);
      }
      names.requireGrouped(caller.subquery(), id, table);
      RexNode value = caller.outer().convertExpression(id);
      if (!caller.arguments().contains(value)) {
        caller.arguments().add(value);
      }
      KeywayOperator.Outer argument =
          new KeywayOperator.Outer(
              caller.variable(), caller.arguments().indexOf(value), id.toString());
      return Binder.REX.makeCall(value.getType(), argument, List.of());
    }
  }
}
