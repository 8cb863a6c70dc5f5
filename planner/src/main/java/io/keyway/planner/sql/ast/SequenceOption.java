package io.keyway.planner.sql.ast;

import com.google.common.primitives.Longs;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An option of a sequence or an identity column, as it was typed.
 *
 * @param value null for the default, as in NO MAXVALUE or a bare RESTART
 */
public record SequenceOption(Kind kind, @Nullable Long value) {
  public enum Kind {
    /** Its value is the largest that the type holds. */
    AS,
    START,
    RESTART,
    INCREMENT,
    MINVALUE,
    MAXVALUE,
    CYCLE,
    CACHE
  }

  public static SequenceOption as(ColumnType type) {
    return new SequenceOption(
        Kind.AS,
        switch (type.kind()) {
          case SMALLINT -> (long) Short.MAX_VALUE;
          case INTEGER -> (long) Integer.MAX_VALUE;
          case BIGINT -> Long.MAX_VALUE;
          default ->
              throw new KeywayException(
                  SqlState.BAD_SETTING,
                  "A sequence is a SMALLINT, an INTEGER or a BIGINT, and not a %s."
                      .formatted(type));
        });
  }

  /** The option that is NO and this word. */
  public static SequenceOption no(String word) {
    return switch (word.toUpperCase(Locale.ROOT)) {
      case "MINVALUE" -> new SequenceOption(Kind.MINVALUE, null);
      case "MAXVALUE" -> new SequenceOption(Kind.MAXVALUE, null);
      case "CYCLE" -> new SequenceOption(Kind.CYCLE, null);
      case "CACHE" -> new SequenceOption(Kind.CACHE, 1L);
      default ->
          throw new KeywayException(
              SqlState.SYNTAX, "Syntax error: NO goes before MINVALUE, MAXVALUE, CYCLE or CACHE.");
    };
  }

  public static long number(String digits) {
    Long value = Longs.tryParse(digits);
    if (value == null) {
      throw new KeywayException(
          SqlState.OUT_OF_RANGE,
          "A sequence's numbers must fit a BIGINT, and %s does not.".formatted(digits));
    }
    return value;
  }
}
