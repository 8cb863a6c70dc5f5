package io.keyway.engine.embedded;

import static io.keyway.engine.model.Examples.assertRefused;
import static io.keyway.engine.model.Examples.column;
import static io.keyway.engine.model.Examples.n;
import static io.keyway.engine.model.Examples.orders;
import static io.keyway.engine.store.Reads.PLAIN;
import static io.keyway.engine.store.Reads.UNSYNCED;
import static io.keyway.engine.store.Reads.createTable;
import static io.keyway.engine.store.Reads.drain;
import static io.keyway.engine.store.Reads.tableOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.keyway.engine.lsm.DiskFolder;
import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.SchemaChange;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.TableStep;
import io.keyway.engine.model.Throughput;
import io.keyway.engine.model.View;
import io.keyway.engine.store.ItemCursor;
import io.keyway.engine.store.WriteOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Opening, locking, backing up and closing real folders. */
class FolderTest {
  @TempDir Path root;

  @Test
  void aRefusedOpeningInThisJvmLeavesOtherProcessesLockedOut() throws IOException {
    try (EmbeddedStore store = EmbeddedStore.open(root)) {
      assertRefused(
          SqlState.CANNOT_CONNECT, () -> EmbeddedStore.open(root), "already open in this JVM");
      try (ChildProcess child = new ChildProcess(root)) {
        assertThat(child.readLine()).isEqualTo("opening");
        assertThat(child.readLine()).contains(root.toString(), "another process has it open");
      }
      assertThat(store.verify().problems()).isEmpty();
    }
  }

  @Test
  void someoneElsesFilesAreLeftAlone() throws IOException {
    Path letter = Files.writeString(root.resolve("letter.txt"), "text");
    assertRefused(
        SqlState.CANNOT_CONNECT,
        () -> EmbeddedStore.open(root),
        "letter.txt",
        "not a Keyway database");
    assertRefused(SqlState.CANNOT_CONNECT, () -> EmbeddedStore.open(letter), "it is a file");
    try (EmbeddedStore store = EmbeddedStore.inMemory()) {
      assertRefused(SqlState.IO_ERROR, () -> store.backup(root), "not an empty folder");
      assertRefused(SqlState.IO_ERROR, () -> store.backup(letter), "not an empty folder");
    }
    assertThat(root.toFile().list()).containsExactly("letter.txt");
  }

  @Test
  void theCatalogComesBackWhole() {
    Catalog catalog;
    try (EmbeddedStore store = EmbeddedStore.open(root.resolve("a/b"))) {
      createTable(store, orders());
      store.apply(
          new SchemaChange.AlterTable(
              "orders",
              new TableStep.AddColumn(
                  new Column(
                      "é", new ColumnType(ColumnType.Kind.DECIMAL, 9, 2), false, "1 + 1", true),
                  () -> n(2))));
      store.apply(new SchemaChange.SetThroughput("orders", null, new Throughput(7, 3)));
      store.apply(new SchemaChange.SetTtl("orders", "expires"));
      store.apply(
          new SchemaChange.CreateView(
              new View(
                  "notes",
                  List.of(column("note VARCHAR")),
                  "SELECT note FROM orders",
                  List.of("orders")),
              false));
      catalog = store.catalog();
    }
    try (EmbeddedStore store = EmbeddedStore.open(root.resolve("a/b"))) {
      assertThat(store.catalog()).isEqualTo(catalog);
    }
  }

  @Test
  void closingEndsEveryThreadAndFailsOpenCursorsCleanly() {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    EmbeddedStore store = Stores.threaded(DiskFolder.lock(root));
    for (int step = 1; step <= 25; step++) {
      Workload.take(store, step, UNSYNCED);
    }
    store.apply(new SchemaChange.SetTtl("orders", "expires"));
    store.settle();
    Table orders = tableOf(store, "orders");
    ItemCursor cursor = store.snapshot().scan(orders, orders.primary(), 0, 1, PLAIN);
    store.close();
    store.close();
    assertThat(Thread.getAllStackTraces().keySet())
        .filteredOn(thread -> thread.getName().startsWith("keyway-"))
        .allMatch(before::contains);
    assertRefused(SqlState.CLOSED, () -> drain(cursor), "closed");
    assertRefused(SqlState.CLOSED, store::snapshot, "closed");
  }

  @Test
  void aBackupOfALiveDatabaseIsOneMomentOfIt() {
    Workload workload = new Workload();
    AtomicBoolean stop = new AtomicBoolean();
    try (EmbeddedStore store = Stores.threaded(DiskFolder.lock(root.resolve("live")))) {
      CompletableFuture<Void> writer =
          CompletableFuture.runAsync(
              () -> {
                for (long step = 1; !stop.get(); step++) {
                  Workload.take(store, step, UNSYNCED);
                }
              });
      try {
        for (int copy = 0; copy < 12; copy++) {
          long before = Workload.reached(store);
          store.backup(root.resolve("copy" + copy));
          long after = Workload.reached(store);
          assertThat(store.verify().problems()).isEmpty();
          try (EmbeddedStore restored = EmbeddedStore.open(root.resolve("copy" + copy))) {
            long next = workload.check(restored, before, after) + 1;
            Workload.take(restored, next, UNSYNCED);
            workload.check(restored, next, next);
          }
        }
        assertRefused(
            SqlState.IO_ERROR, () -> store.backup(root.resolve("live")), "not an empty folder");
      } finally {
        stop.set(true);
        writer.join();
      }
    }
  }

  @Test
  void aDatabaseInMemoryCanBeBackedUpEvenWhenEmpty() {
    try (EmbeddedStore store = EmbeddedStore.inMemory()) {
      store.backup(root.resolve("0"));
      Workload.take(store, 1, UNSYNCED);
      store.backup(root.resolve("1"));
    }
    for (int step = 0; step <= 1; step++) {
      try (EmbeddedStore restored = EmbeddedStore.open(root.resolve("" + step))) {
        new Workload().check(restored, step, step);
      }
    }
  }

  @Test
  void aThreadThatIsInterruptedAllTheTimeHarmsNobody() {
    AtomicReference<Thread> victim = new AtomicReference<>(Thread.currentThread());
    Thread interrupter =
        new Thread(
            () -> {
              for (Thread thread = victim.get(); thread != null; thread = victim.get()) {
                thread.interrupt();
                LockSupport.parkNanos(200_000);
              }
            });
    interrupter.start();
    // Without threads of its own, the store flushes, maps and compacts on the interrupted one.
    try (EmbeddedStore store = Stores.stepped(DiskFolder.lock(root.resolve("db")))) {
      for (int step = 1; step <= 40; step++) {
        Thread.currentThread().interrupt();
        Workload.takeWithChores(store, step, WriteOptions.DEFAULT);
        assertThat(Thread.interrupted()).as("the interrupt is kept").isTrue();
      }
      store.backup(root.resolve("copy"));
      CompletableFuture.runAsync(() -> Workload.take(store, 41, WriteOptions.DEFAULT)).join();
    } finally {
      victim.set(null);
      Uninterruptibles.joinUninterruptibly(interrupter);
      Thread.interrupted();
    }
    try (EmbeddedStore store = EmbeddedStore.open(root.resolve("db"))) {
      new Workload().check(store, 41, 41);
    }
  }
}
