package io.keyway.driver.types;

import io.keyway.engine.model.SqlState;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;

/**
 * The exceptions for an unsupported feature, which must not cost a pool its connection.
 *
 * <p>HikariCP takes the SQLState 0A000 for a broken connection: it closes it, and the transaction
 * is lost. Programs test for that same state, so it cannot change. These exceptions therefore give
 * 0A000 to every caller but HikariCP's check, which gets ODBC's state for the same thing.
 */
final class UnsupportedFeatures {
  private static final String STATE = SqlState.NOT_SUPPORTED.code();
  private static final String STATE_FOR_POOL = "HYC00";

  /** The end of the class's name, so that a renamed copy of HikariCP matches too. */
  private static final String POOL_CHECK = "hikari.pool.ProxyConnection";

  private UnsupportedFeatures() {}

  static SQLException of(String message) {
    return new NotSupportedException(message);
  }

  static BatchUpdateException inBatch(String message, long[] counts, SQLException cause) {
    return new NotSupportedInBatchException(message, counts, cause);
  }

  private static String stateForCaller() {
    // The first two frames are this method and getSQLState.
    boolean pool =
        StackWalker.getInstance()
            .walk(
                frames ->
                    frames.skip(2).limit(1).anyMatch(f -> f.getClassName().endsWith(POOL_CHECK)));
    return pool ? STATE_FOR_POOL : STATE;
  }

  private static final class NotSupportedException extends SQLFeatureNotSupportedException {
    private static final long serialVersionUID = 1L;

    NotSupportedException(String message) {
      super(message, STATE);
    }

    @Override
    public String getSQLState() {
      return stateForCaller();
    }
  }

  private static final class NotSupportedInBatchException extends BatchUpdateException {
    private static final long serialVersionUID = 1L;

    NotSupportedInBatchException(String message, long[] counts, SQLException cause) {
      super(message, STATE, 0, counts, cause);
    }

    @Override
    public String getSQLState() {
      return stateForCaller();
    }
  }
}
