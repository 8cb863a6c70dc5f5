package io.keyway.engine.embedded;

import static io.keyway.engine.model.Examples.assertRefused;
import static io.keyway.engine.model.Examples.item;
import static io.keyway.engine.model.Examples.table;
import static io.keyway.engine.store.Reads.UNSYNCED;
import static io.keyway.engine.store.Reads.commit;
import static io.keyway.engine.store.Reads.createTable;
import static io.keyway.engine.store.Reads.puts;
import static io.keyway.engine.store.Reads.rows;
import static io.keyway.engine.store.Reads.tableOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.keyway.engine.lsm.SimulatedDisk;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SchemaChange;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.store.Cancellation;
import io.keyway.engine.store.Write;
import io.keyway.engine.store.WriteOptions;
import java.io.IOException;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A write that the disk refuses fails clearly, and the database reopens whole. */
class WriteFailureTest {
  private static final int STEPS = 18;

  private final Workload workload = new Workload();
  private final Random random = new Random(5);

  /** Takes steps until one fails with this state, and returns the last that did not. */
  private static long runUntilFailure(EmbeddedStore store, long from, SqlState expected) {
    for (long step = from; step <= STEPS; step++) {
      try {
        Workload.takeWithChores(store, step, WriteOptions.DEFAULT);
      } catch (KeywayException e) {
        assertThat(e.state()).as(e.getMessage()).isEqualTo(expected);
        assertThat(e).hasMessageContaining("disk/");
        return step - 1;
      }
    }
    return STEPS;
  }

  @ParameterizedTest
  @EnumSource
  void eachOperationMayFailOnce(SimulatedDisk.Operation failing) {
    int stride = failing == SimulatedDisk.Operation.WRITE ? 5 : 1;
    int tried = 0;
    while (failOnce(failing, 1 + stride * tried)) {
      tried++;
    }
    assertThat(tried).isGreaterThan(3);
  }

  /** Fails the nth such operation, and says whether the workload got that far. */
  private boolean failOnce(SimulatedDisk.Operation failing, int ordinal) {
    SimulatedDisk disk = new SimulatedDisk();
    AtomicInteger countdown = new AtomicInteger(ordinal);
    long done;
    try (EmbeddedStore store = Stores.stepped(disk)) {
      disk.watch(
          (operation, name) -> {
            if (operation == failing && countdown.decrementAndGet() == 0) {
              throw new IOException("Input/output error");
            }
          });
      done = runUntilFailure(store, 1, SqlState.IO_ERROR);
      assertThat(Workload.reached(store)).as("readers never see the failed commit").isEqualTo(done);
      // Commits that the store acknowledges after the failure must be durable too.
      done = runUntilFailure(store, done + 1, SqlState.IO_ERROR);
      disk.watch((operation, name) -> {});
    }
    // The cache may still hold what the failed sync dropped. Later commits must not need it.
    try (EmbeddedStore store = Stores.stepped(disk)) {
      done = workload.check(store, done, done + 1) + 1;
      Workload.take(store, done, WriteOptions.DEFAULT);
      try (EmbeddedStore again = Stores.stepped(disk.afterPowerCut(random))) {
        workload.check(again, done, done);
      }
    }
    return countdown.get() <= 0;
  }

  @Test
  void aFullDiskRefusesWritesUntilThereIsRoomAgain() {
    int refused = 0;
    for (int capacity = 100; capacity < 70_000; capacity += 1700) {
      SimulatedDisk disk = new SimulatedDisk();
      try (EmbeddedStore store = Stores.stepped(disk)) {
        disk.setCapacity(capacity);
        long done = runUntilFailure(store, 1, SqlState.DISK_FULL);
        refused += done < STEPS ? 1 : 0;
        workload.check(store, done, done);
        SimulatedDisk stillFull = disk.copy();
        stillFull.setCapacity(stillFull.used());
        try (EmbeddedStore reopened = Stores.stepped(stillFull)) {
          workload.check(reopened, done, done);
        }
        disk.setCapacity(Long.MAX_VALUE);
        assertThat(runUntilFailure(store, done + 1, SqlState.DISK_FULL)).isEqualTo(STEPS);
        workload.check(store, STEPS, STEPS);
      }
    }
    assertThat(refused).isGreaterThan(10);
  }

  @Test
  void aDropThatCommittedSucceedsEvenIfItsFlushCannotStart() {
    SimulatedDisk disk = new SimulatedDisk();
    try (EmbeddedStore store = Stores.stepped(disk)) {
      Workload.take(store, 1, UNSYNCED);
      disk.watch(
          (operation, name) -> {
            if (operation == SimulatedDisk.Operation.CREATE) {
              throw new IOException("No space left on device");
            }
          });
      store.apply(new SchemaChange.DropTable("orders", false));
      assertThat(tableOf(store, "orders")).isNull();
    }
  }

  @Test
  void aBackupToAFullDiskLeavesNothingThere() {
    SimulatedDisk target = new SimulatedDisk();
    target.setCapacity(500);
    try (EmbeddedStore store = Stores.stepped(new SimulatedDisk())) {
      Workload.take(store, 1, UNSYNCED);
      assertRefused(SqlState.DISK_FULL, () -> store.backup(() -> target), "No backup was made");
    }
    assertThat(target.list()).isEmpty();
  }

  @Test
  void onAFullDiskRowsCanBeDeletedAndATableDroppedWhichMakesRoom() {
    SimulatedDisk disk = new SimulatedDisk();
    disk.setCapacity(2 << 20);
    try (EmbeddedStore store = Stores.stepped(disk)) {
      createTable(store, table("big", "id DECIMAL, pad VARCHAR", "id"));
      createTable(store, table("small", "id DECIMAL, pad VARCHAR", "id"));
      assertRefused(
          SqlState.DISK_FULL,
          () -> {
            for (int id = 0; ; id++) {
              commit(
                  store,
                  UNSYNCED,
                  tableOf(store, "big"),
                  puts(item("id", id, "pad", "x".repeat(3000))));
            }
          },
          "disk/");
      disk.setCapacity(disk.used());
      commit(
          store,
          UNSYNCED,
          tableOf(store, "big"),
          IntStream.range(0, 100).<Write>mapToObj(id -> new Write.Delete(item("id", id))).toList());
      store.apply(new SchemaChange.DropTable("big", false));
      for (int id = 0; id < 50; id++) {
        commit(
            store,
            UNSYNCED,
            tableOf(store, "small"),
            puts(item("id", id, "pad", "x".repeat(3000))));
      }
    }
    try (EmbeddedStore store = Stores.stepped(disk)) {
      assertThat(tableOf(store, "big")).isNull();
      assertThat(rows(store, "small", "small")).hasSize(50);
    }
  }

  @Test
  void aWriterThatWaitsForAStalledOneCanBeStopped() throws InterruptedException {
    SimulatedDisk disk = new SimulatedDisk();
    Semaphore stalled = new Semaphore(0);
    Semaphore released = new Semaphore(0);
    try (EmbeddedStore store = Stores.stepped(disk)) {
      createTable(store, table("t", "id DECIMAL", "id"));
      Table table = tableOf(store, "t");
      disk.watch(
          (operation, name) -> {
            disk.watch((later, file) -> {});
            stalled.release();
            released.acquireUninterruptibly();
          });
      Thread first = new Thread(() -> commit(store, UNSYNCED, table, puts(item("id", 1))));
      first.start();
      stalled.acquire();
      try {
        assertRefused(
            SqlState.TIMED_OUT,
            () ->
                Cancellation.during(
                    () -> {
                      throw new KeywayException(SqlState.TIMED_OUT, "Time is up.");
                    },
                    () -> {
                      commit(store, UNSYNCED, table, puts(item("id", 2)));
                      return true;
                    }),
            "Time is up");
      } finally {
        released.release();
        first.join();
      }
      assertThat(rows(store, "t", "t")).hasSize(1);
    }
  }
}
