package io.keyway.planner.sql.bind;

import static java.util.Objects.requireNonNull;

import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.Sequence;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.View;
import io.keyway.planner.api.Suggestions;
import io.keyway.planner.sql.ast.ExplainSubquery;
import io.keyway.planner.sql.ast.Name;
import io.keyway.planner.sql.bind.Relation.Steering;
import io.keyway.planner.sql.parse.Parser;
import io.keyway.planner.sql.parse.StatementShape;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlHint;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;

/**
 * The tables that one statement uses. Each is registered under an exact two-part path, which also
 * encodes any index hint, for Calcite to resolve.
 */
final class Relations {
  private static final String NO_INDEX = "NO_INDEX";
  private static final String INDEX = "INDEX";
  private static final String EXPLAIN = "EXPLAIN";

  private final Catalog catalog;
  private final SystemCatalog system;
  private final Map<List<String>, Relation> byPath = new LinkedHashMap<>();
  private final IdentityHashMap<SqlNode, String> expansions = new IdentityHashMap<>();
  private final Set<String> uses = new LinkedHashSet<>();
  private final Set<Name> unmatchedHints = new LinkedHashSet<>();

  Relations(Catalog catalog, SystemCatalog system) {
    this.catalog = catalog;
    this.system = system;
  }

  /** The tables and views of schema public that were looked up. */
  List<String> uses() {
    return List.copyOf(uses);
  }

  /** Leaves the relations of the queries so far as they are, whatever a later one mentions. */
  void startAnotherQuery() {
    byPath.clear();
  }

  Collection<Relation> all() {
    return byPath.values();
  }

  @Nullable Relation at(List<String> path) {
    return byPath.get(path);
  }

  @Nullable View view(SqlIdentifier id) {
    List<Name> parts = withinPublic(id);
    String exact = parts.size() == 1 ? CatalogLookup.relation(catalog, parts.get(0)) : null;
    View view = exact == null ? null : catalog.views().get(exact);
    if (view != null) {
      uses.add(view.name());
    }
    return view;
  }

  /** The sequence that {@code NEXT VALUE FOR name} or {@code NEXTVAL('name')} means. */
  Sequence sequence(SqlCall call) {
    SqlNode name = call.operandCount() == 1 ? call.operand(0) : null;
    if (name instanceof SqlCharStringLiteral literal) {
      name = Parser.expression(literal.getValueAs(String.class));
    } else if (call.getKind() != SqlKind.NEXT_VALUE) {
      name = null;
    }
    if (!(name instanceof SqlIdentifier id)) {
      throw new KeywayException(
          SqlState.INVALID_STATEMENT,
          "NEXTVAL takes a sequence's name as a literal: NEXTVAL('name').");
    }
    return CatalogLookup.sequence(catalog, Name.inPublic(id));
  }

  /** Records that a query is the expansion of a view. */
  void noteExpansion(SqlNode query, View view) {
    expansions.put(query, view.name());
  }

  /** The name of the view that a rewritten query is the expansion of; null for any other query. */
  @Nullable String viewOf(SqlNode query) {
    return expansions.get(query);
  }

  /** Checks hints as they come into scope, and records the indexes that must then be found. */
  void declare(List<SqlHint> hints) {
    for (SqlHint hint : hints) {
      boolean index = hint.getName().equalsIgnoreCase(INDEX);
      boolean bare = options(hint).isEmpty();
      if (index ? bare : !bare || !hint.getName().equalsIgnoreCase(NO_INDEX)) {
        throw new KeywayException(
            SqlState.INVALID_STATEMENT,
            "Cannot use the hint %s. The hints are NO_INDEX and INDEX(index_name)."
                .formatted(hint.getName()));
      }
      unmatchedHints.addAll(options(hint));
    }
  }

  /** The exact path for a table's name, under the hints in scope, innermost first. */
  SqlIdentifier resolve(SqlIdentifier id, List<SqlHint> hints) {
    List<Name> parts = withinPublic(id);
    Name first = parts.get(0);
    if (parts.size() == 2 && first.matches(Name.SYS)) {
      return systemTable(id, Name.SYS);
    }
    if (parts.size() == 2 && first.matches(Name.INFORMATION_SCHEMA) && !isIndex(parts)) {
      return systemTable(id, Name.INFORMATION_SCHEMA);
    }
    if (parts.size() > 2 || (parts.size() == 2 && CatalogLookup.relation(catalog, first) == null)) {
      throw CatalogLookup.unknownTable(new Name(id.toString(), false), quotedNames());
    }
    Table table = CatalogLookup.table(catalog, first);
    uses.add(table.name());
    if (parts.size() == 2) {
      Index index = CatalogLookup.index(table, parts.get(1));
      return add(id, table.name() + "#", index.name(), new Relation(table, Steering.NAMED, index));
    }
    for (SqlHint hint : hints) {
      if (hint.getName().equalsIgnoreCase(NO_INDEX)) {
        return add(id, NO_INDEX, table.name(), new Relation(table, Steering.TABLE_ONLY, null));
      }
      for (Name name : options(hint)) {
        Index index = CatalogLookup.findIndex(table, name);
        if (index != null) {
          unmatchedHints.remove(name);
          return add(
              id, INDEX + index.id(), table.name(), new Relation(table, Steering.HINTED, index));
        }
      }
    }
    return add(id, Name.PUBLIC, table.name(), new Relation(table, Steering.NONE, null));
  }

  /** The path for the result of an EXPLAIN. */
  SqlIdentifier explanation(StatementShape explain, ExplainSubquery node) {
    List<String> path = List.of(EXPLAIN, EXPLAIN + "#" + byPath.size());
    byPath.put(path, new Relation("", EXPLAIN, system.explanation(explain, node.firstParameter())));
    return new SqlIdentifier(path, node.getParserPosition());
  }

  private SqlIdentifier systemTable(SqlIdentifier id, String schema) {
    Map<String, ? extends SystemCatalog.Entry> tables = system.tablesOf(schema);
    String name = Name.last(id).among(tables.keySet());
    if (name == null) {
      throw CatalogLookup.unknownTable(Name.last(id), tables.keySet());
    }
    return add(id, schema, name, new Relation(schema, name, requireNonNull(tables.get(name))));
  }

  /** Whether two names are a stored table and one of its indexes. */
  private boolean isIndex(List<Name> parts) {
    String name = parts.get(0).among(catalog.tables().keySet());
    return name != null
        && CatalogLookup.findIndex(requireNonNull(catalog.tables().get(name)), parts.get(1))
            != null;
  }

  /** The schema for Calcite, once every name in the statement has been seen. */
  CalciteSchema schema(Predicate<String> mentioned) {
    if (!unmatchedHints.isEmpty()) {
      Name name = unmatchedHints.iterator().next();
      List<String> known =
          all().stream()
              .filter(relation -> !relation.isSystem())
              .flatMap(relation -> CatalogLookup.indexNames(relation.table()).stream())
              .toList();
      throw new KeywayException(
          SqlState.UNKNOWN_INDEX,
          "The hint names index %s, which no table under it has.%s"
              .formatted(name, Suggestions.suggest(name.text(), known)));
    }
    CalciteSchema root = CalciteSchema.createRootSchema(false, false);
    byPath.forEach(
        (path, relation) -> {
          relation.reveal(mentioned);
          CalciteSchema schema = root.getSubSchema(path.get(0), true);
          (schema == null ? root.add(path.get(0), new AbstractSchema()) : schema)
              .add(path.get(1), relation);
        });
    return root;
  }

  private SqlIdentifier add(SqlIdentifier id, String schema, String name, Relation relation) {
    byPath.merge(
        List.of(schema, name), relation, (known, fresh) -> known.isSettled() ? fresh : known);
    return new SqlIdentifier(List.of(schema, name), id.getParserPosition());
  }

  private List<String> quotedNames() {
    return catalog.tables().keySet().stream().map(Name::display).toList();
  }

  private static List<Name> withinPublic(SqlIdentifier id) {
    List<Name> parts = IntStream.range(0, id.names.size()).mapToObj(i -> Name.of(id, i)).toList();
    return parts.size() > 1 && parts.get(0).matches(Name.PUBLIC)
        ? parts.subList(1, parts.size())
        : parts;
  }

  private static List<Name> options(SqlHint hint) {
    SqlNodeList options = hint.operand(1);
    return options.stream()
        .map(
            option ->
                option instanceof SqlIdentifier id
                    ? Name.last(id)
                    : new Name(String.valueOf(((SqlLiteral) option).toValue()), true))
        .toList();
  }
}
