package io.keyway.planner.session;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.Uninterruptibles;
import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.store.Cancellation;
import io.keyway.engine.store.Store;
import io.keyway.planner.api.ResultColumn;
import io.keyway.planner.run.explain.Explanation;
import io.keyway.planner.run.plan.Planner;
import io.keyway.planner.session.sys.SystemTables;
import io.keyway.planner.sql.ast.Command;
import io.keyway.planner.sql.ast.Source;
import io.keyway.planner.sql.function.Type;
import io.keyway.planner.sql.parse.Parser;
import io.keyway.planner.sql.parse.StatementShape;
import java.util.BitSet;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Caches plans by statement shape, so that a new text seldom reaches the parser. A lookup has two
 * steps: the shape gives the literals that its plans depend on, such as a LIMIT, and the shape with
 * those literals gives the plan.
 */
final class PlanCache {
  /** The heap that each of its maps may take: with room, some thousand plans. */
  private static final long BYTES = Math.min(64L << 20, Runtime.getRuntime().maxMemory() / 32);

  private static final int ENTRY_BYTES = 8000;

  private static final long LARGE_STACK_BYTES = 64L << 20;

  private static final Set<SqlState> MISTYPED =
      EnumSet.of(SqlState.INVALID_STATEMENT, SqlState.NOT_SUPPORTED, SqlState.INTERNAL);

  private static final Set<SqlState> STOPPED =
      EnumSet.of(SqlState.CANCELLED, SqlState.TIMED_OUT, SqlState.OUT_OF_MEMORY);

  private final Store store;
  private final Cache<String, BitSet> pinnedByShape = newCache();
  private final Cache<String, Compiled.Planned> plans = newCache();
  private final Cache<String, Compiled.Untyped> untyped = newCache();

  PlanCache(Store store) {
    this.store = store;
  }

  Compiled get(StatementShape shape, Catalog catalog) {
    return get(shape, List.of(), catalog);
  }

  /** Compiles for parameters of these types, or for any values if the list is empty. */
  Compiled get(StatementShape shape, List<Type> types, Catalog catalog) {
    BitSet pinned = pinnedByShape.getIfPresent(key(shape.key(), types));
    Compiled.Planned cached =
        pinned == null ? null : plans.getIfPresent(key(shape.key(pinned), types));
    if (cached != null && cached.plan().suits(catalog)) {
      return cached;
    }
    Compiled.Untyped waiting =
        types.isEmpty() && shape.parameters() > 0 ? untyped.getIfPresent(shape.sql()) : null;
    if (waiting != null && waiting.catalogVersion() == catalog.version()) {
      return waiting;
    }
    Compiled compiled =
        Discovery.compile(
            store,
            shape.sql(),
            catalog,
            known ->
                shape.isIntricate()
                    ? onLargeStack(() -> compileLeniently(shape, types, known))
                    : compileLeniently(shape, types, known));
    // An EXPORT's path is a literal that its shape leaves out, so it cannot be shared.
    if (compiled instanceof Compiled.Planned planned && planned.to() == null) {
      pinnedByShape.put(key(shape.key(), types), planned.plan().pinned());
      plans.put(key(shape.key(planned.plan().pinned()), types), planned);
    } else if (compiled instanceof Compiled.Untyped statement) {
      untyped.put(shape.sql(), statement);
    }
    return compiled;
  }

  private static String key(String shape, List<Type> types) {
    return types.isEmpty() ? shape : shape + '\0' + types;
  }

  /** Compiles. If the values' types do not fit, falls back to the inferred ones, or to Untyped. */
  private Compiled compileLeniently(StatementShape shape, List<Type> types, Catalog catalog) {
    try {
      return compile(shape, types, catalog);
    } catch (KeywayException e) {
      if (shape.parameters() == 0 || !MISTYPED.contains(e.state())) {
        throw e;
      }
      Compiled lenient =
          types.isEmpty() ? untyped(shape, catalog, e) : attempt(shape, List.of(), catalog);
      if (lenient == null) {
        throw e;
      }
      return lenient;
    }
  }

  /** Describes a statement that needs its values, by planning it with JSON or NULL parameters. */
  private Compiled.@Nullable Untyped untyped(
      StatementShape shape, Catalog catalog, KeywayException failure) {
    Command command = Parser.parse(new Source(shape.sql()));
    Explanation explanation = null;
    if (command instanceof Command.Explain explain) {
      explanation = new Explanation(explain);
      command = explain.statement();
    }
    if (!(command instanceof Command.Data)) {
      return null;
    }
    boolean writes = !(command instanceof Command.Query);
    List<ResultColumn> columns =
        writes && !(command instanceof Command.Returned)
            ? List.of()
            : Stream.of(Type.ANY, Type.NULL)
                .map(type -> attempt(shape, Collections.nCopies(shape.parameters(), type), catalog))
                .filter(Objects::nonNull)
                .map(planned -> ((Compiled.Planned) planned).plan().columns())
                .findFirst()
                .orElse(List.of(new ResultColumn("?", null, true, null)));
    return new Compiled.Untyped(columns, explanation, writes, failure, catalog.version());
  }

  private @Nullable Compiled attempt(StatementShape shape, List<Type> types, Catalog catalog) {
    try {
      return compile(shape, types, catalog);
    } catch (KeywayException e) {
      if (STOPPED.contains(e.state())) {
        throw e;
      }
      return null;
    }
  }

  private Compiled compile(StatementShape shape, List<Type> types, Catalog catalog) {
    return Cancellation.during(new PlanningWatch(), () -> plan(shape, types, catalog));
  }

  private Compiled plan(StatementShape shape, List<Type> types, Catalog catalog) {
    try {
      Command command = Parser.parse(new Source(shape.sql()));
      Supplier<Planner> planner =
          () -> new Planner(store, catalog, SystemTables.SCHEMAS, shape, types);
      if (command instanceof Command.Explain explain) {
        return new Compiled.Planned(
            planner.get().plan(explain.statement()), new Explanation(explain), null);
      }
      if (command instanceof Command.Data data) {
        return new Compiled.Planned(planner.get().plan(data), null, null);
      }
      if (command instanceof Command.ExportItems export) {
        return new Compiled.Planned(planner.get().export(export.source()), null, export.to());
      }
      if (shape.parameters() > 0) {
        throw new KeywayException(
            SqlState.INVALID_STATEMENT,
            "Only queries and writes take parameters. Write the value out.");
      }
      return new Compiled.Other(command);
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError | AssertionError e) {
      throw StatementErrors.of(e);
    }
  }

  /** Calcite recurses deeply, and a stack overflow while a class initializes breaks it for good. */
  static <T> T onLargeStack(Supplier<T> compile) {
    Runnable check = Cancellation.current();
    FutureTask<T> task = new FutureTask<>(() -> Cancellation.during(check, compile));
    Thread thread = new Thread(null, task, "keyway-plan", LARGE_STACK_BYTES);
    thread.start();
    Uninterruptibles.joinUninterruptibly(thread);
    try {
      return requireNonNull(Futures.getDone(task));
    } catch (ExecutionException e) {
      throw StatementErrors.of(e);
    }
  }

  private static <V> Cache<String, V> newCache() {
    return CacheBuilder.newBuilder()
        .concurrencyLevel(1)
        .maximumWeight(BYTES)
        .weigher(
            (String key, V value) ->
                Ints.saturatedCast(
                    ENTRY_BYTES
                        + 2L * key.length()
                        + (value instanceof Compiled.Planned planned ? planned.plan().bytes() : 0)))
        .build();
  }
}
