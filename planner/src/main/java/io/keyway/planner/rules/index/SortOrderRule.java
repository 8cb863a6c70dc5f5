package io.keyway.planner.rules.index;

import io.keyway.engine.model.Index;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides how much of an ORDER BY a key gives, and prefers the path that gives more. That counts
 * for more under a LIMIT, which can then stop the read, so the rule is in the list twice.
 */
final class SortOrderRule implements IndexRule {
  static final IndexRule UNDER_LIMIT = new SortOrderRule(true);
  static final IndexRule WITHOUT_LIMIT = new SortOrderRule(false);

  /**
   * Each key range comes in the order of so many leading keys of the ORDER BY, when read forwards
   * or in reverse.
   *
   * @param entryOrder those keys, less the columns that have one value; null if some are not key
   *     attributes, as happens after all of a table's key
   */
  record GivenOrder(int keys, boolean reverse, @Nullable List<ReadRequest.SortKey> entryOrder) {
    static final GivenOrder NONE = new GivenOrder(0, false, List.of());
  }

  private final boolean underLimit;

  private SortOrderRule(boolean underLimit) {
    this.underLimit = underLimit;
  }

  @Override
  public String name() {
    return "sort order";
  }

  @Override
  public boolean prefers(Candidate a, Candidate b) {
    return a.path().request().limited() == underLimit
        && a.path().orderedKeys() > b.path().orderedKeys();
  }

  @Override
  public String explain(Candidate loser, Candidate winner) {
    return "It lacks the order asked for, so it has the cost of "
        + (underLimit ? "reading past the LIMIT." : "a sort.");
  }

  /**
   * The order that a key gives. Only part of the ORDER BY is of use only under a LIMIT: for {@code
   * ORDER BY placed DESC, id LIMIT 20}, the read can stop after the 20th row's ties on {@code
   * placed}.
   */
  static GivenOrder givenBy(ReadRequest request, Index index, KeyMatch key) {
    GivenOrder order = ofColumns(request, index, key);
    // Only in a key is an attribute sure to have the type whose order its parts follow.
    boolean inKey = order.entryOrder() != null && index.kind() != Index.Kind.UNIQUE;
    return switch (request.orderKind()) {
      case COLUMNS -> order;
      case KEY_PARTS -> inKey ? order : GivenOrder.NONE;
      case KEY_PARTS_ROUGHLY ->
          inKey && request.limited() && !key.givesWholeKey() ? order : GivenOrder.NONE;
    };
  }

  private static GivenOrder ofColumns(ReadRequest request, Index index, KeyMatch key) {
    Set<String> constant = columnsWithOneValue(request);
    List<String> attributes = index.key();
    int[] next = key.alternatives().stream().mapToInt(KeyCondition::depth).toArray();
    Boolean reverse = null;
    int keys = 0;
    for (ReadRequest.SortKey wanted : request.order()) {
      boolean read = false;
      for (int i = 0; i < next.length; i++) {
        // An index's entries may tie, and their order is then unspecified. The table's never do.
        boolean unique =
            next[i] == attributes.size()
                && (index.kind() == Index.Kind.TABLE || index.kind() == Index.Kind.UNIQUE);
        if (unique
            || constant.contains(wanted.column())
            || attributes.subList(0, next[i]).contains(wanted.column())) {
          continue;
        }
        if (next[i] == key.uniform()
            || !attributes.get(next[i]++).equals(wanted.column())
            || (reverse != null && reverse != wanted.descending())) {
          GivenOrder start = given(request, index, keys, reverse);
          return request.limited() && reverse != null && start.entryOrder() != null
              ? start
              : GivenOrder.NONE;
        }
        read = true;
      }
      reverse = read ? (Boolean) wanted.descending() : reverse;
      keys++;
    }
    return given(request, index, keys, reverse);
  }

  private static GivenOrder given(
      ReadRequest request, Index index, int keys, @Nullable Boolean reverse) {
    Set<String> constant = columnsWithOneValue(request);
    List<ReadRequest.SortKey> varying =
        request.order().subList(0, keys).stream()
            .filter(key -> !constant.contains(key.column()))
            .toList();
    boolean inKey = varying.stream().allMatch(key -> index.isKey(key.column()));
    return new GivenOrder(keys, reverse != null && reverse, inKey ? varying : null);
  }

  private static Set<String> columnsWithOneValue(ReadRequest request) {
    Set<String> columns = new HashSet<>();
    for (Condition condition : request.conditions()) {
      if (condition instanceof Condition.Comparison c && c.isList() && c.listed() == 1) {
        columns.add(c.column());
      }
    }
    return columns;
  }
}
