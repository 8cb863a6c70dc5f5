package io.keyway.planner.rules.pushdown;

import static java.util.Comparator.comparing;

import io.keyway.engine.model.Index;
import io.keyway.planner.rules.keyparts.KeyPartOrder;
import io.keyway.planner.rules.keyparts.KnownConditions;
import io.keyway.planner.sql.bind.Relation;
import io.keyway.planner.sql.bind.RexNodes;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.jspecify.annotations.Nullable;

/** A read of one table, with all that the rules have pushed into it. */
public final class ReadRel extends AbstractRelNode {
  private static final Comparator<RexNode> SUBQUERIES_LAST =
      comparing(node -> RexNodes.contains(node, RexSubQuery.class::isInstance));

  private final Relation relation;
  private final List<RexNode> conditions;
  private final @Nullable Sort sort;
  private final @Nullable KeyPartOrder partOrder;

  private ReadRel(
      RelNode like,
      Relation relation,
      List<RexNode> conditions,
      @Nullable Sort sort,
      @Nullable KeyPartOrder partOrder) {
    super(like.getCluster(), like.getCluster().traitSetOf(Convention.NONE));
    this.rowType = like.getRowType();
    this.relation = relation;
    this.conditions = conditions;
    this.sort = sort;
    this.partOrder = partOrder;
  }

  /** The read for a scan of a stored table; null for any other scan. */
  static @Nullable ReadRel of(TableScan scan) {
    Relation relation = scan.getTable().unwrap(Relation.class);
    return relation == null || relation.isSystem()
        ? null
        : new ReadRel(scan, relation, List.of(), null, null);
  }

  public Relation relation() {
    return relation;
  }

  public List<RexNode> conditions() {
    return conditions;
  }

  /** The ORDER BY, OFFSET and LIMIT that apply after the conditions. Ignore the sort's input. */
  public @Nullable Sort sort() {
    return sort;
  }

  /** What the order stands for, if an ORDER BY on parts of keys is done above the read. */
  public @Nullable KeyPartOrder partOrder() {
    return partOrder;
  }

  public KnownConditions known() {
    return new KnownConditions(relation, conditions);
  }

  /**
   * Whether an expression is an attribute in the given part of the key of the table or of any
   * index, or may be a piece of one.
   */
  public boolean isKey(RexNode value, Function<Index, List<String>> part) {
    KnownConditions known = known();
    return Stream.concat(Stream.of(value), known.alternativesTo(value).stream())
        .mapToInt(known::keyField)
        .anyMatch(field -> field >= 0 && isKey(field, part));
  }

  private boolean isKey(int field, Function<Index, List<String>> part) {
    String name = relation.columns().get(field).name();
    return relation.table().lookupKeys().stream()
        .anyMatch(index -> part.apply(index).contains(name));
  }

  public ReadRel where(List<RexNode> more) {
    return new ReadRel(
        this,
        relation,
        Stream.concat(conditions.stream(), more.stream())
            .distinct()
            .sorted(SUBQUERIES_LAST)
            .toList(),
        sort,
        partOrder);
  }

  /** The same read with no conditions, and of the table itself. */
  public ReadRel bareScan() {
    return new ReadRel(this, relation.withoutIndexes(), List.of(), sort, null);
  }

  public ReadRel sorted(Sort by) {
    return sorted(by, null);
  }

  public ReadRel sorted(@Nullable Sort by, @Nullable KeyPartOrder keys) {
    return new ReadRel(this, relation, conditions, by, keys);
  }

  /** Every read is distinct: two that look alike may differ in their hints. */
  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return writer.item("table", relation.name()).item("id", getId());
  }
}
