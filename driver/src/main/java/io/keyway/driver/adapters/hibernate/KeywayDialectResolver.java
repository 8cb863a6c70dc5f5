package io.keyway.driver.adapters.hibernate;

import io.keyway.driver.adapters.Recognition;
import org.hibernate.Version;
import org.hibernate.dialect.Dialect;
import org.hibernate.engine.jdbc.dialect.spi.DialectResolutionInfo;
import org.hibernate.engine.jdbc.dialect.spi.DialectResolver;
import org.jspecify.annotations.Nullable;

/** Hibernate's service loader finds this class. */
public final class KeywayDialectResolver implements DialectResolver {
  private static final long serialVersionUID = 1L;

  @Override
  public @Nullable Dialect resolveDialect(DialectResolutionInfo info) {
    if (!Recognition.isProduct(info.getDatabaseName())) {
      return null;
    }
    return Version.getVersionString().startsWith("6.")
        ? new Hibernate6Dialect(info)
        : new Hibernate7Dialect(info);
  }
}
