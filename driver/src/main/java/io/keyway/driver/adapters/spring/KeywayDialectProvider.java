package io.keyway.driver.adapters.spring;

import io.keyway.driver.adapters.Recognition;
import java.util.Optional;
import org.springframework.data.jdbc.core.dialect.DialectResolver;
import org.springframework.data.relational.core.dialect.Dialect;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcOperations;

/** Spring Data JDBC finds this class in spring.factories. */
public final class KeywayDialectProvider implements DialectResolver.JdbcDialectProvider {
  @Override
  public Optional<Dialect> getDialect(JdbcOperations jdbc) {
    ConnectionCallback<String> product =
        connection -> connection.getMetaData().getDatabaseProductName();
    return Recognition.isProduct(jdbc.execute(product))
        ? Optional.of(new SpringDataDialect())
        : Optional.empty();
  }
}
