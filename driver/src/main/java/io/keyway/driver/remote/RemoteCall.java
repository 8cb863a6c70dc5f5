package io.keyway.driver.remote;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.Nulls;
import io.keyway.planner.api.GeneratedKeys;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A request to a server. The client numbers its executions, so that it can cancel one. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "call")
public sealed interface RemoteCall {
  /** Gives the milliseconds of silence after which the server closes the connection. */
  record Open(Map<String, String> settings) implements RemoteCall {}

  record Ping() implements RemoteCall {}

  record Close() implements RemoteCall {}

  record Change(String setting, String value) implements RemoteCall {}

  record AutoCommit(boolean on) implements RemoteCall {}

  record Commit() implements RemoteCall {}

  record Rollback() implements RemoteCall {}

  record ReadCatalog() implements RemoteCall {}

  record ReadSystemTables() implements RemoteCall {}

  record ReadStatistics(String table, int index) implements RemoteCall {}

  /** Gives a {@link Protocol.Description}. */
  record Describe(String sql) implements RemoteCall {}

  /**
   * Gives a {@link Protocol.Frame}, as do {@link Batch} and {@link Fetch}.
   *
   * @param counted whether each frame is to say what has been spent
   * @param keys the request for generated keys, if any. An earlier client leaves it out
   */
  record Execute(
      long execution,
      String sql,
      List<@Nullable Object> parameters,
      long maxRows,
      boolean counted,
      @JsonSetter(nulls = Nulls.AS_EMPTY) List<GeneratedKeys.Request> keys)
      implements RemoteCall {}

  record Batch(
      long execution,
      String sql,
      List<List<@Nullable Object>> parameters,
      @JsonSetter(nulls = Nulls.AS_EMPTY) List<GeneratedKeys.Request> keys)
      implements RemoteCall {}

  record Fetch(long execution) implements RemoteCall {}

  record Cancel(long execution) implements RemoteCall {}

  /** Frees a result that was not read to its end. */
  record Discard(long execution) implements RemoteCall {}
}
