package io.keyway.jdbc;

import io.keyway.driver.types.SqlErrors;
import io.keyway.driver.types.WarningChain;
import io.keyway.engine.model.SqlState;
import io.keyway.planner.api.GeneratedKeys;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Checks the arguments of JDBC calls. A bad hint cannot change a result, so it is ignored with a
 * warning where JDBC would have an error.
 */
final class Arguments {
  private Arguments() {}

  static String sql(@Nullable String sql) throws SQLException {
    if (sql == null) {
      throw SqlErrors.of(SqlState.INVALID_STATEMENT, "The SQL is null.");
    }
    return sql;
  }

  static <T> T notNull(@Nullable T value, String what) throws SQLException {
    if (value == null) {
      throw SqlErrors.of(SqlState.BAD_SETTING, "The " + what + " cannot be null.");
    }
    return value;
  }

  static long notNegative(long value, String what) throws SQLException {
    if (value < 0) {
      throw SqlErrors.of(
          SqlState.BAD_SETTING, "The %s cannot be %d. Use 0 for none.".formatted(what, value));
    }
    return value;
  }

  /** The generated keys that a flag asks for; null for none. */
  static GeneratedKeys.@Nullable Request keys(int flag) throws SQLException {
    if (flag != Statement.RETURN_GENERATED_KEYS && flag != Statement.NO_GENERATED_KEYS) {
      throw SqlErrors.of(
          SqlState.BAD_SETTING,
          "%d is neither Statement.RETURN_GENERATED_KEYS nor NO_GENERATED_KEYS.".formatted(flag));
    }
    return flag == Statement.NO_GENERATED_KEYS ? null : GeneratedKeys.Request.ANY;
  }

  static GeneratedKeys.@Nullable Request keys(int @Nullable [] positions) {
    return positions == null || positions.length == 0
        ? null
        : new GeneratedKeys.Request(List.of(), Arrays.stream(positions).boxed().toList());
  }

  static GeneratedKeys.@Nullable Request keys(String @Nullable [] names) throws SQLException {
    if (names == null || names.length == 0) {
      return null;
    }
    for (String name : names) {
      notNull(name, "name of a generated key");
    }
    return new GeneratedKeys.Request(List.of(names), List.of());
  }

  static boolean isFetchSize(int rows, WarningChain warnings) {
    if (rows < 0) {
      warnings.add("A negative fetch size is ignored. Rows are always read as you call next().");
    }
    return rows >= 0;
  }

  static boolean isFetchDirection(int direction, WarningChain warnings) {
    boolean known =
        direction == ResultSet.FETCH_FORWARD
            || direction == ResultSet.FETCH_REVERSE
            || direction == ResultSet.FETCH_UNKNOWN;
    if (!known) {
      warnings.add("The fetch direction is ignored: it is none of ResultSet's FETCH_ constants.");
    }
    return known;
  }

  /** {@link java.sql.Wrapper#unwrap} for an object that wraps nothing. */
  static <T> T unwrap(Object wrapper, @Nullable Class<T> type) throws SQLException {
    Class<T> wanted = notNull(type, "class");
    if (!wanted.isInstance(wrapper)) {
      throw SqlErrors.of(
          SqlState.NOT_SUPPORTED,
          "%s is not a %s. Ask isWrapperFor first."
              .formatted(wrapper.getClass().getSimpleName(), wanted.getName()));
    }
    return wanted.cast(wrapper);
  }
}
