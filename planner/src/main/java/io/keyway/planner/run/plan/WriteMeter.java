package io.keyway.planner.run.plan;

import io.keyway.engine.model.GuardTable;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Table;
import io.keyway.engine.store.Meter;
import io.keyway.planner.api.Progress;
import io.keyway.planner.api.Spending;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.usage.Accounting;
import io.keyway.planner.run.usage.StatementUse;
import io.keyway.planner.run.usage.UsageTotals;

/** Passes the store's warnings on, and counts each index's writes under the index. */
record WriteMeter(Table table, Execution execution) implements Meter {
  @Override
  public void charge(Index index, long items, double units) {
    StatementUse use = execution.accounting().use();
    if (use != null) {
      use.totals().add(UsageTotals.Measure.WRITE_UNITS, units);
    }
    Spending spending = execution.control().spending();
    if (spending != null) {
      spending.wrote(units);
    }
    // Steps are told apart by identity, and the store's index may only equal the plan's.
    Index planned = table.primary();
    for (Index other : table.indexes()) {
      planned = other.id() == index.id() ? other : planned;
    }
    boolean guards =
        !table.details().constraints().isEmpty() && GuardTable.isNameOfOne(index.name());
    Accounting.Counters counters =
        execution.accounting().counters(guards ? GuardSteps.id(table) : planned);
    if (counters != null) {
      counters.rowsOut += items;
      counters.units += units;
    }
  }

  @Override
  public void warn(String message) {
    execution.control().warn(message);
  }

  @Override
  public void check() {
    execution.control().check();
  }

  @Override
  public void progress(String task, double fraction) {
    execution.control().report(new Progress(task, fraction));
  }
}
