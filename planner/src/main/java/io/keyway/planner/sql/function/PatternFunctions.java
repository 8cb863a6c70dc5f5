package io.keyway.planner.sql.function;

import static io.keyway.planner.sql.function.Parameter.TEXT;
import static io.keyway.planner.sql.function.Parameter.WHOLE_NUMBER;

import com.google.common.base.Strings;
import io.keyway.engine.model.SqlState;
import io.keyway.planner.sql.value.SqlValues;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** SIMILAR TO and the functions of a {@link Regex}. */
final class PatternFunctions {
  private static final int PRECEDENCE = 32;

  static final List<ScalarFunction> ALL =
      List.of(
          ScalarFunction.of(
              "REGEXP_LIKE",
              a -> search(a, a.text(1), flags(a, a.text(2, ""))).matchesPart(),
              Signature.of(Type.BOOLEAN, TEXT, TEXT, TEXT).requiring(2)),
          ScalarFunction.of(
              "REGEXP_REPLACE",
              PatternFunctions::replace,
              Signature.of(Type.VARCHAR, TEXT, TEXT, TEXT, TEXT).requiring(3)),
          ScalarFunction.of(
                  "REGEXP_EXTRACT",
                  PatternFunctions::extract,
                  Signature.of(Type.VARCHAR, TEXT, TEXT, WHOLE_NUMBER).requiring(2))
              .givingNull(ScalarFunction.Nulls.ALSO_BY_ITSELF),
          ScalarFunction.of(
                  "SIMILAR TO",
                  a -> search(a, similar(a), Pattern.DOTALL).matchesWhole(),
                  Signature.of(Type.BOOLEAN, TEXT, TEXT, TEXT).requiring(2))
              .written("%s SIMILAR TO %s", PRECEDENCE));

  private PatternFunctions() {}

  static int flags(CallArguments a, String letters) {
    int flags = 0;
    for (int i = 0; i < letters.length(); i++) {
      char letter = letters.charAt(i);
      flags =
          switch (letter) {
            case 'i' -> flags | Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE;
            case 'c' -> flags & ~Pattern.CASE_INSENSITIVE;
            case 'm' -> flags | Pattern.MULTILINE;
            case 'n', 's' -> flags | Pattern.DOTALL;
            case 'x' -> flags | Pattern.COMMENTS;
            default ->
                throw a.failure(
                    SqlState.BAD_DATA, "has no flag '" + letter + "'. Use i, c, m, n, s or x.");
          };
    }
    return flags;
  }

  private static RegexSearch search(CallArguments a, String regex, int flags) {
    return new RegexSearch(a, a.text(0), regex, flags);
  }

  /**
   * A group of the first match: by default the first, or the whole match if there is no group. A
   * dot matches line breaks too, so that {@code (.*)} is all the rest of a key.
   */
  private static @Nullable String extract(CallArguments a) {
    RegexSearch search = search(a, a.text(1), Pattern.DOTALL);
    MatchResult matcher = search.match();
    long group = a.index(2, Math.min(1, matcher.groupCount()));
    if (group < 0 || group > matcher.groupCount()) {
      throw a.failure(
          SqlState.BAD_DATA,
          "has no group %s in the pattern %s. Use a number from 0, the whole match, to %s."
              .formatted(a.whole(2), SqlValues.brief(a.text(1)), matcher.groupCount()));
    }
    return search.next() ? matcher.group((int) group) : null;
  }

  /** Replaces every match; but when flags are given, only the first unless one of them is g. */
  private static String replace(CallArguments a) {
    String letters = a.text(3, "g");
    RegexSearch search = search(a, a.text(1), flags(a, letters.replace("g", "")));
    MatchResult matcher = search.match();
    String text = a.text(0);
    String replacement = a.text(2);
    StringBuilder result = new StringBuilder();
    int copied = 0;
    for (boolean more = true; more && search.next(); ) {
      // Skip the empty match that Java finds between the halves of a surrogate pair.
      if (matcher.start() < text.length()
          && Character.isLowSurrogate(text.charAt(matcher.start()))) {
        continue;
      }
      expand(replacement, matcher, result.append(text, copied, matcher.start()));
      TextFunctions.requireLength(a, result.length());
      copied = matcher.end();
      more = letters.contains("g");
    }
    return result.append(text, copied, text.length()).toString();
  }

  /** A group is {@code \1} or {@code $1}, and the whole match {@code \&} or {@code $0}. */
  private static void expand(String replacement, MatchResult match, StringBuilder result) {
    for (int i = 0; i < replacement.length(); i++) {
      char c = replacement.charAt(i);
      char next = i + 1 < replacement.length() ? replacement.charAt(i + 1) : ' ';
      int group = c == '\\' && next == '&' ? 0 : next >= '0' && next <= '9' ? next - '0' : -1;
      if (group >= 0 && (c == '\\' || (c == '$' && group <= match.groupCount()))) {
        result.append(group > match.groupCount() ? "" : Strings.nullToEmpty(match.group(group)));
        i++;
      } else if (c == '\\' && (next == '\\' || next == '$')) {
        result.append(next);
        i++;
      } else {
        result.append(c);
      }
    }
  }

  /** The regular expression for a pattern of SIMILAR TO. */
  private static String similar(CallArguments a) {
    int[] escape = a.text(2, "").codePoints().toArray();
    if (escape.length > 1) {
      throw a.failure(SqlState.BAD_DATA, "needs an ESCAPE of one character.");
    }
    int[] pattern = a.text(1).codePoints().toArray();
    StringBuilder regex = new StringBuilder();
    int brackets = 0;
    for (int i = 0; i < pattern.length; i++) {
      int c = pattern[i];
      if (escape.length == 1 && c == escape[0]) {
        if (++i == pattern.length) {
          throw a.failure(SqlState.BAD_DATA, "cannot end with its escape character. Double it.");
        }
        regex.append(literal(pattern[i]));
      } else if (brackets == 0 && (c == '%' || c == '_')) {
        regex.append(c == '%' ? ".*" : ".");
      } else if ((brackets == 0 ? "\\.^$" : "\\&").indexOf(c) >= 0) {
        regex.append(literal(c));
      } else {
        brackets = Math.max(0, brackets + (c == '[' ? 1 : c == ']' ? -1 : 0));
        regex.appendCodePoint(c);
      }
    }
    return regex.toString();
  }

  private static String literal(int character) {
    return "\\x{" + Integer.toHexString(character) + "}";
  }
}
