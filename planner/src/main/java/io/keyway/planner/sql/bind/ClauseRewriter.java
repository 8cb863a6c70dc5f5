package io.keyway.planner.sql.bind;

import static java.util.Objects.requireNonNullElse;

import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.View;
import io.keyway.planner.sql.ast.Name;
import io.keyway.planner.sql.parse.Parser;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlHint;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlTableRef;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Rewriter}'s part for SELECT, WITH and FROM: resolves tables under their hints, and
 * expands views.
 */
final class ClauseRewriter {
  /**
   * Calcite copies a view or a WITH query for each use, so nesting them can double the work at each
   * level.
   */
  private static final int MAX_READS = 500;

  private static final Set<SqlKind> WRAPS_TABLE =
      EnumSet.of(
          SqlKind.AS,
          SqlKind.EXPLICIT_TABLE,
          SqlKind.LATERAL,
          SqlKind.TABLESAMPLE,
          SqlKind.SNAPSHOT,
          SqlKind.PIVOT,
          SqlKind.UNPIVOT,
          SqlKind.MATCH_RECOGNIZE);

  private final Rewriter rewriter;
  private final Relations relations;
  private final NameMatcher names;
  private final DocumentPaths paths;
  private int subqueryDepth;
  private int reads;

  ClauseRewriter(Rewriter rewriter, Relations relations, NameMatcher names, DocumentPaths paths) {
    this.rewriter = rewriter;
    this.relations = relations;
    this.names = names;
    this.paths = paths;
  }

  SqlNode select(SqlSelect select, Scope outer) {
    Scope scope = hinted(outer, select.getHints()).lifting(false);
    GroupingSets.requireFew(select.getGroup());
    select.setHints(SqlNodeList.EMPTY);
    SqlNode from = select.getFrom();
    SqlNode where = select.getWhere();
    select.setFrom(null);
    select.setWhere(null);
    boolean noTable = from instanceof SqlIdentifier id && id.names.equals(List.of(Parser.NO_TABLE));
    SqlNode tables = from == null || noTable ? null : from(from, scope);
    subqueryDepth++;
    List<SqlNode> clauses =
        Rewriter.each(select.getOperandList(), clause -> rewriter.rewrite(clause, scope));
    SqlSelect copy =
        (SqlSelect) select.getOperator().createCall(select.getParserPosition(), clauses);
    copy.setWhere(where == null ? null : rewriter.rewrite(where, scope.lifting(true)));
    subqueryDepth--;
    copy.setFrom(tables);
    SqlNodeList items = copy.getSelectList();
    for (int i = 0; i < items.size(); i++) {
      if (select.getSelectList().get(i) instanceof SqlIdentifier path
          && items.get(i) instanceof SqlCall call) {
        items.set(
            i,
            SqlStdOperatorTable.AS.createCall(
                path.getParserPosition(), call, path.getComponent(path.names.size() - 1)));
      }
    }
    return copy;
  }

  SqlNode with(SqlWith with, Scope outer) {
    Map<String, Scope.Cte> ctes = new HashMap<>(outer.ctes());
    Scope scope = new Scope(ctes, outer.hints(), outer.typed(), false);
    if (with.body instanceof SqlSelect select) {
      scope = hinted(scope, select.getHints());
      select.setHints(SqlNodeList.EMPTY);
    }
    for (SqlNode node : with.withList) {
      SqlWithItem item = (SqlWithItem) node;
      if (item.recursive.booleanValue()) {
        ctes.put(item.name.getSimple(), new Scope.Cte(1, subqueryDepth));
      }
      int before = reads;
      item.query = rewriter.rewrite(item.query, scope);
      ctes.put(item.name.getSimple(), new Scope.Cte(Math.max(1, reads - before), -1));
      reads = before;
    }
    with.body = rewriter.rewrite(with.body, scope);
    return with;
  }

  private SqlNode from(SqlNode from, Scope scope) {
    paths.declare(from);
    if (from instanceof SqlIdentifier id) {
      return table(id, scope);
    }
    if (from instanceof SqlTableRef ref) {
      return table(ref.operand(0), hinted(scope, ref.operand(1)));
    }
    if (from instanceof SqlJoin parsed) {
      SqlJoin join = withCommaOutermost(parsed);
      return rewriter.deeper(
          () -> {
            join.setLeft(from(join.getLeft(), scope));
            join.setRight(from(join.getRight(), scope));
            SqlNode on = join.getCondition();
            if (on != null) {
              join.setOperand(join.operandCount() - 1, rewriter.rewrite(on, scope.lifting(true)));
            }
            return join;
          });
    }
    if (from instanceof SqlCall call && from.isA(WRAPS_TABLE) && !from.isA(SqlKind.QUERY)) {
      SqlNode inner = from(call.operand(0), scope);
      boolean renamed = from.getKind() == SqlKind.AS;
      call.setOperand(0, renamed ? SqlUtil.stripAs(inner) : inner);
      List<SqlNode> operands = call.getOperandList();
      for (int i = 1; i < operands.size(); i++) {
        if (renamed) {
          names.noteAlias(call.operand(i));
        } else if (from.getKind() == SqlKind.PIVOT && i == 1) {
          call.<SqlNodeList>operand(i).replaceAll(aggregate -> pivoted(aggregate, scope));
        } else if (operands.get(i) != null) {
          operands.get(i).accept(new Mentions());
        }
      }
      return call;
    }
    return rewriter.rewrite(from, scope);
  }

  /**
   * Regroups {@code a, b RIGHT JOIN c}. SQL joins only b with c, but Calcite's grammar joins {@code
   * (a, b)} with c. Where the result is the same, the tree is left alone, so that the ON may read
   * a.
   */
  private static SqlJoin withCommaOutermost(SqlJoin last) {
    boolean outer = false;
    boolean merges = false;
    boolean lateral = false;
    for (SqlJoin join = last;
        join.getJoinType() != JoinType.COMMA && join.getLeft() instanceof SqlJoin left;
        join = left) {
      outer |= join.getJoinType() == JoinType.RIGHT || join.getJoinType() == JoinType.FULL;
      merges |= join.isNatural() || join.getConditionType() == JoinConditionType.USING;
      lateral |= isLateral(join.getRight()) || isLateral(left.getRight());
      if (left.getJoinType() == JoinType.COMMA && (outer || (merges && !lateral))) {
        join.setLeft(left.getRight());
        left.setRight(last);
        return left;
      }
    }
    return last;
  }

  /** Whether a table reads those before it, which regrouping the join would put out of scope. */
  private static boolean isLateral(SqlNode table) {
    return SqlUtil.stripAs(table).isA(EnumSet.of(SqlKind.LATERAL, SqlKind.UNNEST));
  }

  /** Rewrites one of a PIVOT's aggregates. Calcite needs a bare call, with or without AS. */
  private SqlNode pivoted(SqlNode aggregate, Scope scope) {
    if (aggregate instanceof SqlCall named && aggregate.getKind() == SqlKind.AS) {
      named.setOperand(0, pivoted(named.operand(0), scope));
      return named;
    }
    return Aggregates.unmarked(rewriter.rewrite(aggregate, scope.lifting(false)));
  }

  private SqlNode table(SqlIdentifier id, Scope scope) {
    SqlParserPos pos = id.getParserPosition();
    String name = id.isSimple() ? Name.last(id).among(scope.ctes().keySet()) : null;
    Scope.Cte cte = scope.ctes().get(requireNonNullElse(name, ""));
    reads += cte == null ? 1 : cte.reads();
    if (reads > MAX_READS) {
      throw new KeywayException(
          SqlState.TOO_COMPLEX,
          "The statement reads more than %s tables, counting each use of a view or a WITH query. Split it."
              .formatted(MAX_READS));
    }
    if (name != null && cte != null) {
      if (cte.recursingAt() >= 0 && cte.recursingAt() != subqueryDepth) {
        throw new KeywayException(
            SqlState.NOT_SUPPORTED,
            "Recursive query " + name + " cannot read itself in a subquery. Use a join.");
      }
      return new SqlIdentifier(name, pos);
    }
    View view = relations.view(id);
    if (view == null) {
      return relations.resolve(id, scope.hints());
    }
    Scope inside = new Scope(Map.of(), scope.hints(), false, false);
    SqlNode query = rewriter.rewrite(Parser.query(view.sql()), inside);
    relations.noteExpansion(query, view);
    return SqlStdOperatorTable.AS.createCall(pos, query, new SqlIdentifier(view.name(), pos));
  }

  private Scope hinted(Scope scope, @Nullable SqlNodeList nodes) {
    if (nodes == null || nodes.isEmpty()) {
      return scope;
    }
    List<SqlHint> hints = new ArrayList<>(nodes.stream().map(SqlHint.class::cast).toList());
    relations.declare(hints);
    hints.addAll(scope.hints());
    return new Scope(scope.ctes(), hints, scope.typed(), scope.lifting());
  }

  private final class Mentions extends SqlShuttle {
    @Override
    public SqlNode visit(SqlIdentifier id) {
      names.note(id);
      return id;
    }
  }
}
