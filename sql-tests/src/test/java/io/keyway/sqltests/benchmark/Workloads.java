package io.keyway.sqltests.benchmark;

import com.google.common.collect.Lists;
import com.google.common.math.Quantiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.apache.commons.math3.distribution.ZipfDistribution;
import org.apache.commons.math3.random.Well19937c;

/**
 * Loads one engine's table in a new JVM, and then runs workloads on it in turn. The arguments are
 * the engine, the number of rows, and any of {@code reads}, {@code get}, {@code scan}, {@code
 * writes}, {@code latency} and the name of a {@link Read}, which is timed over its first two
 * seconds.
 */
final class Workloads {
  private static final int WRITERS = 16;

  private final Engine engine;
  private final int rows;
  private final Path folder;

  private Workloads(Engine engine, int rows) throws IOException {
    this.engine = engine;
    this.rows = rows;
    this.folder = Fork.emptyFolder(engine + "-" + rows);
  }

  public static void main(String[] arguments) throws Exception {
    Workloads workloads =
        new Workloads(Engine.valueOf(arguments[0]), Integer.parseInt(arguments[1]));
    List<String> parts = List.of(arguments).subList(2, arguments.length);
    workloads.loadAndRead(parts);
    if (parts.contains("writes")) {
      workloads.write(Engine.Durability.UNSYNCED, "unsynced");
      workloads.write(Engine.Durability.SYNCED, "synced");
      workloads.mix();
      workloads.groupCommit();
    }
    if (parts.contains("latency")) {
      workloads.latency();
    }
  }

  private void loadAndRead(List<String> parts) throws SQLException, IOException {
    int[] order = Events.shuffled(rows);
    long total = Client.expectedAggregate(rows);
    try (Client client = new Client(engine, folder, Engine.Durability.LOADING, true)) {
      client.create();
      Fork.report("batch load, a row", Timing.once(() -> client.load(order)) / rows);
      client.checkpoint();
      for (Read read : Read.values()) {
        if (parts.contains(read.name())) {
          Fork.report(read.title, Timing.mean(2, read.of(client, rows)));
        }
      }
      client.check(rows);
      for (Read read : Read.values()) {
        if (parts.contains("reads") || (parts.contains("get") && read == Read.GET)) {
          Fork.report(read.title, Timing.ofRead(read.of(client, rows)));
        }
      }
      if (parts.contains("scan")) {
        Fork.report(
            "filtered aggregate over a scan, a row",
            Timing.ofRead(() -> Client.require(client.aggregate(), total)) / rows);
      }
    }
    if (parts.contains("latency")) {
      try (Stream<Path> files = Files.list(folder)) {
        Fork.report(
            "disk after the load, MB", files.mapToLong(file -> file.toFile().length()).sum() / 1e6);
      }
    }
  }

  private void write(Engine.Durability durability, String name) throws Exception {
    try (Client client = new Client(engine, folder, durability, true)) {
      client.check(rows);
      Fork.report(
          "update, " + name, Timing.ofWrites(List.of(() -> client.update(Events.any(rows)))));
      Fork.report(
          "insert, " + name, Timing.ofWrites(List.of(() -> client.insert(Events.any(rows)))));
    }
  }

  /** YCSB's mixes. The rows asked for are Zipfian at its 0.99, and scattered. */
  private void mix() throws Exception {
    int[] byRank = Events.shuffled(rows);
    int[] popular =
        Arrays.stream(new ZipfDistribution(new Well19937c(3), rows, 0.99).sample(1 << 21))
            .map(rank -> byRank[rank - 1])
            .toArray();
    IntSupplier row = () -> popular[Events.any(popular.length)];
    try (Client one = new Client(engine, folder, Engine.Durability.UNSYNCED, false);
        Client two = new Client(engine, folder, Engine.Durability.UNSYNCED, false)) {
      one.check(rows);
      List<Client> both = List.of(one, two);
      Fork.report(
          "YCSB A, 2 threads, unsynced",
          Timing.ofWrites(
              Lists.transform(both, client -> () -> readOrUpdate(client, row.getAsInt(), 50))));
      Fork.report(
          "YCSB B",
          Timing.ofWrites(
              Lists.transform(both, client -> () -> readOrUpdate(client, row.getAsInt(), 95))));
      Fork.report(
          "YCSB E",
          Timing.ofWrites(
              Lists.transform(both, client -> () -> rangeOrInsert(client, row.getAsInt()))));
    }
  }

  private static void readOrUpdate(Client client, int row, int percentReads) throws SQLException {
    if (Events.any(100) < percentReads) {
      client.get(row, Client.Columns.WIDE);
    } else {
      client.update(row);
    }
  }

  /** A range has 1 to 100 rows, but ends with its partition. */
  private static void rangeOrInsert(Client client, int row) throws SQLException {
    if (Events.any(100) < 5) {
      client.insert(row);
    } else {
      int left = Events.PER_PARTITION - row % Events.PER_PARTITION;
      client.forward(row, Math.min(left, 1 + Events.any(100)), Client.Columns.WIDE);
    }
  }

  private void groupCommit() throws Exception {
    List<Client> clients = new ArrayList<>();
    while (clients.size() < WRITERS) {
      clients.add(new Client(engine, folder, Engine.Durability.SYNCED, false));
    }
    clients.get(0).check(rows);
    Fork.report(
        "synced inserts from 16 threads",
        Timing.ofWrites(Lists.transform(clients, client -> () -> client.insert(Events.any(rows)))));
    for (Client client : clients) {
      client.close();
    }
  }

  /** The spread of unsynced inserts, over enough of them for several flushes and merges. */
  private void latency() throws SQLException {
    try (Client client = new Client(engine, folder, Engine.Durability.UNSYNCED, true)) {
      client.check(rows);
      Timing.Operation insert = () -> client.insert(Events.any(rows));
      Timing.mean(4, insert);
      DoubleStream.Builder micros = DoubleStream.builder();
      Timing.mean(20, () -> micros.add(Timing.once(insert)));
      Map<Integer, Double> spread =
          Quantiles.scale(1000).indexes(990, 999, 1000).compute(micros.build().toArray());
      Fork.report("unsynced insert, 99th percentile", spread.get(990));
      Fork.report("99.9th percentile", spread.get(999));
      Fork.report("the slowest", spread.get(1000));
    }
  }
}
