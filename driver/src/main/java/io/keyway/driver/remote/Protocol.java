package io.keyway.driver.remote;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.Constraint;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.planner.api.GeneratedKeys;
import io.keyway.planner.api.ResultColumn;
import io.keyway.planner.api.Spending;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The JSON that Keyway's driver posts to a server, and gets back. Avatica's own messages have no
 * place for nanoseconds, warnings, a cancel, an index or a failed batch's counts.
 */
public final class Protocol {
  /** The number changes when a message changes in a way that the other side cannot ignore. */
  public static final String PATH = "keyway/1";

  public static final int MAX_REQUEST_BYTES = 16 << 20;

  public static final String TOO_LARGE =
      "The request is over the server's limit of 16 MB. Split the statement or the batch.";

  public static final String TOO_MANY_GUESSES =
      "The server has had too many wrong passwords from this address. Try again in a minute.";

  public static final ObjectMapper JSON =
      JsonMapper.builder()
          .registerSubtypes(RemoteCall.class.getPermittedSubclasses())
          .registerSubtypes(Constraint.class.getPermittedSubclasses())
          .addMixIn(Constraint.class, TaggedByKind.class)
          .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .build();

  @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "kind")
  private interface TaggedByKind {}

  public record Request(String connection, RemoteCall call) {}

  public record Reply<T>(@Nullable T value, @Nullable Failure failure, @Nullable State state) {}

  /** The session's state. Replies carry it, since statements such as BEGIN and SET change it. */
  public record State(boolean autoCommit, boolean snapshots, Map<String, String> settings) {}

  /**
   * The system tables' columns.
   *
   * @param columns those of schema sys, which is all that an earlier client or server knows
   * @param schemas those of every system schema
   */
  public record SystemTables(
      Map<String, List<Column>> columns, @Nullable Map<String, Map<String, List<Column>>> schemas) {
    private static final String SYS = "sys";

    public static SystemTables of(Map<String, Map<String, List<Column>>> schemas) {
      return new SystemTables(requireNonNull(schemas.get(SYS)), schemas);
    }

    Map<String, Map<String, List<Column>>> bySchema() {
      return schemas == null ? Map.of(SYS, columns) : schemas;
    }
  }

  public record Size(long items, long bytes, long partitionKeys) {}

  public record Description(
      List<ResultColumn> columns, List<ResultColumn> parameters, boolean returning) {}

  /** Generated keys, as {@link GeneratedKeys} has them. */
  public record Keys(List<ResultColumn> columns, List<List<@Nullable Object>> rows) {
    /** Null if none were asked for, or some are missing. */
    public static @Nullable Keys of(@Nullable GeneratedKeys keys) {
      return keys == null || !keys.isComplete()
          ? null
          : new Keys(
              keys.columns(),
              keys.rows().stream().map(row -> TaggedCells.encode(Arrays.asList(row))).toList());
    }
  }

  /**
   * An execution's output since the last frame.
   *
   * @param columns empty unless it gives rows
   * @param failure what stopped it, after these rows or counts
   * @param spent what it has read and written so far, if the client asked
   * @param keys its generated keys, if the client asked. An earlier server sends none
   */
  public record Frame(
      List<ResultColumn> columns,
      List<List<@Nullable Object>> rows,
      List<Long> counts,
      List<String> warnings,
      boolean more,
      @Nullable Failure failure,
      Spending.@Nullable Summary spent,
      @Nullable Keys keys) {}

  public record Failure(String state, String message) {
    public static Failure of(RuntimeException thrown) {
      return thrown instanceof KeywayException known
          ? new Failure(known.state().code(), String.valueOf(known.getMessage()))
          : new Failure(SqlState.INTERNAL.code(), "Internal error in Keyway's server: " + thrown);
    }

    KeywayException toException() {
      return new KeywayException(
          Arrays.stream(SqlState.values())
              .filter(known -> known.code().equals(state))
              .findFirst()
              .orElse(SqlState.INTERNAL),
          message);
    }
  }

  private Protocol() {}
}
