package io.keyway.planner.run.usage;

import static java.util.Objects.requireNonNull;

import io.keyway.engine.model.Item;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.Value;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** What all the statements of one shape have done. */
public final class StatementUse {
  private static final int MAX_SITES = 64;

  /** Of an UPSERT's items, so many are all compared with those that they replace. */
  private static final int FIRST_UPSERTS = 1000;

  /** After those, one in so many is. A prime does not fall in step with a cycle of items. */
  private static final int UPSERT_STEP = 61;

  private final StatementOutline outline;
  private final UsageTotals totals = new UsageTotals();
  private final Map<ReadSite, UsageTotals> reads = new ConcurrentHashMap<>();

  private final Map<String, Integer> designs = new ConcurrentHashMap<>();

  /**
   * For each column that an UPDATE or an UPSERT sets, in its shape's order, how often that changed
   * it.
   */
  private final List<UsageTotals> changes;

  private final AtomicLong upserts = new AtomicLong();

  StatementUse(StatementOutline outline) {
    this.outline = outline;
    WriteShape write = outline.write();
    this.changes =
        write == null || write.kind() == WriteShape.Kind.INSERT
            ? List.of()
            : write.columns().stream().map(column -> new UsageTotals()).toList();
  }

  public StatementOutline outline() {
    return outline;
  }

  public String text() {
    return outline.text();
  }

  public @Nullable WriteShape write() {
    return outline.write();
  }

  /** Its calls, rows out, write units and time. */
  public UsageTotals totals() {
    return totals;
  }

  public Map<ReadSite, UsageTotals> reads() {
    return Collections.unmodifiableMap(reads);
  }

  /** The reads that it made under the indexes that it last ran with. */
  public List<ReadSite> latestReads() {
    return reads.keySet().stream()
        .filter(site -> designs.getOrDefault(site.shape().table(), 0) == site.design())
        .toList();
  }

  /** The totals of one of its reads. Past the limit, a site counts as one with the same path. */
  public UsageTotals at(ReadSite site) {
    if (designs.getOrDefault(site.shape().table(), 0) != site.design()) {
      designs.put(site.shape().table(), site.design());
    }
    UsageTotals known = reads.get(site);
    if (known != null) {
      return known;
    }
    return reads.size() < MAX_SITES
        ? reads.computeIfAbsent(site, key -> new UsageTotals())
        : reads.entrySet().stream()
            .filter(other -> other.getKey().shape().table().equals(site.shape().table()))
            .filter(other -> Objects.equals(other.getKey().index(), site.index()))
            .filter(other -> other.getKey().access().equals(site.access()))
            .map(Map.Entry::getValue)
            .findFirst()
            .orElseGet(UsageTotals::new);
  }

  /**
   * Adds figures that were saved before a restart. The first site added for a table is taken to
   * have its latest indexes.
   */
  void restore(ReadSite site, Map<UsageTotals.Measure, Double> stored) {
    designs.putIfAbsent(site.shape().table(), site.design());
    stored.forEach(reads.computeIfAbsent(site, key -> new UsageTotals())::add);
  }

  public double readTotal(UsageTotals.Measure measure) {
    return reads.values().stream().mapToDouble(read -> read.get(measure)).sum();
  }

  public List<UsageTotals> changes() {
    return changes;
  }

  /**
   * Counts an item that an UPSERT writes. Finding the item that it replaces takes a read, so only
   * some are compared.
   *
   * @return how many items this one stands for; zero if it is not to be compared
   */
  public int sampleUpsert() {
    long count = upserts.incrementAndGet();
    return count <= FIRST_UPSERTS ? 1 : count % UPSERT_STEP == 0 ? UPSERT_STEP : 0;
  }

  /** Counts so many items that an UPSERT added. Only their partition key counts, as newly set. */
  public void added(Table table, int items) {
    int key = changedColumns().indexOf(table.primary().partitionKey().get(0));
    if (key >= 0) {
      changes.get(key).add(UsageTotals.Measure.VALUES_SET, items);
      changes.get(key).add(UsageTotals.Measure.VALUES_TOGGLED, items);
    }
  }

  /** Counts what a write did to so many items. An ORM sets every column, and changes few. */
  public void updated(Item before, Map<String, Value> after, int items) {
    List<String> columns = changedColumns();
    for (int i = 0; i < columns.size(); i++) {
      Value old = before.get(columns.get(i));
      Value value = after.get(columns.get(i));
      changes.get(i).add(UsageTotals.Measure.VALUES_SET, items);
      if (!Objects.equals(old, value)) {
        boolean toggled = old == null || value == null;
        changes
            .get(i)
            .add(
                toggled ? UsageTotals.Measure.VALUES_TOGGLED : UsageTotals.Measure.VALUES_REPLACED,
                items);
      }
    }
  }

  private List<String> changedColumns() {
    return changes.isEmpty() ? List.of() : requireNonNull(write()).columns();
  }

  /** Counts one execution. */
  public void called(long rows, long nanos) {
    totals.add(UsageTotals.Measure.CALLS, 1);
    totals.add(UsageTotals.Measure.ROWS_OUT, (double) rows);
    totals.add(UsageTotals.Measure.NANOS, (double) nanos);
  }
}
