package io.keyway.planner.sql.function;

import static io.keyway.planner.sql.function.Parameter.TEXT;
import static io.keyway.planner.sql.function.Parameter.WHOLE_NUMBER;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import io.keyway.engine.model.Bytes;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.ColumnType.Kind;
import io.keyway.engine.model.SqlState;
import io.keyway.planner.sql.value.Casts;
import io.keyway.planner.sql.value.SqlValues;
import io.keyway.planner.sql.value.TextSearch;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.codec.language.Soundex;

/** The string functions. Their edge cases are PostgreSQL's. Many take binaries too. */
final class TextFunctions {
  private static final int MAX_CHARACTERS = 8_000_000;

  static final List<ScalarFunction> ALL =
      List.of(
          length("CHAR_LENGTH"),
          length("CHARACTER_LENGTH"),
          length("LENGTH"),
          ScalarFunction.of(
              "OCTET_LENGTH", a -> (long) bytes(a).length, Signature.of(Type.INTEGER, TEXT)),
          ScalarFunction.of(
              "MD5", a -> DigestUtils.md5Hex(bytes(a)), Signature.of(Type.VARCHAR, TEXT)),
          onText("UPPER", text -> text.toUpperCase(Locale.ROOT)),
          onText("LOWER", text -> text.toLowerCase(Locale.ROOT)),
          onText("INITCAP", TextFunctions::capitalize),
          onText("SOUNDEX", TextFunctions::soundex),
          ScalarFunction.of(
              "DIFFERENCE", TextFunctions::soundsAlike, Signature.of(Type.INTEGER, TEXT, TEXT)),
          onText("REVERSE", text -> new StringBuilder(text).reverse().toString()),
          ScalarFunction.of(
              "ASCII",
              a -> (long) a.text(0).codePoints().findFirst().orElse(0),
              Signature.of(Type.INTEGER, TEXT)),
          ScalarFunction.of(
              "CHR", TextFunctions::character, Signature.of(Type.VARCHAR, WHOLE_NUMBER)),
          cutting("SUBSTRING", TextFunctions::substring, 2, TEXT, WHOLE_NUMBER, WHOLE_NUMBER),
          cutting("SUBSTR", TextFunctions::substring, 2, TEXT, WHOLE_NUMBER, WHOLE_NUMBER),
          cutting("LEFT", TextFunctions::left, 2, TEXT, WHOLE_NUMBER),
          cutting("RIGHT", TextFunctions::right, 2, TEXT, WHOLE_NUMBER),
          cutting("OVERLAY", TextFunctions::overlay, 3, TEXT, TEXT, WHOLE_NUMBER, WHOLE_NUMBER),
          cutting("LPAD", a -> pad(a, true), 2, TEXT, WHOLE_NUMBER, TEXT),
          cutting("RPAD", a -> pad(a, false), 2, TEXT, WHOLE_NUMBER, TEXT),
          trimming("BTRIM", true, true),
          trimming("LTRIM", true, false),
          trimming("RTRIM", false, true),
          ScalarFunction.of(
              "POSITION",
              a -> find(a, 1, 0),
              Signature.of(Type.INTEGER, TEXT, TEXT, WHOLE_NUMBER).requiring(2)),
          ScalarFunction.of("STRPOS", a -> find(a, 0, 1), Signature.of(Type.INTEGER, TEXT, TEXT)),
          ScalarFunction.of(
              "INSTR",
              a -> find(a, 0, 1),
              Signature.of(Type.INTEGER, TEXT, TEXT, WHOLE_NUMBER, WHOLE_NUMBER).requiring(2)),
          ScalarFunction.of(
              "ENDS_WITH",
              a -> string(a, 0).endsWith(string(a, 1)),
              Signature.of(Type.BOOLEAN, TEXT, TEXT)),
          ScalarFunction.of(
              "REPLACE", TextFunctions::replace, Signature.of(Type.VARCHAR, TEXT, TEXT, TEXT)),
          ScalarFunction.of(
              "REPEAT",
              a -> repeat(a, a.text(0), a.index(1, 0)),
              Signature.of(Type.VARCHAR, TEXT, WHOLE_NUMBER)),
          ScalarFunction.of(
              "SPACE",
              a -> repeat(a, " ", a.index(0, 0)),
              Signature.of(Type.VARCHAR, WHOLE_NUMBER)),
          ScalarFunction.of(
              "SPLIT_PART",
              TextFunctions::splitPart,
              Signature.of(Type.VARCHAR, TEXT, TEXT, WHOLE_NUMBER)),
          ScalarFunction.of(
                  "CONCAT", a -> join(a, "", 0), Signature.of(Type.VARCHAR, TEXT).repeating())
              .givingNull(ScalarFunction.Nulls.BY_ITSELF),
          ScalarFunction.of(
                  "CONCAT_WS",
                  a -> a.all().get(0) == null ? null : join(a, a.text(0), 1),
                  Signature.of(Type.VARCHAR, TEXT, TEXT).repeating())
              .givingNull(ScalarFunction.Nulls.BY_ITSELF));

  private TextFunctions() {}

  /** Refuses to make a string that could exhaust the heap. */
  static void requireLength(CallArguments a, double length) {
    if (length > MAX_CHARACTERS) {
      throw a.failure(
          SqlState.OUT_OF_RANGE,
          "would make too long a string: a function may make %s characters."
              .formatted(MAX_CHARACTERS));
    }
  }

  private static ScalarFunction length(String name) {
    return ScalarFunction.of(
        name, a -> (long) Characters.count(string(a, 0)), Signature.of(Type.INTEGER, TEXT));
  }

  private static ScalarFunction onText(String name, UnaryOperator<String> change) {
    return ScalarFunction.of(name, a -> change.apply(a.text(0)), Signature.of(Type.VARCHAR, TEXT));
  }

  private static ScalarFunction trimming(String name, boolean leading, boolean trailing) {
    return cutting(
        name,
        a -> Characters.trim(string(a, 0), a.count() > 1 ? string(a, 1) : " ", leading, trailing),
        1,
        TEXT,
        TEXT);
  }

  /** A function that gives text for text, and a binary for a binary. */
  private static ScalarFunction cutting(
      String name, Function<CallArguments, String> body, int required, Parameter... parameters) {
    return ScalarFunction.of(
        name,
        a ->
            a.get(0) instanceof Bytes
                ? Bytes.copyOf(body.apply(a).getBytes(ISO_8859_1))
                : body.apply(a),
        Signature.of(
                types ->
                    types.get(0) == Type.VARBINARY || types.get(0) == Type.ANY
                        ? types.get(0)
                        : Type.VARCHAR,
                parameters)
            .requiring(required));
  }

  /** An operand as text. If it or the first operand is a binary, each character is one byte. */
  private static String string(CallArguments a, int position) {
    boolean binary = a.get(0) instanceof Bytes || a.get(position) instanceof Bytes;
    return binary
        ? new String(
            ((Bytes) Casts.cast(a.get(position), ColumnType.of(Kind.VARBINARY))).toArray(),
            ISO_8859_1)
        : a.text(position);
  }

  private static byte[] bytes(CallArguments a) {
    return a.get(0) instanceof Bytes bytes ? bytes.toArray() : a.text(0).getBytes(UTF_8);
  }

  private static String capitalize(String text) {
    StringBuilder result = new StringBuilder(text.length());
    boolean inWord = false;
    for (int c : text.codePoints().toArray()) {
      result.appendCodePoint(inWord ? Character.toLowerCase(c) : Character.toUpperCase(c));
      inWord = Character.isLetterOrDigit(c);
    }
    return result.toString();
  }

  /** Soundex knows only the English alphabet. */
  private static String soundex(String text) {
    return Soundex.US_ENGLISH.soundex(CharMatcher.ascii().retainFrom(text));
  }

  /** How many of the four places of the two Soundex codes agree. */
  private static long soundsAlike(CallArguments a) {
    String first = soundex(a.text(0));
    String second = soundex(a.text(1));
    return IntStream.range(0, Math.min(first.length(), second.length()))
        .filter(i -> first.charAt(i) == second.charAt(i))
        .count();
  }

  private static String character(CallArguments a) {
    long code = a.whole(0);
    if (code < 0
        || code > Character.MAX_CODE_POINT
        || Character.getType((int) code) == Character.SURROGATE) {
      throw a.failure(
          SqlState.OUT_OF_RANGE, "needs a Unicode character's number, not " + code + ".");
    }
    return Character.toString((int) code);
  }

  private static String substring(CallArguments a) {
    long from = a.index(1, 1);
    if (a.count() == 2) {
      return Characters.from(string(a, 0), from);
    }
    if (a.whole(2) < 0) {
      throw a.failure(SqlState.BAD_DATA, "needs a length of 0 or more, not " + a.whole(2) + ".");
    }
    return Characters.slice(string(a, 0), from, from + a.index(2, 0));
  }

  /** LEFT. A count of -n gives all but the last n characters; in RIGHT, all but the first n. */
  private static String left(CallArguments a) {
    String text = string(a, 0);
    long count = a.index(1, 0);
    return Characters.slice(text, 1, 1 + (count < 0 ? Characters.count(text) + count : count));
  }

  private static String right(CallArguments a) {
    String text = string(a, 0);
    long count = a.index(1, 0);
    return Characters.from(text, 1 + (count < 0 ? -count : Characters.count(text) - count));
  }

  private static String overlay(CallArguments a) {
    String text = string(a, 0);
    String placed = string(a, 1);
    long from = a.index(2, 1);
    if (from < 1) {
      throw a.failure(SqlState.BAD_DATA, "needs a position of 1 or more, not " + from + ".");
    }
    return Characters.slice(text, 1, from)
        + placed
        + Characters.from(text, from + a.index(3, Characters.count(placed)));
  }

  private static String pad(CallArguments a, boolean before) {
    String text = string(a, 0);
    String filler = a.count() > 2 ? string(a, 2) : " ";
    long length = a.index(1, 0);
    long missing = length - Characters.count(text);
    if (missing <= 0 || filler.isEmpty()) {
      return Characters.slice(text, 1, length + 1);
    }
    requireLength(a, (double) length);
    String padding =
        Characters.slice(
            filler.repeat((int) missing / Characters.count(filler) + 1), 1, missing + 1);
    return before ? padding + text : text + padding;
  }

  private static long find(CallArguments a, int text, int part) {
    long start = a.index(2, 1);
    long nth = a.index(3, 1);
    if (start == 0 || nth < 1) {
      throw a.failure(SqlState.BAD_DATA, "counts positions and occurrences from 1.");
    }
    return Characters.find(string(a, text), string(a, part), start, nth, a::checkCancelled);
  }

  private static String replace(CallArguments a) {
    String text = a.text(0);
    String old = a.text(1);
    if (old.isEmpty()) {
      return text;
    }
    String replacement = a.text(2);
    Iterable<String> pieces = new TextSearch(old).split(text);
    long occurrences = Iterables.size(pieces) - 1L;
    requireLength(a, text.length() + (double) occurrences * (replacement.length() - old.length()));
    return Joiner.on(replacement).join(pieces);
  }

  private static String repeat(CallArguments a, String text, long times) {
    requireLength(a, (double) times * text.length());
    return times <= 0 || text.isEmpty() ? "" : text.repeat((int) times);
  }

  /** A negative number counts from the end. */
  private static String splitPart(CallArguments a) {
    long nth = a.index(2, 1);
    if (nth == 0) {
      throw a.failure(SqlState.BAD_DATA, "counts parts from 1, or from the end with -1.");
    }
    List<String> parts =
        a.text(1).isEmpty()
            ? List.of(a.text(0))
            : ImmutableList.copyOf(new TextSearch(a.text(1)).split(a.text(0)));
    return Math.abs(nth) > parts.size()
        ? ""
        : parts.get((int) (nth > 0 ? nth - 1 : parts.size() + nth));
  }

  /** Joins the operands from position {@code first} on, leaving out NULLs. */
  private static String join(CallArguments a, String separator, int first) {
    StringJoiner joined = new StringJoiner(separator);
    for (Object cell : a.all().subList(first, a.count())) {
      if (cell != null) {
        requireLength(a, joined.add(SqlValues.text(cell)).length());
      }
    }
    return joined.toString();
  }
}
