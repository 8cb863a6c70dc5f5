package io.keyway.planner.session.ddl;

import static java.util.Objects.requireNonNullElse;

import com.google.common.math.LongMath;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.Sequence;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.store.Sequences;
import io.keyway.planner.sql.ast.SequenceOption;
import io.keyway.planner.sql.ast.SequenceOption.Kind;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Applies the options of a sequence or an identity column. */
final class SequenceDefinitions {
  private SequenceDefinitions() {}

  static Sequence define(String name, List<SequenceOption> typed) {
    Options options = new Options(typed);
    long increment = options.of(Kind.INCREMENT, 1, 1);
    long minimum =
        options.of(Kind.MINVALUE, options.minimum(increment), options.minimum(increment));
    long maximum =
        options.of(Kind.MAXVALUE, options.maximum(increment), options.maximum(increment));
    long end = increment > 0 ? minimum : maximum;
    long start = options.of(Kind.START, end, end);
    // H2 and Oracle let START WITH 0 lower a MINVALUE that was not given.
    minimum = options.has(Kind.MINVALUE) ? minimum : Math.min(minimum, start);
    return new Sequence(
        name,
        Sequence.newCounter(),
        start,
        options.of(Kind.RESTART, start, start),
        increment,
        minimum,
        maximum,
        options.of(Kind.CYCLE, 0, 0) == 1,
        options.cache(0));
  }

  /** The sequence with other options. Unless it restarts, it goes on from its last value. */
  static Sequence alter(Sequence old, List<SequenceOption> typed, Sequences sequences) {
    Options options = new Options(typed);
    long increment = options.of(Kind.INCREMENT, old.increment(), 1);
    long start = options.of(Kind.START, old.start(), old.start());
    long first =
        options.has(Kind.RESTART)
            ? options.of(Kind.RESTART, start, start)
            : following(old, increment, sequences);
    boolean retyped = options.has(Kind.AS);
    return new Sequence(
        old.name(),
        Sequence.newCounter(),
        start,
        first,
        increment,
        options.of(Kind.MINVALUE, old.minimum(), options.minimum(increment)),
        options.of(
            Kind.MAXVALUE,
            retyped ? options.maximum(increment) : old.maximum(),
            options.maximum(increment)),
        options.of(Kind.CYCLE, old.cycles() ? 1 : 0, 0) == 1,
        options.cache(old.cache()));
  }

  private static long following(Sequence old, long increment, Sequences sequences) {
    long taken = Math.min(sequences.taken(old), old.length());
    if (taken == 0) {
      return old.first();
    }
    long last = old.valueAt(taken - 1);
    long next = LongMath.saturatedAdd(last, increment);
    return old.cycles() && increment == old.increment() ? old.valueAt(taken) : next;
  }

  private static final class Options {
    private final Map<Kind, SequenceOption> given = new EnumMap<>(Kind.class);

    Options(List<SequenceOption> typed) {
      for (SequenceOption option : typed) {
        if (given.put(option.kind(), option) != null) {
          throw new KeywayException(
              SqlState.SYNTAX,
              "The option %s is given twice. Remove one.".formatted(option.kind()));
        }
      }
    }

    boolean has(Kind kind) {
      return given.containsKey(kind);
    }

    /** An option's value: {@code absent} if it is not given, and {@code usual} if it has none. */
    long of(Kind kind, long absent, long usual) {
      SequenceOption option = given.get(kind);
      return option == null ? absent : requireNonNullElse(option.value(), usual);
    }

    long minimum(long increment) {
      return increment > 0 ? 1 : -of(Kind.AS, Long.MAX_VALUE, Long.MAX_VALUE) - 1;
    }

    long maximum(long increment) {
      return increment > 0 ? of(Kind.AS, Long.MAX_VALUE, Long.MAX_VALUE) : -1;
    }

    long cache(long absent) {
      return has(Kind.CACHE) ? Math.max(1, of(Kind.CACHE, 1, 1)) : absent;
    }
  }
}
