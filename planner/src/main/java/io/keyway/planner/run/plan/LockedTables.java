package io.keyway.planner.run.plan;

import static java.util.Objects.requireNonNull;

import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.planner.sql.ast.Name;
import io.keyway.planner.sql.bind.CatalogLookup;
import io.keyway.planner.sql.bind.Relation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlTableRef;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Prepares a query FOR UPDATE, by adding each locked table's stored item to its select list. */
final class LockedTables {
  private final Catalog catalog;
  private final List<Name> named;
  private final Set<String> withQueries = new HashSet<>();
  private final Set<Name> unmatched;
  private final List<Table> tables = new ArrayList<>();

  private LockedTables(Catalog catalog, List<Name> named) {
    this.catalog = catalog;
    this.named = named;
    this.unmatched = new LinkedHashSet<>(named);
  }

  /** Changes the query, and returns the table of each item that it now ends with. */
  static List<Table> addTo(SqlNode query, List<Name> named, Catalog catalog) {
    LockedTables locked = new LockedTables(catalog, named);
    SqlSelect select = locked.select(query);
    SqlNode from = select.getFrom();
    if (from != null) {
      locked.add(from, null, select.getSelectList());
    }
    if (!locked.unmatched.isEmpty()) {
      throw new KeywayException(
          SqlState.UNKNOWN_TABLE,
          "FOR UPDATE OF names %s, which is not in the FROM. Use the table's alias, if it has one."
              .formatted(locked.unmatched.iterator().next()));
    }
    return locked.tables;
  }

  private SqlSelect select(SqlNode query) {
    if (query instanceof SqlOrderBy ordered) {
      return select(ordered.query);
    }
    if (query instanceof SqlWith with) {
      with.withList.forEach(item -> withQueries.add(((SqlWithItem) item).name.getSimple()));
      return select(with.body);
    }
    if (query instanceof SqlSelect select && !select.isDistinct()) {
      return select;
    }
    throw new KeywayException(
        SqlState.NOT_SUPPORTED,
        "FOR UPDATE needs rows that each come from stored rows, so it takes no DISTINCT, VALUES or set operation. Read those rows in a SELECT of their own.");
  }

  private void add(SqlNode from, @Nullable SqlIdentifier given, SqlNodeList list) {
    if (from instanceof SqlJoin join) {
      add(join.getLeft(), null, list);
      add(join.getRight(), null, list);
    } else if (from instanceof SqlTableRef hinted) {
      add(hinted.operand(0), given, list);
    } else if (from instanceof SqlCall as && as.getKind() == SqlKind.AS && given == null) {
      add(as.operand(0), as.operand(1), list);
    } else {
      SqlIdentifier alias =
          given == null && from instanceof SqlIdentifier id
              ? id.getComponent(id.names.size() - 1)
              : given;
      List<Name> matches =
          named.stream().filter(name -> alias != null && name.matches(alias.getSimple())).toList();
      matches.forEach(unmatched::remove);
      if (named.isEmpty() || !matches.isEmpty()) {
        tables.add(table(from));
        list.add(requireNonNull(alias).plus(Relation.ITEM.name(), SqlParserPos.ZERO));
      }
    }
  }

  private Table table(SqlNode from) {
    if (from instanceof SqlIdentifier id
        && (id.isSimple()
            ? Name.last(id).among(withQueries) == null
            : id.names.size() == 2 && Name.of(id, 0).matches(Name.PUBLIC))
        && Name.last(id).among(catalog.views().keySet()) == null) {
      return CatalogLookup.table(catalog, Name.last(id));
    }
    throw new KeywayException(
        SqlState.NOT_SUPPORTED,
        "FOR UPDATE reaches only the tables in the FROM itself, and not a view, a subquery or an index. Name those tables: FOR UPDATE OF t.");
  }
}
