package io.keyway.planner.sql.parse;

import static io.keyway.planner.sql.grammar.KeywayParserConstants.COMMA;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.DOT;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.FOR;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.FROM;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.JOIN;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.LOCK_CLAUSE;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.ON;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.ON_CONFLICT;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.START;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.START_AFTER;

import io.keyway.planner.sql.ast.Source;
import io.keyway.planner.sql.grammar.Token;
import java.util.Arrays;

/**
 * Gives the first word of a clause that follows a query its own kind of token. Calcite's grammar
 * would otherwise take it for a part of the query, such as a join's ON.
 */
final class ClauseTokens {
  private ClauseTokens() {}

  /** Changes the token's kind if it starts such a clause, and says whether it does. */
  static boolean mark(Token token, int previous, int depth, Source source) {
    if (previous == DOT) {
      return false;
    }
    if (token.kind == ON
        && (isBefore(token, source, "CONFLICT", "(", "ON", "DO")
            || isBefore(token, source, "DUPLICATE", "KEY"))) {
      token.kind = ON_CONFLICT;
      return true;
    }
    if (token.kind == FOR
        && depth == 0
        && (isBefore(token, source, "UPDATE")
            || isBefore(token, source, "SHARE")
            || isBefore(token, source, "NO", "KEY")
            || isBefore(token, source, "KEY", "SHARE")
            || isBefore(token, source, "READ", "ONLY"))) {
      token.kind = LOCK_CLAUSE;
      return true;
    }
    // In FROM start after (a, b), the words are a table and its alias.
    if (token.kind == START
        && depth == 0
        && previous != FROM
        && previous != JOIN
        && previous != COMMA
        && isBefore(token, source, "AFTER", "(")) {
      token.kind = START_AFTER;
      return true;
    }
    return false;
  }

  /** Whether a word follows the token, and then one of the others if any are given. */
  private static boolean isBefore(Token token, Source source, String word, String... others) {
    Lexer rest = new Lexer(source.sql(), source.offset(token.endLine, token.endColumn + 1));
    rest.nextAfterComments();
    if (!rest.is(word)) {
      return false;
    }
    rest.nextAfterComments();
    return others.length == 0 || Arrays.stream(others).anyMatch(rest::is);
  }
}
