package io.keyway.driver.adapters.liquibase;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import liquibase.database.Database;
import liquibase.sql.Sql;
import liquibase.sql.UnparsedSql;
import liquibase.sqlgenerator.SqlGeneratorChain;
import liquibase.sqlgenerator.core.AddAutoIncrementGenerator;
import liquibase.sqlgenerator.core.CreateDatabaseChangeLogTableGenerator;
import liquibase.sqlgenerator.core.InitializeDatabaseChangeLogLockTableGenerator;
import liquibase.sqlgenerator.core.InsertGenerator;
import liquibase.sqlgenerator.core.InsertOrUpdateGenerator;
import liquibase.sqlgenerator.core.SetColumnRemarksGenerator;
import liquibase.sqlgenerator.core.SetTableRemarksGenerator;
import liquibase.sqlgenerator.core.UpdateGenerator;
import liquibase.statement.core.AddAutoIncrementStatement;
import liquibase.statement.core.CreateDatabaseChangeLogTableStatement;
import liquibase.statement.core.CreateTableStatement;
import liquibase.statement.core.InitializeDatabaseChangeLogLockTableStatement;
import liquibase.statement.core.InsertOrUpdateStatement;
import liquibase.statement.core.SetColumnRemarksStatement;
import liquibase.statement.core.SetTableRemarksStatement;
import liquibase.statement.core.UpdateStatement;

/** The statements for which Liquibase's general SQL is missing, or does not suit Keyway. */
@SuppressWarnings("rawtypes") // The methods that these override take raw types.
public final class Generators {
  private Generators() {}

  private static Sql[] sql(String text) {
    return new Sql[] {new UnparsedSql(text)};
  }

  /** Allows COMMENT ON TABLE. */
  public static final class TableRemarks extends SetTableRemarksGenerator {
    @Override
    public int getPriority() {
      return PRIORITY_DATABASE;
    }

    @Override
    public boolean supports(SetTableRemarksStatement statement, Database database) {
      return database instanceof LiquibaseDatabase;
    }
  }

  /** Allows COMMENT ON COLUMN. */
  public static final class ColumnRemarks extends SetColumnRemarksGenerator {
    @Override
    public int getPriority() {
      return PRIORITY_DATABASE;
    }

    @Override
    public boolean supports(SetColumnRemarksStatement statement, Database database) {
      return database instanceof LiquibaseDatabase;
    }
  }

  /** Liquibase would first delete the row, which another runner may have just locked. */
  public static final class LockRow extends InitializeDatabaseChangeLogLockTableGenerator {
    @Override
    public int getPriority() {
      return PRIORITY_DATABASE;
    }

    @Override
    public boolean supports(
        InitializeDatabaseChangeLogLockTableStatement statement, Database database) {
      return database instanceof LiquibaseDatabase;
    }

    @Override
    public Sql[] generateSql(
        InitializeDatabaseChangeLogLockTableStatement statement,
        Database database,
        SqlGeneratorChain chain) {
      return sql(
          "INSERT INTO %s (ID, LOCKED) VALUES (1, FALSE) ON CONFLICT DO NOTHING"
              .formatted(
                  database.escapeTableName(
                      database.getLiquibaseCatalogName(),
                      database.getLiquibaseSchemaName(),
                      database.getDatabaseChangeLogLockTableName())));
    }
  }

  /** Two runners may both find the table missing, since they look before they lock. */
  public static final class ChangeLogTable extends CreateDatabaseChangeLogTableGenerator {
    @Override
    public int getPriority() {
      return PRIORITY_DATABASE;
    }

    @Override
    public boolean supports(CreateDatabaseChangeLogTableStatement statement, Database database) {
      return database instanceof LiquibaseDatabase;
    }

    @Override
    protected CreateTableStatement getCreateTableStatement(Database database) {
      CreateTableStatement create = super.getCreateTableStatement(database);
      create.setIfNotExists(true);
      return create;
    }
  }

  /** Makes a column an identity. */
  public static final class AddIdentity extends AddAutoIncrementGenerator {
    @Override
    public int getPriority() {
      return PRIORITY_DATABASE;
    }

    @Override
    public boolean supports(AddAutoIncrementStatement statement, Database database) {
      return database instanceof LiquibaseDatabase;
    }

    @Override
    public Sql[] generateSql(
        AddAutoIncrementStatement statement, Database database, SqlGeneratorChain chain) {
      return sql(
          "ALTER TABLE %s ALTER COLUMN %s ADD %s"
              .formatted(
                  database.escapeTableName(
                      statement.getCatalogName(),
                      statement.getSchemaName(),
                      statement.getTableName()),
                  database.escapeColumnName(
                      statement.getCatalogName(),
                      statement.getSchemaName(),
                      statement.getTableName(),
                      statement.getColumnName()),
                  database.getAutoIncrementClause(
                      statement.getStartWith(),
                      statement.getIncrementBy(),
                      statement.getGenerationType(),
                      statement.getDefaultOnNull())));
    }
  }

  /** The rows of loadUpdateData: an UPDATE, then an INSERT unless the row exists. */
  public static final class InsertOrUpdate extends InsertOrUpdateGenerator {
    @Override
    public int getPriority() {
      return PRIORITY_DATABASE;
    }

    @Override
    public boolean supports(InsertOrUpdateStatement statement, Database database) {
      return database instanceof LiquibaseDatabase;
    }

    @Override
    public Sql[] generateSql(
        InsertOrUpdateStatement statement, Database database, SqlGeneratorChain chain) {

      String where = getWhereClause(statement, database);
      String table =
          database.escapeTableName(
              statement.getCatalogName(), statement.getSchemaName(), statement.getTableName());
      List<String> key = Splitter.on(',').trimResults().splitToList(statement.getPrimaryKey());
      UpdateStatement update =
          new UpdateStatement(
                  statement.getCatalogName(), statement.getSchemaName(), statement.getTableName())
              .setWhereClause(where);
      statement
          .getColumnValues()
          .forEach(
              (column, value) -> {
                if (!key.contains(column) && statement.getAllowColumnUpdate(column)) {
                  update.addNewColumnValue(column, value);
                }
              });
      List<Sql> steps = new ArrayList<>();
      if (!update.getNewColumnValues().isEmpty()) {
        steps.addAll(List.of(new UpdateGenerator().generateSql(update, database, chain)));
      }
      if (!statement.getOnlyUpdate()) {
        StringBuilder head = new StringBuilder();
        StringBuilder values = new StringBuilder();
        new InsertGenerator().generateHeader(head, statement, database);
        new InsertGenerator().generateValues(values, statement, database);
        head.setLength(head.lastIndexOf("VALUES"));
        steps.add(
            new UnparsedSql(
                "%s SELECT %s WHERE NOT EXISTS (SELECT 1 FROM %s WHERE %s)"
                    .formatted(head, values.substring(1, values.length() - 1), table, where)));
      }
      return steps.toArray(Sql[]::new);
    }

    @Override
    protected String getRecordCheck(
        InsertOrUpdateStatement statement, Database database, String where) {
      return "";
    }

    @Override
    protected String getElse(Database database) {
      return "";
    }
  }
}
