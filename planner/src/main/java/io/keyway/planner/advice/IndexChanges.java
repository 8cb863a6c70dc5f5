package io.keyway.planner.advice;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Limits;
import io.keyway.engine.model.Table;
import io.keyway.planner.advice.data.Assumptions;
import io.keyway.planner.advice.data.TableData;
import io.keyway.planner.advice.model.PlannedStatement;
import io.keyway.planner.advice.model.WorkloadModel;
import io.keyway.planner.api.Design;
import io.keyway.planner.sql.bind.Relation;
import io.keyway.planner.sql.parse.Identifiers;
import io.keyway.planner.sql.unparse.DdlText;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a design does with each index, and why. */
final class IndexChanges {
  /** An index that holds less than this share of the items is called sparse. */
  static final double SPARSE = 0.5;

  /** {@code advice} is empty for an index that stays as it is, and is of use. */
  record Change(Design.PlannedIndex planned, Optional<Advice> advice) {}

  /** An index before and after; null where there is none. */
  private record Edit(
      String table, @Nullable Index before, @Nullable Index after, double usdToDrop) {
    Index index() {
      return requireNonNullElse(after, before);
    }
  }

  private final WorkloadModel workload;
  private final Map<String, Table> start;
  private final Map<String, Table> design;

  IndexChanges(WorkloadModel workload, Map<String, Table> start, Map<String, Table> design) {
    this.workload = workload;
    this.start = start;
    this.design = design;
  }

  /**
   * The most valuable first, and drops last unless they must make room. Each one's units are what
   * it adds to those before it, so that they sum to the design's.
   */
  List<Change> all() {
    List<Edit> edits = new ArrayList<>();
    design.keySet().forEach(table -> addEdits(table, edits));
    edits.sort(comparingInt(this::phase).thenComparingDouble(edit -> -edit.usdToDrop()));
    Map<String, Table> soFar = new TreeMap<>(start);
    design.forEach((name, table) -> soFar.put(name, isRekeyed(name) ? table : start.get(name)));
    List<Change> changes = new ArrayList<>();
    for (Edit edit : edits) {
      if (Objects.equals(edit.before(), edit.after()) || isRekeyed(edit.table())) {
        changes.add(describe(edit));
        continue;
      }
      WorkloadModel.Bill before = workload.bill(edit.table(), soFar);
      soFar.put(
          edit.table(),
          Tables.changed(Tables.in(soFar, edit.table()), edit.before(), edit.after()));
      WorkloadModel.Bill after = workload.bill(edit.table(), soFar);
      Change change = describe(edit);
      changes.add(
          new Change(change.planned(), change.advice().map(a -> a.changing(before, after))));
    }
    return changes;
  }

  private boolean isRekeyed(String table) {
    return !Tables.in(start, table).primary().equals(Tables.in(design, table).primary());
  }

  private int phase(Edit edit) {
    Table before = Tables.in(start, edit.table());
    List<Index> both =
        Stream.concat(before.indexes().stream(), Tables.in(design, edit.table()).indexes().stream())
            .distinct()
            .toList();
    boolean crowded =
        both.size() > Limits.GLOBAL_INDEXES
            || both.stream().mapToInt(index -> index.projection().included().size()).sum()
                > Limits.INCLUDED_PER_TABLE;
    return edit.after() != null ? 1 : crowded ? 0 : 2;
  }

  private void addEdits(String name, List<Edit> edits) {
    Table before = Tables.in(start, name);
    Table after = Tables.in(design, name);
    double usd = workload.usd(workload.bill(name, design));
    ToDoubleFunction<Table> usdWith =
        table -> workload.usd(workload.bill(name, Tables.with(design, table)));
    for (Index index : after.indexes()) {
      double without = usdWith.applyAsDouble(Tables.changed(after, index, null));
      edits.add(new Edit(name, before.index(index.name()), index, without - usd));
    }
    for (Index index : before.indexes()) {
      if (after.index(index.name()) == null) {
        double with = usdWith.applyAsDouble(Tables.changed(after, null, index));
        edits.add(new Edit(name, index, null, usd - with));
      }
    }
  }

  private Change describe(Edit edit) {
    Table table = Tables.in(design, edit.table());
    Index before = edit.before();
    Index after = edit.after();
    if (after == null) {
      Index dropped = requireNonNull(before);
      String ddl =
          "DROP INDEX %s ON %s"
              .formatted(Identifiers.sql(dropped.name()), Identifiers.sql(table.name()));
      return idle(edit, Design.Change.DROP, "", ddl);
    }
    if (before == null) {
      Optional<Index> twin = IndexNames.localTwin(after, table);
      String reason =
          twin.map(local -> "An LSI cannot change, so this stands in for " + local.name() + ". ")
              .orElse("");
      Advice.Kind kind = twin.isPresent() ? Advice.Kind.WIDEN_PROJECTION : Advice.Kind.ADD_INDEX;
      return change(
          edit,
          Design.Change.ADD,
          kind,
          reason + service(table, after),
          DdlText.createIndex(table, after, false));
    }
    return before.equals(after) ? kept(edit, table) : reprojected(edit, table, before, after);
  }

  private Change kept(Edit edit, Table table) {
    Index index = edit.index();
    if (workload.isHeld(table.name(), index)) {
      return change(
          edit,
          Design.Change.KEEP,
          null,
          "A hint, a declaration or a statement that is not priced relies on it.",
          null);
    }
    if (!workload.readers(table.name(), index, design).isEmpty()) {
      return change(edit, Design.Change.KEEP, null, service(table, index), null);
    }
    boolean wasteful =
        index.kind() == Index.Kind.LSI
            && workload.upkeep(table, index).writeUnits() > 0
            && !workload.readsOf(table.name()).isEmpty();
    if (!wasteful) {
      return change(
          edit,
          Design.Change.KEEP,
          null,
          "No statement reads it, but there is too little to gain or to go by.",
          null);
    }
    return idle(
        edit,
        Design.Change.KEEP,
        " An LSI goes only with its table: leave it out when you next create that.",
        null);
  }

  /** An index that nothing reads under the design. */
  private Change idle(Edit edit, Design.Change change, String more, @Nullable String ddl) {
    Table table = Tables.in(design, edit.table());
    Index index = edit.index();
    Optional<Index> wider =
        table.allIndexes().stream()
            .filter(other -> IndexOptions.subsumes(table, other, index))
            .findFirst();
    List<PlannedStatement> users = workload.readers(table.name(), index, start);
    WorkloadModel.Bill upkeep = workload.upkeep(table, index);
    String reason;
    if (wider.isPresent()) {
      reason =
          (wider.get().kind() == Index.Kind.TABLE ? "The table itself" : wider.get().name())
              + " starts with the same key and holds the same columns, so serves the same reads.";
    } else if (!users.isEmpty()) {
      reason =
          "The rest of the design serves %s for less than keeping it costs."
              .formatted(Phrases.statements(users));
    } else {
      reason =
          "No statement reads it, and its writes come to %s."
              .formatted(Phrases.units(upkeep.writeUnits(), workload));
    }
    boolean unused = wider.isEmpty() && users.isEmpty();
    return change(
        edit,
        change,
        unused ? Advice.Kind.UNUSED_INDEX : Advice.Kind.REDUNDANT_INDEX,
        reason + more,
        ddl);
  }

  private Change reprojected(Edit edit, Table table, Index before, Index after) {
    Projections projections = new Projections(table, CandidateKeys.Key.of(after));
    Set<String> had = projections.of(before.projection());
    Set<String> has = projections.of(after.projection());
    boolean wider = has.containsAll(had);
    Set<String> changed = new TreeSet<>(Sets.symmetricDifference(had, has));
    changed.remove(Relation.ITEM_JSON.name());
    String columns = changed.isEmpty() ? "undeclared attributes" : Phrases.columns(changed);
    return change(
        edit,
        wider ? Design.Change.WIDEN : Design.Change.NARROW,
        wider ? Advice.Kind.WIDEN_PROJECTION : Advice.Kind.NARROW_PROJECTION,
        (wider
                    ? "Its reads fetch %s from the table, item by item, which costs more than projecting would. "
                    : "It projects %s, which no statement reads from it. ")
                .formatted(columns)
            + service(table, after),
        DdlText.createIndex(table, after, true));
  }

  /** Which statements an index serves, for how much, and what it rests on. */
  private String service(Table table, Index index) {
    List<PlannedStatement> users = workload.readers(table.name(), index, design);
    List<PlannedStatement.Step> steps =
        users.stream()
            .flatMap(user -> workload.steps(user, design).stream())
            .filter(step -> step.reads(table.name(), index))
            .toList();
    double before =
        users.stream().mapToDouble(user -> workload.readUnits(user, workload.today())).sum();
    double after = users.stream().mapToDouble(user -> workload.readUnits(user, design)).sum();
    StringBuilder text = new StringBuilder("It serves " + Phrases.statements(users));
    text.append(
        after < 0.99 * before
            ? ", whose reads fall from %s to about %s."
                .formatted(Assumptions.figure(before), Phrases.units(after, workload))
            : ".");
    double share = workload.table(table.name()).share(index);
    if (share < SPARSE) {
      text.append(" It is sparse, with %s of the items.".formatted(Phrases.percent(share)));
    }
    TableData data = workload.table(table.name()).data();
    double keys =
        index.partitionKey().stream().mapToDouble(data::distinct).reduce(1, (a, b) -> a * b);
    if (index.kind() == Index.Kind.GSI && KeyHealth.hasFewKeys(share * data.rows(), keys)) {
      text.append(
          " Its partition key has few values (%s), and each takes at most 3,000 read and 1,000 write units a second."
              .formatted(Assumptions.figure(Math.rint(keys))));
    }
    if (steps.stream().noneMatch(step -> step.path().isKeyed())) {
      text.append(" It is scanned, which costs less than scanning the table.");
    }
    steps.stream()
        .filter(step -> !step.read().read().shape().output().contains(Relation.ITEM.name()))
        .map(step -> step.path().fetchedNames())
        .filter(Objects::nonNull)
        .findFirst()
        .ifPresent(
            fetched ->
                text.append(" Fetching %s costs less than projecting would.".formatted(fetched)));
    if (index.kind() == Index.Kind.LSI
        && Tables.in(start, table.name()).index(index.name()) == null) {
      text.append(
          " Only an LSI gives strong reads. It needs a new table, and limits each partition key to 10 GB.");
    }
    return text + unproven(table, index, steps);
  }

  private static String unproven(Table table, Index index, List<PlannedStatement.Step> steps) {
    Set<String> nullable = new LinkedHashSet<>();
    steps.forEach(
        step -> nullable.addAll(Tables.unprovenSortKeys(table, index, step.read().read())));
    if (nullable.isEmpty()) {
      return "";
    }
    return (index.keysTogether()
            ? " It declares that every item with its partition key has %s."
            : " It rests on no matching item lacking %s: on DynamoDB, declare that NOT NULL or keys_together.")
        .formatted(Phrases.columns(nullable));
  }

  private Change change(
      Edit edit,
      Design.Change change,
      Advice.@Nullable Kind kind,
      String reason,
      @Nullable String ddl) {
    Table table = Tables.in(design, edit.table());
    Index index = edit.index();
    String runnable = index.kind() == Index.Kind.LSI || isRekeyed(table.name()) ? null : ddl;
    return new Change(
        new Design.PlannedIndex(
            table.name(),
            index,
            change,
            reason,
            runnable,
            workload.usd(workload.upkeep(table, index)),
            edit.usdToDrop()),
        Optional.ofNullable(kind).map(own -> Advice.about(own, table, index, reason, runnable)));
  }
}
