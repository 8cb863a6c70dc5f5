package io.keyway.planner.sql.bind;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.store.Cancellation;
import io.keyway.planner.api.Suggestions;
import io.keyway.planner.sql.ast.Name;
import io.keyway.planner.sql.function.Functions;
import io.keyway.planner.sql.parse.Parser;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlBasicFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.util.SqlOperatorTables;
import org.apache.calcite.sql.validate.AggregatingScope;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.apache.calcite.sql.validate.SqlNameMatchers;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorTable;
import org.apache.calcite.sql.validate.implicit.TypeCoercionImpl;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/** Calcite's validator, with Keyway's rules for hidden columns, parameters and comparisons. */
final class Validator extends SqlValidatorImpl {
  /** The aggregates, and the few scalar operators that {@link CallRewriter} leaves to Calcite. */
  private static final SqlOperatorTable FUNCTIONS =
      SqlOperatorTables.chain(
          SqlStdOperatorTable.instance(),
          SqlOperatorTables.of(
              CallRewriter.ARRAY_AGG,
              SqlLibraryOperators.BOOL_AND,
              SqlLibraryOperators.BOOL_OR,
              SqlLibraryOperators.ILIKE,
              SqlLibraryOperators.NOT_ILIKE,
              SqlLibraryOperators.STRING_AGG,
              SqlBasicFunction.create("NOW", ReturnTypes.TIMESTAMP, OperandTypes.NILADIC)));

  private static final SqlNameMatcher ANY_CASE = SqlNameMatchers.withCaseSensitive(false);

  private static final SqlValidator.Config CONFIG =
      SqlValidator.Config.DEFAULT
          .withConformance(Parser.DIALECT)
          .withIdentifierExpansion(true)
          .withDefaultNullCollation(NullCollation.HIGH)
          .withTypeCoercionFactory(Coercion::new);

  private final NameMatcher names;
  private final Relations relations;
  private final JsonAppends appends;
  private final MergedColumns merged = new MergedColumns(this);
  private final IdentityHashMap<SqlNode, SqlSelect> groupedAround = new IdentityHashMap<>();

  /** While a select list is gone through, its SELECT and whether that aggregates. */
  private Map.@Nullable Entry<SqlSelect, Boolean> listing;

  Validator(
      CalciteCatalogReader reader, NameMatcher names, Relations relations, JsonAppends appends) {
    super(new AnyCaseTable(), reader, Types.FACTORY, CONFIG);
    this.names = names;
    this.relations = relations;
    this.appends = appends;
  }

  static String suggestFunction(String typed) {
    return Suggestions.suggest(
        typed,
        Stream.concat(
                Functions.names().stream(),
                FUNCTIONS.getOperatorList().stream()
                    .filter(SqlFunction.class::isInstance)
                    .map(SqlOperator::getName))
            .toList());
  }

  @Override
  public RelDataType deriveType(SqlValidatorScope scope, SqlNode node) {
    Cancellation.check();
    return super.deriveType(scope, node);
  }

  /** A column wins over a function of its name. */
  @Override
  public @Nullable SqlCall makeNullaryCall(SqlIdentifier id) {
    Cancellation.check();
    SqlCall call = id.isSimple() ? super.makeNullaryCall(id) : null;
    if (call == null || names.isAlias(id.getSimple())) {
      return null;
    }
    boolean column =
        relations.all().stream()
            .flatMap(relation -> relation.columns().stream())
            .anyMatch(c -> c.name().equalsIgnoreCase(id.getSimple()));
    return column ? null : call;
  }

  @Override
  public SqlNodeList expandStar(SqlNodeList items, SqlSelect select, boolean systemVariables) {
    return whileListing(select, () -> super.expandStar(items, select, systemVariables));
  }

  @Override
  protected RelDataType validateSelectList(
      SqlNodeList items, SqlSelect select, RelDataType target) {
    return whileListing(select, () -> super.validateSelectList(items, select, target));
  }

  /** Calcite asks this for each item of a select list, and searches the whole list to answer. */
  @Override
  public boolean isAggregate(SqlSelect select) {
    return (listing != null && listing.getKey().equals(select))
        ? listing.getValue()
        : super.isAggregate(select);
  }

  private <T> T whileListing(SqlSelect select, Supplier<T> work) {
    Map.Entry<SqlSelect, Boolean> outer = listing;
    listing = Map.entry(select, super.isAggregate(select));
    try {
      return work.get();
    } finally {
      listing = outer;
    }
  }

  /** Leaves hidden columns out of a {@code *}. Calcite calls this for each of its columns. */
  @Override
  protected void addToSelectList(
      List<SqlNode> list,
      Set<String> aliases,
      List<Map.Entry<String, RelDataType>> fields,
      SqlNode item,
      SelectScope scope,
      boolean systemVariables) {
    if (!(item instanceof SqlIdentifier id && isHidden(owner(scope, id), Name.last(id).text()))) {
      super.addToSelectList(list, aliases, fields, item, scope, systemVariables);
    }
  }

  /** Gives the type ANY to a parameter whose type cannot be inferred. */
  @Override
  protected void inferUnknownTypes(RelDataType type, SqlValidatorScope scope, SqlNode node) {
    Cancellation.check();
    if (node instanceof SqlDynamicParam
        && !requireNonNullElse(getValidatedNodeTypeIfKnown(node), unknownType)
            .equals(unknownType)) {
      return;
    }
    boolean untyped =
        node instanceof SqlDynamicParam && (type.equals(unknownType) || SqlTypeUtil.isNull(type));
    super.inferUnknownTypes(untyped ? Types.any() : type, scope, node);
  }

  @Override
  protected void validateJoin(SqlJoin join, SqlValidatorScope scope) {
    SqlValidatorScope within = getJoinScope(join);
    if (MergedColumns.isPending(join)) {
      validateFrom(join.getLeft(), unknownType, within);
      validateFrom(join.getRight(), unknownType, within);
    }
    merged.join(join, within);
    super.validateJoin(join, scope);
  }

  @Override
  protected void validateWhereOrOn(SqlValidatorScope scope, SqlNode condition, String clause) {
    if (condition.getKind() == SqlKind.ROW) {
      throw new KeywayException(
          SqlState.INVALID_STATEMENT,
          clause + " needs a condition, not a row of values. Compare it, as in (a, b) = (1, 2).");
    }
    super.validateWhereOrOn(scope, condition, clause);
  }

  /** Calcite calls this for every SELECT, straight after its FROM. */
  @Override
  protected void validateWhereClause(SqlSelect select) {
    merged.select(select);
    appends.inSelect(select, star -> expandStar(SqlNodeList.of(star), select, false).size());
    super.validateWhereClause(select);
  }

  @Override
  protected void validateGroupClause(SqlSelect select) {
    if (isAggregate(select) && select.getSelectList().stream().anyMatch(Relation::namesItem)) {
      throw new KeywayException(
          SqlState.INVALID_STATEMENT,
          "An aggregate or a GROUP BY gives no stored row, so it cannot be in an UPDATE's SET or under FOR UPDATE. Put it in a subquery.");
    }
    super.validateGroupClause(select);
    ColumnQualifier qualifier = new ColumnQualifier(this, select);
    if (isAggregate(select)) {
      qualifier.refuseOuterAggregates(select.getSelectList());
      qualifier.refuseOuterAggregates(select.getHaving());
    }
    if (isAggregate(select) && select.getFrom() != null) {
      Stream.of(
              select.getSelectList(),
              select.getHaving(),
              select.getQualify(),
              select.getOrderList())
          .forEach(clause -> noteSubqueries(clause, select));
      qualifier.outerColumnsAsConstants(select.getSelectList());
      SqlNode having = select.getHaving();
      select.setHaving(having == null ? null : qualifier.outerColumnsAsConstants(having));
    }
  }

  @Override
  protected void validateQualifyClause(SqlSelect select) {
    SqlNode condition = select.getQualify();
    if (condition != null) {
      select.setQualify(new ColumnQualifier(this, select).columnsBeforeAliases(condition));
    }
    super.validateQualifyClause(select);
  }

  @Override
  protected void validateOrderList(SqlSelect select) {
    SqlNodeList keys = select.getOrderList();
    if (keys != null) {
      keys.replaceAll(new ColumnQualifier(this, select)::columnsBeforeAliases);
    }
    super.validateOrderList(select);
  }

  /** Records the subqueries that run once per group: those outside aggregates and group keys. */
  private void noteSubqueries(@Nullable SqlNode node, SqlSelect select) {
    SqlNodeList group = select.getGroup();
    if (group != null && group.stream().anyMatch(key -> key.equalsDeep(node, Litmus.IGNORE))) {
      return;
    }
    if (node instanceof SqlNodeList list) {
      list.forEach(item -> noteSubqueries(item, select));
    } else if (node instanceof SqlCall call && call.isA(SqlKind.QUERY)) {
      groupedAround.put(call, select);
    } else if (node instanceof SqlCall call
        && !call.getOperator().isAggregator()
        && call.getKind() != SqlKind.FILTER
        && call.getKind() != SqlKind.WITHIN_GROUP) {
      if (call.getKind() == SqlKind.OVER && call.operand(0) instanceof SqlCall function) {
        function.getOperandList().forEach(operand -> noteSubqueries(operand, select));
      }
      call.getOperandList().forEach(operand -> noteSubqueries(operand, select));
    }
  }

  /** Checks that an outer column read by a subquery is grouped, which Calcite's check omits. */
  void requireGrouped(SqlNode subquery, SqlIdentifier column, SqlValidatorNamespace table) {
    SqlSelect select = groupedAround.get(subquery);
    if (select != null && requireNonNull(getRawSelectScope(select)).getChildren().contains(table)) {
      ((AggregatingScope) getHavingScope(select)).checkAggregateExpr(column, true);
    }
  }

  /** The table, in a scope or around it, that a qualified column name starts with. */
  @Nullable SqlValidatorNamespace owner(SqlValidatorScope scope, SqlIdentifier id) {
    SqlValidatorScope.ResolvedImpl resolved = new SqlValidatorScope.ResolvedImpl();
    scope.resolve(id.skipLast(1).names, names, false, resolved);
    return resolved.count() == 1 ? resolved.only().namespace : null;
  }

  /** Whether {@code *} leaves out a table's column. */
  static boolean isHidden(@Nullable SqlValidatorNamespace owner, String column) {
    SqlValidatorTable table = owner == null ? null : owner.getTable();
    Relation relation = table == null ? null : table.unwrap(Relation.class);
    return relation != null && relation.isHidden(column);
  }

  /** Function names match in any case, though the statement's matcher is case-sensitive. */
  private static final class AnyCaseTable implements SqlOperatorTable {
    @Override
    public void lookupOperatorOverloads(
        SqlIdentifier name,
        @Nullable SqlFunctionCategory category,
        SqlSyntax syntax,
        List<SqlOperator> found,
        SqlNameMatcher matcher) {
      FUNCTIONS.lookupOperatorOverloads(name, category, syntax, found, ANY_CASE);
    }

    @Override
    public List<SqlOperator> getOperatorList() {
      return FUNCTIONS.getOperatorList();
    }
  }

  /** Leaves comparisons to {@link Convertlets}, which casts a column only when it must. */
  private static final class Coercion extends TypeCoercionImpl {
    Coercion(RelDataTypeFactory factory, SqlValidator validator) {
      super(factory, validator);
    }

    @Override
    public boolean binaryComparisonCoercion(SqlCallBinding binding) {
      boolean flag =
          binding.collectOperandTypes().stream().anyMatch(SqlTypeUtil::isBoolean)
              && binding.collectOperandTypes().stream().allMatch(type -> Types.kind(type) != null);
      return (flag || Types.areDateAndTimestamp(binding.collectOperandTypes()))
          && super.binaryComparisonCoercion(binding);
    }
  }
}
