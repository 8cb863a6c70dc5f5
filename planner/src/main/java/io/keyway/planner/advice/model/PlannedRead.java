package io.keyway.planner.advice.model;

import io.keyway.engine.model.Capacity;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Table;
import io.keyway.planner.api.Settings;
import io.keyway.planner.rules.index.Choice;
import io.keyway.planner.rules.index.Condition;
import io.keyway.planner.rules.index.IndexChooser;
import io.keyway.planner.rules.index.ReadRequest;
import io.keyway.planner.run.usage.ReadShape;
import io.keyway.planner.run.usage.ReadSite;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.util.Util;

/** One read of a statement, for which index choice can be asked under any design. */
public final class PlannedRead {
  private final TableModel table;
  private final ReadShape shape;
  private final ReadSite.Strength strength;
  private final Settings settings;
  private final ReadEstimate estimate;
  private final IdentityHashMap<Table, Choice> choices = new IdentityHashMap<>();
  private final Map<List<Index>, Choice> keyedChoices = new HashMap<>();
  private final Set<String> compared = new HashSet<>();
  private final List<List<PlannedRead>> unions = new ArrayList<>();

  PlannedRead(TableModel table, ReadShape shape, ReadSite.Strength strength) {
    this(table, shape, strength, new ReadEstimate(table.data()));
    for (List<ReadRequest> sides : shape.toRequest(table.today()).unions()) {
      unions.add(
          sides.stream()
              .map(side -> new PlannedRead(table, shape.forSide(side), strength, estimate))
              .toList());
    }
  }

  private PlannedRead(
      TableModel table, ReadShape shape, ReadSite.Strength strength, ReadEstimate estimate) {
    this.table = table;
    this.shape = shape;
    this.strength = strength;
    this.settings = strength.settings();
    this.estimate = estimate;
    shape.conditions().forEach(condition -> compared.addAll(condition.columns()));
    shape.joinKeys().forEach(condition -> compared.addAll(condition.columns()));
  }

  public TableModel table() {
    return table;
  }

  public ReadShape shape() {
    return shape;
  }

  public ReadEstimate estimate() {
    return estimate;
  }

  /** Whether it must be strongly consistent, and so cannot use a GSI. */
  public boolean isStrong() {
    return strength == ReadSite.Strength.EVERYWHERE;
  }

  /** The rows that one call gives; for a lookup, those for one value. */
  public double rows() {
    List<Condition> all = new ArrayList<>(shape.conditions());
    all.addAll(shape.joinKeys());
    return Math.min(estimate.limit(), estimate.expectedItems(all));
  }

  /** The choice under a design. It is kept, for as long as the same design is asked about. */
  public Choice choice(Table design) {
    return choices.computeIfAbsent(design, this::chooseAmongRelevant);
  }

  /**
   * Most changes to a design are nothing to most reads. An index whose partition key the read does
   * not give could only be scanned, so it is left out unless that might be the cheaper.
   */
  private Choice chooseAmongRelevant(Table design) {
    List<Index> keyed =
        design.allIndexes().stream()
            .filter(i -> i.kind() == Index.Kind.TABLE || compared.containsAll(i.partitionKey()))
            .toList();
    Choice choice =
        keyedChoices.computeIfAbsent(
            keyed,
            absent ->
                choose(
                    new Table(
                        design.columns(),
                        design.primary(),
                        Util.skip(keyed),
                        design.ttl(),
                        design.details())));
    // A join's lookup never scans.
    boolean settled =
        !shape.joinKeys().isEmpty()
            || design.indexes().stream()
                .allMatch(index -> keyed.contains(index) || beatsScan(choice, design, index));
    return settled ? choice : choose(design);
  }

  /** Whether a choice has a key, and costs no more than the least that a scan of an index could. */
  private boolean beatsScan(Choice choice, Table design, Index index) {
    if (choice.isScan()) {
      return false;
    }
    boolean stopsEarly = shape.limited() && shape.order().isEmpty();
    return choice.units()
        <= Capacity.read(stopsEarly ? 0 : table.size(design, index).bytes(), false);
  }

  /** The choice under a design that is tried only once. A steered read stays as it is today. */
  public Choice choose(Table design) {
    Table used = shape.steered() ? table.today() : design;
    return new IndexChooser(shape.toRequest(used))
        .choose(estimate, table.statistics(used), settings);
  }

  /** For each OR whose sides could be read by different indexes, those sides. */
  public List<List<PlannedRead>> unions() {
    return unions;
  }

  PlannedRead lookedUpBy(Collection<String> columns) {
    return new PlannedRead(table, shape.lookedUpBy(columns), strength, estimate);
  }

  PlannedRead firstBy(ReadRequest.SortKey key) {
    return new PlannedRead(table, shape.firstBy(key), strength, estimate.limitedTo(1));
  }

  /** Another read of its table, with an estimate of its own. */
  PlannedRead sibling(ReadShape other) {
    return new PlannedRead(table, other, strength);
  }
}
