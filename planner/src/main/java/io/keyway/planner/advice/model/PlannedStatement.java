package io.keyway.planner.advice.model;

import io.keyway.engine.model.Index;
import io.keyway.engine.model.Table;
import io.keyway.planner.rules.index.AccessPath;
import io.keyway.planner.rules.index.Candidate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One statement of a workload.
 *
 * @param calls how often it runs in the workload's period
 * @param measured by table, the read units of a call under today's indexes, where those are known
 */
public record PlannedStatement(
    String name,
    String sql,
    double calls,
    ReadPlan reads,
    @Nullable PlannedWrite write,
    Map<String, Double> measured) {
  /** A path that one call reads, and its units for that call. */
  public record Step(ReadPlan.Read read, Candidate candidate, double units) {
    public AccessPath path() {
      return candidate.path();
    }

    public String table() {
      return read.table();
    }

    public boolean reads(String table, Index index) {
      return table().equals(table) && path().index().equals(index);
    }
  }

  /** Whether it reads or writes a table. */
  public boolean touches(String table) {
    return (write != null && write.shape().table().equals(table))
        || reads.reads().anyMatch(read -> read.table().equals(table));
  }

  /** Where a table is read just as it is today, the units are the measured ones. */
  List<Step> steps(Map<String, Table> design, Map<String, Table> today) {
    List<Step> steps = predicted(design);
    List<Step> before = measured.isEmpty() ? List.of() : predicted(today);
    return steps.stream()
        .map(
            step -> {
              Double units = measured.get(step.table());
              if (units == null
                  || !paths(steps, step.table()).equals(paths(before, step.table()))) {
                return step;
              }
              double all =
                  steps.stream()
                      .filter(other -> other.table().equals(step.table()))
                      .mapToDouble(Step::units)
                      .sum();
              return new Step(step.read(), step.candidate(), units * step.units() / all);
            })
        .toList();
  }

  List<Step> predicted(Map<String, Table> design) {
    List<Step> steps = new ArrayList<>();
    for (ReadPlan.Read read : reads.chosen(design)) {
      for (Candidate path : read.choice(design).reads()) {
        double units = Math.max(Double.MIN_NORMAL, read.times() * path.cost().units());
        steps.add(new Step(read, path, units));
      }
    }
    return steps;
  }

  private static List<List<Object>> paths(List<Step> steps, String table) {
    return steps.stream()
        .filter(step -> step.table().equals(table))
        .map(step -> List.of(step.read(), step.path().index(), step.path().isKeyed()))
        .toList();
  }
}
