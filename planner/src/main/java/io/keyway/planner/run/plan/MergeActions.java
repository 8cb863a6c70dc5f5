package io.keyway.planner.run.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.store.Capability;
import io.keyway.engine.store.Footprint;
import io.keyway.engine.store.Snapshot;
import io.keyway.engine.store.Write;
import io.keyway.planner.run.explain.PlanStep;
import io.keyway.planner.run.explain.RequestSource;
import io.keyway.planner.run.explain.RequestStep;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.operator.Operator;
import io.keyway.planner.run.usage.WriteShape;
import io.keyway.planner.sql.ast.Name;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The changes among which a MERGE or an ON CONFLICT picks one for each row. A row's last cell says
 * which.
 *
 * @param proposed the source of an INSERT with ON CONFLICT, whose rows arrive as whole items; null
 *     for a MERGE
 * @param checksAllKeys whether only another client's write can make one of its keys a duplicate
 * @param insertsSlot where an execution counts the rows that it inserts
 */
record MergeActions(
    Table table,
    List<TableChange> all,
    @Nullable Operator proposed,
    boolean checksAllKeys,
    int insertsSlot) {
  String words() {
    return (proposed == null ? "Merge into " : "Insert into ") + Name.display(table.name());
  }

  void add(@Nullable Object[] row, List<Write> writes, Execution execution) {
    TableChange action = actionOf(row);
    if (action instanceof TableChange.Insert) {
      execution.set(insertsSlot, inserts(execution) + 1);
    }
    if (action instanceof TableChange.Insert && proposed != null) {
      writes.add(new Write.Insert((Item) requireNonNull(row[0])));
    } else {
      action.add(Arrays.copyOf(row, row.length - 1), writes, execution);
    }
  }

  private TableChange actionOf(@Nullable Object[] row) {
    return all.get((Integer) requireNonNull(row[row.length - 1]));
  }

  private long inserts(Execution execution) {
    return execution.get(insertsSlot) instanceof Long count ? count : 0;
  }

  /** Actions of several kinds are described as an UPSERT, which may write any index's entry. */
  WriteShape shape() {
    List<WriteShape> shapes = all.stream().map(TableChange::shape).toList();
    List<WriteShape.Kind> kinds = shapes.stream().map(WriteShape::kind).distinct().toList();
    WriteShape.Kind kind =
        kinds.size() > 1
            ? WriteShape.Kind.UPSERT
            : Iterables.getFirst(kinds, WriteShape.Kind.UPDATE);
    return new WriteShape(
        table.name(),
        requireNonNull(kind),
        shapes.stream().flatMap(shape -> shape.columns().stream()).distinct().toList());
  }

  Footprint footprint(Predicate<String> mentioned) {
    Set<String> read = new LinkedHashSet<>();
    Set<String> assigned = new LinkedHashSet<>();
    boolean readsAll = false;
    for (TableChange action : all) {
      Footprint own = action.footprint(mentioned);
      readsAll |= own.read() == null;
      read.addAll(requireNonNullElse(own.read(), Set.of()));
      assigned.addAll(own.assigned());
    }
    // Every update writes all that is assigned, so what another clause sets must be unchanged too.
    if (all.stream().filter(TableChange.Update.class::isInstance).count() > 1) {
      read.addAll(assigned);
    }
    return new Footprint(readsAll ? null : read, assigned, true);
  }

  EqualKeys.Search keySearch(Snapshot snapshot) {
    return all.stream()
        .map(action -> action.keySearch(snapshot))
        .max(Comparator.naturalOrder())
        .orElse(EqualKeys.Search.NONE);
  }

  /**
   * Without snapshots, another client can take a key between its lookup and its insert. That is a
   * conflict, after which the statement can run again, and not a duplicate.
   */
  KeywayException explain(KeywayException failure, Operator rows, Execution execution) {
    boolean raced =
        failure.state() == SqlState.DUPLICATE_KEY
            && !execution.store().has(Capability.SNAPSHOTS)
            && (checksAllKeys || wouldInsertFewer(rows, execution));
    return raced
        ? new KeywayException(
            SqlState.CONFLICT,
            "Another client inserted an item of %s after its key was found free. Nothing was written; run the statement again."
                .formatted(table.name()),
            failure)
        : failure;
  }

  private boolean wouldInsertFewer(Operator rows, Execution execution) {
    long inserted = inserts(execution);
    return inserted > 0
        && rows.readAll(execution).stream()
                .filter(row -> actionOf(row) instanceof TableChange.Insert)
                .count()
            < inserted;
  }

  /** The requests of each action, as if it were the only one. */
  RequestSource requests(Footprint footprint, Operator rows, PlanStep read, Execution execution) {
    return new RequestSource() {
      @Override
      public boolean followsInputs() {
        return true;
      }

      @Override
      public List<RequestStep> steps(Place place) {
        List<RequestStep> steps = new ArrayList<>();
        for (TableChange action : all) {
          boolean inserts = action instanceof TableChange.Insert;
          Operator source = inserts && proposed != null ? proposed : rows;
          String when =
              inserts ? "For a row that matches no item." : "For a row that matches an item.";
          for (RequestStep step :
              new ChangeRequests(action, footprint, source, read, execution).steps(place)) {
            List<String> notes = Stream.concat(Stream.of(when), step.notes().stream()).toList();
            steps.add(
                new RequestStep(table, step.index(), step.requests(), notes, step.afterwards()));
          }
        }
        return steps;
      }
    };
  }
}
