package io.keyway.engine.store;

import static io.keyway.engine.model.Examples.assertRefused;
import static io.keyway.engine.model.Examples.b;
import static io.keyway.engine.model.Examples.column;
import static io.keyway.engine.model.Examples.gsi;
import static io.keyway.engine.model.Examples.item;
import static io.keyway.engine.model.Examples.n;
import static io.keyway.engine.model.Examples.orders;
import static io.keyway.engine.model.Examples.s;
import static io.keyway.engine.store.Reads.PLAIN;
import static io.keyway.engine.store.Reads.UNSYNCED;
import static io.keyway.engine.store.Reads.commit;
import static io.keyway.engine.store.Reads.createTable;
import static io.keyway.engine.store.Reads.drain;
import static io.keyway.engine.store.Reads.indexOf;
import static io.keyway.engine.store.Reads.put;
import static io.keyway.engine.store.Reads.rows;
import static io.keyway.engine.store.Reads.tableOf;
import static io.keyway.engine.store.Reads.values;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.Limits;
import io.keyway.engine.model.Projection;
import io.keyway.engine.model.SchemaChange;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.TableStep;
import io.keyway.engine.model.Value;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * What every {@link Store} must do. A store's test extends this, or {@link TransactionContract}.
 */
public abstract class StoreContract {
  protected Store store;
  protected Table orders;

  /** An empty store. */
  protected abstract Store open();

  /** Whether a GSI's key can have several attributes. If not, the store must refuse one. */
  protected boolean hasWideKeys() {
    return true;
  }

  /** Whether a GSI can be added to a table. If not, the store must refuse it. */
  protected boolean hasLateIndexes() {
    return true;
  }

  protected int largestItem() {
    return Limits.ITEM_BYTES;
  }

  /** Whether a new index leaves out an item whose key is empty, as DynamoDB's does. */
  protected boolean skipsEmptyKeys() {
    return true;
  }

  @BeforeEach
  void createOrders() {
    store = open();
    orders = createTable(store, definition());
  }

  private Table definition() {
    Table all = orders();
    List<Index> indexes =
        all.indexes().stream().filter(i -> hasWideKeys() || i.partitionKey().size() == 1).toList();
    return new Table(all.columns(), all.primary(), indexes, null);
  }

  @AfterEach
  void closeStore() {
    if (store != null) {
      store.close();
    }
  }

  protected static Item order(String customer, int id) {
    return item(
        "customer",
        customer,
        "id",
        id,
        "day",
        "d" + (9 - id % 10),
        "status",
        "open",
        "total",
        id * 10,
        "note",
        "note");
  }

  protected static Item with(Item item, String attribute, Value value) {
    Map<String, Value> attributes = new LinkedHashMap<>(item.attributes());
    attributes.compute(attribute, (name, old) -> value);
    return Item.of(attributes);
  }

  protected Item get(String customer, int id) {
    try (Snapshot snapshot = store.snapshot()) {
      return snapshot.get(orders, List.of(s(customer), n(id)), PLAIN);
    }
  }

  /** The ids in a range, after checking that the reverse query gives exactly their reverse. */
  private List<Integer> ids(String index, KeyRange range) {
    try (Snapshot snapshot = store.snapshot()) {
      List<Map<String, Value>> rows =
          drain(snapshot.query(orders, indexOf(orders, index), range, false, PLAIN));
      assertThat(drain(snapshot.query(orders, indexOf(orders, index), range, true, PLAIN)))
          .isEqualTo(Lists.reverse(rows));
      return values(rows, "id").stream().map(id -> ((Value.N) id).value().intValue()).toList();
    }
  }

  private static KeyRange between(Value lower, boolean from, Value upper, boolean to) {
    return new KeyRange(
        List.of(s("ann")),
        List.of(),
        lower == null ? null : new KeyRange.Bound(lower, from),
        upper == null ? null : new KeyRange.Bound(upper, to));
  }

  @Test
  void allTenTypesComeBackAsTheyWent() {
    Item item =
        item(
            "customer",
            "a\0\1é😀",
            "id",
            n("-1.5E-100"),
            "b",
            b("0001ff"),
            "yes",
            new Value.Bool(true),
            "no",
            new Value.Bool(false),
            "null",
            new Value.Null(),
            "empty",
            "",
            "big",
            n("9".repeat(38)),
            "l",
            new Value.L(List.of(n(0), new Value.L(List.of()), s("x"))),
            "m",
            new Value.M(Map.of("k", new Value.M(Map.of()))),
            "ss",
            new Value.SS(Set.of(s("a"), s(""))),
            "ns",
            new Value.NS(Set.of(n(1), n("1E+125"))),
            "bs",
            new Value.BS(Set.of(b("80"))));
    put(store, orders, item);
    try (Snapshot snapshot = store.snapshot()) {
      Item found = snapshot.get(orders, orders.keyOf(item), PLAIN);
      assertThat(found.attributes()).isEqualTo(item.attributes());
      assertThat(found.size()).isEqualTo(item.size());
      item.attributes().forEach((name, value) -> assertThat(found.get(name)).isEqualTo(value));
      assertThat(found.get("note")).isNull();
      assertThat(snapshot.get(orders, List.of(s(""), n(1)), PLAIN)).isNull();
    }
  }

  @Test
  void anItemOfTheLargestSizeFits() {
    Item bare = item("customer", "ann", "id", 1, "note", "");
    Item largest = with(bare, "note", s("x".repeat(largestItem() - bare.size())));
    put(store, orders, largest);
    assertThat(get("ann", 1).attributes()).isEqualTo(largest.attributes());
  }

  @Test
  void aQueryKeepsToItsPartitionKeyAndBounds() {
    put(
        store,
        orders,
        order("ann", 10),
        order("ann", -2),
        order("ann", 3),
        order("ann", 2),
        order("an", 1),
        order("anna", 1));
    assertThat(ids("orders", KeyRange.of(List.of(s("ann"))))).containsExactly(-2, 2, 3, 10);
    assertThat(ids("orders", between(n(2), true, n(10), false))).containsExactly(2, 3);
    assertThat(ids("orders", between(n(-2), false, n(3), true))).containsExactly(2, 3);
    assertThat(ids("orders", between(null, true, n(-2), true))).containsExactly(-2);
    assertThat(ids("orders", between(n("2." + "0".repeat(60) + "1"), true, n("1E+5000"), true)))
        .containsExactly(3, 10);
    assertThat(ids("orders", between(n(3), true, n(2), true))).isEmpty();
    assertThat(ids("by_day", between(s(""), false, s("d7"), true))).containsExactly(-2, 3, 2);
  }

  @Test
  void aKeyOfSeveralAttributesSortsAttributeByAttribute() {
    if (!hasWideKeys()) {
      store.apply(new SchemaChange.DropTable("orders", false));
      assertRefused(SqlState.NOT_SUPPORTED, () -> createTable(store, orders()), "by_pair");
      return;
    }
    put(
        store,
        orders,
        order("a", 21),
        order("b", 1),
        with(order("c", 11), "total", n(10)),
        order("d", 2));
    List<Value> partition = List.of(s("open"), s("d8"));
    assertThat(ids("by_pair", KeyRange.of(partition))).containsExactly(1, 11, 21);
    assertThat(
            ids(
                "by_pair",
                new KeyRange(partition, List.of(n(10)), new KeyRange.Bound(n(1), false), null)))
        .containsExactly(11);
  }

  @Test
  void anIndexHoldsOnlyWhatItProjects() {
    put(store, orders, order("ann", 1));
    assertThat(rows(store, "orders", "by_day").get(0)).containsOnlyKeys("customer", "id", "day");
    assertThat(rows(store, "orders", "by_status").get(0))
        .containsOnlyKeys("customer", "id", "day", "status", "total");
    assertThat(rows(store, "orders", "by_total")).containsExactly(order("ann", 1).attributes());
  }

  @Test
  void entriesEnterMoveAndLeaveWithTheirItem() {
    Item bare = with(order("ann", 1), "status", null);
    put(store, orders, bare);
    assertThat(rows(store, "orders", "by_status")).isEmpty();
    commit(store, UNSYNCED, orders, List.of(new Write.Update(bare, order("ann", 1))));
    assertThat(ids("by_status", KeyRange.of(List.of(s("open"))))).containsExactly(1);
    Item paid = with(order("ann", 1), "status", s("paid"));
    put(store, orders, paid);
    assertThat(values(rows(store, "orders", "by_status"), "status")).containsExactly(s("paid"));
    commit(store, UNSYNCED, orders, List.of(new Write.Delete(paid)));
    orders.allIndexes().forEach(index -> assertThat(rows(store, "orders", index.name())).isEmpty());
  }

  @Test
  void aRefusedWriteChangesNothing() {
    put(store, orders, order("ann", 1));
    assertRefused(
        SqlState.DUPLICATE_KEY,
        () ->
            commit(
                store,
                UNSYNCED,
                orders,
                List.of(new Write.Insert(order("bob", 1)), new Write.Insert(order("ann", 1)))),
        "customer = 'ann', id = 1");
    assertRefused(
        SqlState.BAD_DATA,
        () -> put(store, orders, order("bob", 2), with(order("bob", 3), "status", s(""))),
        "by_status");
    orders
        .allIndexes()
        .forEach(index -> assertThat(rows(store, "orders", index.name())).hasSize(1));
  }

  @Test
  void theSegmentsOfAScanShareTheItemsOut() {
    put(
        store,
        orders,
        IntStream.range(0, 60).mapToObj(i -> order("c" + i, i)).toArray(Item[]::new));
    try (Snapshot snapshot = store.snapshot()) {
      List<Map<String, Value>> all = new ArrayList<>();
      for (int segment = 0; segment < 7; segment++) {
        all.addAll(drain(snapshot.scan(orders, orders.primary(), segment, 7, PLAIN)));
      }
      assertThat(all).hasSize(60).doesNotHaveDuplicates();
    }
  }

  @Test
  void aNewIndexHoldsTheOldItemsThatHaveAUsableKey() {
    put(
        store,
        orders,
        order("ann", 1),
        with(order("ann", 2), "note", s("")),
        with(order("ann", 3), "note", null));
    SchemaChange change =
        new SchemaChange.CreateIndex("orders", gsi("by_note", "note", Projection.KEYS_ONLY));
    if (!hasLateIndexes()) {
      assertRefused(SqlState.NOT_SUPPORTED, () -> store.apply(change), "by_note");
      return;
    }
    store.apply(change);
    assertThat(
            store.awaitBackfill(
                indexOf(tableOf(store, "orders"), "by_note"), Duration.ofMinutes(1)))
        .isTrue();
    assertThat(indexOf(tableOf(store, "orders"), "by_note").state()).isEqualTo(Index.State.ACTIVE);
    assertThat(values(rows(store, "orders", "by_note"), "id"))
        .hasSameElementsAs(skipsEmptyKeys() ? List.of(n(1)) : List.of(n(1), n(2)));
    Table indexed = tableOf(store, "orders");
    assertThat(store.status(indexed, indexOf(indexed, "by_note")).skippedItems()).isEqualTo(1);
  }

  @Test
  void aTableMadeAgainOrTruncatedIsEmpty() {
    put(store, orders, order("ann", 1));
    store.apply(new SchemaChange.TruncateTable("orders"));
    assertThat(rows(store, "orders", "by_status")).isEmpty();
    put(store, tableOf(store, "orders"), order("ann", 1));
    store.apply(new SchemaChange.DropTable("orders", false));
    assertRefused(SqlState.UNKNOWN_TABLE, () -> put(store, orders, order("ann", 1)), "orders");
    createTable(store, definition());
    assertThat(rows(store, "orders", "orders")).isEmpty();
  }

  @Test
  void columnsComeAndGoWithTheirAttributes() {
    put(store, orders, order("ann", 1), with(order("ann", 2), "rank", n(5)));
    Column rank = column("rank DECIMAL").notNull();
    assertRefused(
        SqlState.NULL_NOT_ALLOWED,
        () ->
            store.apply(new SchemaChange.AlterTable("orders", new TableStep.AddColumn(rank, null))),
        "DEFAULT");
    store.apply(new SchemaChange.AlterTable("orders", new TableStep.AddColumn(rank, () -> n(0))));
    store.apply(new SchemaChange.AlterTable("orders", new TableStep.DropColumn("note")));
    assertThat(values(rows(store, "orders", "by_total"), "rank")).containsExactly(n(0), n(5));
    assertThat(values(rows(store, "orders", "orders"), "note")).containsOnlyNulls();
  }

  @Test
  void aBatchGivesEachKeyItsItemWhateverRepeatsOrIsMissing() {
    put(store, orders, order("ann", 1), order("ann", 2));
    List<List<Value>> keys = new ArrayList<>();
    IntStream.range(0, 250).forEach(i -> keys.add(List.of(s("ann"), n(i % 125))));
    keys.add(List.of(s(""), n(1)));
    try (Snapshot snapshot = store.snapshot()) {
      List<Item> items = snapshot.getAll(orders, keys, PLAIN);
      assertThat(IntStream.range(0, keys.size()).filter(i -> items.get(i) != null))
          .containsExactly(1, 2, 126, 127);
      assertThat(items.get(127).attributes()).isEqualTo(order("ann", 2).attributes());
    }
  }

  @Test
  void aGlobalIndexOffersNoStrongReads() {
    try (Snapshot snapshot = store.snapshot()) {
      assertRefused(
          SqlState.INVALID_STATEMENT,
          () ->
              drain(
                  snapshot.scan(
                      orders,
                      indexOf(orders, "by_status"),
                      0,
                      1,
                      new ReadOptions(Consistency.STRONG, Meter.NONE))),
          "by_status");
    }
  }
}
