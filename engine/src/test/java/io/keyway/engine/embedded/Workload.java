package io.keyway.engine.embedded;

import static io.keyway.engine.model.Examples.column;
import static io.keyway.engine.model.Examples.gsi;
import static io.keyway.engine.model.Examples.item;
import static io.keyway.engine.model.Examples.n;
import static io.keyway.engine.model.Examples.orders;
import static io.keyway.engine.model.Examples.table;
import static io.keyway.engine.store.Reads.createTable;
import static io.keyway.engine.store.Reads.indexOf;
import static io.keyway.engine.store.Reads.puts;
import static io.keyway.engine.store.Reads.rows;
import static io.keyway.engine.store.Reads.tableOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.keyway.engine.model.Index;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.Projection;
import io.keyway.engine.model.SchemaChange;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.TableStep;
import io.keyway.engine.model.Value;
import io.keyway.engine.store.Meter;
import io.keyway.engine.store.Store;
import io.keyway.engine.store.Transaction;
import io.keyway.engine.store.Write;
import io.keyway.engine.store.WriteOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * A deterministic workload of numbered steps, so that the database's contents after any step are
 * known. A step may change the schema, and then commits to two tables at once.
 */
final class Workload {
  private static final Index BY_NOTE = gsi("by_note", "note / total", Projection.ALL);
  private static final int CUSTOMERS = 12;
  private static final int IDS = 25;

  /** The orders after {@link #modelled} steps, by key. */
  private final Map<List<Value>, Item> model = new HashMap<>();

  private long modelled;

  private static boolean hasIndex(long step) {
    return step % 16 >= 5;
  }

  private static boolean hasColumn(long step) {
    return step % 50 >= 30;
  }

  private static List<Write> writes(long step) {
    Random random = new Random(new SplittableRandom(step).nextLong());
    List<Write> writes = new ArrayList<>();
    for (int left = 1 + random.nextInt(10); left > 0; left--) {
      Item order =
          item(
              "customer",
              "c" + random.nextInt(CUSTOMERS),
              "id",
              random.nextInt(IDS),
              "day",
              random.nextInt(5) == 0 ? null : "d" + random.nextInt(9),
              "status",
              random.nextInt(3) == 0 ? null : "s" + random.nextInt(3),
              "total",
              random.nextInt(100) - 50,
              "note",
              "n".repeat(1 + random.nextInt(60)),
              "step",
              step,
              "extra",
              hasColumn(step) ? 1 : null);
      writes.add(random.nextInt(5) == 0 ? new Write.Delete(order) : new Write.Put(order));
    }
    return writes;
  }

  /** Takes a step. One that failed or was cut short may be taken again. */
  static void take(Store store, long step, WriteOptions options) {
    if (tableOf(store, "orders") == null) {
      createTable(store, orders());
    }
    if (tableOf(store, "progress") == null) {
      createTable(store, table("progress", "id DECIMAL", "id"));
    }
    if (hasIndex(step) != (indexOf(tableOf(store, "orders"), "by_note") != null)) {
      store.apply(
          hasIndex(step)
              ? new SchemaChange.CreateIndex("orders", BY_NOTE)
              : new SchemaChange.DropIndex("orders", "by_note"));
    }
    if (hasColumn(step) != (tableOf(store, "orders").column("extra") != null)) {
      store.apply(
          hasColumn(step)
              ? new SchemaChange.AlterTable(
                  "orders", new TableStep.AddColumn(column("extra DECIMAL"), () -> n(1)))
              : new SchemaChange.AlterTable("orders", new TableStep.DropColumn("extra")));
    }
    try (Transaction transaction = store.begin(options)) {
      transaction.write(tableOf(store, "orders"), writes(step), Meter.NONE);
      transaction.write(tableOf(store, "progress"), puts(item("id", 0, "step", step)), Meter.NONE);
      transaction.commit();
    }
  }

  /** Takes a step in a store without threads, with the work that they would do in between. */
  static void takeWithChores(EmbeddedStore store, long step, WriteOptions options) {
    if (step % 2 == 0) {
      store.backfillStep();
    }
    if (step % 14 == 0) {
      store.settle();
    }
    take(store, step, options);
  }

  static long reached(Store store) {
    List<Map<String, Value>> rows =
        tableOf(store, "progress") == null ? List.of() : rows(store, "progress", "progress");
    return rows.isEmpty() ? 0 : ((Value.N) rows.get(0).get("step")).value().longValueExact();
  }

  /** Asserts that a store holds exactly steps 1 to n, for an n in this range, and returns n. */
  long check(Store store, long acknowledged, long attempted) {
    long reached = reached(store);
    assertThat(reached).as("the last step in the database").isBetween(acknowledged, attempted);
    Table orders = tableOf(store, "orders");
    if (orders != null) {
      boolean extra = orders.column("extra") != null;
      assertThat(extra).isIn(hasColumn(reached), hasColumn(reached + 1));
      assertThat(indexOf(orders, "by_note") != null).isIn(hasIndex(reached), hasIndex(reached + 1));
      assertThat(new HashSet<>(rows(store, "orders", "orders")))
          .isEqualTo(ordersAfter(reached, extra));
    } else {
      assertThat(reached).isZero();
    }
    assertThat(store.verify().problems()).isEmpty();
    return reached;
  }

  private Set<Map<String, Value>> ordersAfter(long step, boolean extra) {
    if (step < modelled) {
      model.clear();
      modelled = 0;
    }
    Table orders = orders();
    while (modelled < step) {
      for (Write write : writes(++modelled)) {
        if (write instanceof Write.Put put) {
          model.put(orders.keyOf(put.item()), put.item());
        } else {
          model.remove(orders.keyOf(((Write.Delete) write).before()));
        }
      }
    }
    Set<Map<String, Value>> rows = new HashSet<>();
    for (Item order : model.values()) {
      Map<String, Value> row = new HashMap<>(order.attributes());
      row.compute("extra", (name, old) -> extra ? n(1) : null);
      rows.add(row);
    }
    return rows;
  }
}
