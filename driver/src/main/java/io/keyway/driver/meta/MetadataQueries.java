package io.keyway.driver.meta;

import io.keyway.driver.types.SqlErrors;
import io.keyway.engine.model.KeywayException;
import io.keyway.planner.api.Session;
import io.keyway.planner.sql.function.Signature;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.MetaImpl;
import org.apache.calcite.sql.SqlJdbcFunctionCall;
import org.apache.calcite.sql.parser.SqlParser;

/** The part of Avatica's Meta that answers DatabaseMetaData. What Keyway lacks has no rows. */
abstract class MetadataQueries extends MetaImpl {
  private static final String OWN_KEYWORDS =
      "ANALYZE,ASYNC,AUTO_INCREMENT,BACKUP,COMMENT,IF,INDEX,KEYS_ONLY,MISSING,PROJECTION,REMOVE,RENAME,VERIFY";

  MetadataQueries() {
    // A server's Meta has no Avatica connection, so every method that would use one is overridden.
    super(null);
  }

  abstract Session session();

  abstract StatementHandle newStatement();

  @Override
  public Map<DatabaseProperty, Object> getDatabaseProperties(ConnectionHandle ch) {
    String keywords = SqlParser.create("").getMetadata().getJdbcKeywords();
    return Map.of(
        DatabaseProperty.GET_S_Q_L_KEYWORDS,
        keywords + "," + OWN_KEYWORDS,
        DatabaseProperty.GET_NUMERIC_FUNCTIONS,
        SqlJdbcFunctionCall.getNumericFunctions(),
        DatabaseProperty.GET_STRING_FUNCTIONS,
        SqlJdbcFunctionCall.getStringFunctions(),
        DatabaseProperty.GET_TIME_DATE_FUNCTIONS,
        SqlJdbcFunctionCall.getTimeDateFunctions(),
        DatabaseProperty.GET_SYSTEM_FUNCTIONS,
        SqlJdbcFunctionCall.getSystemFunctions(),
        DatabaseProperty.GET_DEFAULT_TRANSACTION_ISOLATION,
        Product.ISOLATION,
        DatabaseProperty.GET_DATABASE_PRODUCT_NAME,
        Product.NAME,
        DatabaseProperty.GET_DATABASE_PRODUCT_VERSION,
        Product.VERSION);
  }

  @Override
  public MetaResultSet getSchemas(ConnectionHandle ch, String catalog, Pat schemas) {
    return list(() -> SchemaMetadata.schemas(session(), catalog, schemas.s));
  }

  @Override
  public MetaResultSet getTableTypes(ConnectionHandle ch) {
    return list(SchemaMetadata::tableTypes);
  }

  @Override
  public MetaResultSet getTypeInfo(ConnectionHandle ch) {
    return list(TypeMetadata::types);
  }

  @Override
  public MetaResultSet getTables(
      ConnectionHandle ch, String catalog, Pat schemas, Pat tables, List<String> types) {
    var search = new SchemaMetadata.Search(catalog, schemas.s, tables.s);
    return list(() -> SchemaMetadata.tables(session(), search, types));
  }

  @Override
  public MetaResultSet getColumns(
      ConnectionHandle ch, String catalog, Pat schemas, Pat tables, Pat columns) {
    var search = new SchemaMetadata.Search(catalog, schemas.s, tables.s);
    return list(() -> SchemaMetadata.columns(session(), search, columns.s));
  }

  @Override
  public MetaResultSet getPrimaryKeys(
      ConnectionHandle ch, String catalog, String schema, String table) {
    return list(() -> KeyMetadata.primaryKeys(KeyMetadata.find(session(), catalog, schema, table)));
  }

  @Override
  public MetaResultSet getBestRowIdentifier(
      ConnectionHandle ch,
      String catalog,
      String schema,
      String table,
      int scope,
      boolean nullable) {
    return list(
        () -> KeyMetadata.bestRowIdentifier(KeyMetadata.find(session(), catalog, schema, table)));
  }

  @Override
  public MetaResultSet getIndexInfo(
      ConnectionHandle ch,
      String catalog,
      String schema,
      String table,
      boolean unique,
      boolean approximate) {
    return list(
        () ->
            KeyMetadata.indexes(
                session(), KeyMetadata.find(session(), catalog, schema, table), unique));
  }

  @Override
  public MetaResultSet getPseudoColumns(
      ConnectionHandle ch, String catalog, Pat schemas, Pat tables, Pat columns) {
    var search = new SchemaMetadata.Search(catalog, schemas.s, tables.s);
    return list(() -> SchemaMetadata.pseudoColumns(session(), search, columns.s));
  }

  @Override
  public MetaResultSet getImportedKeys(
      ConnectionHandle ch, String catalog, String schema, String table) {
    return list(
        () ->
            ForeignKeyMetadata.imported(
                session(), KeyMetadata.find(session(), catalog, schema, table)));
  }

  @Override
  public MetaResultSet getExportedKeys(
      ConnectionHandle ch, String catalog, String schema, String table) {
    return list(
        () ->
            ForeignKeyMetadata.between(
                session(),
                KeyMetadata.find(session(), catalog, schema, table),
                table == null
                    ? KeyMetadata.find(session(), catalog, schema, null)
                    : session().referrers(table)));
  }

  @Override
  public MetaResultSet getCrossReference(
      ConnectionHandle ch,
      String parentCatalog,
      String parentSchema,
      String parentTable,
      String foreignCatalog,
      String foreignSchema,
      String foreignTable) {
    return list(
        () ->
            ForeignKeyMetadata.between(
                session(),
                KeyMetadata.find(session(), parentCatalog, parentSchema, parentTable),
                KeyMetadata.find(session(), foreignCatalog, foreignSchema, foreignTable)));
  }

  @Override
  protected MetaResultSet createResultSet(
      Map<String, Object> internalParameters,
      List<ColumnMetaData> columns,
      CursorFactory cursorFactory,
      Frame frame) {
    Signature signature =
        new Signature(columns, "", List.of(), Map.of(), CursorFactory.ARRAY, StatementType.SELECT);
    return translated(() -> result(signature, frame));
  }

  private MetaResultSet list(Supplier<MetadataRows> source) {
    return translated(
        () -> {
          MetadataRows listing = source.get();
          return result(listing.signature(), listing.frame());
        });
  }

  private MetaResultSet result(Signature signature, Frame frame) {
    StatementHandle handle = newStatement();
    return MetaResultSet.create(handle.connectionId, handle.id, true, signature, frame);
  }

  /** Avatica's DatabaseMetaData throws a failure's cause if that is an SQLException. */
  private static MetaResultSet translated(Supplier<MetaResultSet> call) {
    try {
      return call.get();
    } catch (KeywayException e) {
      throw new IllegalStateException(e.getMessage(), SqlErrors.of(e));
    }
  }
}
