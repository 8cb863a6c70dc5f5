package io.keyway.planner.sql.value;

import com.google.common.collect.AbstractIterator;
import org.jspecify.annotations.Nullable;

/**
 * Finds a text within another in linear time. The JDK's search takes the product of their lengths,
 * which for two long ones is minutes that no cancel can stop.
 */
public final class TextSearch {
  /** A part up to this long is left to the JDK. */
  private static final int SHORT = 256;

  private final String part;

  /**
   * Knuth, Morris and Pratt's table: for each prefix, the longest shorter one that also ends it.
   */
  private final int[] borders;

  public TextSearch(String part) {
    this.part = part;
    this.borders = new int[part.length() <= SHORT ? 0 : part.length()];
    for (int i = 1; i < borders.length; i++) {
      borders[i] = extend(borders[i - 1], part.charAt(i));
    }
  }

  /** Where the part first starts, at or after an offset; -1 if nowhere. */
  public int next(String text, int from) {
    if (borders.length == 0) {
      return text.indexOf(part, from);
    }
    int matched = 0;
    for (int at = from; at < text.length(); at++) {
      matched = extend(matched, text.charAt(at));
      if (matched == part.length()) {
        return at + 1 - matched;
      }
    }
    return -1;
  }

  /** The pieces between the part's occurrences. The part must not be empty. */
  public Iterable<String> split(String text) {
    return () ->
        new AbstractIterator<>() {
          private int start;

          @Override
          protected @Nullable String computeNext() {
            if (start < 0) {
              return endOfData();
            }
            int end = TextSearch.this.next(text, start);
            String piece = text.substring(start, end < 0 ? text.length() : end);
            start = end < 0 ? -1 : end + part.length();
            return piece;
          }
        };
  }

  private int extend(int matched, char next) {
    int length = matched;
    while (length > 0 && part.charAt(length) != next) {
      length = borders[length - 1];
    }
    return part.charAt(length) == next ? length + 1 : 0;
  }
}
