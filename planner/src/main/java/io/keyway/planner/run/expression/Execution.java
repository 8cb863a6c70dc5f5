package io.keyway.planner.run.expression;

import com.google.common.reflect.Reflection;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.Sequence;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.store.Capability;
import io.keyway.engine.store.Snapshot;
import io.keyway.engine.store.Store;
import io.keyway.engine.store.Transaction;
import io.keyway.planner.api.Control;
import io.keyway.planner.api.Settings;
import io.keyway.planner.run.spill.SpillFile;
import io.keyway.planner.run.usage.Accounting;
import io.keyway.planner.run.usage.Workload;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One run of a plan. Plans are shared between threads, so all that changes during a run is here:
 * the parameters, each operator's working state, and the snapshot that it reads.
 */
public final class Execution {
  /** The value of a parameter that an EXPLAIN was not given. */
  public static final Object UNBOUND = new Object();

  private static final int CHECK_EVERY = 63;

  private final Environment environment;
  private final Snapshot snapshot;
  private final Control control;
  private final Accounting accounting;
  private final @Nullable Object[] slots;
  private @Nullable IdentityHashMap<Object, MemoryReservation> reservations;
  private @Nullable Set<Object> sighted;
  private @Nullable Instant now;
  private @Nullable Transaction watcher;

  /** Gives a stand-in for a value that is not known, by its label. Null in a real run. */
  private @Nullable UnaryOperator<String> sketch;

  private @Nullable SpillFile spill;
  private @Nullable BitSet workingSlots;

  /** The execution that this one was forked from. */
  private @Nullable Execution parent;

  private @Nullable SharedResults shared;
  private volatile boolean abandoned;
  private boolean unbound;
  private int ticks;

  /** The slots hold the parameters, then the lifted literals, then the plan's working state. */
  public Execution(
      Environment environment, Snapshot snapshot, Control control, @Nullable Object[] slots) {
    this(
        environment,
        snapshot,
        control,
        slots,
        new Accounting(environment.settings(), control.spending()));
  }

  private Execution(
      Environment environment,
      Snapshot snapshot,
      Control control,
      @Nullable Object[] slots,
      Accounting accounting) {
    this.environment = environment;
    this.snapshot = snapshot;
    this.control = control;
    this.accounting = accounting;
    this.slots = slots;
  }

  /** Lets other threads run its operators, each with these slots to itself. Null forbids that. */
  public void allowThreads(@Nullable BitSet working) {
    workingSlots = working;
  }

  /**
   * Whether forks may run whole operators, and not only scans. EXPLAIN ANALYZE times each step on
   * one thread, and across a network the wait is for replies.
   */
  public boolean allowsThreads() {
    return workingSlots != null && !accounting.isProfiling() && !store().has(Capability.PUSH_DOWN);
  }

  /** A copy for another thread, with working state of its own. It is to be released. */
  public Execution fork() {
    Execution fork = new Execution(environment, snapshot, control, slots.clone(), accounting);
    fork.now = instant();
    fork.sighted = sighted();
    fork.shared = shared();
    fork.parent = this;
    fork.workingSlots = workingSlots;
    if (workingSlots != null) {
      workingSlots.stream().forEach(slot -> fork.slots[slot] = null);
    }
    return fork;
  }

  /** Makes a fork whose rows are no longer wanted fail soon. Any thread may call it. */
  public void abandon() {
    abandoned = true;
  }

  /**
   * A step's result that depends on no outer row. Whichever thread first asks works it out, and all
   * may then read it.
   */
  public <T> T share(Object step, Class<T> type, Function<Execution, T> work) {
    return type.cast(shared().of(step, this, work));
  }

  private SharedResults shared() {
    if (shared == null) {
      shared = new SharedResults();
    }
    return shared;
  }

  boolean isFork() {
    return parent != null;
  }

  /** Where its steps put the rows that do not fit in memory. */
  public SpillFile spill() {
    if (spill == null) {
      spill = new SpillFile();
    }
    return spill;
  }

  /** A copy with another snapshot, in which each unbound parameter has a stand-in. */
  public Execution withStandIns(
      Snapshot other, IntFunction<UnsetParameter> standIn, UnaryOperator<String> unknown) {
    @Nullable Object[] own = slots.clone();
    Arrays.setAll(own, slot -> slots[slot] == UNBOUND ? standIn.apply(slot) : slots[slot]);
    Execution copy = new Execution(environment, other, control, own);
    copy.now = instant();
    copy.sketch = unknown;
    return copy;
  }

  /** A snapshot that refuses every call, for an execution that must read no table. */
  public static Snapshot noSnapshot() {
    return Reflection.newProxy(
        Snapshot.class,
        (snapshot, method, arguments) -> {
          throw new KeywayException(SqlState.NOT_SUPPORTED, "No table is read here.");
        });
  }

  public Snapshot snapshot() {
    return snapshot;
  }

  public Store store() {
    return environment.store();
  }

  public Environment environment() {
    return environment;
  }

  public Workload workload() {
    return environment.workload();
  }

  public Accounting accounting() {
    return accounting;
  }

  public Settings settings() {
    return environment.settings();
  }

  public Control control() {
    return control;
  }

  public @Nullable Object get(int slot) {
    return slots[slot];
  }

  public void set(int slot, @Nullable Object value) {
    slots[slot] = value;
  }

  public void unbind(int slot) {
    slots[slot] = UNBOUND;
    unbound = true;
  }

  /** Whether every parameter has a value, so that expressions can be evaluated. */
  public boolean isBound() {
    return !unbound;
  }

  /** The transaction that is to watch the rows of a query FOR UPDATE; null outside one. */
  public @Nullable Transaction watcher() {
    return watcher;
  }

  public void watchIn(Transaction transaction) {
    watcher = transaction;
  }

  /**
   * The next value of a sequence. An execution with stand-ins gets one of those, and draws nothing.
   */
  Object draw(Sequence sequence) {
    if (sketch != null) {
      return sketch.apply("next value of " + sequence.name());
    }
    if (settings().readOnly()) {
      throw new KeywayException(
          SqlState.READ_ONLY,
          "The connection is read-only, so it cannot draw from sequence %s. Connect without read_only=true."
              .formatted(sequence.name()));
    }
    return store().sequences().next(sequence);
  }

  /** The local time, the same throughout the statement. */
  LocalDateTime now() {
    return LocalDateTime.ofInstant(instant(), environment.clock().getZone());
  }

  Instant instant() {
    if (now == null) {
      now = environment.clock().instant();
    }
    return now;
  }

  /**
   * Notes something that is to be reported once, on whichever thread meets it. Gives its place
   * among those noted, from 1; or 0 if it is not new, or {@code most} have been noted.
   */
  public int sight(Object thing, int most) {
    Set<Object> all = sighted();
    synchronized (all) {
      return all.size() < most && all.add(thing) ? all.size() : 0;
    }
  }

  private Set<Object> sighted() {
    if (sighted == null) {
      sighted = new HashSet<>();
    }
    return sighted;
  }

  /** Called for each row of work, so that a cancel or a timeout is noticed soon. */
  public void tick() {
    if ((++ticks & CHECK_EVERY) == 0 || control.isCancelled()) {
      control.check();
      for (Execution each = this; each != null; each = each.parent) {
        if (each.abandoned) {
          throw new KeywayException(SqlState.CANCELLED, "The rows are no longer wanted.");
        }
      }
    }
  }

  /**
   * An empty reservation for the rows that a step keeps in memory. It replaces the step's earlier
   * one.
   */
  public MemoryReservation hold(Object step) {
    if (reservations == null) {
      reservations = new IdentityHashMap<>(2);
    }
    MemoryReservation reservation =
        reservations.computeIfAbsent(step, key -> new MemoryReservation());
    reservation.clear();
    return reservation;
  }

  /** Gives back the memory and the file that its steps held. To be called however it ends. */
  public void release() {
    if (reservations != null) {
      reservations.values().forEach(MemoryReservation::clear);
    }
    if (spill != null) {
      spill.close();
    }
    if (shared != null && parent == null) {
      shared.release();
    }
  }
}
