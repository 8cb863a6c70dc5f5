package io.keyway.driver.types;

import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import java.sql.BatchUpdateException;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransactionRollbackException;
import java.sql.SQLTransientException;

/** Builds the SQLException subclass that JDBC assigns to each SQLState. */
public final class SqlErrors {
  private SqlErrors() {}

  public static SQLException of(SqlState state, String message) {
    String code = state.code();
    return switch (code.substring(0, 2)) {
      case "08" -> new SQLNonTransientConnectionException(message, code);
      case "0A" -> UnsupportedFeatures.of(message);
      case "22" -> new SQLDataException(message, code);
      case "23" -> new SQLIntegrityConstraintViolationException(message, code);
      case "40" -> new SQLTransactionRollbackException(message, code);
      case "42" -> new SQLSyntaxErrorException(message, code);
      default ->
          switch (state) {
            case TIMED_OUT -> new SQLTimeoutException(message, code);
            case THROTTLED -> new SQLTransientException(message, code);
            default -> new SQLException(message, code);
          };
    };
  }

  /** Any failure but a {@link KeywayException} is a bug, and is reported as an internal error. */
  public static SQLException of(RuntimeException failure) {
    SQLException error =
        failure instanceof KeywayException known
            ? of(known.state(), String.valueOf(known.getMessage()))
            : of(SqlState.INTERNAL, "Internal error in Keyway: " + failure);
    error.initCause(failure);
    return error;
  }

  /** The error for a failed batch. {@code counts} are those of the entries before the failure. */
  public static BatchUpdateException batch(RuntimeException failure, long[] counts) {
    SQLException cause = of(failure);
    String message = "Batch entry %d failed: %s".formatted(counts.length + 1, cause.getMessage());
    BatchUpdateException error =
        cause instanceof SQLFeatureNotSupportedException
            ? UnsupportedFeatures.inBatch(message, counts, cause)
            : new BatchUpdateException(message, cause.getSQLState(), 0, counts, cause);
    error.setNextException(cause);
    return error;
  }

  public static SQLException unsupported(String what, String cure) {
    return of(SqlState.NOT_SUPPORTED, "Keyway does not support " + what + ". " + cure);
  }
}
