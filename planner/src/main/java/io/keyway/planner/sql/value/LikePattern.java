package io.keyway.planner.sql.value;

import com.google.common.collect.Streams;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A LIKE pattern. Unlike a regex, it matches in at most text length × pattern length steps. */
public final class LikePattern {
  private static final int ONE = -1;
  private static final int ANY = -2;
  private static final int CHECK_EVERY = 1 << 16;

  private final int[] parts;
  private final boolean anyCase;
  private final int prefixParts;
  private final String prefix;

  private LikePattern(int[] parts, boolean anyCase) {
    this.parts = parts;
    this.anyCase = anyCase;
    this.prefixParts = (int) Arrays.stream(parts).takeWhile(part -> part >= 0).count();
    this.prefix = new String(parts, 0, prefixParts);
  }

  /** The pattern for the operands after LIKE and ESCAPE; null if either is NULL. */
  public static @Nullable LikePattern of(@Nullable Object[] operands, boolean anyCase) {
    Object pattern = operands[0];
    Object escapeText = operands.length > 1 ? operands[1] : "";
    if (pattern == null || escapeText == null) {
      return null;
    }
    int[] escape = SqlValues.text(escapeText).codePoints().toArray();
    int[] typed = SqlValues.text(pattern).codePoints().toArray();
    if (escape.length > 1) {
      throw new KeywayException(SqlState.BAD_DATA, "LIKE's ESCAPE must be one character.");
    }
    IntStream.Builder parts = IntStream.builder();
    for (int i = 0; i < typed.length; i++) {
      if (escape.length == 0 || typed[i] != escape[0]) {
        parts.add(typed[i] == '%' ? ANY : typed[i] == '_' ? ONE : typed[i]);
      } else if (++i < typed.length) {
        parts.add(typed[i]);
      } else {
        throw new KeywayException(
            SqlState.BAD_DATA, "A LIKE pattern cannot end with its escape character. Double it.");
      }
    }
    return new LikePattern(parts.build().toArray(), anyCase);
  }

  /** The pattern for all that starts with a string; null for any other value. */
  public static @Nullable LikePattern startingWith(@Nullable Object prefix) {
    return prefix instanceof String text
        ? new LikePattern(IntStream.concat(text.codePoints(), IntStream.of(ANY)).toArray(), false)
        : null;
  }

  /** The pattern with another prefix in place of its own and, if {@code open}, any ending. */
  public LikePattern withPrefix(String start, boolean open) {
    IntStream rest = Arrays.stream(parts, prefixParts, parts.length);
    boolean ended = parts.length == 0 || parts[parts.length - 1] != ANY;
    return new LikePattern(
        Streams.concat(start.codePoints(), rest, open && ended ? IntStream.of(ANY) : IntStream.of())
            .toArray(),
        anyCase);
  }

  /** What every match starts with. */
  public String prefix() {
    return prefix;
  }

  /** Whether the pattern has no wildcard. */
  public boolean isLiteral() {
    return prefixParts == parts.length;
  }

  /** Whether everything that starts with the prefix matches. */
  public boolean isPrefixOnly() {
    return prefixParts == parts.length - 1 && parts[prefixParts] == ANY;
  }

  /** {@code check} is run now and then during a long match, and can throw to end it. */
  public boolean matches(String text, Runnable check) {
    if (!anyCase && isPrefixOnly()) {
      return text.startsWith(prefix);
    }
    int part = 0;
    int at = 0;
    int lastAny = -1;
    int retryAt = 0;
    for (int steps = 1; at < text.length(); steps++) {
      if (steps % CHECK_EVERY == 0) {
        check.run();
      }
      int c = text.codePointAt(at);
      if (part < parts.length && parts[part] == ANY) {
        lastAny = part++;
        retryAt = at;
      } else if (part < parts.length && accepts(parts[part], c)) {
        part++;
        at += Character.charCount(c);
      } else if (lastAny >= 0) {
        part = lastAny + 1;
        retryAt = text.offsetByCodePoints(retryAt, 1);
        at = retryAt;
      } else {
        return false;
      }
    }
    while (part < parts.length && parts[part] == ANY) {
      part++;
    }
    return part == parts.length;
  }

  private boolean accepts(int part, int c) {
    return part == c
        || part == ONE
        || (anyCase && Character.toLowerCase(part) == Character.toLowerCase(c));
  }
}
