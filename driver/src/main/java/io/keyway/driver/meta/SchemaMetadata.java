package io.keyway.driver.meta;

import static java.util.Objects.requireNonNull;

import io.keyway.driver.types.JdbcType;
import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.Limits;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.TableDetails;
import io.keyway.engine.model.View;
import io.keyway.engine.model.Wording;
import io.keyway.planner.api.Session;
import java.sql.DatabaseMetaData;
import java.sql.PseudoColumnUsage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** DatabaseMetaData's listings of schemas, tables and columns, in the order JDBC fixes. */
final class SchemaMetadata {
  static final String PUBLIC = "public";

  private static final String ITEM = "_item";
  private static final String SYSTEM_TABLE = "SYSTEM TABLE";
  private static final String TABLE = "TABLE";
  private static final String VIEW = "VIEW";

  private record Relation(
      String schema,
      String name,
      String type,
      Supplier<List<Column>> columns,
      @Nullable String remarks) {}

  /** The catalog, and the patterns for schemas and tables, that a call asks for. */
  record Search(@Nullable String catalog, @Nullable String schemas, @Nullable String tables) {}

  private SchemaMetadata() {}

  /** Keyway has no catalogs, so a search within one finds nothing. */
  static boolean isNoCatalog(@Nullable String catalog) {
    return catalog == null || catalog.isEmpty();
  }

  static MetadataRows schemas(Session session, @Nullable String catalog, @Nullable String pattern) {
    MetadataRows listing = new MetadataRows("TABLE_SCHEM TABLE_CATALOG");
    Stream.concat(Stream.of(PUBLIC), session.systemTables().keySet().stream())
        .sorted()
        .filter(NamePattern.of(pattern).and(schema -> isNoCatalog(catalog)))
        .forEach(schema -> listing.add().set("TABLE_SCHEM", schema));
    return listing;
  }

  static MetadataRows tableTypes() {
    MetadataRows listing = new MetadataRows("TABLE_TYPE");
    List.of(SYSTEM_TABLE, TABLE, VIEW).forEach(type -> listing.add().set("TABLE_TYPE", type));
    return listing;
  }

  static MetadataRows tables(Session session, Search search, @Nullable List<String> types) {
    if (search.tables() == null || !session.catalog().tables().containsKey(search.tables())) {
      session.refresh();
    }
    MetadataRows listing =
        new MetadataRows(
            """
            TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME
            SELF_REFERENCING_COL_NAME REF_GENERATION
            """);
    relations(session, search).stream()
        .filter(relation -> types == null || types.contains(relation.type()))
        .sorted(Comparator.comparing(Relation::type))
        .forEach(
            relation ->
                row(listing, relation)
                    .set("TABLE_TYPE", relation.type())
                    .set("REMARKS", relation.remarks()));
    return listing;
  }

  static MetadataRows columns(Session session, Search search, @Nullable String columnPattern) {
    MetadataRows listing =
        new MetadataRows(
            """
            TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE:INTEGER TYPE_NAME
            COLUMN_SIZE:INTEGER BUFFER_LENGTH:INTEGER DECIMAL_DIGITS:INTEGER NUM_PREC_RADIX:INTEGER
            NULLABLE:INTEGER REMARKS COLUMN_DEF SQL_DATA_TYPE:INTEGER SQL_DATETIME_SUB:INTEGER
            CHAR_OCTET_LENGTH:INTEGER ORDINAL_POSITION:INTEGER IS_NULLABLE SCOPE_CATALOG
            SCOPE_SCHEMA SCOPE_TABLE SOURCE_DATA_TYPE:SMALLINT IS_AUTOINCREMENT IS_GENERATEDCOLUMN
            """);
    Predicate<String> wanted = NamePattern.of(columnPattern);
    List<Relation> owners = owners(session, search);
    Catalog stored = session.catalog();
    for (Relation relation : owners) {
      List<Column> visible = relation.columns().get().stream().filter(c -> !c.hidden()).toList();
      Table table =
          relation.type().equals(TABLE) && !visible.isEmpty() ? stored.find(relation.name()) : null;
      TableDetails details = table == null ? TableDetails.NONE : table.details();
      for (int i = 0; i < visible.size(); i++) {
        if (wanted.test(visible.get(i).name())) {
          describe(row(listing, relation).set("ORDINAL_POSITION", i + 1), visible.get(i), details);
        }
      }
    }
    return listing;
  }

  /** Each table's {@code _item}, which a query gets only by naming it. */
  static MetadataRows pseudoColumns(
      Session session, Search search, @Nullable String columnPattern) {
    MetadataRows listing =
        new MetadataRows(
            """
            TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE:INTEGER COLUMN_SIZE:INTEGER
            DECIMAL_DIGITS:INTEGER NUM_PREC_RADIX:INTEGER COLUMN_USAGE REMARKS
            CHAR_OCTET_LENGTH:INTEGER IS_NULLABLE
            """);
    boolean wanted = NamePattern.of(columnPattern).test(ITEM);
    for (Relation relation : owners(session, search)) {
      if (wanted && relation.type().equals(TABLE)) {
        row(listing, relation)
            .set("COLUMN_NAME", ITEM)
            .set("DATA_TYPE", JdbcType.JSON.code())
            .set("COLUMN_SIZE", JdbcType.JSON.maxPrecision())
            .set("COLUMN_USAGE", PseudoColumnUsage.NO_USAGE_RESTRICTIONS.name())
            .set("REMARKS", "The whole item as JSON, undeclared attributes included.")
            .set("CHAR_OCTET_LENGTH", Limits.ITEM_BYTES)
            .set("IS_NULLABLE", "NO");
      }
    }
    return listing;
  }

  /** Prefers an exact name. Tools do not escape _, so a_b would get the columns of axb too. */
  private static List<Relation> owners(Session session, Search search) {
    List<Relation> relations = relations(session, search);
    if (relations.isEmpty()) {
      // Another client may have made the table since the catalog was read.
      session.refresh();
      relations = relations(session, search);
    }
    List<Relation> named =
        relations.stream().filter(r -> r.name().equals(search.tables())).toList();
    return named.isEmpty() ? relations : named;
  }

  /** Sets the cells that every listing of columns has. */
  static MetadataRows.Row typed(MetadataRows.Row row, Column column) {
    JdbcType type = JdbcType.of(column.type());
    return row.set("COLUMN_NAME", column.name())
        .set("DATA_TYPE", type.code())
        .set("TYPE_NAME", type.sqlName())
        .set("COLUMN_SIZE", JdbcType.precision(column.type()))
        .set("DECIMAL_DIGITS", JdbcType.scale(column.type()));
  }

  private static void describe(MetadataRows.Row row, Column column, TableDetails details) {
    JdbcType type = JdbcType.of(column.type());
    long octets = Math.min(4L * JdbcType.precision(column.type()), Limits.ITEM_BYTES);
    int nullable =
        column.nullable() ? DatabaseMetaData.columnNullable : DatabaseMetaData.columnNoNulls;
    typed(row, column)
        .set("NUM_PREC_RADIX", type.isNumber() ? 10 : null)
        .set("NULLABLE", nullable)
        .set("IS_NULLABLE", column.nullable() ? "YES" : "NO")
        .set("COLUMN_DEF", column.defaultSql())
        .set("CHAR_OCTET_LENGTH", type.isText() ? octets : null)
        .set("REMARKS", details.comments().get(column.name()))
        .set("IS_AUTOINCREMENT", details.identities().containsKey(column.name()) ? "YES" : "NO")
        .set("IS_GENERATEDCOLUMN", "NO");
  }

  private static MetadataRows.Row row(MetadataRows listing, Relation relation) {
    return listing.add().set("TABLE_SCHEM", relation.schema()).set("TABLE_NAME", relation.name());
  }

  private static List<Relation> relations(Session session, Search search) {
    List<Relation> all = new ArrayList<>();
    Catalog stored = session.catalog();
    for (String name : stored.tables().keySet()) {
      Table table = stored.atHand(name);
      all.add(
          new Relation(
              PUBLIC,
              name,
              TABLE,
              () -> columnsOf(stored, name, name.equals(search.tables())),
              remarks(name, table)));
    }
    for (View view : stored.views().values()) {
      all.add(new Relation(PUBLIC, view.name(), VIEW, view::columns, view.sql()));
    }
    session
        .systemTables()
        .forEach(
            (schema, tables) ->
                tables.forEach(
                    (name, columns) ->
                        all.add(new Relation(schema, name, SYSTEM_TABLE, () -> columns, null))));
    Predicate<String> schemas = NamePattern.of(search.schemas());
    Predicate<String> names = NamePattern.of(search.tables());
    return all.stream()
        .filter(
            r -> isNoCatalog(search.catalog()) && schemas.test(r.schema()) && names.test(r.name()))
        .sorted(Comparator.comparing(Relation::schema).thenComparing(Relation::name))
        .toList();
  }

  /** A dropped table never fails a listing. A forbidden one does only if it is named alone. */
  private static List<Column> columnsOf(Catalog catalog, String table, boolean alone) {
    try {
      return requireNonNull(catalog.tables().get(table)).columns();
    } catch (KeywayException e) {
      if (e.state() == SqlState.UNKNOWN_TABLE || (e.state() == SqlState.NOT_ALLOWED && !alone)) {
        return List.of();
      }
      throw e;
    }
  }

  /**
   * JDBC has no column for an index's kind or projection, but every tool shows the remarks. The
   * table is null if it has not been described yet. A table's own comment takes the place of all
   * that.
   */
  private static @Nullable String remarks(String name, @Nullable Table table) {
    String comment =
        table == null ? null : table.details().comments().get(TableDetails.WHOLE_TABLE);
    if (comment != null) {
      return comment;
    }
    if (table != null
        && table.indexes().isEmpty()
        && table.ttl() == null
        && table.primary().throughput() == null) {
      return null;
    }
    StringJoiner indexes = new StringJoiner("; ", "", ". ").setEmptyValue("");
    for (Index index : table == null ? List.<Index>of() : table.indexes()) {
      indexes.add(
          "%s %s %s %s"
              .formatted(
                  index.kind(),
                  index.name(),
                  KeyMetadata.key(index),
                  KeyMetadata.projection(index)));
    }
    return "%sDDL that a tool generates loses index kinds, projections and options: use SHOW CREATE TABLE %s"
        .formatted(indexes, Wording.name(name));
  }
}
