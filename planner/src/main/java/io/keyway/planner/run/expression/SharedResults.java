package io.keyway.planner.run.expression;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Results, such as an uncorrelated subquery's, that all the threads of one execution read. */
final class SharedResults {
  private static final class Result {
    @Nullable Object value;
  }

  private final Map<Object, Result> results = new ConcurrentHashMap<>();

  /** These hold the results' memory, since the forks that asked for them may end sooner. */
  private final Queue<Execution> holders = new ConcurrentLinkedQueue<>();

  /** If the work fails, the next thread to ask tries it again. */
  Object of(Object step, Execution asking, Function<Execution, ?> work) {
    Result result = results.computeIfAbsent(step, key -> new Result());
    synchronized (result) {
      if (result.value == null) {
        Execution holder = asking;
        if (asking.isFork()) {
          holder = asking.fork();
          holders.add(holder);
        }
        result.value = work.apply(holder);
      }
      return requireNonNull(result.value);
    }
  }

  void release() {
    holders.forEach(Execution::release);
  }
}
