package io.keyway.planner.sql.parse;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.planner.sql.ast.Command;
import io.keyway.planner.sql.ast.Name;
import io.keyway.planner.sql.ast.Source;
import io.keyway.planner.sql.grammar.KeywayParser;
import io.keyway.planner.sql.grammar.KeywayParserConstants;
import io.keyway.planner.sql.grammar.ParseException;
import io.keyway.planner.sql.grammar.SimpleCharStream;
import io.keyway.planner.sql.grammar.SubqueryParser;
import io.keyway.planner.sql.grammar.Token;
import io.keyway.planner.sql.grammar.TokenMgrError;
import java.io.IOException;
import java.io.StringReader;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlAbstractParserImpl;
import org.apache.calcite.sql.validate.SqlConformance;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.calcite.sql.validate.SqlDelegatingConformance;

/** Runs the generated parser, and turns its errors into messages for the user. */
public final class Parser {
  /** The SQL that Keyway accepts: the standard's, with the liberties that other databases allow. */
  public static final SqlConformance DIALECT =
      new SqlDelegatingConformance(SqlConformanceEnum.LENIENT) {
        @Override
        public boolean shouldConvertRaggedUnionTypesToVarying() {
          return true;
        }

        @Override
        public boolean isNonStrictGroupBy() {
          return false;
        }

        @Override
        public boolean supportsUnsignedTypes() {
          return false;
        }

        @Override
        public boolean allowLenientCoercion() {
          return false;
        }
      };

  /** A dummy table for a SELECT with a WHERE and no FROM, which the grammar would refuse. */
  public static final String NO_TABLE = "\0";

  private static final int MAX_NAME_LENGTH = 65_535;
  private static final int MAX_EXPECTED = 8;

  private Parser() {}

  public static Command parse(Source source) {
    Source plain = new Source(Escapes.blankOut(source.sql()));
    KeywayParser parser = parser(plain);
    try {
      return parser.KeywayCommandEof(plain);
    } catch (ParseException e) {
      throw syntaxError(source, e);
    } catch (TokenMgrError e) {
      int after = source.offset(parser.token.endLine, parser.token.endColumn + 1);
      throw new KeywayException(
          SqlState.SYNTAX,
          "Syntax error: a character that SQL does not use. Put names in double quotes and text in"
              + " single quotes."
              + source.pointAt(after),
          e);
    } catch (CalciteContextException e) {
      String message = requireNonNull(e.getCause()).getMessage();
      int offset = source.offset(e.getPosLine(), e.getPosColumn());
      if (requireNonNull(message).startsWith("Non-query expression")) {
        message = "expected a statement or a query here";
      }
      String dialectHint = DialectHints.at(source.sql(), offset).map(text -> " " + text).orElse("");
      throw new KeywayException(
          SqlState.SYNTAX,
          "Syntax error: %s.%s%s".formatted(message, dialectHint, source.pointAt(offset)),
          e);
    }
  }

  /** Parses a query that was checked when it was stored. */
  public static SqlNode query(String sql) {
    return ((Command.Query) parse(new Source(sql))).query();
  }

  /** Parses an expression that was checked when it was stored. */
  public static SqlNode expression(String sql) {
    return ((SqlSelect) query("SELECT (" + sql + "\n)")).getSelectList().get(0);
  }

  /** Whether a word can be a name without quotes, as a reserved one cannot. */
  static boolean isIdentifier(String word) {
    try {
      parser(new Source(word)).SimpleIdentifier();
      return true;
    } catch (ParseException e) {
      return false;
    }
  }

  private static KeywayParser parser(Source source) {
    String sql = source.sql();
    SimpleCharStream stream =
        new SimpleCharStream(new StringReader(sql), 1, 1, sql.length() + 2) {
          {
            // Count a tab as one column, so that Source can turn columns into offsets.
            setTabSize(1);
          }

          /**
           * The grammar would take {@code t.a$b} for a collation's name, so it sees a letter there.
           */
          @Override
          public char readChar() throws IOException {
            char c = super.readChar();
            return c == '$' ? 'Þ' : c;
          }
        };
    KeywayParser parser = new SubqueryParser(new NameTokens(stream, source));
    parser.setQuotedCasing(Casing.UNCHANGED);
    parser.setUnquotedCasing(Casing.UNCHANGED);
    parser.setIdentifierMaxLength(MAX_NAME_LENGTH);
    parser.setConformance(DIALECT);
    parser.switchTo(SqlAbstractParserImpl.LexicalState.DQID);
    return parser;
  }

  private static KeywayException syntaxError(Source source, ParseException e) {
    if (e.currentToken == null) {
      return new KeywayException(SqlState.SYNTAX, "Syntax error: " + e.getMessage(), e);
    }
    Token found = e.currentToken.next;
    Set<String> expected = new TreeSet<>();
    for (int[] sequence : e.expectedTokenSequences) {
      expected.add(e.tokenImage[sequence[0]].replace("\"", "").replace("\\0", ""));
    }
    boolean ended = found.kind == KeywayParserConstants.EOF;
    String hint = "";
    Optional<String> dialectHint =
        DialectHints.at(
            source.sql(),
            source.offset(found.beginLine, found.beginColumn),
            source.offset(e.currentToken.beginLine, e.currentToken.beginColumn));
    if (dialectHint.isPresent()) {
      hint = " " + dialectHint.get();
    } else if (e.currentToken.image == null) {
      hint =
          " A statement starts with SELECT, WITH, INSERT, UPSERT, UPDATE, DELETE, MERGE, EXPLAIN, CREATE, ALTER, DROP or the like.";
    } else if (e.currentToken.kind == KeywayParserConstants.SEMICOLON) {
      hint = " Send one statement at a time.";
    } else if (expected.contains("<IDENTIFIER>")
        && found.image.matches("(?i)(?!(select|from|where|on|and|or|as|join|insert)$)[a-z_]+")) {
      hint = " If it is a name, write it in double quotes: " + Name.quote(found.image) + ".";
    } else if (expected.size() <= MAX_EXPECTED
        && expected.stream().noneMatch(image -> image.endsWith("_LITERAL>"))) {
      hint = " Expected one of: " + String.join(" ", expected).replace("<EOF>", "the end");
    }
    return new KeywayException(
        SqlState.SYNTAX,
        (ended
                ? "Syntax error: the statement ends too early."
                : "Syntax error: unexpected " + Ascii.truncate(found.image, 40, "...") + ".")
            + hint
            + source.pointAt(
                ended
                    ? source.sql().stripTrailing().length()
                    : source.offset(found.beginLine, found.beginColumn)),
        e);
  }
}
