package io.keyway.planner.sql.ast;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlInsert;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlPostfixOperator;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * The operators for the syntax that only PartiQL has, and questions about parsed trees that hold
 * them. The binder replaces each with the scalar function of the same name, or with SQL's IN.
 */
public final class PartiQl {
  public static final SqlOperator LIST = new SqlSpecialOperator("[...]", SqlKind.OTHER);
  public static final SqlOperator SET = new SqlSpecialOperator("<<...>>", SqlKind.OTHER);

  /** Its operands are names and values in turn. */
  public static final SqlOperator MAP = new SqlSpecialOperator("{...}", SqlKind.OTHER);

  public static final SqlOperator IN = inBrackets(SqlStdOperatorTable.IN);
  public static final SqlOperator NOT_IN = inBrackets(SqlStdOperatorTable.NOT_IN);
  public static final SqlOperator IS_MISSING = test("IS MISSING");
  public static final SqlOperator IS_NOT_MISSING = test("IS NOT MISSING");

  private static final Set<String> MAKE_DOCUMENTS =
      Set.of(LIST.getName(), SET.getName(), MAP.getName(), "LIST_APPEND", "SET_ADD", "SET_DELETE");

  private static final Set<SqlOperator> TESTS = Set.of(IN, NOT_IN, IS_MISSING, IS_NOT_MISSING);

  private PartiQl() {}

  /**
   * Whether a statement, as parsed, has a form that PartiQL has and SQL lacks. Its author then
   * expects what DynamoDB does: any attribute can be named, and a value keeps its own type.
   */
  public static boolean isUsedIn(Command command) {
    if (command instanceof Command.Explain explain) {
      return isUsedIn(explain.statement());
    } else if (command instanceof Command.Returned returned) {
      return returned.partiQl() || isUsedIn(returned.write());
    } else if (command instanceof Command.ExportItems export) {
      return isUsedIn(export.source());
    } else if (command instanceof Command.Query query) {
      return occursIn(List.of(query.query()));
    } else if (command instanceof Command.Insert insert) {
      return occursIn(List.of(insert.insert().getSource()));
    } else if (command instanceof Command.OnConflict conflict) {
      return occursIn(List.of(conflict.insert().getSource()));
    } else if (command instanceof Command.Delete delete) {
      return occursIn(where(delete.target()));
    } else if (command instanceof Command.Update update) {
      List<SqlNode> parts = new ArrayList<>(where(update.target()));
      update.assignments().forEach(assignment -> parts.add(assignment.value()));
      return update.clauses() > 1 || !update.removals().isEmpty() || occursIn(parts);
    }
    return command instanceof Command.ConditionCheck;
  }

  /** The rows that an UPDATE, a DELETE or an EXISTS is about; null for any other statement. */
  public static Command.@Nullable Target target(Command command) {
    if (command instanceof Command.Explain explain) {
      return target(explain.statement());
    } else if (command instanceof Command.Returned returned) {
      return target(returned.write());
    } else if (command instanceof Command.Update update) {
      return update.target();
    } else if (command instanceof Command.Delete delete) {
      return delete.target();
    }
    return command instanceof Command.ConditionCheck check ? check.target() : null;
  }

  /** Whether the WHERE sets each of these columns equal to a literal or a parameter. */
  public static boolean fixes(Command.Target target, List<String> columns) {
    List<Name> fixed = new ArrayList<>();
    Deque<SqlNode> terms = new ArrayDeque<>(where(target));
    while (!terms.isEmpty()) {
      SqlNode term = terms.pop();
      if (term instanceof SqlCall and && term.getKind() == SqlKind.AND) {
        terms.addAll(and.getOperandList());
      } else if (term instanceof SqlCall equal
          && term.getKind() == SqlKind.EQUALS
          && equal.operand(0) instanceof SqlIdentifier column
          && column.isSimple()
          && equal.operand(1).isA(Set.of(SqlKind.LITERAL, SqlKind.DYNAMIC_PARAM))) {
        fixed.add(Name.last(column));
      }
    }
    return columns.stream().allMatch(name -> fixed.stream().anyMatch(typed -> typed.matches(name)));
  }

  /** Whether an expression is a list, a map or a set by its form alone. */
  public static boolean makesDocument(SqlNode node) {
    return node instanceof SqlCall call && MAKE_DOCUMENTS.contains(name(call));
  }

  /** Whether an INSERT gives whole items, as {@code VALUE {'id': 1}} does, and not columns. */
  public static boolean givesItems(SqlInsert insert) {
    return insert.getTargetColumnList() == null
        && insert.getSource().getKind() == SqlKind.VALUES
        && ((SqlCall) insert.getSource())
            .getOperandList().stream().allMatch(row -> isBareMap((SqlCall) row));
  }

  /** In round brackets, a map is the value of a row's first column. */
  private static boolean isBareMap(SqlCall row) {
    SqlParserPos whole = row.getParserPosition();
    return row.operandCount() == 1
        && row.operand(0) instanceof SqlCall map
        && MAP.equals(map.getOperator())
        && map.getParserPosition().equals(whole);
  }

  private static List<SqlNode> where(Command.Target target) {
    SqlNode where = target.where();
    return where == null ? List.of() : List.of(where);
  }

  /** Walks without recursion, since a long chain of ORs is a deep tree. */
  private static boolean occursIn(List<SqlNode> nodes) {
    Deque<SqlNode> unseen = new ArrayDeque<>(nodes);
    while (!unseen.isEmpty()) {
      SqlNode node = unseen.pop();
      if (node instanceof SqlCall call) {
        if (makesDocument(call)
            || TESTS.contains(call.getOperator())
            || (name(call).equals("ATTRIBUTE_TYPE") && call.operandCount() == 2)) {
          return true;
        }
        call.getOperandList().stream().filter(Objects::nonNull).forEach(unseen::push);
      } else if (node instanceof SqlNodeList list) {
        list.stream().filter(Objects::nonNull).forEach(unseen::push);
      }
    }
    return false;
  }

  private static String name(SqlCall call) {
    return call.getOperator().getName().toUpperCase(Locale.ROOT);
  }

  private static SqlOperator inBrackets(SqlOperator in) {
    return new SqlBinaryOperator(
        in.getName() + " [...]", in.getKind(), in.getLeftPrec(), true, null, null, null);
  }

  private static SqlOperator test(String name) {
    return new SqlPostfixOperator(
        name, SqlKind.OTHER, SqlStdOperatorTable.IS_NULL.getLeftPrec(), null, null, null);
  }
}
