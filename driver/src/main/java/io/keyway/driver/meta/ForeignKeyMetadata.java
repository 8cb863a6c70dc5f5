package io.keyway.driver.meta;

import com.google.common.collect.Lists;
import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Constraint;
import io.keyway.engine.model.Table;
import io.keyway.planner.api.Session;
import java.sql.DatabaseMetaData;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** DatabaseMetaData's listings of foreign keys. */
final class ForeignKeyMetadata {
  /** One column of a foreign key, at its position from 0. */
  private record Link(Table child, Constraint.ForeignKey key, int position) {}

  private ForeignKeyMetadata() {}

  /** The foreign keys that these tables have. */
  static MetadataRows imported(Session session, List<Table> children) {
    return list(session, children, parent -> true, link -> link.key().table());
  }

  /** The foreign keys that lead from any of the children to any of the parents. */
  static MetadataRows between(Session session, List<Table> parents, List<Table> children) {
    Set<String> names = Set.copyOf(Lists.transform(parents, Table::name));
    return list(session, children, names::contains, link -> link.child().name());
  }

  private static MetadataRows list(
      Session session,
      List<Table> children,
      Predicate<String> parents,
      Function<Link, String> order) {
    MetadataRows listing =
        new MetadataRows(
            """
            PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM FKTABLE_NAME
            FKCOLUMN_NAME KEY_SEQ:SMALLINT UPDATE_RULE:SMALLINT DELETE_RULE:SMALLINT FK_NAME PK_NAME
            DEFERRABILITY:SMALLINT
            """);
    List<Link> links = new ArrayList<>();
    for (Table child : children) {
      for (Constraint.ForeignKey key : child.details().constraints(Constraint.ForeignKey.class)) {
        for (int i = 0; i < key.columns().size() && parents.test(key.table()); i++) {
          links.add(new Link(child, key, i));
        }
      }
    }
    // The sort is stable, so the columns of one key stay together, as tools expect.
    links.sort(Comparator.comparing(order));
    Catalog catalog = session.catalog();
    links.forEach(link -> describe(listing.add(), link, catalog.find(link.key().table())));
    return listing;
  }

  private static void describe(MetadataRows.Row row, Link link, @Nullable Table parent) {
    Constraint.ForeignKey key = link.key();
    Constraint referenced = parent == null ? null : parent.keyOn(key.referenced());
    row.set("PKTABLE_SCHEM", SchemaMetadata.PUBLIC)
        .set("PKTABLE_NAME", key.table())
        .set("PKCOLUMN_NAME", key.referenced().get(link.position()))
        .set("FKTABLE_SCHEM", SchemaMetadata.PUBLIC)
        .set("FKTABLE_NAME", link.child().name())
        .set("FKCOLUMN_NAME", key.columns().get(link.position()))
        .set("KEY_SEQ", link.position() + 1)
        .set("UPDATE_RULE", DatabaseMetaData.importedKeyNoAction)
        .set("DELETE_RULE", DatabaseMetaData.importedKeyNoAction)
        .set("FK_NAME", key.name())
        .set("PK_NAME", referenced == null ? null : referenced.name())
        .set("DEFERRABILITY", DatabaseMetaData.importedKeyNotDeferrable);
  }
}
