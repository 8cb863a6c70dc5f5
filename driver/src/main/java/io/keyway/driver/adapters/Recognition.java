package io.keyway.driver.adapters;

import com.google.common.base.Throwables;
import io.keyway.driver.meta.Product;
import io.keyway.engine.model.SqlState;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** How a tool tells that it has Keyway before it. */
public final class Recognition {
  public static final String DRIVER_CLASS = "io.keyway.jdbc.KeywayDriver";
  private static final String URL_START = "jdbc:keyway:";

  private Recognition() {}

  public static boolean isUrl(@Nullable String url) {
    return url != null && url.startsWith(URL_START);
  }

  public static boolean isInMemory(@Nullable String url) {
    return url != null && url.startsWith(URL_START + "mem:");
  }

  public static boolean isProduct(@Nullable String name) {
    return Product.NAME.equals(name);
  }

  /** Whether a transaction may be of any size. One on DynamoDB, which has no snapshots, may not. */
  public static boolean hasLargeTransactions(Connection connection) throws SQLException {
    return connection
        .getMetaData()
        .supportsTransactionIsolationLevel(Connection.TRANSACTION_REPEATABLE_READ);
  }

  /** Whether a failure, or one of its causes, has this SQLState. */
  public static boolean hasState(Throwable failure, SqlState state) {
    return Throwables.getCausalChain(failure).stream()
        .anyMatch(
            cause ->
                cause instanceof SQLException error && state.code().equals(error.getSQLState()));
  }
}
