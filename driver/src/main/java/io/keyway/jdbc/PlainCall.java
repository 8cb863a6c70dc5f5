package io.keyway.jdbc;

import com.google.common.reflect.AbstractInvocationHandler;
import com.google.common.reflect.Reflection;
import io.keyway.driver.types.SqlErrors;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.CallableStatement;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Wrapper;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A CallableStatement for a statement that calls no procedure, as tools such as Liquibase prepare.
 * It is a prepared statement, with the methods for OUT and named parameters refused.
 */
final class PlainCall extends AbstractInvocationHandler {
  private static final Pattern PROCEDURE_CALL =
      Pattern.compile("(?i)\\s*+(?:\\{\\s*+)?(?:\\?\\s*+=\\s*+)?call\\b");

  private final PreparedStatement statement;

  private PlainCall(PreparedStatement statement) {
    this.statement = statement;
  }

  static CallableStatement of(PreparedStatement statement) {
    return Reflection.newProxy(CallableStatement.class, new PlainCall(statement));
  }

  static void refuseProcedure(String sql) throws SQLException {
    if (PROCEDURE_CALL.matcher(sql).lookingAt()) {
      throw SqlErrors.unsupported("stored procedures", "Call a function with SELECT.");
    }
  }

  @Override
  protected @Nullable Object handleInvocation(
      Object proxy, Method method, @Nullable Object[] arguments) throws Throwable {
    if (method.getDeclaringClass() == CallableStatement.class) {
      throw SqlErrors.unsupported(
          "OUT or named parameters",
          "Set parameters by number, and read values from the result set.");
    }
    if (method.getDeclaringClass() == Wrapper.class
        && arguments[0] instanceof Class<?> type
        && type.isInstance(proxy)) {
      return method.getName().equals("unwrap") ? proxy : true;
    }
    try {
      return method.invoke(statement, arguments);
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
  }
}
