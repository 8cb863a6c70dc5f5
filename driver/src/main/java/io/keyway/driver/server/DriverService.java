package io.keyway.driver.server;

import io.keyway.driver.remote.Protocol;
import io.keyway.driver.remote.RemoteCall;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.store.Statistics;
import io.keyway.planner.api.Prepared;
import io.keyway.planner.api.Session;
import io.keyway.planner.api.Setting;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Answers the calls of Keyway's own driver. */
final class DriverService {
  private static final Protocol.Reply<Object> DONE = new Protocol.Reply<>(null, null, null);

  private final ClientRegistry clients;

  DriverService(ClientRegistry clients) {
    this.clients = clients;
  }

  Protocol.Reply<Object> answer(Protocol.Request request) {
    try {
      if (request.call() instanceof RemoteCall.Close) {
        clients.close(request.connection());
        return DONE;
      } else if (request.call() instanceof RemoteCall.Open open) {
        clients.open(request.connection(), open.settings());
      }
      ClientConnection client = clients.get(request.connection());
      return client.serve(() -> reply(client, request.call()));
    } catch (RuntimeException e) {
      return new Protocol.Reply<>(null, Protocol.Failure.of(e), null);
    }
  }

  private Protocol.Reply<Object> reply(ClientConnection client, RemoteCall call) {
    // Ping and Cancel run beside other calls, so their replies omit the state: it could be stale.
    if (call instanceof RemoteCall.Ping) {
      return DONE;
    } else if (call instanceof RemoteCall.Cancel cancel) {
      FramedExecution running = client.executions().get(cancel.execution());
      if (running != null) {
        running.cancel();
      }
      return DONE;
    }
    try {
      return new Protocol.Reply<>(run(client, call), null, state(client.session()));
    } catch (KeywayException e) {
      return new Protocol.Reply<>(null, Protocol.Failure.of(e), state(client.session()));
    }
  }

  private @Nullable Object run(ClientConnection client, RemoteCall call) {
    Session session = client.session();
    if (call instanceof RemoteCall.Execute execute) {
      begin(client, execute.execution(), execute.maxRows());
      return advance(client, execute.execution(), running -> running.execute(execute));
    } else if (call instanceof RemoteCall.Batch batch) {
      begin(client, batch.execution(), 0);
      return advance(client, batch.execution(), running -> running.executeBatch(batch));
    } else if (call instanceof RemoteCall.Fetch fetch) {
      return advance(client, fetch.execution(), FramedExecution::fetch);
    } else if (call instanceof RemoteCall.Describe describe) {
      Prepared prepared = session.prepare(describe.sql());
      return new Protocol.Description(
          prepared.columns(), prepared.parameters(), prepared.hasReturning());
    } else if (call instanceof RemoteCall.Open) {
      return clients.idleTimeout().toMillis();
    } else if (call instanceof RemoteCall.ReadCatalog) {
      return session.catalog();
    } else if (call instanceof RemoteCall.ReadSystemTables) {
      return Protocol.SystemTables.of(session.systemTables());
    } else if (call instanceof RemoteCall.ReadStatistics read) {
      return statistics(session, read);
    } else if (call instanceof RemoteCall.Discard discard) {
      discard(client, discard.execution());
    } else if (call instanceof RemoteCall.Change change) {
      session.set(Setting.named(change.setting()), change.value());
    } else if (call instanceof RemoteCall.AutoCommit autoCommit) {
      session.setAutoCommit(autoCommit.on());
    } else if (call instanceof RemoteCall.Commit) {
      session.commit();
    } else if (call instanceof RemoteCall.Rollback) {
      session.rollback();
    }
    return null;
  }

  private static void begin(ClientConnection client, long execution, long maxRows) {
    client.checkRoomForStatement();
    var running = new FramedExecution(client.session(), maxRows);
    if (client.executions().putIfAbsent(execution, running) != null) {
      throw new KeywayException(SqlState.NOT_READY, "That execution has begun already.");
    }
  }

  private static Protocol.Frame advance(
      ClientConnection client, long execution, Function<FramedExecution, Protocol.Frame> step) {
    FramedExecution running = client.executions().get(execution);
    if (running == null) {
      throw new KeywayException(SqlState.NOT_READY, "The result is gone. Run the query again.");
    }
    Protocol.Frame frame = step.apply(running);
    if (!frame.more()) {
      discard(client, execution);
    }
    return frame;
  }

  private static void discard(ClientConnection client, long execution) {
    FramedExecution running = client.executions().remove(execution);
    if (running != null) {
      running.close();
    }
  }

  /** An index dropped since the client read the catalog counts as empty. */
  private static Protocol.Size statistics(Session session, RemoteCall.ReadStatistics read) {
    Table table = session.catalog().tables().get(read.table());
    if (table != null) {
      for (Index index : table.allIndexes()) {
        if (index.id() == read.index()) {
          Statistics all = session.statistics(table, index);
          return new Protocol.Size(all.items(), all.bytes(), all.partitionKeys());
        }
      }
    }
    return new Protocol.Size(0, 0, 0);
  }

  private static Protocol.State state(Session session) {
    return new Protocol.State(
        session.autoCommit(),
        session.hasSnapshots(),
        Arrays.stream(Setting.values())
            .filter(Setting::isClientsOwn)
            .collect(Collectors.toMap(Setting::key, session.settings()::get)));
  }
}
