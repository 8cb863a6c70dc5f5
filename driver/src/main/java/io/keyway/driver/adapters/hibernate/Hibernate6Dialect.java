package io.keyway.driver.adapters.hibernate;

import jakarta.persistence.TemporalType;
import org.hibernate.engine.jdbc.dialect.spi.DialectResolutionInfo;
import org.hibernate.query.sqm.IntervalType;
import org.hibernate.query.sqm.TemporalUnit;

/** Overrides the methods whose parameters have other classes in Hibernate 6. */
@SuppressWarnings({"deprecation", "removal"}) // Hibernate's own signatures have TemporalType.
final class Hibernate6Dialect extends KeywayDialect {
  Hibernate6Dialect(DialectResolutionInfo info) {
    super(info);
  }

  public String extractPattern(TemporalUnit unit) {
    return HqlFunctions.extract(unit);
  }

  public String timestampaddPattern(TemporalUnit unit, TemporalType type, IntervalType interval) {
    return HqlFunctions.add(unit);
  }

  public String timestampdiffPattern(TemporalUnit unit, TemporalType from, TemporalType to) {
    return HqlFunctions.DIFFERENCE;
  }
}
