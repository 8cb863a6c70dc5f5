package io.keyway.planner.run.operator;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import io.keyway.engine.model.Item;
import io.keyway.planner.rules.index.AccessPath;
import io.keyway.planner.rules.index.ReadRequest;
import io.keyway.planner.rules.keyparts.KeyPartOrder;
import io.keyway.planner.run.explain.Access;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.expression.Expression;
import io.keyway.planner.run.usage.ReadShape;
import io.keyway.planner.run.usage.ReadSite;
import io.keyway.planner.run.usage.StatementUse;
import io.keyway.planner.run.usage.UsageTotals;
import io.keyway.planner.sql.bind.KeywayOperator;
import io.keyway.planner.sql.bind.Relation;
import io.keyway.planner.sql.bind.RexNodes;
import io.keyway.planner.sql.bind.Star;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Turns one path's items into rows: checks them, and decodes no more than it must. */
final class RowBuilder {
  private record Counted(StatementUse use, ReadSite site, UsageTotals totals) {}

  private final int width;
  private final boolean keepsItems;
  private final List<Expression> entryChecks;
  private final ItemDecoder entryFields;
  private final Expression[] checks;

  /** For each check, the fields that no earlier one reads. A failed check spares the rest. */
  private final ItemDecoder[] checkedFields;

  private final ItemDecoder rest;
  private final @Nullable StarWatch starWatch;
  private final SelectionBuilder selections;
  private final boolean hasSubquery;
  private final boolean hasUncorrelatedSubquery;
  private final List<RelFieldCollation> order;
  private final @Nullable PartTies ties;
  private final Supplier<Map<ReadSite.Strength, ReadSite>> sites;

  /** Where its reads were last counted, since hashing a site is slow. Races are harmless. */
  private @Nullable Counted counted;

  /** {@code whole} is the request of which the path may serve just one side of an OR. */
  RowBuilder(
      TableRead read,
      AccessPath path,
      ReadRequest whole,
      ConditionTranslator translator,
      Function<RexNode, Expression> compiled) {
    Relation relation = read.relation();
    List<RexNode> all = translator.sql(path.checks());
    List<RexNode> early = translator.sql(path.entryChecks());
    this.width = relation.columns().size();
    this.keepsItems = relation.columns().contains(Relation.ITEM);
    this.hasSubquery = !RexNodes.subqueries(all).isEmpty();
    this.hasUncorrelatedSubquery =
        all.stream()
            .anyMatch(
                check ->
                    !RexNodes.subqueries(List.of(check)).isEmpty()
                        && !RexNodes.contains(
                            check,
                            part ->
                                part instanceof RexCall call
                                    && call.getOperator() instanceof KeywayOperator.Correlated));
    this.order = read.order().subList(0, path.orderedKeys());
    KeyPartOrder.Ties rough = read.partOrder() == null ? null : read.partOrder().ties();
    this.ties = rough == null ? null : new PartTies(rough, relation, compiled);
    this.selections = new SelectionBuilder(read, path, all, compiled);
    this.sites = Suppliers.memoize(() -> sites(ReadShape.of(whole), path));
    this.entryChecks = early.stream().map(compiled).toList();
    this.entryFields = new ItemDecoder(relation, RexNodes.columns(early));
    this.checks = all.stream().map(compiled).toArray(Expression[]::new);
    this.checkedFields = new ItemDecoder[checks.length];
    ImmutableBitSet decoded = ImmutableBitSet.of();
    for (int i = 0; i < checks.length; i++) {
      ImmutableBitSet fields = RexNodes.columns(all.get(i));
      checkedFields[i] = new ItemDecoder(relation, fields.except(decoded));
      decoded = decoded.union(fields);
    }
    this.rest = new ItemDecoder(relation, read.output().except(decoded));
    Star star = relation.star();
    this.starWatch = star == null ? null : new StarWatch(relation.table(), star);
  }

  /** A copy of a builder that has no checks, whose rows are filled by another decoder. */
  RowBuilder(RowBuilder whole, ItemDecoder decoder, int width) {
    this.width = width;
    this.rest = decoder;
    this.keepsItems = whole.keepsItems;
    this.entryChecks = whole.entryChecks;
    this.entryFields = whole.entryFields;
    this.checks = whole.checks;
    this.checkedFields = whole.checkedFields;
    this.starWatch = whole.starWatch;
    this.selections = whole.selections;
    this.hasSubquery = whole.hasSubquery;
    this.hasUncorrelatedSubquery = whole.hasUncorrelatedSubquery;
    this.order = whole.order;
    this.ties = whole.ties;
    this.sites = whole.sites;
  }

  SelectionBuilder selections() {
    return selections;
  }

  /** Whether a check runs a subquery. */
  boolean hasSubquery() {
    return hasSubquery;
  }

  boolean hasUncorrelatedSubquery() {
    return hasUncorrelatedSubquery;
  }

  /** The part of the ORDER BY that each of the path's key ranges is in. */
  List<RelFieldCollation> order() {
    return order;
  }

  /** Null unless that order is of a key, and only roughly that of the part which was asked for. */
  @Nullable PartTies ties() {
    return ties;
  }

  /** What the recorded workload knows the path by. */
  ReadSite site(ReadSite.Strength strength) {
    return requireNonNull(sites.get().get(strength));
  }

  @SuppressWarnings("ReferenceEquality") // An equal site only takes the longer way.
  UsageTotals totals(StatementUse use, ReadSite site) {
    Counted known = counted;
    if (known == null || known.use() != use || known.site() != site) {
      known = new Counted(use, site, use.at(site));
      counted = known;
    }
    return known.totals();
  }

  private static Map<ReadSite.Strength, ReadSite> sites(ReadShape shape, AccessPath path) {
    String index = path.isTable() ? null : path.index().name();
    int design = ReadSite.design(path.request().table());
    Map<ReadSite.Strength, ReadSite> sites = new EnumMap<>(ReadSite.Strength.class);
    for (ReadSite.Strength strength : ReadSite.Strength.values()) {
      sites.put(
          strength, new ReadSite(shape, index, Access.Type.of(path).name(), design, strength));
    }
    return sites;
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
    if (starWatch != null) {
      starWatch.check(item, execution);
    }
    return row;
  }
}
