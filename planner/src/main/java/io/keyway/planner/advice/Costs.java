package io.keyway.planner.advice;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Doubles;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.Throughput;
import io.keyway.engine.store.IndexStatus;
import io.keyway.engine.store.Store;
import io.keyway.engine.store.Usage;
import io.keyway.planner.advice.data.Assumptions;
import io.keyway.planner.advice.model.Prices;
import io.keyway.planner.api.Setting;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.usage.UsageTotals;
import io.keyway.planner.sql.parse.Identifiers;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** What tables and indexes cost in a month, if the recorded workload goes on at its rate. */
public final class Costs {
  /** Provisioned capacity is sized to be this busy, which is auto scaling's default target. */
  private static final double UTILISATION = 0.7;

  /** A rate seen for less than this says too little about a month to change the billing on. */
  private static final Duration TELLING = Duration.ofHours(1);

  private static final double WORTH_SAYING = 0.8;
  private static final double LEAST_USD = 1;

  /** Dollars a month, and the units a second behind them. */
  public record Cost(
      double storage, double onDemand, double provisioned, double reads, double writes) {}

  private final Store store;
  private final Prices prices;
  private final boolean rateIsKnown;

  /** What one unit of the recorded workload amounts to in a second. */
  private final double perSecond;

  public Costs(Execution execution) {
    this.store = execution.store();
    this.prices = new Prices(execution.settings());
    Double rate = Doubles.tryParse(execution.settings().get(Setting.STATEMENTS_PER_SECOND));
    double calls =
        execution.workload().all().stream()
            .mapToDouble(use -> use.totals().get(UsageTotals.Measure.CALLS))
            .sum();
    Duration observed = store.observed();
    this.perSecond =
        rate == null
            ? 1000.0 / (double) Math.max(1000, observed.toMillis())
            : calls == 0 ? 0 : rate / calls;
    this.rateIsKnown = calls > 0 && (rate != null || observed.compareTo(TELLING) >= 0);
  }

  /** How much of the recorded workload one second's traffic amounts to. */
  double periodsPerSecond() {
    return perSecond;
  }

  /** Whether the rate was stated, or seen for long enough to go by. */
  boolean rateIsKnown() {
    return rateIsKnown;
  }

  String rateAssumption() {
    return "The recorded statements go on in the same mix, less loads and EXPLAIN ANALYZE. "
        + (rateIsKnown
            ? "Their rate is the one stated or seen."
            : "Their rate is that of the short time seen so far, so it moves from one figure to the next. State one with statements_per_second.");
  }

  /** An LSI uses its table's capacity, so its provisioned cost is part of the table's. */
  public Cost of(Table table, Index index) {
    IndexStatus status = store.status(table, index);
    Usage usage = store.usage(table, index);
    double reads = usage.readUnits() * perSecond;
    double writes = usage.writeUnits() * perSecond;
    double provisioned =
        index.kind() == Index.Kind.LSI ? 0 : prices.provisioned(capacity(table, index));
    return new Cost(
        prices.storage(status.items(), status.bytes()),
        prices.onDemand(reads, writes),
        provisioned,
        reads,
        writes);
  }

  /** The units charged to a table's or a GSI's budget: a table's include its LSIs'. */
  public static double budgeted(
      Store store, Table table, Index index, ToDoubleFunction<Usage> units) {
    return table.allIndexes().stream()
        .filter(
            other ->
                other.equals(index)
                    || (index.kind() == Index.Kind.TABLE && other.kind() == Index.Kind.LSI))
        .mapToDouble(other -> units.applyAsDouble(store.usage(table, other)))
        .sum();
  }

  Optional<Advice> billingAdvice(Table table) {
    List<Cost> costs = table.allIndexes().stream().map(index -> of(table, index)).toList();
    double onDemand = costs.stream().mapToDouble(Cost::onDemand).sum();
    double provisioned = costs.stream().mapToDouble(Cost::provisioned).sum();
    boolean isOnDemand = table.primary().throughput() == null;
    if (!rateIsKnown
        || Math.abs(onDemand - provisioned) < LEAST_USD
        || (isOnDemand
            ? provisioned >= WORTH_SAYING * onDemand
            : onDemand >= WORTH_SAYING * provisioned)) {
      return Optional.empty();
    }
    String reason =
        "At this rate a month costs $%s on demand and $%s provisioned."
            .formatted(Assumptions.figure(onDemand), Assumptions.figure(provisioned));
    String options = "billing = 'on_demand'";
    if (isOnDemand) {
      options = options(capacity(table, table.primary()));
      reason +=
          " That assumes an even load."
              + table.indexes().stream()
                  .filter(index -> index.kind() == Index.Kind.GSI)
                  .map(
                      index ->
                          " Then give %s %s."
                              .formatted(index.name(), options(capacity(table, index))))
                  .collect(joining());
    }
    String ddl = "ALTER TABLE %s SET (%s)".formatted(Identifiers.sql(table.name()), options);
    return Optional.of(Advice.about(Advice.Kind.BILLING, table, table.primary(), reason, ddl));
  }

  /** What is declared, or what the rate needs if that is more. */
  private Throughput capacity(Table table, Index index) {
    Throughput declared = requireNonNullElse(index.throughput(), new Throughput(1, 1));
    return new Throughput(
        Math.max(declared.readUnits(), needed(budgeted(store, table, index, Usage::readUnits))),
        Math.max(declared.writeUnits(), needed(budgeted(store, table, index, Usage::writeUnits))));
  }

  private long needed(double units) {
    return (long) Math.ceil(units * perSecond / UTILISATION);
  }

  private static String options(Throughput capacity) {
    return "read_capacity = %s, write_capacity = %s"
        .formatted(capacity.readUnits(), capacity.writeUnits());
  }
}
