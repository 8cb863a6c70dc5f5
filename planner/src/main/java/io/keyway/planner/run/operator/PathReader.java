package io.keyway.planner.run.operator;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.keyway.engine.model.Capacity;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.StoredDates;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.Value;
import io.keyway.engine.store.Capability;
import io.keyway.engine.store.ItemCursor;
import io.keyway.engine.store.KeyRange;
import io.keyway.engine.store.Meter;
import io.keyway.engine.store.ReadOptions;
import io.keyway.planner.api.CancellableMeter;
import io.keyway.planner.api.RowCursor;
import io.keyway.planner.api.Spending;
import io.keyway.planner.rules.index.AccessPath;
import io.keyway.planner.rules.index.Bindings;
import io.keyway.planner.rules.index.Candidate;
import io.keyway.planner.rules.index.KeyRanges;
import io.keyway.planner.rules.index.ReadRequest;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.expression.MemoryReservation;
import io.keyway.planner.run.usage.ReadSite;
import io.keyway.planner.run.usage.StatementUse;
import io.keyway.planner.run.usage.UsageTotals;
import io.keyway.planner.sql.value.SqlValues;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.util.ImmutableIntList;
import org.jspecify.annotations.Nullable;

/** Reads along one path for one execution. */
final class PathReader {
  private static final int MAX_SEGMENTS = 1_000_000;
  private static final int RANGES_PER_PART = 32;

  private final AccessPath path;
  private final Table table;
  private final RowBuilder builder;
  private final Execution execution;
  private final ReadOptions options;
  private final boolean remote;
  private final @Nullable UsageTotals totals;
  private final @Nullable Predicate<Item> isNew;
  private final @Nullable SpendingWatch watch;

  /** How many rows are wanted, if they come in at least the start of the order asked for. */
  private final double wanted;

  private List<JoinFilter> joinFilters = List.of();

  /**
   * A reader for a path.
   *
   * @param isNew is asked about each matching item, and can leave it out
   * @param watch hears of each entry and fetch, and can end the read early
   */
  PathReader(
      AccessPath path,
      RowBuilder builder,
      @Nullable Predicate<Item> isNew,
      @Nullable SpendingWatch watch,
      Bindings bindings,
      Execution execution) {
    this.path = path;
    this.table = path.request().table();
    this.builder = builder;
    this.execution = execution;
    StatementUse use = execution.accounting().use();
    ReadSite site = builder.site(ReadSite.Strength.of(execution.settings(), table));
    this.totals = use == null ? null : builder.totals(use, site);
    count(UsageTotals.Measure.CALLS, 1);
    if (path.request().limited()) {
      count(UsageTotals.Measure.ROWS_WANTED, (long) bindings.limit());
    }
    Spending spending = execution.control().spending();
    if (spending != null) {
      spending.opened(site.access(), table, path.index());
    }
    this.remote = execution.store().has(Capability.PUSH_DOWN);
    Meter meter = execution.accounting().meter(path, path.index(), totals);
    this.options =
        remote
            ? execution
                .settings()
                .readOptions(new CancellableMeter(meter, execution.control()))
                .with(builder.selections().selection(bindings, watch != null, execution))
            : execution.settings().readOptions(meter);
    this.isNew = isNew;
    this.watch = watch;
    // Gets come in no order until all of them have been read and sorted.
    this.wanted =
        path.orderedKeys() > 0 && !path.isGet() ? bindings.limit() : Double.POSITIVE_INFINITY;
  }

  /**
   * The ranges' rows, merged into the order asked for if the path gives it. With {@code mayDivide},
   * a long list is read in parallel.
   */
  RowCursor read(List<KeyRange> ranges, boolean mayDivide) {
    List<RelFieldCollation> order = builder.order();
    if (remote && path.isGet() && ranges.size() > 1) {
      return getAll(ranges, order);
    }
    if (mayDivide
        && ranges.size() > 4 * RANGES_PER_PART
        && order.isEmpty()
        && isNew == null
        && execution.allowsThreads()) {
      return ParallelCursor.of(
          Lists.partition(ranges, RANGES_PER_PART),
          (part, own) -> RowCursors.concat(part, range -> read(range, own)),
          true,
          execution);
    }
    if (ranges.size() < 2 || order.isEmpty()) {
      return RowCursors.concat(ranges, range -> read(range, execution));
    }
    MemoryReservation reservation = execution.hold(path);
    List<ReadRequest.SortKey> entryOrder = path.entryOrder();
    if (entryOrder != null && !path.isGet()) {
      // Merged before they are filtered, no range is read past the place where the LIMIT is
      // reached.
      return rows(
          new EntryOrder(entryOrder).merge(ranges, range -> query(range, execution), reservation),
          execution);
    }
    return new MergingCursor<>(
        ranges,
        range -> read(range, execution),
        SortOperator.comparator(order),
        first -> {
          reservation.list(first);
          reservation.add(path.isGet() ? 0 : EntryOrder.QUERY_BYTES);
        });
  }

  /** Records that it goes on with a read that another path began. */
  void continues() {
    count(UsageTotals.Measure.CONTINUED, 1);
  }

  /** A scan has a segment for about each page. */
  static int segments(Candidate scan) {
    return (int) Math.min(MAX_SEGMENTS, scan.size().bytes() / Capacity.PAGE_BYTES);
  }

  /** The whole scan, in parallel if it is long. */
  RowCursor scan(Candidate scan, Execution own) {
    int segments = segments(scan);
    if (segments < 2 || watch != null || (builder.hasSubquery() && !own.allowsThreads())) {
      return scan(0, 1, own);
    }
    return ParallelCursor.of(
            ImmutableIntList.identity(segments),
            (number, fork) -> scan(number, segments, fork),
            scan.stopsEarly(),
            own)
        .startingAlone(builder.hasUncorrelatedSubquery());
  }

  /** Has a scan leave out the rows that a join above will drop. */
  void narrow(List<JoinFilter> filters) {
    joinFilters = filters;
  }

  /** One of so many parts of a scan, evaluated in an execution that its thread has to itself. */
  RowCursor scan(int segment, int segments, Execution own) {
    ReadOptions filtered =
        remote || watch != null ? options : options.with(builder.selections().filterOnly(own));
    return rows(execution.snapshot().scan(table, path.index(), segment, segments, filtered), own);
  }

  RowCursor scanAfter(List<Value> key) {
    return rows(execution.snapshot().scanAfter(table, key, options), execution);
  }

  private RowCursor getAll(List<KeyRange> keys, List<RelFieldCollation> order) {
    count(UsageTotals.Measure.REQUESTS, keys.size());
    ItemCursor items =
        path.isUnique()
            ? new UniqueKeyCursor(path, keys, options, execution)
            : new FetchCursor(path, FetchCursor.keys(table, keys), key -> true, options, execution);
    RowCursor rows = rows(items, execution);
    if (order.isEmpty()) {
      return rows;
    }
    List<@Nullable Object[]> all = new ArrayList<>();
    MemoryReservation reservation = execution.hold(path);
    try (rows) {
      for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
        reservation.list(row);
        all.add(row);
      }
    }
    all.sort(SortOperator.comparator(order));
    return RowCursor.of(all);
  }

  private ItemCursor query(KeyRange range, Execution own) {
    own.tick();
    count(UsageTotals.Measure.REQUESTS, 1);
    return execution.snapshot().query(table, path.index(), range, path.isReverse(), options);
  }

  RowCursor read(KeyRange range, Execution own) {
    if (watch != null && !watch.allowsRequest()) {
      return RowCursors.EMPTY;
    }
    if (!path.isGet()) {
      return rows(query(range, own), own);
    }
    own.tick();
    count(UsageTotals.Measure.REQUESTS, 1);
    List<Value> key = KeyRanges.leading(range);
    Item item =
        path.isUnique()
            ? execution.snapshot().getByUniqueKey(table, path.index(), List.of(key), options).get(0)
            : execution.snapshot().get(table, key, options);
    @Nullable Object[] row = item == null ? null : row(item, own);
    count(UsageTotals.Measure.ROWS_OUT, row == null ? 0 : 1);
    return row == null ? RowCursors.EMPTY : RowCursors.one(row);
  }

  private @Nullable Object @Nullable [] row(Item item, Execution own) {
    if (remote) {
      requireStandardDates(item);
    }
    @Nullable Object[] row = builder.row(item, own);
    return row == null || isNew == null || isNew.test(item) ? row : null;
  }

  /**
   * On DynamoDB, another program may have written a date in a spelling that the plan did not
   * expect. The read then fails; the store has seen the same item, so the next execution chooses a
   * path that allows for it.
   */
  private void requireStandardDates(Item item) {
    for (Column date : path.trustedDates()) {
      if (item.get(date.name()) instanceof Value.S text && StoredDates.isNonstandard(item, date)) {
        throw new KeywayException(
            SqlState.CONFLICT,
            "Another program has written %s to column %s of %s, and this read was planned for Keyway's spelling of dates alone. Run the statement again."
                .formatted(SqlValues.brief(text.value()), date.name(), table.name()));
      }
    }
  }

  private RowCursor rows(ItemCursor stored, Execution own) {
    ItemCursor watched = watch == null ? stored : watch.entries(stored);
    ThroughLastTie tied =
        path.orderedKeys() > 0 && !path.givesOrder() ? new ThroughLastTie(watched) : null;
    ItemCursor entries = tied == null ? watched : tied;
    Predicate<Item> worthFetching =
        entry -> builder.admits(entry, own) && (watch == null || watch.allowsFetch());
    ItemCursor items =
        path.fetches() ? new FetchCursor(path, entries, worthFetching, options, own) : entries;
    JoinFilter.Probe narrowing = joinFilters.isEmpty() ? null : new JoinFilter.Probe(joinFilters);
    return new RowCursor() {
      private long given;

      @Override
      public @Nullable Object @Nullable [] next() {
        Item item;
        while (((double) given < wanted || tied != null)
            && (item = builder.keepsItems() ? items.next() : items.lend()) != null) {
          if (narrowing != null && !narrowing.passes(item)) {
            own.tick();
            continue;
          }
          @Nullable Object[] row = row(item, own);
          if (row != null) {
            if ((double) ++given == wanted && tied != null) {
              tied.endAfter(tiesWith(item, row, own));
            }
            return row;
          }
        }
        return null;
      }

      @Override
      public void close() {
        count(UsageTotals.Measure.ROWS_OUT, narrowing == null ? given : narrowing.withoutIt(given));
        given = 0;
        items.close();
      }
    };
  }

  private Predicate<Item> tiesWith(Item item, @Nullable Object[] row, Execution own) {
    PartTies parts = builder.ties();
    if (parts != null) {
      return parts.with(row, own);
    }
    EntryOrder order = new EntryOrder(requireNonNull(path.entryOrder()));
    @Nullable Object[] last = order.valuesOf(item);
    return entry -> order.compare(order.valuesOf(entry), last) == 0;
  }

  private void count(UsageTotals.Measure measure, long amount) {
    if (totals != null) {
      totals.add(measure, (double) amount);
    }
  }
}
