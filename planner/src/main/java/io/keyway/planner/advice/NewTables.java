package io.keyway.planner.advice;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;

import io.keyway.engine.model.Constraint;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Projection;
import io.keyway.engine.model.Table;
import io.keyway.engine.store.UnindexedItems;
import io.keyway.planner.advice.data.TableData;
import io.keyway.planner.advice.model.PlannedRead;
import io.keyway.planner.advice.model.PlannedStatement;
import io.keyway.planner.advice.model.PlannedWrite;
import io.keyway.planner.advice.model.TableModel;
import io.keyway.planner.advice.model.WorkloadModel;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Tries what one table could gain only by being created again: another primary key, or LSIs. */
final class NewTables {
  private static final int TRIED_KEYS = 3;

  /** Moving the data is worth proposing only to save this share of what the table costs. */
  private static final double WORTH_SAYING = 0.1;

  /** It must also save this many times what would make a change of index worth while. */
  private static final double LEAST_GAINS = 20;

  /** A design in which the table is new, and whether the request lets it stand. */
  record Rebuild(
      Advice advice, Map<String, Table> design, IndexOptions options, boolean isApplied) {}

  private record Trial(Map<String, Table> design, IndexOptions options, double usd) {}

  private final WorkloadModel workload;
  private final Map<String, Table> design;
  private final boolean rateIsKnown;
  private final TableModel model;
  private final Table table;
  private final double usd;

  NewTables(WorkloadModel workload, Map<String, Table> design, String name, boolean rateIsKnown) {
    this.workload = workload;
    this.design = design;
    this.rateIsKnown = rateIsKnown;
    this.model = workload.table(name);
    this.table = Tables.in(design, model.name());
    this.usd = workload.usd(workload.bill(model.name(), design));
  }

  /** The cheapest new table; null if none is clearly cheaper. */
  @Nullable Rebuild best(boolean changesKeys) {
    List<Trial> trials = new ArrayList<>();
    if (workload.isRecorded()
        && workload.readsOf(table.name()).stream().anyMatch(PlannedRead::isStrong)) {
      trials.add(tryOut(model.today()));
    }
    // An LSI keeps what the key means, so another key must clearly beat that too.
    double bar = trials.stream().mapToDouble(Trial::usd).min().orElse(usd);
    keys().stream()
        .map(key -> tryOut(keyedBy(key)))
        .filter(trial -> trial.usd() < (1 - WORTH_SAYING) * bar)
        .forEach(trials::add);
    Trial best = trials.stream().min(comparingDouble(Trial::usd)).orElse(null);
    if (best == null
        || usd - best.usd()
            <= Math.max(WORTH_SAYING * usd, LEAST_GAINS * IndexOptions.leastGain(workload))) {
      return null;
    }
    Table made = Tables.in(best.design(), table.name());
    boolean rekeyed = !made.primary().equals(table.primary());
    String saving =
        "%s, against %s with the best GSIs"
            .formatted(Phrases.monthly(best.usd()), Phrases.monthly(usd));
    String reason =
        rekeyed
            ? "With the primary key (%s), the table and its statements cost %s. %s That takes a new table%s."
                .formatted(
                    Phrases.columns(made.primary().key()),
                    saving,
                    uniqueness(made.primary().key()),
                    changesKeys ? ", which the design has" : ", and is not in the design")
            : "Strong reads cannot use a GSI. With LSIs, the table and its statements cost %s. An LSI needs a new table, and limits each partition key to 10 GB. That table comes with all its indexes, in place of the other changes to it."
                .formatted(saving);
    Advice advice =
        Advice.optional(
                rekeyed ? Advice.Kind.PRIMARY_KEY : Advice.Kind.LOCAL_INDEX,
                table,
                reason,
                rekeyed && changesKeys ? null : Tables.ddl(made),
                null)
            .changing(
                workload.bill(table.name(), design), workload.bill(table.name(), best.design()));
    return new Rebuild(advice, best.design(), best.options(), rekeyed && changesKeys);
  }

  private Trial tryOut(Table start) {
    IndexOptions own = new IndexOptions(workload, start, true, rateIsKnown);
    Map<String, Table> best = IndexSearch.best(workload, design, List.of(own));
    return new Trial(best, own, workload.usd(workload.bill(table.name(), best)));
  }

  /** Keys made from those of the costly GSIs, and from what the costly scans give. */
  private List<List<String>> keys() {
    if (table.indexes().stream().anyMatch(index -> workload.isHeld(table.name(), index))) {
      return List.of();
    }
    Map<List<String>, Double> wanted = new LinkedHashMap<>();
    for (PlannedStatement statement : workload.statementsOn(table.name())) {
      for (PlannedStatement.Step step : workload.steps(statement, design)) {
        if (!step.table().equals(table.name())
            || (step.path().isTable() && step.path().isKeyed())) {
          continue;
        }
        Index index = step.path().index();
        double gain =
            workload.usd(statement.calls() * step.units(), 0)
                + (step.path().isTable() ? 0 : workload.usd(workload.upkeep(table, index)));
        ReadColumns given = ReadColumns.of(step.read().read());
        List<String> start =
            step.path().isKeyed()
                ? index.key()
                : Stream.of(given.equal(), given.ranged(), given.order())
                    .flatMap(Collection::stream)
                    .distinct()
                    .toList();
        if (gain > WORTH_SAYING * usd && (step.path().isKeyed() || !given.equal().isEmpty())) {
          startingWith(start).forEach(key -> wanted.merge(key, gain, Double::sum));
        }
      }
    }
    return wanted.keySet().stream()
        .filter(key -> couldGain(key, wanted.getOrDefault(key, 0.0)))
        .sorted(comparingDouble(key -> -wanted.getOrDefault(key, 0.0)))
        .limit(TRIED_KEYS)
        .toList();
  }

  /**
   * A quick test that spares most searches. If the table's own key is read and the new one would
   * not serve those reads, they need an index in turn, or scan. Either must cost less than is at
   * stake.
   */
  private boolean couldGain(List<String> key, double usdAtStake) {
    Table rekeyed = Tables.withIndexes(keyedBy(key), List.of());
    Map<String, Table> without = Tables.with(design, rekeyed);
    double scans = 0;
    for (PlannedStatement statement : workload.readers(table.name(), table.primary(), design)) {
      scans += workload.readUnits(statement, without) - workload.readUnits(statement, design);
    }
    Index primary = table.primary();
    Index old =
        Index.define(
            "",
            Index.Kind.GSI,
            primary.partitionKey(),
            primary.sortKey(),
            Projection.KEYS_ONLY,
            null);
    double lost = Math.min(workload.usd(scans, 0), workload.usd(workload.upkeep(rekeyed, old)));
    return usdAtStake - lost > WORTH_SAYING * usd;
  }

  /** The primary keys that start as an index's key does, and tell every item apart. */
  private Stream<List<String>> startingWith(List<String> start) {
    List<String> old = table.primary().key();
    return Stream.of(
            Stream.concat(Stream.of(start.get(0)), old.stream()).distinct().toList(),
            start.stream().limit(2).toList())
        .filter(key -> key.size() <= 2 && !key.equals(old))
        .filter(key -> model.data().alike(Set.copyOf(key)) < 1.001 && isAlwaysSet(key))
        .filter(key -> spreads(key.get(0)))
        .filter(key -> key.stream().noneMatch(name -> requireNonNull(table.column(name)).hidden()))
        .distinct();
  }

  /** Whether a partition key has more than a few values, or no fewer than today's has. */
  private boolean spreads(String column) {
    double values = model.data().distinct(column);
    return values > TableData.FEW_VALUES
        || values >= model.data().distinct(table.primary().partitionKey().get(0));
  }

  /** Whether every item has these columns, and no statement changes them. */
  private boolean isAlwaysSet(List<String> key) {
    List<String> added = key.stream().filter(name -> !table.primary().isKey(name)).toList();
    List<UnindexedItems> lacking = model.data().unindexedItems(key);
    return model.data().presence(Set.copyOf(key)) == 1
        && (lacking == null || lacking.isEmpty())
        && workload.statementsOn(table.name()).stream()
            .map(PlannedStatement::write)
            .filter(write -> write != null && write.shape().table().equals(table.name()))
            .map(PlannedWrite::shape)
            .noneMatch(
                write ->
                    switch (write.kind()) {
                      case UPDATE, UPSERT -> !Collections.disjoint(write.columns(), added);
                      case INSERT -> !write.columns().containsAll(added);
                      case DELETE -> false;
                    });
  }

  private Table keyedBy(List<String> key) {
    Index primary =
        Index.define(
            table.name(),
            Index.Kind.TABLE,
            key.subList(0, 1),
            Util.skip(key),
            Projection.ALL,
            table.primary().throughput());
    return new Table(
        table.columns().stream()
            .filter(column -> !column.hidden())
            .map(c -> key.contains(c.name()) ? c.notNull() : c)
            .toList(),
        primary,
        model.today().indexes().stream().filter(index -> index.kind() == Index.Kind.GSI).toList(),
        table.ttl(),
        table
            .details()
            .withConstraints(
                table.details().constraints().stream()
                    .filter(c -> !(c instanceof Constraint.PrimaryKey))
                    .toList()));
  }

  private String uniqueness(List<String> key) {
    List<String> old = table.primary().key();
    if (Set.copyOf(key).equals(Set.copyOf(old))) {
      return "It has the same columns, so the same rows are unique.";
    }
    boolean generated = requireNonNull(table.column(old.get(0))).hidden();
    return (key.containsAll(old) ? "" : "No two rows could then have the same values in it. ")
        + (generated
            ? "The generated key would go."
            : "The table would no longer keep (%s) unique.".formatted(Phrases.columns(old)));
  }
}
