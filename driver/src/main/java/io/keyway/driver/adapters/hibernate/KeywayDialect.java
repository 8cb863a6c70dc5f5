package io.keyway.driver.adapters.hibernate;

import com.google.common.reflect.Reflection;
import io.keyway.engine.model.Limits;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Set;
import org.hibernate.boot.model.FunctionContributions;
import org.hibernate.boot.model.TypeContributions;
import org.hibernate.dialect.Dialect;
import org.hibernate.dialect.DmlTargetColumnQualifierSupport;
import org.hibernate.dialect.NationalizationSupport;
import org.hibernate.dialect.OracleDialect;
import org.hibernate.dialect.TimeZoneSupport;
import org.hibernate.dialect.identity.IdentityColumnSupport;
import org.hibernate.dialect.identity.IdentityColumnSupportImpl;
import org.hibernate.dialect.pagination.LimitHandler;
import org.hibernate.dialect.pagination.OffsetFetchLimitHandler;
import org.hibernate.dialect.sequence.ANSISequenceSupport;
import org.hibernate.dialect.sequence.SequenceSupport;
import org.hibernate.dialect.unique.CreateTableUniqueDelegate;
import org.hibernate.dialect.unique.UniqueDelegate;
import org.hibernate.engine.jdbc.dialect.spi.DialectResolutionInfo;
import org.hibernate.engine.jdbc.env.spi.IdentifierCaseStrategy;
import org.hibernate.engine.jdbc.env.spi.IdentifierHelper;
import org.hibernate.engine.jdbc.env.spi.IdentifierHelperBuilder;
import org.hibernate.engine.jdbc.env.spi.NameQualifierSupport;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.exception.spi.SQLExceptionConversionDelegate;
import org.hibernate.exception.spi.ViolatedConstraintNameExtractor;
import org.hibernate.mapping.Table;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.metamodel.spi.RuntimeModelCreationContext;
import org.hibernate.query.sqm.mutation.internal.inline.InlineMutationStrategy;
import org.hibernate.query.sqm.mutation.spi.SqmMultiTableInsertStrategy;
import org.hibernate.query.sqm.mutation.spi.SqmMultiTableMutationStrategy;
import org.hibernate.service.ServiceRegistry;
import org.hibernate.sql.ast.SqlAstTranslator;
import org.hibernate.sql.ast.SqlAstTranslatorFactory;
import org.hibernate.sql.ast.spi.SqlAppender;
import org.hibernate.sql.ast.spi.StandardSqlAstTranslatorFactory;
import org.hibernate.sql.ast.tree.Statement;
import org.hibernate.sql.exec.spi.JdbcOperation;
import org.hibernate.tool.schema.spi.Exporter;
import org.hibernate.type.SqlTypes;
import org.hibernate.type.descriptor.jdbc.TimestampUtcAsInstantJdbcType;
import org.hibernate.type.descriptor.jdbc.UUIDJdbcType;
import org.hibernate.type.descriptor.jdbc.spi.JdbcTypeRegistry;
import org.hibernate.type.descriptor.sql.internal.DdlTypeImpl;
import org.hibernate.type.descriptor.sql.spi.DdlTypeRegistry;
import org.jspecify.annotations.Nullable;

/** Keyway's SQL, for Hibernate. What is not overridden is standard SQL. */
@SuppressWarnings({"deprecation", "removal"}) // Hibernate 6.6 lacks what replaces these in 7.
abstract class KeywayDialect extends Dialect {
  /** Types that Keyway stores as one, so that validate takes any of a group for another. */
  private static final List<Set<Integer>> SAME_TYPES =
      List.of(
          Set.of(
              Types.VARCHAR,
              Types.CHAR,
              Types.NCHAR,
              Types.CLOB,
              Types.NCLOB,
              SqlTypes.LONG32VARCHAR,
              SqlTypes.LONG32NVARCHAR,
              SqlTypes.UUID,
              SqlTypes.JSON),
          Set.of(Types.VARBINARY, Types.BINARY, Types.BLOB, SqlTypes.LONG32VARBINARY),
          Set.of(Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE, SqlTypes.TIMESTAMP_UTC));

  KeywayDialect(DialectResolutionInfo info) {
    super(info);
  }

  @Override
  protected String columnType(int code) {
    return switch (code) {
      case Types.CLOB, Types.NCLOB, SqlTypes.LONG32VARCHAR, SqlTypes.LONG32NVARCHAR -> "varchar";
      case Types.BLOB, SqlTypes.LONG32VARBINARY -> "varbinary";
      case Types.FLOAT, Types.REAL, Types.DOUBLE -> "double";
      case Types.TIMESTAMP_WITH_TIMEZONE, SqlTypes.TIMESTAMP_UTC -> "timestamptz($p)";
      case Types.TIME_WITH_TIMEZONE, SqlTypes.TIME_UTC -> "time($p)";
      default -> super.columnType(code);
    };
  }

  @Override
  protected String castType(int code) {
    return SqlTypes.isCharacterType(code)
        ? "varchar"
        : SqlTypes.isBinaryType(code) ? "varbinary" : super.castType(code);
  }

  @Override
  public void contributeTypes(TypeContributions types, ServiceRegistry services) {
    super.contributeTypes(types, services);
    DdlTypeRegistry ddl = types.getTypeConfiguration().getDdlTypeRegistry();
    ddl.addDescriptor(new DdlTypeImpl(SqlTypes.UUID, "uuid", this));
    ddl.addDescriptor(new DdlTypeImpl(SqlTypes.JSON, "json", this));
    JdbcTypeRegistry jdbc = types.getTypeConfiguration().getJdbcTypeRegistry();
    jdbc.addDescriptor(UUIDJdbcType.INSTANCE);
    jdbc.addDescriptor(TimestampUtcAsInstantJdbcType.INSTANCE);
    CommitConflicts.install(services);
  }

  @Override
  public boolean equivalentTypes(int one, int other) {
    return super.equivalentTypes(one, other)
        || SAME_TYPES.stream().anyMatch(group -> group.contains(one) && group.contains(other));
  }

  @Override
  public int getMaxVarcharLength() {
    return Limits.ITEM_BYTES;
  }

  @Override
  public TimeZoneSupport getTimeZoneSupport() {
    return TimeZoneSupport.NORMALIZE;
  }

  @Override
  public NationalizationSupport getNationalizationSupport() {
    return NationalizationSupport.IMPLICIT;
  }

  @Override
  public boolean useInputStreamToInsertBlob() {
    return false;
  }

  @Override
  public boolean supportsLobValueChangePropagation() {
    return false;
  }

  @Override
  public void initializeFunctionRegistry(FunctionContributions functions) {
    super.initializeFunctionRegistry(functions);
    HqlFunctions.register(functions);
  }

  @Override
  public void appendDatetimeFormat(SqlAppender sql, String format) {
    sql.appendSql(OracleDialect.datetimeFormat(format, false, false).result());
  }

  @Override
  public String currentTimestampWithTimeZone() {
    return "cast(current_timestamp as timestamptz)";
  }

  @Override
  public void appendBooleanValueString(SqlAppender sql, boolean value) {
    sql.appendSql(value);
  }

  @Override
  public boolean supportsCurrentTimestampSelection() {
    return true;
  }

  @Override
  public boolean isCurrentTimestampSelectStringCallable() {
    return false;
  }

  @Override
  public String getCurrentTimestampSelectString() {
    return "select current_timestamp";
  }

  @Override
  public SqlAstTranslatorFactory getSqlAstTranslatorFactory() {
    return new StandardSqlAstTranslatorFactory() {
      @Override
      protected <T extends JdbcOperation> SqlAstTranslator<T> buildTranslator(
          SessionFactoryImplementor factory, Statement statement) {
        return new KeywayTranslator<>(factory, statement);
      }
    };
  }

  /** LockModeType.OPTIMISTIC reads the version again, which in a snapshot has never changed. */
  @Override
  public String transformSelectString(String select) {
    return select.contains(" as version_ from ") && !select.contains(" for update")
        ? select + " for update"
        : select;
  }

  @Override
  public LimitHandler getLimitHandler() {
    return OffsetFetchLimitHandler.INSTANCE;
  }

  @Override
  public boolean supportsOffsetInSubquery() {
    return true;
  }

  @Override
  public boolean supportsWindowFunctions() {
    return true;
  }

  @Override
  public boolean supportsRecursiveCTE() {
    return true;
  }

  @Override
  public boolean supportsLateral() {
    return true;
  }

  @Override
  public boolean supportsValuesList() {
    return true;
  }

  @Override
  public boolean supportsDistinctFromPredicate() {
    return true;
  }

  @Override
  public boolean supportsIsTrue() {
    return true;
  }

  @Override
  public boolean supportsCaseInsensitiveLike() {
    return true;
  }

  @Override
  public String getCaseInsensitiveLike() {
    return "ilike";
  }

  @Override
  public boolean supportsInsertReturningGeneratedKeys() {
    return true;
  }

  @Override
  public String getNoColumnsInsertString() {
    return "default values";
  }

  @Override
  public boolean supportsTemporaryTables() {
    return false;
  }

  /** The default would create a table for each entity that has a parent or a pooled sequence. */
  @Override
  public SqmMultiTableMutationStrategy getFallbackSqmMutationStrategy(
      EntityMappingType entity, RuntimeModelCreationContext context) {
    return new InlineMutationStrategy(this);
  }

  @Override
  public SqmMultiTableInsertStrategy getFallbackSqmInsertStrategy(
      EntityMappingType entity, RuntimeModelCreationContext context) {
    return Reflection.newProxy(
        SqmMultiTableInsertStrategy.class,
        (proxy, method, arguments) ->
            switch (method.getName()) {
              case "prepare", "release" -> null;
              default ->
                  throw new UnsupportedOperationException(
                      "An HQL insert of %s needs a temporary table, and Keyway has none. Use persist, or native SQL."
                          .formatted(entity.getEntityName()));
            });
  }

  @Override
  public IdentityColumnSupport getIdentityColumnSupport() {
    return new IdentityColumnSupportImpl() {
      @Override
      public boolean supportsIdentityColumns() {
        return true;
      }

      @Override
      public String getIdentityColumnString(int type) {
        return "generated by default as identity";
      }

      @Override
      public String getIdentityInsertString() {
        return "default";
      }
    };
  }

  @Override
  public SequenceSupport getSequenceSupport() {
    return new ANSISequenceSupport() {
      @Override
      public String getSequenceNextValString(String name) {
        return "select next value for " + name;
      }

      @Override
      public String getDropSequenceString(String name) {
        return "drop sequence if exists " + name;
      }
    };
  }

  @Override
  public String getQuerySequencesString() {
    return "select * from information_schema.sequences";
  }

  @Override
  public Exporter<Table> getTableExporter() {
    return new KeywayTableExporter(this);
  }

  /** Names the columns referred to, since the table's key may have become a UNIQUE constraint. */
  @Override
  public String getAddForeignKeyConstraintString(
      String name, String[] columns, String table, String[] referenced, boolean isPrimaryKey) {
    return super.getAddForeignKeyConstraintString(name, columns, table, referenced, false);
  }

  /** In ON CONFLICT, a bare column could be the stored row's or the new one's. */
  @Override
  public DmlTargetColumnQualifierSupport getDmlTargetColumnQualifierSupport() {
    return DmlTargetColumnQualifierSupport.TABLE_EXPRESSION;
  }

  @Override
  public UniqueDelegate getUniqueDelegate() {
    return new CreateTableUniqueDelegate(this);
  }

  /** Hibernate then deletes an {@code @OnDelete} collection's rows itself. */
  @Override
  public boolean supportsCascadeDelete() {
    return false;
  }

  @Override
  public boolean dropConstraints() {
    return false;
  }

  @Override
  public String getCascadeConstraintsString() {
    return " cascade";
  }

  @Override
  public boolean supportsIfExistsBeforeTableName() {
    return true;
  }

  @Override
  public boolean supportsIfExistsAfterAlterTable() {
    return true;
  }

  @Override
  public boolean supportsIfExistsBeforeConstraintName() {
    return true;
  }

  @Override
  public boolean supportsCommentOn() {
    return true;
  }

  @Override
  public boolean qualifyIndexName() {
    return false;
  }

  @Override
  public boolean canCreateSchema() {
    return false;
  }

  @Override
  public NameQualifierSupport getNameQualifierSupport() {
    return NameQualifierSupport.SCHEMA;
  }

  @Override
  public IdentifierHelper buildIdentifierHelper(
      IdentifierHelperBuilder builder, @Nullable DatabaseMetaData metaData) throws SQLException {
    builder.setUnquotedCaseStrategy(IdentifierCaseStrategy.MIXED);
    IdentifierHelper standard = super.buildIdentifierHelper(builder, metaData);
    return metaData == null ? standard : StoredNames.around(standard, metaData);
  }

  @Override
  public ViolatedConstraintNameExtractor getViolatedConstraintNameExtractor() {
    return Violations::constraintName;
  }

  @Override
  public SQLExceptionConversionDelegate buildSQLExceptionConversionDelegate() {
    return Violations::convert;
  }
}
