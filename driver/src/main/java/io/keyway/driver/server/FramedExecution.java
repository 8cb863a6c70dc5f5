package io.keyway.driver.server;

import com.google.common.collect.Lists;
import io.keyway.driver.meta.StatementRunner;
import io.keyway.driver.remote.Protocol;
import io.keyway.driver.remote.RemoteCall;
import io.keyway.driver.remote.TaggedCells;
import io.keyway.planner.api.Result;
import io.keyway.planner.api.ResultColumn;
import io.keyway.planner.api.Session;
import io.keyway.planner.api.Spending;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One execution for Keyway's remote driver, whose output is sent one frame at a time. */
final class FramedExecution {
  /** The first frame is small: a client may want few rows, but pays for all that are read. */
  private static final int FIRST_ROWS = 100;

  private static final int LATER_ROWS = 5000;

  private final Session session;
  private final StatementRunner runner;
  private final List<Long> counts = new ArrayList<>();
  private List<ResultColumn> columns = List.of();
  private volatile @Nullable Spending spending;

  FramedExecution(Session session, long maxRows) {
    this.session = session;
    this.runner = new StatementRunner(session, null);
    runner.setMaxRows(Math.max(0, maxRows));
  }

  Protocol.Frame execute(RemoteCall.Execute call) {
    call.keys().forEach(runner::askForKeys);
    if (call.counted()) {
      spending = new Spending();
      runner.countIn(spending);
    }
    return frame(
        FIRST_ROWS,
        () -> {
          Result result = runner.execute(call.sql(), TaggedCells.decode(call.parameters()));
          if (result instanceof Result.Rows rows) {
            columns = rows.columns();
          } else {
            counts.add(((Result.Count) result).count());
          }
        });
  }

  Protocol.Frame executeBatch(RemoteCall.Batch call) {
    call.keys().forEach(runner::askForKeys);
    List<List<@Nullable Object>> batch = Lists.transform(call.parameters(), TaggedCells::decode);
    return frame(
        FIRST_ROWS,
        () ->
            runner.executeBatch(
                control -> session.prepare(call.sql(), control), batch, counts::add));
  }

  Protocol.Frame fetch() {
    return frame(LATER_ROWS, () -> {});
  }

  void cancel() {
    runner.cancel();
  }

  synchronized void close() {
    runner.close();
  }

  /** Builds the next frame. A failure is sent along with the rows and counts that preceded it. */
  private synchronized Protocol.Frame frame(int size, Runnable start) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    Protocol.Failure failure = null;
    boolean more = false;
    try {
      start.run();
      more = runner.nextFrame(size, row -> rows.add(TaggedCells.encode(Arrays.asList(row))));
    } catch (RuntimeException e) {
      failure = Protocol.Failure.of(e);
      close();
    }
    Spending.Summary spent = spending == null ? null : spending.summary();
    return new Protocol.Frame(
        columns,
        rows,
        counts,
        runner.warnings().drain(),
        more,
        failure,
        spent,
        Protocol.Keys.of(runner.keys()));
  }
}
