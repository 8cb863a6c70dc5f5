package io.keyway.planner.run.operator;

import com.google.common.collect.Lists;
import io.keyway.planner.api.RowCursor;
import io.keyway.planner.rules.index.Choice;
import io.keyway.planner.run.explain.PlanStep;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.expression.Expression;
import io.keyway.planner.run.expression.SlotAllocator;
import io.keyway.planner.run.expression.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Joins two inputs: by looking the inner rows up by key where that is cheaper, otherwise by
 * hashing.
 */
public final class JoinOperator extends Operator {
  public static final int MAX_BATCH = 100;

  /** Up to this many rows look up a small table by key, as they would a full one. */
  private static final double FEW_ROWS = 1000;

  private static final double CLEARLY_CHEAPER = 2;

  /** About how many read units of lookups are worth handing to another thread. */
  private static final double UNITS_PER_PART = 100;

  /** With fewer parts than this, the outer rows are divided again for their lookups. */
  private static final int ENOUGH_PARTS = 8;

  /**
   * One input.
   *
   * @param offset where its cells start in the joined row
   * @param keys what must equal the other side's keys, computed from its own row
   * @param nullSafe the keys for which NULL equals NULL
   * @param invariant whether it gives the same rows each time that an execution opens it
   */
  public record Side(
      Operator rows,
      int offset,
      CompiledExpressions keys,
      ImmutableBitSet nullSafe,
      boolean invariant) {
    /** A row's key; null if a part of it is NULL, and so equals nothing. */
    @Nullable Object key(@Nullable Object[] row, Execution execution) {
      List<Expression> expressions = keys.expressions();
      Object[] parts = new Object[expressions.size()];
      for (int i = 0; i < parts.length; i++) {
        Object cell = expressions.get(i).eval(row, execution);
        if (cell == null && !nullSafe.get(i)) {
          return null;
        }
        parts[i] = RowKey.part(cell);
      }
      return parts.length == 1 ? parts[0] : new RowKey(parts);
    }
  }

  /** An input, and the read at its foot. */
  public record Keyed(Operator rows, ReadOperator read) {}

  /**
   * The inner input again, as it is read for a batch of key values.
   *
   * @param keys which of the join's keys make up each tuple
   * @param whole the read that it saves
   */
  public record Lookup(Keyed input, List<Integer> keys, ReadOperator whole) {
    Operator rows() {
      return input.rows();
    }

    ReadOperator read() {
      return input.read();
    }
  }

  private record Kept(Optional<JoinTable> table) {}

  private final JoinRelType type;
  private final Side outer;
  private final Side inner;
  private final @Nullable Lookup lookup;
  private final CompiledExpressions others;
  private final CompiledExpressions shown;
  private final double matchingShare;
  private final HashJoin holdingOuter;
  private final HashJoin holdingInner;
  private final int estimateSlot;
  private final int openedSlot;
  private final int switchedSlot;

  /**
   * A join of type INNER, LEFT, FULL or SEMI.
   *
   * @param others the conditions on the joined row that the keys do not cover
   * @param shown every condition
   * @param matchingShare the share of all pairs of rows that match; NaN if it is not known
   */
  public JoinOperator(
      JoinRelType type,
      Side outer,
      Side inner,
      @Nullable Lookup lookup,
      CompiledExpressions others,
      CompiledExpressions shown,
      int width,
      double matchingShare,
      SlotAllocator slots) {
    this.type = type;
    this.outer = outer;
    this.inner = inner;
    this.lookup = lookup;
    this.others = others;
    this.shown = shown;
    this.matchingShare = matchingShare;
    this.holdingOuter = new HashJoin(type, outer, inner, others, width, true);
    this.holdingInner = new HashJoin(type, outer, inner, others, width, false);
    this.openedSlot = slots.newSlot();
    this.switchedSlot = slots.newSlot();
    this.estimateSlot = slots.newSlot();
  }

  @Override
  public double estimate(Execution execution) {
    if (execution.get(estimateSlot) instanceof Double known) {
      return known;
    }
    double left = outer.rows().estimate(execution);
    double rows;
    if (Double.isNaN(matchingShare)) {
      Lookup keyed = cheaperLookup(execution);
      double right = (keyed == null ? inner.rows() : keyed.rows()).estimate(execution);
      rows = keyed != null || outer.keys().isEmpty() ? left * right : Math.max(left, right);
    } else {
      rows = left * inner.rows().estimate(execution) * matchingShare;
    }
    rows =
        type == JoinRelType.SEMI ? left : type == JoinRelType.INNER ? rows : Math.max(left, rows);
    execution.set(estimateSlot, Math.min(rows, (double) Long.MAX_VALUE));
    return Math.min(rows, (double) Long.MAX_VALUE);
  }

  private @Nullable Lookup cheaperLookup(Execution execution) {
    if (lookup == null || lookup.read().choice(execution).isRefused()) {
      return null;
    }
    Choice atOnce = lookup.whole().choice(execution);
    double rows = outer.rows().estimate(execution);
    boolean cheaper =
        ((atOnce.isScan() || atOnce.readsWholeView())
                && lookup.whole().isSmall(execution)
                && (rows <= FEW_ROWS
                    || Double.isNaN(matchingShare)
                    || !execution.settings().allowsScans()))
            || rows * lookup.read().choice(execution).units() < atOnce.units();
    return cheaper ? lookup : null;
  }

  @Override
  RowCursor rows(Execution execution) {
    Lookup keyed = cheaperLookup(execution);
    if (keyed != null) {
      return lookUp(keyed, execution);
    }
    // In a subquery or a recursive query, a side that never changes is hashed once.
    HashJoin keeping = holdingInner.canKeepTable() ? holdingInner : holdingOuter;
    if (keeping.canKeepTable() && execution.get(openedSlot) != null) {
      Optional<JoinTable> table =
          execution.share(keeping, Kept.class, own -> new Kept(keeping.table(own))).table();
      if (table.isPresent()) {
        return keeping.pair(table.get(), keeping.openStreamed(null, execution), execution);
      }
    }
    execution.set(openedSlot, true);
    boolean holdOuter = outer.rows().estimate(execution) * 2 < inner.rows().estimate(execution);
    return holdOuter
        ? holdingOuter.open(table -> openInner(table, execution), execution)
        : holdingInner.open(execution);
  }

  /**
   * If the outer rows prove far fewer than was estimated, their partners are looked up after all.
   */
  private RowCursor openInner(@Nullable JoinTable table, Execution execution) {
    if (table == null
        || lookup == null
        || Double.isNaN(matchingShare)
        || CLEARLY_CHEAPER * table.all().size() * lookup.read().choice(execution).units()
            >= lookup.whole().choice(execution).units()) {
      return holdingOuter.openStreamed(table, execution);
    }
    execution.set(switchedSlot, true);
    return openFor(Lists.transform(table.all(), entry -> entry.row), lookup, execution);
  }

  private RowCursor lookUp(Lookup keyed, Execution execution) {
    RowCursor rows = outer.rows().open(execution);
    double units = keyed.read().choice(execution).units();
    double parts = outer.rows().estimate(execution) * units / UNITS_PER_PART;
    if (parts < 2 || !execution.allowsThreads() || ParallelCursor.hasParts(rows, ENOUGH_PARTS)) {
      return ParallelCursor.staged(
          rows,
          execution,
          (part, own) -> {
            Batches batches = new Batches(part, MAX_BATCH);
            return RowCursors.concat(
                () -> {
                  List<@Nullable Object[]> batch = batches.next();
                  return batch.isEmpty() ? null : lookUp(batch, keyed, own);
                },
                part);
          });
    }
    Batches batches =
        new Batches(rows, (int) Math.max(1, Math.min(MAX_BATCH, UNITS_PER_PART / units)));
    return new ParallelCursor(
        new ParallelCursor.Parts() {
          @Override
          public ParallelCursor.@Nullable Part next() {
            List<@Nullable Object[]> batch = batches.next();
            return batch.isEmpty() ? null : own -> lookUp(batch, keyed, own);
          }

          @Override
          public void close() {
            rows.close();
          }
        },
        parts,
        true,
        execution);
  }

  private RowCursor lookUp(List<@Nullable Object[]> batch, Lookup keyed, Execution execution) {
    return holdingOuter.pair(
        holdingOuter.table(batch, execution), openFor(batch, keyed, execution), execution);
  }

  /** The inner rows that have the keys of these outer ones. */
  private RowCursor openFor(List<@Nullable Object[]> batch, Lookup keyed, Execution execution) {
    List<@Nullable Object[]> tuples = new ArrayList<>(batch.size());
    for (@Nullable Object[] row : batch) {
      @Nullable Object[] tuple = new Object[keyed.keys().size()];
      for (int i = 0; i < tuple.length; i++) {
        tuple[i] = outer.keys().expressions().get(keyed.keys().get(i)).eval(row, execution);
      }
      tuples.add(tuple);
    }
    keyed.read().supply(tuples, execution);
    return keyed.rows().open(execution);
  }

  /** Batches start at one row and double, so that a LIMIT above wastes little. */
  private static final class Batches {
    private final RowCursor rows;
    private final int largest;
    private int size = 1;

    Batches(RowCursor rows, int largest) {
      this.rows = rows;
      this.largest = largest;
    }

    /** Empty at the end. */
    List<@Nullable Object[]> next() {
      List<@Nullable Object[]> batch = new ArrayList<>();
      @Nullable Object[] row;
      while (batch.size() < size && (row = rows.next()) != null) {
        batch.add(row);
      }
      size = Math.min(largest, 2 * size);
      return batch;
    }
  }

  @Override
  public PlanStep explain(Execution execution) {
    Lookup keyed = execution.get(switchedSlot) == null ? cheaperLookup(execution) : lookup;
    String method = outer.keys().isEmpty() ? "Nested loop join" : "Hash join";
    if (keyed != null) {
      method = "Lookup join";
      SqlText text = outer.keys().text(execution);
      List<String> names =
          Lists.transform(
              keyed.keys(), key -> text.list(outer.keys().nodes().subList(key, key + 1)));
      keyed.read().expect(Math.max(1, outer.rows().estimate(execution)), names, execution);
    }
    String kind =
        type == JoinRelType.INNER
            ? ""
            : type == JoinRelType.SEMI ? " for IN" : ", " + type.lowerName + " outer";
    List<PlanStep> inputs =
        List.of(
            outer.rows().explain(execution),
            (keyed == null ? inner.rows() : keyed.rows()).explain(execution));
    return PlanStep.of(this, method + kind, inputs)
        .withFilter(shown.condition(execution))
        .withInputs(others.subquerySteps(execution));
  }
}
