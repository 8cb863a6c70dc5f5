package io.keyway.engine.embedded;

import static io.keyway.engine.model.Examples.assertRefused;
import static io.keyway.engine.model.Examples.gsi;
import static io.keyway.engine.model.Examples.item;
import static io.keyway.engine.model.Examples.orders;
import static io.keyway.engine.model.Examples.s;
import static io.keyway.engine.model.Examples.table;
import static io.keyway.engine.store.Reads.PLAIN;
import static io.keyway.engine.store.Reads.UNSYNCED;
import static io.keyway.engine.store.Reads.commit;
import static io.keyway.engine.store.Reads.createTable;
import static io.keyway.engine.store.Reads.drain;
import static io.keyway.engine.store.Reads.indexOf;
import static io.keyway.engine.store.Reads.put;
import static io.keyway.engine.store.Reads.puts;
import static io.keyway.engine.store.Reads.rows;
import static io.keyway.engine.store.Reads.tableOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.keyway.engine.lsm.SimulatedDisk;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.Projection;
import io.keyway.engine.model.SchemaChange;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.Value;
import io.keyway.engine.store.Consistency;
import io.keyway.engine.store.IndexStatus;
import io.keyway.engine.store.ItemCursor;
import io.keyway.engine.store.KeyRange;
import io.keyway.engine.store.Meter;
import io.keyway.engine.store.ReadOptions;
import io.keyway.engine.store.Snapshot;
import io.keyway.engine.store.UnindexedItems;
import io.keyway.engine.store.Verification;
import io.keyway.engine.store.Write;
import io.keyway.engine.store.WriteOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Backfills, drops and lag, with each background step taken by hand. */
class IndexLifeCycleTest {
  private static final int ITEMS = 600;
  private static final ReadOptions EVENTUAL = new ReadOptions(Consistency.EVENTUAL, Meter.NONE);

  private SimulatedDisk disk = new SimulatedDisk();
  private Instant now = Instant.EPOCH;
  private EmbeddedStore store = open();

  private EmbeddedStore open() {
    return EmbeddedStore.open(disk, Stores.tiny(false), () -> now);
  }

  private Table users() {
    return tableOf(store, "users");
  }

  private Index byEmail() {
    return indexOf(users(), "by_email");
  }

  private IndexStatus status() {
    return store.status(users(), byEmail());
  }

  private static Item user(int id, Object email) {
    return item("id", id, "email", email, "bio", "b".repeat(100));
  }

  /** Of each hundred users, one has an empty email, one a number, and one none. */
  @BeforeEach
  void load() {
    createTable(store, table("users", "id DECIMAL, email VARCHAR", "id"));
    Object[] odd = {"", 7, null};
    put(
        store,
        users(),
        IntStream.range(0, ITEMS)
            .mapToObj(id -> user(id, id % 100 < 3 ? odd[id % 100] : id + "@x"))
            .toArray(Item[]::new));
    store.settle();
  }

  @AfterEach
  void close() {
    store.close();
  }

  private void createIndex() {
    store.apply(new SchemaChange.CreateIndex("users", gsi("by_email", "email", Projection.ALL)));
  }

  @Test
  void aBackfillReportsProgressAndSkippedItemsAndIsNotReadEarly() {
    createIndex();
    assertThat(status().backfillPercent()).isZero();
    assertThat(store.awaitBackfill(byEmail(), Duration.ZERO)).isFalse();
    double percent = 0;
    while (byEmail().state() == Index.State.BACKFILLING) {
      assertRefused(
          SqlState.NOT_READY, () -> rows(store, "users", "by_email"), "by_email", "backfilling");
      assertThat(store.backfillStep()).isTrue();
      assertThat(status().backfillPercent())
          .isGreaterThan(percent)
          .isLessThanOrEqualTo(percent + 5);
      percent = status().backfillPercent();
    }
    assertThat(percent).isEqualTo(100);
    assertThat(status().items()).isEqualTo(ITEMS - 18);
    assertThat(status().skippedItems()).isEqualTo(12);
    put(store, users(), user(0, "mended@x"));
    try (Snapshot snapshot = store.snapshot()) {
      assertThat(snapshot.unindexedItems(users(), byEmail()))
          .containsExactlyInAnyOrder(new UnindexedItems(1, 0, 6), new UnindexedItems(0, 1, 11));
    }
  }

  @Test
  void aBackfillGoesOnFromWhereACrashLeftIt() {
    createIndex();
    while (status().backfillPercent() < 50) {
      store.backfillStep();
    }
    double percent = status().backfillPercent();
    disk = disk.copy();
    store.close();
    store = open();
    assertThat(status().backfillPercent()).isEqualTo(percent);
    store.close();
    store = Stores.threaded(disk);
    assertThat(store.awaitBackfill(byEmail(), Duration.ofMinutes(1))).isTrue();
    assertThat(store.verify())
        .extracting(Verification::entries, Verification::problems)
        .containsExactly(ITEMS - 18L, List.of());
  }

  @Test
  void aBackfillThatMeetsAFullDiskSaysSoAndCanGoOn() {
    createIndex();
    store.close();
    disk.setCapacity(disk.used());
    store = Stores.threaded(disk);
    assertRefused(
        SqlState.DISK_FULL,
        () -> store.awaitBackfill(byEmail(), Duration.ofMinutes(1)),
        "by_email",
        "has stopped");
    disk.setCapacity(Long.MAX_VALUE);
    assertThat(store.awaitBackfill(byEmail(), Duration.ofMinutes(1))).isTrue();
  }

  @Test
  void anInterruptEndsTheWaitButNotTheBackfill() {
    createIndex();
    Thread.currentThread().interrupt();
    assertRefused(
        SqlState.CANCELLED, () -> store.awaitBackfill(byEmail(), Duration.ofMinutes(1)), "goes on");
    assertThat(Thread.interrupted()).isTrue();
    assertThat(store.backfillStep()).isTrue();
  }

  @ParameterizedTest(name = "at {0}%")
  @ValueSource(ints = {10, 100})
  void droppingAnIndexGivesItsSpaceBack(int percent) {
    long before = disk.usedByData();
    createIndex();
    Index index = byEmail();
    while (status().backfillPercent() < percent) {
      store.backfillStep();
    }
    store.settle();
    long added = disk.usedByData() - before;
    store.apply(new SchemaChange.DropIndex("users", "by_email"));
    store.settle();
    assertThat(added).isGreaterThan(before / 20);
    assertThat(disk.usedByData()).isLessThan(before + added / 2);
    assertThat(store.awaitBackfill(index, Duration.ZERO)).isTrue();
  }

  @Test
  void aDroppedTableServesItsOpenCursorAndThenGivesItsSpaceBack() {
    long before = disk.usedByData();
    try (Snapshot snapshot = store.snapshot()) {
      ItemCursor cursor = snapshot.scan(users(), users().primary(), 0, 1, PLAIN);
      assertThat(cursor.next()).isNotNull();
      store.apply(new SchemaChange.DropTable("users", false));
      store.settle();
      assertThat(drain(cursor)).hasSize(ITEMS - 1);
    }
    assertThat(disk.usedByData()).isLessThan(before / 20);
  }

  @Test
  void deletedItemsGiveTheirSpaceBack() {
    long before = disk.usedByData();
    commit(
        store,
        UNSYNCED,
        users(),
        IntStream.range(0, ITEMS).<Write>mapToObj(id -> new Write.Delete(item("id", id))).toList());
    store.settle();
    assertThat(disk.usedByData()).isLessThan(before / 20);
  }

  private void changeAnIndexedEmailWithLag(Duration lag) {
    createIndex();
    Stores.finishBackfills(store);
    store.settle();
    commit(store, new WriteOptions(false, lag, Long.MAX_VALUE), users(), puts(user(5, "new@x")));
  }

  @Test
  void lagMakesEventualReadsStaleForExactlyThatLong() {
    changeAnIndexedEmailWithLag(Duration.ofMillis(500));
    now = now.plusMillis(499);
    assertThat(find("new@x", PLAIN)).hasSize(1);
    assertThat(find("new@x", EVENTUAL)).isEmpty();
    assertThat(find("5@x", EVENTUAL)).hasSize(1);
    assertThat(status().lag()).isEqualTo(Duration.ofMillis(499));
    assertThat(store.status(users(), users().primary()).lag()).isZero();
    now = now.plusMillis(1);
    assertThat(find("new@x", EVENTUAL)).hasSize(1);
    assertThat(status().lag()).isZero();
  }

  @Test
  void aLagOutlastsAChangeToAnotherTable() {
    changeAnIndexedEmailWithLag(Duration.ofMillis(500));
    createTable(store, orders());
    assertThat(find("new@x", EVENTUAL)).isEmpty();
  }

  @Test
  void anEventualReadDoesNotWaitForTheQueue() {
    createIndex();
    Stores.finishBackfills(store);
    put(store, users(), user(5, "new@x"));
    assertThat(find("new@x", EVENTUAL)).isEmpty();
    assertThat(status().lag()).isPositive();
    assertThat(find("new@x", PLAIN)).hasSize(1);
  }

  private List<Map<String, Value>> find(String email, ReadOptions options) {
    try (Snapshot snapshot = store.snapshot()) {
      return drain(
          snapshot.query(users(), byEmail(), KeyRange.of(List.of(s(email))), false, options));
    }
  }
}
