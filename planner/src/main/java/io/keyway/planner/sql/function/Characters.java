package io.keyway.planner.sql.function;

import com.google.common.primitives.Chars;
import io.keyway.planner.sql.value.TextSearch;

/** Positions in text, counted in characters (code points) from 1, as SQL counts them. */
final class Characters {
  private Characters() {}

  static int count(String text) {
    return text.codePointCount(0, text.length());
  }

  /** The characters from one position up to, but not including, another. Both are clamped. */
  static String slice(String text, long from, long to) {
    int start = offset(text, from);
    return text.substring(start, Math.max(start, offset(text, to)));
  }

  static String from(String text, long position) {
    return text.substring(offset(text, position));
  }

  /**
   * The position of the nth place where a part occurs, or 0. A negative start counts from the end,
   * and searches backwards.
   */
  static long find(String text, String part, long start, long nth, Runnable check) {
    int length = count(text);
    if (Math.abs(start) > length + (start > 0 ? 1 : 0)) {
      return 0;
    }
    int step = Long.signum(start);
    int at = offset(text, start > 0 ? start : length + 1 + start) - step;
    // A search backwards is one forwards in the mirror images.
    String searched = step > 0 ? text : mirrored(text);
    TextSearch search = new TextSearch(step > 0 ? part : mirrored(part));
    int last = text.length() - part.length();
    for (long found = 0; found < nth; found++) {
      check.run();
      if (at + step > text.length()) {
        return 0;
      }
      int next = search.next(searched, step > 0 ? at + 1 : Math.max(0, last - at + 1));
      if (next < 0 || (step < 0 && at == 0)) {
        return 0;
      }
      at = step > 0 ? next : last - next;
    }
    return text.codePointCount(0, at) + 1L;
  }

  /** Removes any of some characters from either end, or from both. */
  static String trim(String text, String characters, boolean leading, boolean trailing) {
    int start = 0;
    int end = text.length();
    while (leading && start < end && characters.indexOf(text.codePointAt(start)) >= 0) {
      start = text.offsetByCodePoints(start, 1);
    }
    while (trailing && start < end && characters.indexOf(text.codePointBefore(end)) >= 0) {
      end = text.offsetByCodePoints(end, -1);
    }
    return text.substring(start, end);
  }

  /** The index in the Java string at which a position starts. */
  private static int offset(String text, long position) {
    int length = count(text);
    int before = (int) Math.max(0, Math.min(length, position - 1));
    return length == text.length() ? before : text.offsetByCodePoints(0, before);
  }

  private static String mirrored(String text) {
    char[] chars = text.toCharArray();
    Chars.reverse(chars);
    return new String(chars);
  }
}
