package io.keyway.driver.adapters.hibernate;

import io.keyway.engine.model.SqlState;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hibernate.JDBCException;
import org.hibernate.exception.ConstraintViolationException;
import org.jspecify.annotations.Nullable;

/** Tells Hibernate which constraint a statement broke. */
final class Violations {
  private static final Pattern NAME =
      Pattern.compile("(?:unique|, and) constraint (\\S+) (?:of|is CHECK) ");

  private Violations() {}

  /** Null leaves the failure to Hibernate's own rules. */
  static @Nullable JDBCException convert(SQLException failure, String message, String sql) {
    return SqlState.DUPLICATE_KEY.code().equals(failure.getSQLState())
        ? new ConstraintViolationException(
            message,
            failure,
            sql,
            ConstraintViolationException.ConstraintKind.UNIQUE,
            constraintName(failure))
        : null;
  }

  static @Nullable String constraintName(SQLException failure) {
    Matcher name = NAME.matcher(String.valueOf(failure.getMessage()));
    return name.find() ? name.group(1) : null;
  }
}
