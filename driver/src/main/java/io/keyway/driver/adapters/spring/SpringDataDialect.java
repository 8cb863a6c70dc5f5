package io.keyway.driver.adapters.spring;

import io.keyway.planner.sql.parse.Identifiers;
import org.springframework.data.jdbc.core.dialect.JdbcArrayColumns;
import org.springframework.data.jdbc.core.dialect.JdbcDialect;
import org.springframework.data.relational.core.dialect.AnsiDialect;
import org.springframework.data.relational.core.dialect.IdGeneration;
import org.springframework.data.relational.core.sql.IdentifierProcessing;
import org.springframework.data.relational.core.sql.SqlIdentifier;

/** Keyway's SQL, for Spring Data JDBC. */
final class SpringDataDialect extends AnsiDialect implements JdbcDialect {
  /** A name without quotes finds its table or column in whatever case that was declared. */
  private static final IdentifierProcessing NAMES =
      new IdentifierProcessing() {
        @Override
        public String quote(String name) {
          return Identifiers.sql(name);
        }

        @Override
        public String standardizeLetterCase(String name) {
          return name;
        }
      };

  @Override
  public IdentifierProcessing getIdentifierProcessing() {
    return NAMES;
  }

  @Override
  public JdbcArrayColumns getArraySupport() {
    return JdbcArrayColumns.Unsupported.INSTANCE;
  }

  @Override
  public IdGeneration getIdGeneration() {
    return new IdGeneration() {
      @Override
      public boolean driverRequiresKeyColumnNames() {
        return true;
      }

      @Override
      public String createSequenceQuery(SqlIdentifier sequence) {
        return "SELECT NEXT VALUE FOR " + sequence.toSql(NAMES);
      }
    };
  }
}
