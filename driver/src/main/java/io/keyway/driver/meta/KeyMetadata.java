package io.keyway.driver.meta;

import static java.util.Objects.requireNonNull;

import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.Constraint;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Projection;
import io.keyway.engine.model.Table;
import io.keyway.planner.api.Session;
import io.keyway.planner.api.Setting;
import java.sql.DatabaseMetaData;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** DatabaseMetaData's listings of keys and indexes. A hidden, generated key is in none of them. */
final class KeyMetadata {
  private KeyMetadata() {}

  /** The tables with this exact name, or all tables if the name is null. */
  static List<Table> find(
      Session session, @Nullable String catalog, @Nullable String schema, @Nullable String name) {
    boolean here =
        SchemaMetadata.isNoCatalog(catalog)
            && (schema == null || schema.equals(SchemaMetadata.PUBLIC));
    if (here
        && name != null
        && !session.catalog().tables().containsKey(name)
        && !session.catalog().views().containsKey(name)
        && session.systemTables().values().stream().noneMatch(tables -> tables.containsKey(name))) {
      session.refresh();
    }
    Catalog stored = name == null ? session.catalog() : session.catalog().only(List.of(name));
    return stored.tables().values().stream()
        .filter(table -> here)
        .sorted(Comparator.comparing(Table::name))
        .toList();
  }

  static MetadataRows primaryKeys(List<Table> tables) {
    MetadataRows listing =
        new MetadataRows("TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME KEY_SEQ:SMALLINT PK_NAME");
    for (Table table : tables) {
      List<String> key = visibleKey(table, table.primary());
      for (String column : new TreeSet<>(key)) {
        row(listing, table)
            .set("COLUMN_NAME", column)
            .set("KEY_SEQ", key.indexOf(column) + 1)
            .set("PK_NAME", name(table, table.primary()));
      }
    }
    return listing;
  }

  static MetadataRows bestRowIdentifier(List<Table> tables) {
    MetadataRows listing =
        new MetadataRows(
            """
            SCOPE:SMALLINT COLUMN_NAME DATA_TYPE:INTEGER TYPE_NAME COLUMN_SIZE:INTEGER
            BUFFER_LENGTH:INTEGER DECIMAL_DIGITS:SMALLINT PSEUDO_COLUMN:SMALLINT
            """);
    for (Table table : tables) {
      for (String name : visibleKey(table, table.primary())) {
        SchemaMetadata.typed(listing.add(), column(table, name))
            .set("SCOPE", DatabaseMetaData.bestRowSession)
            .set("PSEUDO_COLUMN", DatabaseMetaData.bestRowNotPseudo);
      }
    }
    return listing;
  }

  /** JDBC's columns, then ours: the index's kind, the column's role in its key, its projection. */
  static MetadataRows indexes(Session session, List<Table> tables, boolean uniqueOnly) {
    MetadataRows listing =
        new MetadataRows(
            """
            TABLE_CAT TABLE_SCHEM TABLE_NAME NON_UNIQUE:BOOLEAN INDEX_QUALIFIER INDEX_NAME
            TYPE:SMALLINT ORDINAL_POSITION:SMALLINT COLUMN_NAME ASC_OR_DESC CARDINALITY:BIGINT
            PAGES:BIGINT FILTER_CONDITION INDEX_KIND KEY_ROLE PROJECTION
            """);
    for (Table table : tables) {
      addIndex(listing, session, table, table.primary());
      table.details().constraints(Constraint.Unique.class).stream()
          .sorted(Comparator.comparing(Constraint::name))
          .forEach(unique -> addUnique(listing, session, table, unique));
      if (!uniqueOnly) {
        table.indexes().stream()
            .sorted(Comparator.comparing(Index::name))
            .forEach(index -> addIndex(listing, session, table, index));
      }
    }
    return listing;
  }

  /** The key as DDL has it: {@code ((region, shop), placed)} has two partition attributes. */
  static String key(Index index) {
    String partition = String.join(", ", index.partitionKey());
    return Stream.concat(
            Stream.of(index.partitionKey().size() > 1 ? "(" + partition + ")" : partition),
            index.sortKey().stream())
        .collect(Collectors.joining(", ", "(", ")"));
  }

  static String projection(Index index) {
    Projection projection = index.projection();
    return projection.type() == Projection.Type.INCLUDE
        ? "INCLUDE (" + String.join(", ", projection.included()) + ")"
        : projection.type().name();
  }

  private static void addIndex(MetadataRows listing, Session session, Table table, Index index) {
    boolean primary = index.kind() == Index.Kind.TABLE;
    List<String> key = visibleKey(table, index);
    String sparse =
        key.stream()
            .filter(name -> column(table, name).nullable())
            .map(name -> '"' + name.replace("\"", "\"\"") + "\" IS NOT NULL")
            .collect(Collectors.joining(" AND "));
    long items = session.statistics(table, index).items();
    // Tools show none of the columns that we add, but they do show the qualifier.
    String qualifier =
        primary
            ? null
            : index.kind()
                + (index.partitionKey().size() > 1 ? " " + key(index) : "")
                + " "
                + projection(index);
    String listed =
        !primary && isShared(index, table, session)
            ? table.name() + "." + index.name()
            : name(table, index);
    for (String column : key) {
      boolean sorted = index.sortKey().contains(column);
      row(listing, table)
          .set("NON_UNIQUE", !primary)
          .set("INDEX_QUALIFIER", qualifier)
          .set("INDEX_NAME", listed)
          .set(
              "TYPE",
              primary ? DatabaseMetaData.tableIndexClustered : DatabaseMetaData.tableIndexOther)
          .set("ORDINAL_POSITION", key.indexOf(column) + 1)
          .set("COLUMN_NAME", column)
          .set("ASC_OR_DESC", sorted ? "A" : null)
          .set("CARDINALITY", items)
          .set("FILTER_CONDITION", sparse.isEmpty() ? null : sparse)
          .set("INDEX_KIND", index.kind().name())
          .set("KEY_ROLE", sorted ? "SORT" : "PARTITION")
          .set("PROJECTION", projection(index));
    }
  }

  private static void addUnique(
      MetadataRows listing, Session session, Table table, Constraint.Unique unique) {
    long items = session.statistics(table, table.primary()).items();
    for (String column : unique.columns()) {
      row(listing, table)
          .set("NON_UNIQUE", false)
          .set("INDEX_NAME", unique.name())
          .set("TYPE", DatabaseMetaData.tableIndexOther)
          .set("ORDINAL_POSITION", unique.columns().indexOf(column) + 1)
          .set("COLUMN_NAME", column)
          .set("CARDINALITY", items)
          .set("INDEX_KIND", Index.Kind.UNIQUE.name())
          .set("KEY_ROLE", "PARTITION");
    }
  }

  /** Whether the index needs its table's name too, for a DROP INDEX without ON to find it. */
  private static boolean isShared(Index index, Table table, Session session) {
    if (!session.settings().get(Setting.INDEX_NAMES).equals("unique")) {
      return false;
    }
    // Only the tables already described count, since describing all of DynamoDB's is slow.
    Catalog catalog = session.catalog();
    return catalog.tables().keySet().stream()
        .filter(other -> !other.equals(table.name()))
        .flatMap(other -> Stream.ofNullable(catalog.atHand(other)))
        .flatMap(other -> other.indexes().stream())
        .anyMatch(other -> other.name().equalsIgnoreCase(index.name()));
  }

  private static List<String> visibleKey(Table table, Index index) {
    return index.key().stream().filter(name -> !column(table, name).hidden()).toList();
  }

  private static Column column(Table table, String name) {
    return requireNonNull(table.column(name));
  }

  private static String name(Table table, Index index) {
    Constraint key = index.kind() == Index.Kind.TABLE ? table.primaryKey() : null;
    return key == null ? index.name() : key.name();
  }

  private static MetadataRows.Row row(MetadataRows listing, Table table) {
    return listing.add().set("TABLE_SCHEM", SchemaMetadata.PUBLIC).set("TABLE_NAME", table.name());
  }
}
