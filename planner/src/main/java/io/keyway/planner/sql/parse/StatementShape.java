package io.keyway.planner.sql.parse;

import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.planner.sql.ast.Source;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A statement's text with its strings and numbers taken out. Statements that differ only in those,
 * and not in their types, have the same {@link #key}.
 *
 * <p>Reading the shape also enforces the limits on a statement's size, before the parser can spend
 * long on it or run out of stack.
 */
public final class StatementShape {
  public static final int MAX_LENGTH = 8_000_000;
  private static final long HEAP = Runtime.getRuntime().maxMemory();

  /** No statement is planned in less heap than this for each word, value and comma. */
  private static final int TOKEN_BYTES = 150;

  private static final int MAX_NESTING = 64;
  private static final int MAX_RUN = 25_000;
  private static final int PLAIN_NESTING = 6;
  private static final int PLAIN_RUN = 100;
  private static final int MAX_NUMBER_LENGTH = 300;
  private static final int LONG_DIGITS = 18;
  private static final char MARK = 0;
  private static final Pattern HUGE_EXPONENT = Pattern.compile(".*[eE][-+]?0*[1-9]\\d{3,}");
  private static final Pattern NONZERO = Pattern.compile("[0.]*[1-9].*[eE].*");

  /** A literal's value (a String, Long, BigDecimal or Double) and its place in the text. */
  public record Literal(Object value, int start, int end) {
    public ColumnType.Kind kind() {
      if (value instanceof Long n) {
        return n <= Integer.MAX_VALUE ? ColumnType.Kind.INTEGER : ColumnType.Kind.BIGINT;
      }
      if (value instanceof String) {
        return ColumnType.Kind.VARCHAR;
      }
      return value instanceof Double ? ColumnType.Kind.DOUBLE : ColumnType.Kind.DECIMAL;
    }
  }

  private final String sql;
  private final String key;
  private final List<Literal> literals = new ArrayList<>();
  private int parameters;
  private int depth;
  private int tokens;
  private boolean intricate;

  /** For each open bracket, how many words and operators follow it or its last comma. */
  private final int[] runs = new int[MAX_NESTING + 2];

  public StatementShape(String sql) {
    this.sql = sql;
    if (sql.length() > MAX_LENGTH) {
      throw new KeywayException(
          SqlState.TOO_COMPLEX,
          "The statement has %s characters, and the limit is %s. Split it, or use a batch."
              .formatted(sql.length(), MAX_LENGTH));
    }
    StringBuilder shape = new StringBuilder(sql.length());
    Lexer lexer = new Lexer(sql);
    int copied = 0;
    for (Lexer.Token token = lexer.next(); token != Lexer.Token.END; token = lexer.next()) {
      count(token, lexer);
      if (token == Lexer.Token.STRING || token == Lexer.Token.NUMBER) {
        Object value = token == Lexer.Token.STRING ? string(lexer) : number(lexer);
        Literal literal = new Literal(value, lexer.start(), lexer.end());
        literals.add(literal);
        shape.append(sql, copied, lexer.start()).append(MARK);
        shape.append(literal.kind().name()).append(MARK);
        copied = lexer.end();
      }
    }
    this.key = copied == 0 ? sql : shape.append(sql, copied, sql.length()).toString();
  }

  public String sql() {
    return sql;
  }

  public String key() {
    return key;
  }

  /** The key, with the text of the literals that a plan depends on. */
  public String key(BitSet pinned) {
    if (pinned.isEmpty()) {
      return key;
    }
    StringBuilder whole = new StringBuilder(key);
    for (int i = pinned.nextSetBit(0); i >= 0; i = pinned.nextSetBit(i + 1)) {
      Literal literal = literals.get(i);
      whole.append(MARK).append(i).append('=').append(sql, literal.start(), literal.end());
    }
    return whole.toString();
  }

  public List<Literal> literals() {
    return literals;
  }

  /** How many {@code ?} the statement has. */
  public int parameters() {
    return parameters;
  }

  /** Whether its tree may be deep enough to need more stack than the caller's thread has. */
  public boolean isIntricate() {
    return intricate;
  }

  public static KeywayException tooLargeForHeap() {
    return new KeywayException(
        SqlState.OUT_OF_MEMORY,
        "The statement is too large to plan in the %s MB heap. Split its lists, use a batch with parameters, or raise -Xmx."
            .formatted(HEAP >> 20));
  }

  private void count(Lexer.Token token, Lexer lexer) {
    if (++tokens > HEAP / TOKEN_BYTES) {
      throw tooLargeForHeap();
    }
    if (token == Lexer.Token.UNCLOSED) {
      String what = lexer.first() == '/' ? "comment" : "quote";
      throw refusal(SqlState.SYNTAX, "Syntax error: this " + what + " is never closed.", lexer);
    }
    if (token == Lexer.Token.SYMBOL) {
      switch (lexer.first()) {
        case '?' -> parameters++;
        case '(', '[', '{' -> runs[++depth] = 0;
        case ')', ']', '}' -> depth = Math.max(0, depth - 1);
        case ',' -> runs[depth] = 0;
        case MARK -> throw refusal(SqlState.SYNTAX, "Syntax error: a NUL character.", lexer);
        default -> {}
      }
    }
    if (depth > MAX_NESTING) {
      throw refusal(
          SqlState.TOO_COMPLEX,
          "The statement nests brackets more than %s deep. Flatten it, or name its parts in WITH."
              .formatted(MAX_NESTING),
          lexer);
    }
    intricate |= depth > PLAIN_NESTING || runs[depth] > PLAIN_RUN;
    if (++runs[depth] > MAX_RUN) {
      throw refusal(
          SqlState.TOO_COMPLEX,
          "The statement chains more than %s words and operators. Write a long OR as an IN list."
              .formatted(MAX_RUN),
          lexer);
    }
  }

  private String string(Lexer lexer) {
    return sql.substring(lexer.start() + 1, lexer.end() - 1).replace("''", "'");
  }

  private Object number(Lexer lexer) {
    String text = sql.substring(lexer.start(), lexer.end());
    if (text.length() > MAX_NUMBER_LENGTH) {
      throw refusal(SqlState.OUT_OF_RANGE, "This number has too many digits: 38 are kept.", lexer);
    }
    if (text.indexOf('e') >= 0 || text.indexOf('E') >= 0) {
      if (HUGE_EXPONENT.matcher(text).matches()) {
        throw refusal(SqlState.OUT_OF_RANGE, "This number's exponent is out of range.", lexer);
      }
      double value = Double.parseDouble(text);
      if (Double.isInfinite(value)) {
        throw refusal(SqlState.OUT_OF_RANGE, "This number is too large.", lexer);
      }
      if (value == 0 && NONZERO.matcher(text).matches()) {
        throw refusal(SqlState.OUT_OF_RANGE, "This number is too close to zero.", lexer);
      }
      return value;
    }
    if (text.indexOf('.') >= 0) {
      return new BigDecimal(text);
    }
    if (text.length() <= LONG_DIGITS) {
      return Long.parseLong(text);
    }
    BigInteger whole = new BigInteger(text);
    return whole.bitLength() < Long.SIZE ? (Object) whole.longValue() : new BigDecimal(whole);
  }

  private KeywayException refusal(SqlState state, String message, Lexer lexer) {
    return new KeywayException(state, message + new Source(sql).pointAt(lexer.start()));
  }
}
