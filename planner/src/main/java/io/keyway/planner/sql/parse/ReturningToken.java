package io.keyway.planner.sql.parse;

import static io.keyway.planner.sql.grammar.KeywayParserConstants.ALL;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.AND;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.AS;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.BETWEEN;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.BY;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.CASE;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.DELETE;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.DISTINCT;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.DOT;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.ELSE;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.ESCAPE;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.FROM;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.HAVING;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.HOOK;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.ILIKE;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.INSERT;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.INTO;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.JOIN;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.LIKE;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.MERGE;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.NOT;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.ON;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.OR;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.RBRACE;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.RBRACKET;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.REMOVE;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.RETURNING;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.RETURNING_CLAUSE;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.RPAREN;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.SELECT;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.SET;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.SET_END;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.THEN;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.TO;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.UPDATE;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.UPSERT;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.USING;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.WHEN;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.WHERE;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.tokenImage;

import io.keyway.planner.sql.ast.Source;
import io.keyway.planner.sql.grammar.Token;
import java.util.List;
import java.util.Set;

/**
 * Gives the RETURNING of a write its own kind of token. The word is not reserved, so the grammar
 * would take it for an alias in {@code DELETE FROM t RETURNING *}.
 */
final class ReturningToken {
  private static final Set<Integer> WRITES = Set.of(INSERT, UPSERT, UPDATE, DELETE, MERGE);

  /** The keywords that a name or an operand must follow. */
  private static final Set<Integer> BEFORE_NAME =
      Set.of(
          AND, AS, ALL, BETWEEN, BY, CASE, DISTINCT, ELSE, ESCAPE, FROM, HAVING, ILIKE, INTO, JOIN,
          LIKE, NOT, ON, OR, REMOVE, SELECT, SET, THEN, TO, UPDATE, USING, WHEN, WHERE);

  /** The symbols that can end an operand. */
  private static final Set<Integer> CLOSING = Set.of(RPAREN, RBRACKET, RBRACE, SET_END, HOOK);

  /** The words that can follow an alias, and start no expression. */
  private static final List<String> AFTER_ALIAS =
      List.of("SET", "WHERE", "FROM", "JOIN", "ON", "USING");

  private final Source source;

  /** The bracket depth of the write, or -1 if there is none so far. */
  private int writeDepth = -1;

  ReturningToken(Source source) {
    this.source = source;
  }

  /** Looks at each token, which follows one of the kind {@code previous}. */
  void mark(Token token, int previous, int depth) {
    if (writeDepth < 0 && previous != DOT && WRITES.contains(token.kind)) {
      writeDepth = depth;
    } else if (token.kind == RETURNING
        && depth == writeDepth
        && !expectsName(previous)
        && !isAlias(token)) {
      token.kind = RETURNING_CLAUSE;
      writeDepth = -1;
    }
  }

  private static boolean expectsName(int previous) {
    boolean symbol = tokenImage[previous].matches("\"\\W+\"");
    return BEFORE_NAME.contains(previous) || (symbol && !CLOSING.contains(previous));
  }

  private boolean isAlias(Token token) {
    Lexer rest = new Lexer(source.sql(), source.offset(token.endLine, token.endColumn + 1));
    Lexer.Token next = rest.nextAfterComments();
    if (next == Lexer.Token.WORD && rest.is("RETURNING")) {
      // The second of the two is a column, unless a list follows it.
      next = rest.nextAfterComments();
      return next == Lexer.Token.WORD
          ? !rest.is("AS")
          : next != Lexer.Token.END && rest.first() == '*';
    }
    return (next == Lexer.Token.SYMBOL && rest.first() == ',')
        || (next == Lexer.Token.WORD && AFTER_ALIAS.stream().anyMatch(rest::is));
  }
}
