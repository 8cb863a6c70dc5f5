package io.keyway.engine.request;

import com.google.common.collect.Lists;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.MutableGraph;
import com.google.common.graph.Traverser;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Splits a statement that no transaction holds into one for each row and its guards. A row that
 * takes a key or a unique value comes in a later round than the row that gives it up, so the
 * constraints hold wherever the statement stops. Rows that swap values share a transaction.
 */
public final class GuardedRounds {
  /** The changes that one request makes, without their guards, and how many rows they stand for. */
  public record Group(List<ItemChange> changes, int rows) {}

  private final List<Group> rows = new ArrayList<>();

  /** By position in {@link #rows}: an edge leads from a row to those that wait for it. */
  private final MutableGraph<Integer> waits = GraphBuilder.directed().build();

  private final Function<Value, @Nullable String> standIns;

  private GuardedRounds(Function<Value, @Nullable String> standIns) {
    this.standIns = standIns;
  }

  /** Takes the changes that are not part of a move, and the moves. */
  public static List<List<Group>> of(
      List<ItemChange> stationary, List<Move> moves, Function<Value, @Nullable String> standIns) {
    GuardedRounds rounds = new GuardedRounds(standIns);
    stationary.forEach(change -> rounds.rows.add(new Group(List.of(change), change.rows())));
    moves.forEach(move -> rounds.rows.add(new Group(List.of(move.from(), move.to()), 1)));
    rounds.link();
    return rounds.inOrder();
  }

  private void link() {
    Map<ItemChange.Place, Integer> givers = new HashMap<>();
    Map<ItemChange.Place, Integer> takers = new HashMap<>();
    for (int row = 0; row < rows.size(); row++) {
      waits.addNode(row);
      for (ItemChange change : withGuards(rows.get(row))) {
        (change.after() == null ? givers : takers).put(change.place(), row);
      }
    }
    takers.forEach(
        (place, taker) -> {
          Integer giver = givers.get(place);
          if (giver != null && !giver.equals(taker)) {
            waits.putEdge(giver, taker);
          }
        });
  }

  private List<ItemChange> withGuards(Group group) {
    return GuardChanges.and(group.changes(), GuardChanges.of(group.changes(), standIns));
  }

  private List<List<Group>> inOrder() {
    List<List<Group>> rounds = new ArrayList<>();
    List<Integer> ready = waits.nodes().stream().filter(row -> waits.inDegree(row) == 0).toList();
    while (!ready.isEmpty()) {
      rounds.add(ready.stream().map(rows::get).toList());
      Set<Integer> next = new TreeSet<>();
      ready.forEach(row -> next.addAll(waits.successors(row)));
      ready.forEach(waits::removeNode);
      ready = next.stream().filter(row -> waits.inDegree(row) == 0).toList();
    }
    // What is left waits in cycles, or for one.
    List<Group> swaps = new ArrayList<>();
    Set<Integer> seen = new HashSet<>();
    for (Integer row : waits.nodes()) {
      if (!seen.contains(row)) {
        List<Integer> linked =
            Lists.newArrayList(Traverser.<Integer>forGraph(waits::adjacentNodes).breadthFirst(row));
        seen.addAll(linked);
        swaps.add(together(linked.stream().map(rows::get).toList()));
      }
    }
    if (!swaps.isEmpty()) {
      rounds.add(swaps);
    }
    return rounds;
  }

  private Group together(List<Group> linked) {
    Map<ItemChange.Place, ItemChange> byItem = new LinkedHashMap<>();
    linked.stream()
        .flatMap(row -> row.changes().stream())
        .sorted(Comparator.comparing(change -> change.after() != null))
        .forEach(change -> byItem.merge(change.place(), change, ItemChange::then));
    Group group =
        new Group(List.copyOf(byItem.values()), linked.stream().mapToInt(Group::rows).sum());
    if (!WriteRequests.fitTransaction(withGuards(group))) {
      throw new KeywayException(
          SqlState.NOT_SUPPORTED,
          "%s items of %s would swap keys or unique values, which takes one transaction, and none can hold so many. Nothing was written. Move them to unused values first."
              .formatted(group.rows(), group.changes().get(0).table().name()));
    }
    return group;
  }
}
