package io.keyway.planner.run.expression;

import static java.util.Objects.requireNonNull;

import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Hands out a plan's slots: the numbered places in an {@link Execution} where parameters and
 * operators' working state are kept. It also tracks which outer columns each subquery reads.
 */
public final class SlotAllocator {
  /** A column of an enclosing query's current row. */
  record Outer(CorrelationId variable, int field) {}

  private final Map<Object, Integer> named = new HashMap<>();
  private final Set<Outer> free = new LinkedHashSet<>();
  private final BitSet working = new BitSet();
  private int slots;
  private boolean oneThread;
  private int outerReads;
  private long bytes;

  /** The first slots are taken by parameters and literals. */
  public SlotAllocator(int taken) {
    this.slots = taken;
  }

  public int count() {
    return slots;
  }

  /** A slot for working state, which each thread of an execution has to itself. */
  public int newSlot() {
    working.set(slots);
    return slots++;
  }

  /** A slot whose value never changes once it is set, so that other threads may inherit it. */
  int newInheritedSlot() {
    return slots++;
  }

  /** Notes that the plan has a part, such as RAND, that only the statement's own thread may run. */
  public void requireOneThread() {
    oneThread = true;
  }

  /** The slots of working state; null if the plan needs one thread. */
  public @Nullable BitSet workingSlots() {
    return oneThread ? null : working;
  }

  /** The slot for a correlation variable, or for anything else that two operators share. */
  public int slotOf(Object name) {
    return named.computeIfAbsent(name, key -> newInheritedSlot());
  }

  Expression read(Outer column) {
    free.add(column);
    noteOuterRead();
    int slot = slotOf(column.variable());
    return (row, execution) -> ((Object[]) requireNonNull(execution.get(slot)))[column.field()];
  }

  /** Declares that something sets this variable, and returns the fields read through it. */
  public ImmutableBitSet bind(CorrelationId variable) {
    ImmutableBitSet.Builder fields = ImmutableBitSet.builder();
    free.stream().filter(c -> variable.equals(c.variable())).forEach(c -> fields.set(c.field()));
    free.removeIf(column -> variable.equals(column.variable()));
    return fields.build();
  }

  /** Counts heap that the plan will keep. */
  public void weigh(long more) {
    bytes += more;
  }

  public long bytes() {
    return bytes;
  }

  /** How often an outer row has been read so far. A part that leaves it unchanged reads none. */
  public int outerReads() {
    return outerReads;
  }

  /** Counts a read of state that an enclosing operator changes between openings. */
  public void noteOuterRead() {
    outerReads++;
  }

  /** Compiles something, and adds the outer columns that it reads to {@code reads}. */
  <T> T watching(Set<Outer> reads, Supplier<T> compile) {
    Set<Outer> before = new LinkedHashSet<>(free);
    free.clear();
    T compiled = compile.get();
    reads.addAll(free);
    free.addAll(before);
    return compiled;
  }
}
