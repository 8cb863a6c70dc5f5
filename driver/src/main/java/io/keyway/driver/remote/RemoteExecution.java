package io.keyway.driver.remote;

import com.google.common.collect.Lists;
import io.keyway.engine.model.SqlState;
import io.keyway.planner.api.Control;
import io.keyway.planner.api.GeneratedKeys;
import io.keyway.planner.api.Result;
import io.keyway.planner.api.RowCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One execution on a server, and its rows, which come a frame at a time. */
final class RemoteExecution implements RowCursor {
  private static final AtomicLong LAST = new AtomicLong();

  private final ServerConnection connection;
  private final long id;
  private final Control control;
  private Protocol.Frame frame;
  private int position;
  private boolean closed;

  private RemoteExecution(
      ServerConnection connection, long id, Control control, Protocol.Frame frame) {
    this.connection = connection;
    this.id = id;
    this.control = control;
    this.frame = frame;
  }

  static Result run(
      ServerConnection connection, String sql, List<@Nullable Object> parameters, Control control) {
    long id = LAST.incrementAndGet();
    RemoteCall call =
        new RemoteCall.Execute(
            id,
            sql,
            TaggedCells.encode(parameters),
            control.maxRows(),
            control.spending() != null,
            keysWanted(control));
    Protocol.Frame first = connection.watch(call, id, control);
    if (first.columns().isEmpty()) {
      checkSucceeded(first, control);
      takeKeys(first, control);
      return new Result.Count(first.counts().get(0));
    }
    return new Result.Rows(first.columns(), new RemoteExecution(connection, id, control, first));
  }

  static void runBatch(
      ServerConnection connection,
      String sql,
      List<List<@Nullable Object>> batch,
      Control control,
      LongConsumer counts) {
    long id = LAST.incrementAndGet();
    RemoteCall call =
        new RemoteCall.Batch(
            id, sql, Lists.transform(batch, TaggedCells::encode), keysWanted(control));
    Protocol.Frame done = connection.watch(call, id, control);
    done.counts().forEach(counts::accept);
    takeKeys(done, control);
    checkSucceeded(done, control);
  }

  @Override
  public @Nullable Object @Nullable [] next() {
    while (!closed && position == frame.rows().size() && frame.more()) {
      frame = connection.watch(new RemoteCall.Fetch(id), id, control);
      position = 0;
    }
    if (closed) {
      return null;
    } else if (position < frame.rows().size()) {
      return TaggedCells.decode(frame.rows().get(position++)).toArray();
    }
    closed = true;
    checkSucceeded(frame, control);
    return null;
  }

  @Override
  public void close() {
    if (!closed && frame.more()) {
      connection.tell(new RemoteCall.Discard(id));
    }
    closed = true;
  }

  private static List<GeneratedKeys.Request> keysWanted(Control control) {
    GeneratedKeys keys = control.keys();
    return keys == null ? List.of() : List.of(keys.request());
  }

  private static void takeKeys(Protocol.Frame frame, Control control) {
    GeneratedKeys wanted = control.keys();
    Protocol.Keys sent = frame.keys();
    if (wanted != null && sent == null) {
      wanted.missed();
    } else if (wanted != null && sent != null) {
      List<@Nullable Object[]> rows = new ArrayList<>();
      sent.rows().forEach(row -> rows.add(TaggedCells.decode(row).toArray()));
      wanted.add(sent.columns(), rows);
    }
  }

  private static void checkSucceeded(Protocol.Frame frame, Control control) {
    Protocol.Failure failure = frame.failure();
    if (failure != null) {
      if (failure.state().equals(SqlState.CANCELLED.code())) {
        // A timeout reaches the server as a cancel; only this side knows which it was.
        control.check();
      }
      throw failure.toException();
    }
  }
}
