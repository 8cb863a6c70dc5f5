package io.keyway.driver.adapters.hibernate;

import org.hibernate.boot.Metadata;
import org.hibernate.boot.model.relational.SqlStringGenerationContext;
import org.hibernate.dialect.Dialect;
import org.hibernate.mapping.PrimaryKey;
import org.hibernate.mapping.Table;
import org.hibernate.tool.schema.internal.StandardTableExporter;

/** Writes CREATE TABLE, with UNIQUE in place of a primary key that DynamoDB could not have. */
final class KeywayTableExporter extends StandardTableExporter {
  private static final int MAX_KEY_COLUMNS = 2;

  KeywayTableExporter(Dialect dialect) {
    super(dialect);
  }

  @Override
  public String[] getSqlCreateStrings(
      Table table, Metadata metadata, SqlStringGenerationContext context) {
    String[] statements = super.getSqlCreateStrings(table, metadata, context);
    PrimaryKey key = table.getPrimaryKey();
    if (key != null
        && (key.getColumnSpan() > MAX_KEY_COLUMNS
            || key.getColumns().stream()
                .anyMatch(column -> "boolean".equals(column.getSqlType())))) {
      statements[0] = statements[0].replace(" primary key (", " unique (");
    }
    return statements;
  }
}
