package io.keyway.driver.adapters.hibernate;

import jakarta.persistence.TemporalType;
import org.hibernate.engine.jdbc.dialect.spi.DialectResolutionInfo;
import org.hibernate.query.common.TemporalUnit;
import org.hibernate.query.sqm.IntervalType;

/** Overrides the methods whose parameters have other classes in Hibernate 7 than in 6. */
@SuppressWarnings({"deprecation", "removal"}) // Hibernate's own signatures have TemporalType.
final class Hibernate7Dialect extends KeywayDialect {
  Hibernate7Dialect(DialectResolutionInfo info) {
    super(info);
  }

  @Override
  public String extractPattern(TemporalUnit unit) {
    return HqlFunctions.extract(unit);
  }

  @Override
  public String timestampaddPattern(TemporalUnit unit, TemporalType type, IntervalType interval) {
    return HqlFunctions.add(unit);
  }

  @Override
  public String timestampdiffPattern(TemporalUnit unit, TemporalType from, TemporalType to) {
    return HqlFunctions.DIFFERENCE;
  }
}
