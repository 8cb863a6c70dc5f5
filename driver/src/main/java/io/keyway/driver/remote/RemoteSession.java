package io.keyway.driver.remote;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.TableDetails;
import io.keyway.engine.store.Statistics;
import io.keyway.planner.api.Control;
import io.keyway.planner.api.Prepared;
import io.keyway.planner.api.Result;
import io.keyway.planner.api.Session;
import io.keyway.planner.api.Setting;
import io.keyway.planner.api.Settings;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A session on a server. The JDBC classes above it are those of an embedded connection. */
public final class RemoteSession implements Session {
  private final ServerConnection connection;

  private RemoteSession(ServerConnection connection) {
    this.connection = connection;
  }

  public static RemoteSession open(URI server, Settings settings) {
    Map<String, String> wanted = new HashMap<>();
    for (Setting setting : Setting.values()) {
      if (settings.isGiven(setting) && !setting.isForLogin()) {
        wanted.put(setting.key(), settings.get(setting));
      }
    }
    return new RemoteSession(new ServerConnection(server, settings, new RemoteCall.Open(wanted)));
  }

  public boolean answers(Duration timeout) {
    return connection.tell(
        new RemoteCall.Ping(), timeout.isZero() ? HttpTransport.PATIENCE : timeout);
  }

  @Override
  public Prepared prepare(String sql) {
    return new RemoteStatement(connection, sql);
  }

  @Override
  public Result execute(String sql, Control control) {
    return RemoteExecution.run(connection, sql, List.of(), control);
  }

  /** Only the settings that belong to the client, since the server reveals no others. */
  @Override
  public Settings settings() {
    Map<String, String> told = connection.state().settings();
    Settings settings = Settings.DEFAULT;
    for (Setting setting : Setting.values()) {
      String value = told.get(setting.key());
      if (value != null && !value.equals(setting.defaultValue())) {
        settings = settings.with(setting, value);
      }
    }
    return settings;
  }

  @Override
  public void set(Setting setting, String value) {
    connection.run(new RemoteCall.Change(setting.key(), value));
  }

  @Override
  public boolean hasSnapshots() {
    return connection.state().snapshots();
  }

  @Override
  public boolean autoCommit() {
    return connection.state().autoCommit();
  }

  @Override
  public void setAutoCommit(boolean autoCommit) {
    connection.run(new RemoteCall.AutoCommit(autoCommit));
  }

  @Override
  public void commit() {
    connection.run(new RemoteCall.Commit());
  }

  @Override
  public void rollback() {
    connection.run(new RemoteCall.Rollback());
  }

  @Override
  public Catalog catalog() {
    Catalog sent = connection.ask(new RemoteCall.ReadCatalog(), Catalog.class);
    // An earlier server sends no details and no sequences.
    Map<String, Table> tables =
        Maps.transformValues(
            sent.tables(),
            table -> table.withDetails(requireNonNullElse(table.details(), TableDetails.NONE)));
    return new Catalog(
        sent.version(),
        sent.nextId(),
        tables,
        sent.views(),
        requireNonNullElse(sent.sequences(), Map.of()));
  }

  @Override
  public Map<String, Map<String, List<Column>>> systemTables() {
    return connection
        .ask(new RemoteCall.ReadSystemTables(), Protocol.SystemTables.class)
        .bySchema();
  }

  /** Leaves out the heavy partition keys, which only the planner needs. */
  @Override
  public Statistics statistics(Table table, Index index) {
    RemoteCall call = new RemoteCall.ReadStatistics(table.name(), index.id());
    Protocol.Size size = connection.ask(call, Protocol.Size.class);
    return new Statistics(size.items(), size.bytes(), size.partitionKeys(), Map.of());
  }

  @Override
  public void close() {
    connection.close();
  }
}
