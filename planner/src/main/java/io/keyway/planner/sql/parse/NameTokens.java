package io.keyway.planner.sql.parse;

import io.keyway.engine.store.Cancellation;
import io.keyway.planner.sql.ast.Source;
import io.keyway.planner.sql.grammar.KeywayParserTokenManager;
import io.keyway.planner.sql.grammar.SimpleCharStream;
import io.keyway.planner.sql.grammar.Token;
import io.keyway.planner.sql.value.Casts;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;

/** Rewrites tokens where the grammar, with one token of lookahead, would refuse everyday SQL. */
final class NameTokens extends KeywayParserTokenManager {
  private final Source source;
  private final PartiQlTokens lexed;
  private final ReturningToken returning;
  private final Deque<Token> pending = new ArrayDeque<>();

  /** The bracket depths at which a select list is open. */
  private final BitSet selecting = new BitSet();

  /** The bracket depths at which POSITION's operands are being read. */
  private final BitSet positioning = new BitSet();

  private final BitSet awaitingIn = new BitSet();
  private boolean afterPosition;
  private int depth;
  private int previous;

  NameTokens(SimpleCharStream stream, Source source) {
    super(stream);
    this.source = source;
    this.returning = new ReturningToken(source);
    this.lexed = new PartiQlTokens(source, super::getNextToken);
  }

  @Override
  public Token getNextToken() {
    Cancellation.check();
    Token token =
        pending.isEmpty()
            ? withSelect(withBrackets(withFrom(withBinary(lexed.next(previous)))))
            : pending.remove();
    if (ClauseTokens.mark(token, previous, depth, source)) {
      selecting.clear(depth);
    }
    boolean afterDot = previous == DOT && tokenImage[token.kind].matches("\"[A-Z_]+\"");
    if (previous == DECIMAL && token.kind == QUOTED_STRING) {
      // Check the range now: the grammar would expand DECIMAL '1e999999999' digit by digit.
      Casts.number(token.image.substring(1, token.image.length() - 1));
    }
    boolean position = token.kind == POSITION;
    withCommas(token);
    afterPosition = position;
    // Treat these as names. The grammar's own DATE_TRUNC would read a column as a unit.
    if (afterDot
        || position
        || token.kind == USER
        || (token.kind == VALUE && previous == LPAREN)
        || token.kind == DATE_TRUNC
        || isBareName(token)) {
      token.kind = IDENTIFIER;
    }
    returning.mark(token, previous, depth);
    previous = token.kind;
    return token;
  }

  /**
   * Turns {@code POSITION(a IN b FROM n)} into {@code POSITION(a, b, n)}, since the grammar allows
   * no operator or bracket in its first operand.
   */
  private void withCommas(Token token) {
    if (token.kind == LPAREN && previous != INTERVAL) {
      positioning.set(depth, afterPosition);
      awaitingIn.set(depth, afterPosition);
    } else if (token.kind == IN && awaitingIn.get(depth)) {
      awaitingIn.clear(depth);
      token.kind = COMMA;
    } else if (token.kind == FROM && previous != DISTINCT && positioning.get(depth)) {
      token.kind = COMMA;
    }
  }

  /** Puts a FROM before a WHERE that follows a select list. */
  private Token withFrom(Token token) {
    if (token.kind == LPAREN) {
      selecting.clear(++depth);
    } else if (token.kind == RPAREN) {
      depth = Math.max(0, depth - 1);
    } else if (previous != DOT
        && (token.kind == SELECT || (token.kind == FROM && previous != DISTINCT))) {
      selecting.set(depth, token.kind == SELECT);
    } else if (previous != DOT && token.kind == WHERE && selecting.get(depth)) {
      selecting.clear(depth);
      Collections.addAll(pending, madeUp(IDENTIFIER, Parser.NO_TABLE, token), token);
      return madeUp(FROM, "FROM", token);
    }
    return token;
  }

  /** Turns {@code INTERVAL ? DAY} into {@code INTERVAL (?) DAY}. */
  private Token withBrackets(Token token) {
    if (previous != INTERVAL || token.kind != HOOK) {
      return token;
    }
    Collections.addAll(pending, token, madeUp(RPAREN, ")", token));
    return madeUp(LPAREN, "(", token);
  }

  /** Makes an EXPLAIN in brackets the only item of a SELECT. */
  private Token withSelect(Token token) {
    if (previous != LPAREN || token.kind != EXPLAIN) {
      return token;
    }
    Collections.addAll(pending, madeUp(EXPLAIN_SUBQUERY, "EXPLAIN", token), token);
    return madeUp(SELECT, "EXPLAIN", token);
  }

  /** Turns {@code 0x01FF}, which the grammar reads as 0 and a name, into {@code X'01FF'}. */
  private Token withBinary(Token token) {
    if (token.kind == UNSIGNED_INTEGER_LITERAL
        && token.image.equals("0")
        && new Lexer(source.sql(), source.offset(token.beginLine, token.beginColumn)).next()
            == Lexer.Token.QUOTED) {
      Token digits = super.getNextToken();
      token.kind = BINARY_STRING_LITERAL;
      token.image = "X'" + digits.image.substring(1) + "'";
      token.endColumn = digits.endColumn;
    }
    return token;
  }

  private static Token madeUp(int kind, String image, Token place) {
    Token token = Token.newToken(kind);
    token.kind = kind;
    token.image = image;
    token.beginLine = place.beginLine;
    token.endLine = place.beginLine;
    token.beginColumn = place.beginColumn;
    token.endColumn = place.beginColumn;
    return token;
  }

  private boolean isBareName(Token token) {
    if (token.kind != PERIOD && token.kind != CONTAINS) {
      return false;
    }
    Lexer rest = new Lexer(source.sql(), source.offset(token.endLine, token.endColumn + 1));
    Lexer.Token next = rest.nextAfterComments();
    boolean bracket = next == Lexer.Token.SYMBOL && rest.first() == '(';
    // PERIOD (a, b) CONTAINS (c, d) is the standard's; any other CONTAINS before a bracket is
    // DynamoDB's.
    return token.kind == PERIOD ? !bracket : bracket && previous != RPAREN;
  }
}
