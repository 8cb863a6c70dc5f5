package io.keyway.planner.run.expression;

import io.keyway.planner.sql.bind.Types;
import io.keyway.planner.sql.function.Arithmetic;
import io.keyway.planner.sql.function.CallArguments;
import io.keyway.planner.sql.function.ScalarFunction;
import io.keyway.planner.sql.function.Type;
import java.time.Instant;
import java.util.List;
import org.apache.calcite.rex.RexCall;
import org.jspecify.annotations.Nullable;

/** Compiles a call of a {@link ScalarFunction}. */
final class FunctionCalls {
  private FunctionCalls() {}

  static Expression compile(ScalarFunction function, RexCall rex, List<Expression> operands) {
    Type result = Types.type(rex.getType());
    Arithmetic operation = Arithmetic.named(function.name());
    if (operation != null && result.isNumber()) {
      // The commonest functions go without the array of operands.
      return Compiler.strict(operands, (a, b) -> result.widen(operation.apply(result, a, b)));
    }
    CallArguments.Call call =
        new CallArguments.Call(
            function.name(),
            rex.getOperands().stream().map(operand -> Types.type(operand.getType())).toList(),
            result);
    Expression[] inputs = operands.toArray(Expression[]::new);
    boolean strict = function.isStrict();
    ScalarFunction.Body body = function.body();
    // Some functions of text take long, so rows alone are too coarse a measure of time.
    boolean slow = !call.operands().stream().allMatch(Type::isNumber) || !result.isNumber();
    return (row, execution) -> {
      @Nullable Object[] values = new Object[inputs.length];
      for (int i = 0; i < inputs.length; i++) {
        values[i] = inputs[i].eval(row, execution);
        if (strict && values[i] == null) {
          return null;
        }
      }
      if (slow) {
        execution.control().check();
      }
      Object cell = body.apply(new InExecution(call, values, execution));
      return cell == null ? null : result.widen(cell);
    };
  }

  private static final class InExecution extends CallArguments {
    private final Execution execution;

    InExecution(Call call, @Nullable Object[] values, Execution execution) {
      super(call, values);
      this.execution = execution;
    }

    @Override
    protected Instant now() {
      return execution.instant();
    }

    @Override
    protected void checkCancelled() {
      execution.control().check();
    }
  }
}
