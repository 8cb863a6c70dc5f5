package io.keyway.planner.run.plan;

import static java.util.Objects.requireNonNull;

import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.store.Snapshot;
import io.keyway.engine.store.Transaction;
import io.keyway.planner.api.Control;
import io.keyway.planner.api.ResultColumn;
import io.keyway.planner.api.RowCursor;
import io.keyway.planner.run.explain.Explanation;
import io.keyway.planner.run.explain.PlanStep;
import io.keyway.planner.run.expression.Environment;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.expression.SlotAllocator;
import io.keyway.planner.run.operator.Operator;
import io.keyway.planner.run.operator.ReadOperator;
import io.keyway.planner.run.operator.WatchOperator;
import io.keyway.planner.run.usage.KnownRead;
import io.keyway.planner.run.usage.StatementOutline;
import io.keyway.planner.sql.bind.Binder;
import io.keyway.planner.sql.bind.Parameters;
import io.keyway.planner.sql.parse.NormalizedSql;
import io.keyway.planner.sql.parse.StatementShape;
import io.keyway.planner.sql.value.Casts;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query or a write, ready to run. It holds no state, so connections share it. */
public final class Plan {

  private final Operator source;
  private final @Nullable WritePlan write;
  private final List<ResultColumn> columns;
  private final Parameters parameters;
  private final List<@Nullable ColumnType> parameterTypes;
  private final BitSet pinned;
  private final @Nullable StatementOutline outline;
  private final List<ReadOperator> reads;

  private final boolean readsNothing;
  private final int slots;
  private final @Nullable BitSet workingSlots;
  private final long catalogVersion;
  private final long bytes;
  private final JoinSizes sizes;
  private final ScanGuard scans;

  Plan(
      Operator source,
      @Nullable WritePlan write,
      List<ResultColumn> columns,
      boolean readsNothing,
      Binder binder,
      String sql,
      SlotAllocator slots,
      long catalogVersion,
      JoinSizes sizes,
      ScanGuard scans,
      ReadGraphBuilder graph) {
    this.source = source;
    this.write = write;
    this.columns = columns;
    this.parameters = binder.parameters();
    this.parameterTypes = parameters.types();
    this.pinned = binder.pinned();
    this.outline =
        write == null && binder.uses().isEmpty()
            ? null
            : new StatementOutline(
                NormalizedSql.of(sql),
                write == null ? null : write.change().shape(),
                graph.graph());
    this.reads = graph.operators();

    this.readsNothing = readsNothing;
    this.slots = slots.count();
    this.workingSlots = slots.workingSlots();
    this.catalogVersion = catalogVersion;
    this.bytes = slots.bytes() + 6L * sql.length();
    this.sizes = sizes;
    this.scans = scans;
  }

  /** The result's columns; none for a write without RETURNING. */
  public List<ResultColumn> columns() {
    return columns;
  }

  public Parameters parameters() {
    return parameters;
  }

  /**
   * The literals, by their place in the text, that must be the same in a statement that shares the
   * plan.
   */
  public BitSet pinned() {
    return pinned;
  }

  /** About how much heap it takes. Views can make that far more than its text suggests. */
  public long bytes() {
    return bytes;
  }

  public boolean writes() {
    return write != null;
  }

  /** Whether it is a query FOR UPDATE. */
  public boolean watches() {
    return source instanceof WatchOperator;
  }

  /** Whether it reads no table, as an INSERT of VALUES does not. */
  public boolean readsNothing() {
    return readsNothing;
  }

  /** What it reads and writes; null if it touches no stored table. */
  public @Nullable StatementOutline outline() {
    return outline;
  }

  /** What an execution's values tell of each read in the {@link #outline}. */
  public List<KnownRead> knownReads(Execution execution) {
    return reads.stream().map(read -> read.known(execution)).toList();
  }

  /** Whether it is an UPDATE that adds to an item's numbers, and so need not read the item. */
  public boolean addsInPlace() {
    return write != null && write.increment() != null;
  }

  /** About how many rows it gives or writes. */
  public double estimate(Execution execution) {
    return source.estimate(execution);
  }

  /** Whether it is still the plan for this catalog, and for the tables' sizes. */
  public boolean suits(Catalog catalog) {
    return catalog.version() == catalogVersion && !sizes.hasDrifted();
  }

  /**
   * An execution with these values. Parameters beyond those given are unbound, which only EXPLAIN
   * allows.
   */
  public Execution bind(
      List<@Nullable Object> values,
      StatementShape shape,
      Environment environment,
      Snapshot snapshot,
      Control control) {
    Execution execution = new Execution(environment, snapshot, control, new Object[slots]);
    execution.allowThreads(workingSlots);
    int slot = 0;
    for (ColumnType type : parameterTypes) {
      Object value = slot < values.size() ? values.get(slot) : null;
      if (slot >= values.size()) {
        execution.unbind(slot);
      } else if (value != null) {
        Object checked = value instanceof Number ? Casts.number(value) : value;
        execution.set(slot, type == null ? checked : Casts.coerce(checked, type));
      }
      slot++;
    }
    for (StatementShape.Literal literal : shape.literals()) {
      execution.set(slot++, literal.value());
    }
    return execution;
  }

  /**
   * Lets an execution start, at this {@link System#nanoTime}: applies the setting {@code scans},
   * and has it recorded if it touches a stored table.
   */
  public void admit(Execution execution, long start) {
    scans.check(this, execution);
    execution
        .accounting()
        .recordIn(outline == null ? null : execution.workload().of(outline, start));
  }

  /** The caller releases the execution once it has closed the cursor. */
  public RowCursor open(Execution execution) {
    try {
      return source.open(execution);
    } catch (RuntimeException | Error e) {
      execution.release();
      throw e;
    }
  }

  /** Runs a write. It reads a snapshot, so it never meets its own changes. */
  public Written write(Transaction transaction, Execution execution) {
    try {
      return requireNonNull(write).run(source, transaction, execution);
    } finally {
      execution.release();
    }
  }

  /** EXPLAIN's rows. Under ANALYZE the plan runs first, and a write needs a transaction. */
  public List<@Nullable Object[]> explain(
      Explanation form, Execution execution, @Nullable Transaction transaction) {
    // Estimates are made before the run, so that they do not learn from it.
    PlanStep root = explain(execution);
    if (form.runs()) {
      long start = System.nanoTime();
      admit(execution, start);
      execution.accounting().startProfiling();
      long rows =
          writes() ? write(requireNonNull(transaction), execution).count() : count(execution);
      execution.accounting().ended(rows, start);
      // A read may have been given up for another, which the steps then show.
      root = explain(execution);
    }
    return form.rows(root, execution);
  }

  private long count(Execution execution) {
    try (RowCursor cursor = open(execution)) {
      long rows = 0;
      while (cursor.next() != null) {
        rows++;
      }
      return rows;
    } finally {
      execution.release();
    }
  }

  PlanStep explain(Execution execution) {
    return write == null ? source.explain(execution) : write.explain(source, execution);
  }
}
