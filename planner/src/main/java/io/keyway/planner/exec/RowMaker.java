package io.keyway.planner.exec;

import io.keyway.engine.model.Item;
import io.keyway.planner.access.Path;
import io.keyway.planner.bind.Relation;
import io.keyway.planner.expr.Execution;
import io.keyway.planner.expr.Expression;
import io.keyway.planner.expr.Rexes;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Turns one path's items into rows: checks them, and decodes no more than it must. */
final class RowMaker {
  private final int width;
  private final boolean keepsItems;
  private final List<Expression> entryChecks;
  private final Decoder entryFields;
  private final Expression[] checks;

  /** For each check, the fields that no earlier one reads. A failed check spares the rest. */
  private final Decoder[] checkedFields;

  private final Decoder rest;
  private final PushDown pushDown;

  RowMaker(Path path, Function<RexNode, Expression> compiled) {
    Relation relation = path.request().relation();
    this.width = relation.columns().size();
    this.keepsItems = relation.columns().contains(Relation.ITEM);
    this.pushDown = new PushDown(path, compiled);
    List<RexNode> early =
        path.checks().stream()
            .filter(check -> path.fetches() && Rexes.isHarmless(check) && isCovered(check, path))
            .toList();
    this.entryChecks = early.stream().map(compiled).toList();
    this.entryFields = new Decoder(relation, Rexes.columns(early));
    this.checks = path.checks().stream().map(compiled).toArray(Expression[]::new);
    this.checkedFields = new Decoder[checks.length];
    ImmutableBitSet decoded = ImmutableBitSet.of();
    for (int i = 0; i < checks.length; i++) {
      ImmutableBitSet read = Rexes.columns(path.checks().get(i));
      checkedFields[i] = new Decoder(relation, read.except(decoded));
      decoded = decoded.union(read);
    }
    this.rest = new Decoder(relation, path.request().output().except(decoded));
  }

  PushDown pushDown() {
    return pushDown;
  }

  /** Whether a row may refer to its item. */
  boolean keepsItems() {
    return keepsItems;
  }

  /** Whether the entry's item could match, and so is worth fetching. */
  boolean admits(Item entry, Execution execution) {
    execution.tick();
    if (entryChecks.isEmpty()) {
      return true;
    }
    @Nullable Object[] row = new Object[width];
    entryFields.decode(entry, row);
    return Expression.allHold(entryChecks, row, execution);
  }

  /** The row of an item, or of an entry that needs no fetch; null if it does not match. */
  @Nullable Object @Nullable [] row(Item item, Execution execution) {
    execution.tick();
    @Nullable Object[] row = new Object[width];
    for (int i = 0; i < checks.length; i++) {
      checkedFields[i].decode(item, row);
      if (!checks[i].holds(row, execution)) {
        return null;
      }
    }
    rest.decode(item, row);
    return row;
  }

  private static boolean isCovered(RexNode check, Path path) {
    return Rexes.columns(check).asList().stream()
        .allMatch(field -> path.request().covers(path.index(), field));
  }
}
