package io.keyway.planner.sql.function;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The registry of the functions and operators that are looked up by name. */
public final class Functions {
  private static final Map<String, ScalarFunction> OPERATORS =
      Maps.uniqueIndex(Operators.ALL, ScalarFunction::name);

  /** Apart, so that a JVM's first statement does not wait for functions that it does not call. */
  private static final class All {
    private static final Map<String, ScalarFunction> BY_NAME =
        Maps.uniqueIndex(
            Iterables.concat(
                Operators.ALL,
                NumberFunctions.ALL,
                BitFunctions.ALL,
                TextFunctions.ALL,
                PatternFunctions.ALL,
                KeyFunctions.ALL,
                DateFunctions.ALL,
                DateFormats.ALL,
                JsonFunctions.ALL,
                AttributeFunctions.ALL,
                CollectionFunctions.ALL,
                DocumentLiterals.ALL,
                GeneralFunctions.ALL),
            ScalarFunction::name);
  }

  private Functions() {}

  /** Finds a function by its upper-case name; null if there is none. */
  public static @Nullable ScalarFunction find(String name) {
    ScalarFunction operator = OPERATORS.get(name);
    return operator == null ? All.BY_NAME.get(name) : operator;
  }

  public static ScalarFunction named(String name) {
    return requireNonNull(find(name), name);
  }

  public static Set<String> names() {
    return All.BY_NAME.keySet();
  }
}
