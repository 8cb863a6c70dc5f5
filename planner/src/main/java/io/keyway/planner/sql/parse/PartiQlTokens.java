package io.keyway.planner.sql.parse;

import static io.keyway.planner.sql.grammar.KeywayParserConstants.ALL;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.AND;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.BY;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.CASE;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.COLON;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.COMMA;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.COMMENT_END;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.CONCAT;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.DEFAULT_;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.DISTINCT;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.ELSE;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.EQ;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.FROM;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.GE;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.GT;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.HAVING;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.IN;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.IN_BRACKETS;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.LBRACE;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.LBRACKET;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.LEFTSHIFT;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.LIST_START;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.LPAREN;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.MAP_START;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.NE;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.NE2;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.NOT;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.ON;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.OR;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.RETURNING_CLAUSE;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.SELECT;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.SET_END;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.SET_START;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.THEN;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.VALUE;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.VALUES;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.WHEN;
import static io.keyway.planner.sql.grammar.KeywayParserConstants.WHERE;

import io.keyway.planner.sql.ast.Source;
import io.keyway.planner.sql.grammar.Token;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives PartiQL's brackets their own kinds of token. A bracket starts a literal only where an
 * operand must come, so {@code tags[0]}, {@code value[0]} and {@code n << 2} keep their meanings.
 */
final class PartiQlTokens {
  /** The tokens that cannot end an operand, and that a document can follow. */
  private static final Set<Integer> BEFORE_OPERAND =
      Set.of(
          LPAREN,
          COMMA,
          COLON,
          EQ,
          NE,
          NE2,
          CONCAT,
          LIST_START,
          SET_START,
          IN_BRACKETS,
          SELECT,
          COMMENT_END,
          DISTINCT,
          ALL,
          FROM,
          WHERE,
          ON,
          HAVING,
          BY,
          AND,
          OR,
          NOT,
          CASE,
          WHEN,
          THEN,
          ELSE,
          VALUES,
          DEFAULT_,
          RETURNING_CLAUSE);

  private final Source source;
  private final Supplier<Token> lexed;
  private boolean inSet;

  /** The {@code =} of {@code >>=}, which the grammar's lexer reads as part of {@code >=}. */
  private @Nullable Token split;

  PartiQlTokens(Source source, Supplier<Token> lexed) {
    this.source = source;
    this.lexed = lexed;
  }

  /** The next token, which follows one of the kind {@code previous}. */
  Token next(int previous) {
    Token token = split == null ? lexed.get() : split;
    split = null;
    boolean operand = BEFORE_OPERAND.contains(previous);
    if (token.kind == LBRACKET && operand) {
      token.kind = LIST_START;
    } else if (token.kind == LBRACE && (operand || previous == VALUE)) {
      token.kind = MAP_START;
    } else if (token.kind == LEFTSHIFT && operand && !inSet) {
      // A set holds no set, so sets do not nest.
      token.kind = SET_START;
      inSet = true;
    } else if (token.kind == GT && inSet && source.sql().startsWith(">", end(token))) {
      endSet(token, lexed.get());
    } else if (token.kind == IN && isBeforeBracket(token)) {
      token.kind = IN_BRACKETS;
    }
    return token;
  }

  private void endSet(Token first, Token second) {
    first.kind = SET_END;
    first.image = ">>";
    first.endColumn++;
    inSet = false;
    if (second.kind == GE) {
      second.kind = EQ;
      second.image = "=";
      second.beginColumn++;
      split = second;
    }
  }

  private boolean isBeforeBracket(Token token) {
    Lexer rest = new Lexer(source.sql(), end(token));
    rest.nextAfterComments();
    return source.sql().startsWith("[", rest.start())
        || source.sql().startsWith("<<", rest.start());
  }

  private int end(Token token) {
    return source.offset(token.endLine, token.endColumn + 1);
  }
}
