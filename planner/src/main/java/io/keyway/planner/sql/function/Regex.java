package io.keyway.planner.sql.function;

import com.google.common.base.CharMatcher;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Maps;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * A regular expression: Java's, with POSIX's character classes. Java's engine defines what it
 * means, but can backtrack for ever, so a {@link RegexSearch} also has it in RE2/J's linear one.
 */
final class Regex {
  private static final int CACHED_CHARACTERS = 100_000;
  private static final Pattern POSIX_CLASS = Pattern.compile("\\[:([a-zA-Z]+):]");
  private static final Map<String, String> POSIX_CLASSES =
      Maps.uniqueIndex(
          List.of(
              "Alnum", "Alpha", "Blank", "Cntrl", "Digit", "Graph", "Lower", "Print", "Punct",
              "Space", "Upper", "XDigit"),
          name -> name.toLowerCase(Locale.ROOT));

  /** A quotation, an escape, a bracket, the opening of a group, or any other character. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)\\\\Q.*?(?:\\\\E|\\z)|\\\\c?.|\\[\\^?]?|\\((?:\\?(?:<[=!]|<\\w+>|[=!>]|[a-zA-Z-]*[:)]))?|.");

  private static final Pattern READS_NOTHING = Pattern.compile("[$^]|\\\\[AzZbBGk1-9]");

  /** What RE2/J also takes, but reads in another way whatever the text. */
  private static final Pattern AMBIGUOUS =
      Pattern.compile("&&|\\[[^]]*\\[|\\\\[vQCpP0-9]|\\(\\?[a-zA-Z-]*U");

  /** What it reads in another way if the text is not ASCII. */
  private static final Pattern ASCII_ONLY = Pattern.compile("\\\\[wWdDsSbB]|\\(\\?[a-zA-Z-]*i");

  private static final Pattern COUNT = Pattern.compile("\\{(?:\\d*,)?(\\d+),?}");

  /** RE2/J writes out each repetition. */
  private static final double MOST_WRITTEN_OUT = 100_000;

  private static final CharMatcher ODD_SPACE = CharMatcher.anyOf("\r\u000B\u0085\u2028\u2029");

  private record Source(String regex, int flags) {}

  private static final Cache<Source, Regex> COMPILED =
      CacheBuilder.newBuilder()
          .maximumWeight(CACHED_CHARACTERS)
          .weigher((Source source, Regex regex) -> 100 + source.regex().length())
          .build();

  private final Source source;
  private final Pattern backtracking;

  private Regex(Source source) {
    this.source = source;
    String regex =
        POSIX_CLASS
            .matcher(source.regex())
            .replaceAll(
                match -> {
                  String name = POSIX_CLASSES.get(match.group(1).toLowerCase(Locale.ROOT));
                  return name == null ? "$0" : "\\\\p{" + name + "}";
                });
    int flags = source.flags() | Pattern.UNICODE_CHARACTER_CLASS;
    Pattern plain = Pattern.compile(regex, flags);
    // Where white space and comments are skipped, a token may not be what it seems.
    boolean commented =
        (flags & Pattern.COMMENTS) != 0 || regex.matches("(?s).*\\(\\?[a-zA-Z]*x.*");
    this.backtracking =
        commented && regex.matches("(?s).*(?:#|[(\\[?<^]\\s).*")
            ? plain
            : Pattern.compile(probed(regex), flags);
  }

  /** Throws {@link PatternSyntaxException} for a pattern that Java cannot read. */
  static Regex of(String regex, int flags) {
    return COMPILED.asMap().computeIfAbsent(new Source(regex, flags), Regex::new);
  }

  Pattern backtracking() {
    return backtracking;
  }

  /**
   * The engine can loop without reading the text, and so without noticing a cancel. This puts an
   * empty lookahead wherever it could: that always holds, and asks the text for its length.
   */
  private static String probed(String regex) {
    StringBuilder probed = new StringBuilder();
    int classes = 0;
    for (Matcher tokens = TOKEN.matcher(regex); tokens.find(); ) {
      String token = tokens.group();
      if (token.startsWith("[") || (token.equals("]") && classes > 0)) {
        classes += token.startsWith("[") ? 1 : -1;
      }
      boolean opens = classes == 0 && token.startsWith("(") && !token.endsWith(")");
      probed
          .append(classes == 0 && READS_NOTHING.matcher(token).matches() ? "(?=)" : "")
          .append(token)
          .append(opens ? "(?=)" : "");
    }
    return probed.toString();
  }

  /** The pattern in RE2/J; null unless that matches just where Java does in this text. */
  com.google.re2j.@Nullable Pattern linear(String text) {
    String regex = source.regex();
    int flags = source.flags();
    boolean anyCase = (flags & Pattern.CASE_INSENSITIVE) != 0;
    double size =
        COUNT
            .matcher(regex)
            .results()
            .mapToDouble(count -> 1 + Double.parseDouble(count.group(1)))
            .reduce(regex.length(), (a, b) -> a * b);
    if ((flags & Pattern.COMMENTS) != 0
        || size > MOST_WRITTEN_OUT
        || AMBIGUOUS.matcher(regex).find()
        || ODD_SPACE.matchesAnyOf(text)
        || text.isEmpty()
        || text.endsWith("\n")
        || ((anyCase || ASCII_ONLY.matcher(regex).find())
            && !CharMatcher.ascii().matchesAllOf(text + regex))) {
      return null;
    }
    try {
      return com.google.re2j.Pattern.compile(
          regex,
          (anyCase ? com.google.re2j.Pattern.CASE_INSENSITIVE : 0)
              | ((flags & Pattern.MULTILINE) == 0 ? 0 : com.google.re2j.Pattern.MULTILINE)
              | ((flags & Pattern.DOTALL) == 0 ? 0 : com.google.re2j.Pattern.DOTALL));
    } catch (com.google.re2j.PatternSyntaxException e) {
      return null;
    }
  }
}
