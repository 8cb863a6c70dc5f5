package io.keyway.planner.rules.index;

import static java.util.stream.Collectors.joining;

import io.keyway.engine.model.Column;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.IndexShape;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.Table;
import io.keyway.planner.sql.ast.Name;
import io.keyway.planner.sql.bind.Relation;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One way to read a request: the table or an index, by key or whole. It holds what the rules can
 * tell from the statement's shape, so it is worked out once and shared by all executions.
 */
public final class AccessPath {
  private final ReadRequest request;
  private final Index index;
  private final IndexShape shape;
  private final @Nullable KeyMatch key;
  private final List<Condition> filters;
  private final List<Condition> checks;
  private final List<Condition> entryChecks;
  private final List<String> fetched;
  private final SortOrderRule.GivenOrder order;
  private final List<Column> trustedDates;
  private final boolean mayBeLoose;
  private final Map<Integer, Boolean> ruledOutByMask = new ConcurrentHashMap<>();

  /** A null key makes it a scan. */
  AccessPath(ReadRequest request, Index index, @Nullable KeyMatch key) {
    Table table = request.table();
    this.request = request;
    this.index = index;
    this.shape = new IndexShape(table, index);
    this.key = key;
    this.filters = request.conditions().stream().filter(c -> !isServed(c, index, key)).toList();
    Set<Condition> unserved = Set.copyOf(filters);
    // A date column's attribute may hold text that is no date, and so compares with none.
    Predicate<Condition.Comparison> inexact =
        c -> c.isLike() || c.isDerived() || request.keyColumn(c.column()).type().holdsDates();
    this.checks =
        request.conditions().stream()
            .filter(c -> unserved.contains(c) || c.mentions(inexact))
            .toList();
    Set<String> needed = new LinkedHashSet<>(request.output());
    checks.forEach(check -> needed.addAll(check.columns()));
    this.fetched = ProjectionCoverageRule.uncovered(table, index, needed);
    this.entryChecks =
        fetched.isEmpty()
            ? List.of()
            : checks.stream()
                .filter(c -> c.isHarmless() && Collections.disjoint(c.columns(), fetched))
                .toList();
    this.order =
        key == null ? SortOrderRule.GivenOrder.NONE : SortOrderRule.givenBy(request, index, key);
    this.trustedDates =
        key == null || isUnique()
            ? List.of()
            : DateSpellingRule.trustedDates(request, index, key, order.keys());
    this.mayBeLoose =
        key != null && (key.mixedDate() != null || key.uses(c -> c.isLike() || c.isDerived()));
  }

  private static boolean isServed(Condition condition, Index index, @Nullable KeyMatch key) {
    return condition instanceof Condition.NotNull present
        ? index.isKey(present.column())
        : key != null && key.serves(condition);
  }

  public ReadRequest request() {
    return request;
  }

  public Index index() {
    return index;
  }

  public boolean isTable() {
    return index.kind() == Index.Kind.TABLE;
  }

  /** Null for a scan. */
  public @Nullable KeyMatch key() {
    return key;
  }

  public boolean isKeyed() {
    return key != null;
  }

  /**
   * Whether it finds each item by a UNIQUE constraint: a get of the guard, then one of the item.
   */
  public boolean isUnique() {
    return index.kind() == Index.Kind.UNIQUE;
  }

  /** Whether each key range is at most one item: by the primary key, or by a unique one. */
  public boolean isGet() {
    return key != null && (isTable() || isUnique()) && key.givesWholeKey();
  }

  /** Whether it is a query that reads every row of a view, whatever the statement asks of it. */
  boolean readsWholeView() {
    return key != null && key.readsWholeView() && !isGet();
  }

  /** Whether each of its ranges binds the same attributes in the same way, whatever the values. */
  boolean hasPlainRange() {
    return key != null && !mayBeLoose && key.alternatives().size() == 1;
  }

  /** The conditions that its key ranges rest on; none for a scan. */
  public List<Condition> keyConditions(Bindings bindings) {
    return key == null ? List.of() : key.narrowing(request, bindings);
  }

  /** The conditions that can discard an entry after it was read and paid for. */
  public List<Condition> filters(Bindings bindings) {
    if (key == null || !mayBeLoose) {
      return filters;
    }
    return checks.stream().filter(c -> filters.contains(c) || key.isLoose(c, bindings)).toList();
  }

  /** Whether it has no filter, or only a view's check of the layout of a key that it reads by. */
  public boolean discardsLittle(Bindings bindings) {
    return filters(bindings).stream()
        .allMatch(
            filter ->
                !filters.contains(filter)
                    && filter.consistsOf(
                        c -> c.isDerived() && c.source() == Condition.Source.VIEW));
  }

  /** The conditions to test on each item: the filters, and those that a range may match loosely. */
  public List<Condition> checks() {
    return checks;
  }

  /** The checks that can be made on an entry, before its item is fetched. */
  public List<Condition> entryChecks() {
    return entryChecks;
  }

  /** Whether each entry's item must be fetched from the table. */
  public boolean fetches() {
    return !fetched.isEmpty();
  }

  /** The columns fetched, as EXPLAIN lists them; null if none are. */
  public @Nullable String fetchedNames() {
    if (fetched.contains(Relation.ITEM.name())) {
      return Relation.ITEM_JSON.name();
    }
    return fetched.isEmpty() ? null : fetched.stream().map(Name::display).collect(joining(", "));
  }

  /** By how many leading keys of the ORDER BY each key range comes in order. */
  public int orderedKeys() {
    return order.keys();
  }

  /** Whether each key range comes in all of the order that was asked for, if any was. */
  public boolean givesOrder() {
    return order.keys() == request.order().size()
        && request.orderKind() != ReadRequest.OrderKind.KEY_PARTS_ROUGHLY;
  }

  /**
   * That order in terms of key attributes, by which entries can be merged before they are filtered
   * or fetched; null if it takes other columns.
   */
  public @Nullable List<ReadRequest.SortKey> entryOrder() {
    return order.entryOrder();
  }

  public boolean isReverse() {
    return order.reverse();
  }

  /** The sort attribute by which a range's entries are read; null if there is none. */
  @Nullable String readOrder() {
    return key == null || key.givesWholeKey() ? null : index.key().get(key.depth());
  }

  /** The date keys that must be all in Keyway's spelling, for its ranges or for its order. */
  public List<Column> trustedDates() {
    return trustedDates;
  }

  /** The first trusted date key that has mixed spellings; null if it can be read as it is. */
  @Nullable String firstMixedDate(TableStatistics statistics) {
    for (int i = 0; i < trustedDates.size(); i++) {
      if (statistics.mixedDates().contains(trustedDates.get(i).name())) {
        return trustedDates.get(i).name();
      }
    }
    return null;
  }

  /** Whether the index has an entry for an item. */
  boolean indexes(Item item) {
    return isTable() || (shape.absent(item) == 0 && (isUnique() || shape.unusable(item) == 0));
  }

  /** Whether no item that lacks all of the key attributes in a mask can match. */
  boolean rulesOutItemsWithout(int mask) {
    return ruledOutByMask.computeIfAbsent(
        mask,
        absent ->
            Stream.concat(request.joinKeys().stream(), request.conditions().stream())
                .anyMatch(condition -> condition.isNeverTrueWithout(keyAttributes(absent))));
  }

  /** The key attributes whose positions are the set bits of a mask. */
  List<String> keyAttributes(int mask) {
    List<String> all = index.key();
    return IntStream.range(0, all.size())
        .filter(i -> (mask & 1 << i) != 0)
        .mapToObj(all::get)
        .toList();
  }

  /** The table, or the table and the index, as FROM would name them. */
  public String name() {
    String table = Name.display(request.table().name());
    return isTable() ? table : table + "." + Name.display(index.name());
  }
}
