package io.keyway.planner.session.ddl;

import com.google.common.base.Ascii;
import io.keyway.engine.model.Constraint;
import io.keyway.engine.model.Table;
import io.keyway.planner.sql.bind.CatalogLookup;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Names a constraint or an index as PostgreSQL does: {@code pets_name_key}, then {@code _key1}. */
final class GeneratedNames {
  /** With the suffix, this many characters fit the limit on a name, whatever their bytes. */
  private static final int STEM_LENGTH = 60;

  private GeneratedNames() {}

  static String of(String table, List<String> columns, String suffix, Collection<String> taken) {
    String whole = columns.isEmpty() ? table : table + "_" + String.join("_", columns);
    // DynamoDB takes no other characters in an index's name.
    String stem = Ascii.truncate(whole.replaceAll("[^\\w.-]", "_"), STEM_LENGTH, "") + "_" + suffix;
    String name = stem;
    for (int n = 1; taken.stream().anyMatch(name::equalsIgnoreCase); n++) {
      name = stem + n;
    }
    return name;
  }

  static List<String> takenIn(Table table) {
    List<String> names = new ArrayList<>(CatalogLookup.indexNames(table));
    table.constraints().stream().map(Constraint::name).forEach(names::add);
    return names;
  }
}
