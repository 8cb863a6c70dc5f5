package io.keyway.driver.remote;

import io.keyway.planner.api.Control;
import io.keyway.planner.api.Prepared;
import io.keyway.planner.api.Result;
import io.keyway.planner.api.ResultColumn;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Sends its SQL with each execution. The server needs no handle, thanks to its plan cache. */
final class RemoteStatement implements Prepared {
  private final ServerConnection connection;
  private final String sql;
  private final Protocol.Description first;

  RemoteStatement(ServerConnection connection, String sql) {
    this.connection = connection;
    this.sql = sql;
    this.first = describe(connection, sql);
  }

  /** Asks the server again, since the schema may have changed. */
  @Override
  public List<ResultColumn> columns() {
    return givesRows() ? describe(connection, sql).columns() : List.of();
  }

  @Override
  public boolean givesRows() {
    return !first.columns().isEmpty();
  }

  @Override
  public boolean hasReturning() {
    return first.returning();
  }

  @Override
  public List<ResultColumn> parameters() {
    return first.parameters();
  }

  @Override
  public Result execute(List<@Nullable Object> parameters, Control control) {
    return RemoteExecution.run(connection, sql, parameters, control);
  }

  @Override
  public void executeBatch(
      List<List<@Nullable Object>> batch, Control control, LongConsumer counts) {
    RemoteExecution.runBatch(connection, sql, batch, control, counts);
  }

  private static Protocol.Description describe(ServerConnection connection, String sql) {
    return connection.ask(new RemoteCall.Describe(sql), Protocol.Description.class);
  }
}
