package io.keyway.planner.sql.unparse;

import io.keyway.engine.model.Identity;
import io.keyway.engine.model.Sequence;
import io.keyway.planner.sql.parse.Identifiers;
import org.jspecify.annotations.Nullable;

/** Sequences and identities as DDL. An option that has its usual value is left out. */
public final class SequenceText {
  private SequenceText() {}

  /** The statement that makes a sequence whose next value is this one's first. */
  public static String create(Sequence sequence) {
    return "CREATE SEQUENCE "
        + Identifiers.sql(sequence.name())
        + options(sequence)
        + (sequence.first() == sequence.start() ? "" : " RESTART WITH " + sequence.first());
  }

  /** What follows the type of an identity column; nothing for null. */
  static String identity(@Nullable Identity identity) {
    if (identity == null) {
      return "";
    }
    String options = options(identity.sequence()).strip();
    return " GENERATED %s AS IDENTITY%s"
        .formatted(
            identity.always() ? "ALWAYS" : "BY DEFAULT",
            options.isEmpty() ? "" : " (" + options + ")");
  }

  private static String options(Sequence sequence) {
    boolean rises = sequence.increment() > 0;
    return option("START WITH", sequence.start(), rises ? sequence.minimum() : sequence.maximum())
        + option("INCREMENT BY", sequence.increment(), 1)
        + option("MINVALUE", sequence.minimum(), rises ? 1 : Long.MIN_VALUE)
        + option("MAXVALUE", sequence.maximum(), rises ? Long.MAX_VALUE : -1)
        + option("CACHE", sequence.cache(), 0)
        + (sequence.cycles() ? " CYCLE" : "");
  }

  private static String option(String words, long value, long usual) {
    return value == usual ? "" : " " + words + " " + value;
  }
}
