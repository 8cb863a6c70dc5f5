package io.keyway.planner.sql.function;

import io.keyway.engine.model.SqlState;
import io.keyway.planner.sql.value.SqlValues;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.PatternSyntaxException;

/**
 * Searches one text for a {@link Regex}. If Java's engine takes too long, RE2/J is asked whether
 * there is a match at all, which settles most such searches. The rest go on until they are stopped.
 */
final class RegexSearch {
  private static final int CHECK_EVERY = 0xFFF;

  /** Java's engine may take so many steps, and this many more for each character. */
  private static final int STEPS = 50_000;

  private static final int STEPS_PER_CHARACTER = 20;

  private final Regex regex;
  private final String text;
  private final CallArguments call;
  private final Watched watched = new Watched();
  private final Matcher matcher;
  private long steps;
  private long budget;
  private int from;

  RegexSearch(CallArguments call, String text, String pattern, int flags) {
    try {
      this.regex = Regex.of(pattern, flags);
    } catch (PatternSyntaxException e) {
      throw call.failure(
          SqlState.BAD_DATA,
          "cannot read the pattern %s: %s."
              .formatted(SqlValues.brief(pattern), e.getDescription()));
    }
    this.text = text;
    this.call = call;
    this.budget = STEPS + (long) STEPS_PER_CHARACTER * text.length();
    // With transparent bounds, each lookahead asks for the text's length.
    this.matcher = regex.backtracking().matcher(watched).useTransparentBounds(true);
  }

  boolean matchesWhole() {
    try {
      return matcher.matches();
    } catch (OverBudget | StackOverflowError e) {
      return linear().map(com.google.re2j.Matcher::matches).orElseGet(matcher::matches);
    }
  }

  boolean matchesPart() {
    try {
      return matcher.find();
    } catch (OverBudget | StackOverflowError e) {
      return linear().map(com.google.re2j.Matcher::find).orElseGet(() -> matcher.find(0));
    }
  }

  /** Moves {@link #match} to the next one, if there is one. */
  boolean next() {
    boolean found;
    try {
      found = matcher.find();
    } catch (OverBudget | StackOverflowError e) {
      found =
          from <= text.length()
              && linear().map(other -> other.find(from)).orElse(true)
              && matcher.find(from);
    }
    from = found ? Math.max(matcher.end(), matcher.start() + 1) : from;
    return found;
  }

  MatchResult match() {
    return matcher;
  }

  private Optional<com.google.re2j.Matcher> linear() {
    budget = Long.MAX_VALUE;
    return Optional.ofNullable(regex.linear(text)).map(pattern -> pattern.matcher(watched));
  }

  private static final class OverBudget extends RuntimeException {
    private static final long serialVersionUID = 1;

    OverBudget() {
      super(null, null, false, false);
    }
  }

  /** The text, through which the engine's work is counted. */
  private final class Watched implements CharSequence {
    private void step() {
      if ((++steps & CHECK_EVERY) == 0) {
        call.checkCancelled();
        if (steps > budget) {
          throw new OverBudget();
        }
      }
    }

    @Override
    public char charAt(int index) {
      step();
      return text.charAt(index);
    }

    @Override
    public int length() {
      step();
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.substring(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
