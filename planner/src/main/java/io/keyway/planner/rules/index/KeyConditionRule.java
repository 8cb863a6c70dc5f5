package io.keyway.planner.rules.index;

import static java.util.Comparator.comparing;

import com.google.common.collect.Sets;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.Index;
import io.keyway.planner.rules.index.Condition.Comparison;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which conditions an index's key serves. It prefers a keyed read to a scan, a get to a
 * query, a key that the statement narrows to one that only a view does, and then the path with more
 * of its key bound.
 */
final class KeyConditionRule implements IndexRule {
  private static final int MAX_ALTERNATIVES = 1024;
  private static final long MAX_RANGES = 100_000;

  @Override
  public String name() {
    return "key condition";
  }

  @Override
  public boolean prefers(Candidate a, Candidate b) {
    if (a.path().isGet() != b.path().isGet()) {
      return a.path().isGet();
    }
    if (a.path().isGet() && (a.path().isUnique() || b.path().isUnique())) {
      return a.path().isTable();
    }
    return rank(a) == rank(b) ? a.strength() > b.strength() : rank(a) > rank(b);
  }

  private static int rank(Candidate candidate) {
    AccessPath path = candidate.path();
    return !path.isKeyed() ? 0 : path.readsWholeView() ? 1 : 2;
  }

  @Override
  public String explain(Candidate loser, Candidate winner) {
    AccessPath path = loser.path();
    if (!path.isKeyed()) {
      return Notes.noPartitionKey(path) + ".";
    }
    if (rank(loser) < rank(winner) && !winner.path().isGet()) {
      return "Its key serves only the view's own conditions, so it has the cost of reading the whole view.";
    }
    return winner.path().isGet()
        ? Notes.getIsSurest(winner.path())
        : "The %s narrows its key less than that of %s, so it has a higher cost."
            .formatted(Notes.giver(path), winner.path().name());
  }

  /**
   * What the index's key serves of a request; null if that does not give its partition key.
   *
   * @param uniform how many leading key attributes have one spelling for each value
   */
  static @Nullable KeyMatch match(ReadRequest request, Index index, int uniform) {
    List<Column> key = index.key().stream().map(request::keyColumn).toList();
    List<Condition> parts = new ArrayList<>(request.conditions());
    parts.addAll(request.joinKeys());
    // When not everything fits the budget, the partition key must.
    parts.sort(comparing(part -> !part.mentions(c -> index.partitionKey().contains(c.column()))));
    Predicate<Comparison> usable =
        c ->
            index.isKey(c.column())
                && (!c.isLike()
                    || request.keyColumn(c.column()).type().kind() == ColumnType.Kind.VARCHAR);
    List<List<Comparison>> alternatives = orOfAnds(new Condition.Junction(true, parts), usable);
    List<KeyCondition> conditions = new ArrayList<>();
    Set<Comparison> unused = new HashSet<>();
    for (List<Comparison> comparisons : alternatives) {
      KeyCondition condition =
          new KeyCondition(
              comparisons,
              key,
              index.partitionKey().size(),
              uniform,
              MAX_RANGES / alternatives.size());
      if (!condition.givesPartitionKey()) {
        return null;
      }
      conditions.add(condition);
      unused.addAll(Sets.difference(Set.copyOf(comparisons), Set.copyOf(condition.used())));
    }
    return new KeyMatch(index, uniform, conditions, unused);
  }

  /** The condition as an OR of ANDs, with whatever is unusable or too long counted as true. */
  private static List<List<Comparison>> orOfAnds(
      Condition condition, Predicate<Comparison> usable) {
    List<List<Comparison>> always = List.of(List.of());
    if (!(condition instanceof Condition.Junction junction)) {
      return condition instanceof Comparison c && usable.test(c) ? List.of(List.of(c)) : always;
    }
    List<List<Comparison>> result = junction.all() ? always : new ArrayList<>();
    for (Condition part : junction.parts()) {
      List<List<Comparison>> own = orOfAnds(part, usable);
      if (!junction.all()) {
        if (own.equals(always)) {
          return always;
        }
        result.addAll(own);
      } else if (result.size() == 1
          || own.size() == 1
          || (long) result.size() * own.size() <= MAX_ALTERNATIVES) {
        result =
            result.stream()
                .flatMap(a -> own.stream().map(b -> Stream.concat(a.stream(), b.stream()).toList()))
                .toList();
      }
    }
    return result;
  }
}
