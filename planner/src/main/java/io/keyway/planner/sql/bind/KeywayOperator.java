package io.keyway.planner.sql.bind;

import com.google.common.collect.Streams;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.ColumnType.Kind;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.Sequence;
import io.keyway.engine.model.SqlState;
import io.keyway.planner.sql.ast.Name;
import io.keyway.planner.sql.function.Type;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.type.InferTypes;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlOperandTypeInference;
import org.apache.calcite.sql.type.SqlReturnTypeInference;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.apache.calcite.sql.util.SqlVisitor;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/** The operators that Keyway puts in place of Calcite's, to keep Calcite from rewriting them. */
public abstract class KeywayOperator extends SqlOperator {
  /** {@code x IN (a, b, ...)} as one flat call, however long the list. */
  public static final KeywayOperator IN_LIST =
      new Comparing(
          "IN", binding -> Types.of(Kind.BOOLEAN, holdsNull(binding.collectOperandTypes())));

  static final KeywayOperator NULLIF = new Comparing("NULLIF", ReturnTypes.ARG0_FORCE_NULLABLE);
  public static final KeywayOperator COALESCE = new Coalesce();

  /** Marks an outer query's column, so that Calcite's GROUP BY check skips it. */
  static final KeywayOperator CONSTANT = new Constant();

  /** Takes an aggregate's argument and its FILTER. Unless that is true, it is NULL, unevaluated. */
  public static final KeywayOperator FILTERED = new Filtered();

  /** Takes a call of the clock, and makes it give the time in UTC. */
  public static final KeywayOperator IN_UTC = new InUtc();

  private static final int PRECEDENCE = 200;

  KeywayOperator(String name, SqlReturnTypeInference type, SqlOperandTypeInference operands) {
    super(name, SqlKind.OTHER_FUNCTION, PRECEDENCE, true, type, operands, OperandTypes.VARIADIC);
  }

  @Override
  public SqlSyntax getSyntax() {
    return SqlSyntax.FUNCTION;
  }

  /** Derives the type without looking the operator up again by name, as Calcite's would. */
  @Override
  public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
    call.getOperandList().forEach(operand -> validator.deriveType(scope, operand));
    return validateOperands(validator, scope, call);
  }

  /** Whether a value of one of these types, or a field of one, can be NULL. */
  private static boolean holdsNull(List<RelDataType> types) {
    return types.stream()
        .anyMatch(
            type ->
                type.isNullable()
                    || (type.isStruct() && holdsNull(RelOptUtil.getFieldTypeList(type))));
  }

  /**
   * A parameter, or a literal lifted out of the text, whose value each execution supplies. A
   * literal's minus sign is not lifted: it stays in the slot.
   */
  static final class Slot extends KeywayOperator {
    private final int slot;
    private final boolean negated;

    Slot(int slot, RelDataType type, boolean negated) {
      super("LITERAL_" + slot, binding -> type, InferTypes.FIRST_KNOWN);
      this.slot = slot;
      this.negated = negated;
    }

    int slot() {
      return slot;
    }

    boolean negated() {
      return negated;
    }
  }

  /** A CAST with Keyway's rules. The casts that Calcite adds by itself never cut or round. */
  public static final class Cast extends KeywayOperator {
    private final ColumnType target;
    private final boolean lenient;

    Cast(ColumnType target) {
      this(target, false);
    }

    Cast(ColumnType target, boolean lenient) {
      super(
          (lenient ? "READ AS " : "CAST AS ") + target,
          binding -> {
            RelDataType from = Types.requireStorable(binding.getOperandType(0));
            return Types.of(target, from.isNullable() || !SqlTypeUtil.isAtomic(from));
          },
          (binding, returnType, operands) -> operands[0] = Types.of(target, true));
      this.target = target;
      this.lenient = lenient;
    }

    /** Whether a value that cannot be cast is kept as it is, and so compares as unequal. */
    public boolean isLenient() {
      return lenient;
    }

    public ColumnType target() {
      return target;
    }

    @Override
    public Supplier<Strong.Policy> getStrongPolicyInference() {
      return () -> Strong.Policy.ANY;
    }
  }

  /** NEXT VALUE FOR, or the default of an identity column. */
  public static final class NextValue extends KeywayOperator {
    private final Sequence sequence;

    NextValue(Sequence sequence) {
      super(
          "NEXT VALUE FOR " + Name.display(sequence.name()),
          binding -> Types.of(Kind.BIGINT, false),
          InferTypes.FIRST_KNOWN);
      this.sequence = sequence;
    }

    public Sequence sequence() {
      return sequence;
    }

    @Override
    public boolean isDeterministic() {
      return false;
    }
  }

  /** A correlated subquery. Its operands are the outer values it reads, then its expression. */
  public static final class Correlated extends KeywayOperator {
    private final CorrelationId variable;

    Correlated(CorrelationId variable) {
      super("WITH " + variable, ReturnTypes.ARG0, InferTypes.FIRST_KNOWN);
      this.variable = variable;
    }

    public CorrelationId variable() {
      return variable;
    }
  }

  /** A reference, inside a subquery, to one of the outer values of its {@link Correlated} call. */
  public static final class Outer extends KeywayOperator {
    private final CorrelationId variable;
    private final int position;
    private final String sql;

    Outer(CorrelationId variable, int position, String sql) {
      super(variable + "." + position, ReturnTypes.ARG0, InferTypes.FIRST_KNOWN);
      this.variable = variable;
      this.position = position;
      this.sql = sql;
    }

    public CorrelationId variable() {
      return variable;
    }

    public int position() {
      return position;
    }

    public String sql() {
      return sql;
    }
  }

  /** Widens a value's declared type, without losing any value. */
  public static final class Retype extends KeywayOperator {
    /** Marks its operand as nullable. */
    public static final KeywayOperator NULLABLE =
        new Retype("NULLABLE", ReturnTypes.ARG0_FORCE_NULLABLE);

    Retype(RelDataType type) {
      this("AS " + type.getFullTypeString(), binding -> type);
    }

    Retype(String name, SqlReturnTypeInference type) {
      super(name, type, InferTypes.RETURN_TYPE);
    }
  }

  private static final class InUtc extends KeywayOperator {
    InUtc() {
      super("UTC", ReturnTypes.ARG0, InferTypes.RETURN_TYPE);
    }
  }

  private static final class Filtered extends KeywayOperator {
    Filtered() {
      super("FILTERED", ReturnTypes.ARG0_FORCE_NULLABLE, InferTypes.FIRST_KNOWN);
    }

    @Override
    public boolean checkOperandTypes(SqlCallBinding binding, boolean throwOnFailure) {
      Type condition = Types.type(binding.getOperandType(1));
      if (condition != Type.BOOLEAN && condition != Type.ANY && !condition.isUntyped()) {
        throw new KeywayException(
            SqlState.INVALID_STATEMENT, "FILTER needs a condition, not a " + condition + ".");
      }
      return true;
    }
  }

  private static final class Constant extends KeywayOperator {
    Constant() {
      super("OUTER", ReturnTypes.ARG0, InferTypes.RETURN_TYPE);
    }

    @Override
    public <R> void acceptCall(
        SqlVisitor<R> visitor,
        SqlCall call,
        boolean onlyExpressions,
        SqlBasicVisitor.ArgHandler<R> handler) {
      // The GROUP BY check is recognised by name, because its class is not public.
      if (!visitor.getClass().getSimpleName().equals("AggChecker")) {
        super.acceptCall(visitor, call, onlyExpressions, handler);
      }
    }
  }

  /** A comparison of two rows. Calcite's own refuses a DATE beside a TIMESTAMP within them. */
  static final class RowComparison extends Comparing {
    private final SqlKind comparison;

    RowComparison(SqlOperator operator) {
      super(
          operator.getName() + " of rows",
          binding ->
              Types.of(
                  Kind.BOOLEAN,
                  !Convertlets.isNullSafe(operator.getKind())
                      && holdsNull(binding.collectOperandTypes())));
      this.comparison = operator.getKind();
    }

    SqlKind comparison() {
      return comparison;
    }
  }

  /** A comparison of its first operand with SOME or ALL of the others. */
  static final class Quantified extends Comparing {
    private final SqlQuantifyOperator quantifier;

    Quantified(SqlQuantifyOperator quantifier) {
      super(
          quantifier.getName(),
          binding -> Types.of(Kind.BOOLEAN, holdsNull(binding.collectOperandTypes())));
      this.quantifier = quantifier;
    }

    SqlQuantifyOperator quantifier() {
      return quantifier;
    }
  }

  private static class Comparing extends KeywayOperator {
    Comparing(String name, SqlReturnTypeInference type) {
      super(name, type, InferTypes.FIRST_KNOWN);
    }

    @Override
    public boolean checkOperandTypes(SqlCallBinding binding, boolean throwOnFailure) {
      RelDataType first = binding.getOperandType(0);
      for (SqlNode operand : binding.getCall().getOperandList()) {
        RelDataType other = SqlTypeUtil.deriveType(binding, operand);
        if (!areComparable(first, other)) {
          throw new KeywayException(
              SqlState.INVALID_STATEMENT,
              "%s cannot compare %s with %s. Add a CAST."
                  .formatted(getName(), first.getSqlTypeName(), other.getSqlTypeName()));
        }
      }
      return true;
    }

    private static boolean areComparable(RelDataType a, RelDataType b) {
      if (Types.type(a).isUntyped() || Types.type(b).isUntyped()) {
        return true;
      }
      if (a.isStruct() || b.isStruct()) {
        return a.isStruct()
            && b.isStruct()
            && a.getFieldCount() == b.getFieldCount()
            && Streams.zip(
                    a.getFieldList().stream(),
                    b.getFieldList().stream(),
                    (x, y) -> areComparable(x.getType(), y.getType()))
                .allMatch(Boolean::booleanValue);
      }
      return SqlTypeUtil.isAtomic(a) != SqlTypeUtil.isAtomic(b)
          || SqlTypeUtil.isComparable(a, b)
          || Types.areDateAndTimestamp(List.of(a, b));
    }
  }

  private static final class Coalesce extends KeywayOperator {
    Coalesce() {
      super("COALESCE", Coalesce::type, InferTypes.FIRST_KNOWN);
    }

    private static RelDataType type(SqlOperatorBinding binding) {
      List<RelDataType> all = binding.collectOperandTypes();
      List<RelDataType> known =
          all.stream().filter(type -> type.getSqlTypeName() != SqlTypeName.UNKNOWN).toList();
      Type common = Type.commonBesideText(known.stream().map(Types::type).toList());
      RelDataType type =
          common == Type.ARRAY || common == Type.OTHER
              ? Types.FACTORY.leastRestrictive(known)
              : common == null ? null : Types.of(common, true);
      if (type == null) {
        throw new KeywayException(
            SqlState.INVALID_STATEMENT, "COALESCE needs arguments of one type. Add a CAST.");
      }
      return Types.FACTORY.createTypeWithNullability(
          Types.choiceAmong(known, type), known.stream().allMatch(RelDataType::isNullable));
    }
  }
}
