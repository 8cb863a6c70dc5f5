package io.keyway.driver.adapters.flyway;

import io.keyway.driver.adapters.Recognition;
import io.keyway.driver.meta.Product;
import java.sql.Connection;
import java.sql.Types;
import org.flywaydb.core.api.ResourceProvider;
import org.flywaydb.core.api.configuration.Configuration;
import org.flywaydb.core.internal.database.base.BaseDatabaseType;
import org.flywaydb.core.internal.database.base.Database;
import org.flywaydb.core.internal.jdbc.JdbcConnectionFactory;
import org.flywaydb.core.internal.jdbc.StatementInterceptor;
import org.flywaydb.core.internal.parser.Parser;
import org.flywaydb.core.internal.parser.ParsingContext;

/** Flyway's service loader finds this class. */
public final class KeywayDatabaseType extends BaseDatabaseType {
  private static final int PEEK_DEPTH = 3;

  @Override
  public String getName() {
    return Product.NAME;
  }

  @Override
  public int getNullType() {
    return Types.VARCHAR;
  }

  @Override
  public boolean handlesJDBCUrl(String url) {
    return Recognition.isUrl(url);
  }

  @Override
  public String getDriverClass(String url, ClassLoader loader) {
    return Recognition.DRIVER_CLASS;
  }

  @Override
  public boolean handlesDatabaseProductNameAndVersion(
      String nameAndVersion, String version, Connection connection) {
    return nameAndVersion.startsWith(Product.NAME + " ");
  }

  @Override
  public Database<?> createDatabase(
      Configuration configuration,
      JdbcConnectionFactory connections,
      StatementInterceptor interceptor) {
    return new FlywayDatabase(configuration, connections, interceptor);
  }

  /** Keyway has no blocks, so each semicolon outside quotes and comments ends a statement. */
  @Override
  public Parser createParser(
      Configuration configuration, ResourceProvider resources, ParsingContext context) {
    return new Parser(configuration, context, PEEK_DEPTH) {};
  }
}
