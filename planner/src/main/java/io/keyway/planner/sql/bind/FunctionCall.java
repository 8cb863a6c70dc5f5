package io.keyway.planner.sql.bind;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.keyway.planner.sql.function.ScalarFunction;
import io.keyway.planner.sql.function.Signature;
import io.keyway.planner.sql.function.Type;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** A {@link ScalarFunction} as an operator in Calcite's trees. */
public final class FunctionCall extends KeywayOperator {
  private final ScalarFunction function;

  FunctionCall(ScalarFunction function) {
    super(
        function.name(),
        binding -> resultType(function, binding.collectOperandTypes()),
        (binding, result, operands) -> inferParameters(function, binding, operands));
    this.function = function;
  }

  static SqlCall of(ScalarFunction function, SqlParserPos pos, List<SqlNode> operands) {
    return new FunctionCall(function).createCall(pos, operands);
  }

  public ScalarFunction function() {
    return function;
  }

  @Override
  public boolean isDeterministic() {
    return function.deterministic();
  }

  @Override
  public Supplier<Strong.Policy> getStrongPolicyInference() {
    return () -> function.isStrict() ? Strong.Policy.ANY : Strong.Policy.AS_IS;
  }

  private static RelDataType resultType(ScalarFunction function, List<RelDataType> operands) {
    List<Type> types = operands.stream().map(Types::type).toList();
    Type result = requireNonNull(function.signature(types).result(types));
    boolean nullable =
        function.nulls() != ScalarFunction.Nulls.WITH_OPERANDS
            || types.stream().anyMatch(Type::isUntyped)
            || operands.stream().anyMatch(RelDataType::isNullable);
    return result == Type.ARRAY || result == Type.OTHER
        ? Types.FACTORY.createTypeWithNullability(
            requireNonNullElse(Types.FACTORY.leastRestrictive(operands), Types.any()), nullable)
        : function.name().equals("CONVERT_TIMEZONE")
            ? Types.of(result, nullable)
            : Types.computedFrom(operands, Types.of(result, nullable));
  }

  /** Gives a type to each {@code ?} among the operands. */
  private static void inferParameters(
      ScalarFunction function, SqlCallBinding binding, RelDataType[] inferred) {
    List<RelDataType> known =
        binding.getCall().getOperandList().stream()
            .map(operand -> SqlTypeUtil.deriveType(binding, operand))
            .toList();
    List<Type> types = known.stream().map(Types::type).toList();
    Signature signature = function.signature(types);
    for (int i = 0; i < inferred.length; i++) {
      inferred[i] =
          types.get(i) == Type.UNKNOWN
              ? Types.computedFrom(known, Types.of(signature.parameter(i).typeBeside(types), true))
              : known.get(i);
    }
  }
}
