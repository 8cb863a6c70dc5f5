package io.keyway.planner.run.plan;

import com.google.common.collect.ImmutableList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Orders a run of inner joins. It extends the cheapest orders of each length by every connected
 * input. For a few inputs that is a full search, and for many it stays polynomial.
 */
final class JoinOrder {
  /** The orders kept of each length, times the number of inputs. */
  private static final int BEAM = 512;

  private record Order(List<JoinInput> inputs, ImmutableBitSet joined, double cost, double rows) {}

  private final List<JoinInput> inputs;
  private final JoinEstimates estimates;

  JoinOrder(List<JoinInput> inputs, JoinEstimates estimates) {
    this.inputs = inputs;
    this.estimates = estimates;
  }

  List<JoinInput> best() {
    List<Order> orders =
        cheapest(
            inputs.stream()
                .map(
                    input -> {
                      JoinEstimates.Move start = estimates.start(input);
                      return new Order(List.of(input), input.fields, start.cost(), start.rows());
                    }));
    for (int length = 1; length < inputs.size(); length++) {
      orders = cheapest(orders.stream().flatMap(this::longer));
    }
    return orders.get(0).inputs();
  }

  /** The cheapest order of each set of inputs, for the cheapest sets. */
  private List<Order> cheapest(Stream<Order> orders) {
    Set<ImmutableBitSet> seen = new HashSet<>();
    return orders
        .sorted(Comparator.comparingDouble(Order::cost))
        .filter(order -> seen.add(order.joined()))
        .limit(Math.max(2, BEAM / inputs.size()))
        .toList();
  }

  private Stream<Order> longer(Order order) {
    List<JoinInput> left =
        inputs.stream().filter(input -> !order.inputs().contains(input)).toList();
    List<JoinInput> connected =
        left.stream().filter(input -> estimates.connects(input, order.joined())).toList();
    return (connected.isEmpty() ? left : connected)
        .stream()
            .map(
                input -> {
                  JoinEstimates.Move move = estimates.move(input, order.joined(), order.rows());
                  return new Order(
                      ImmutableList.<JoinInput>builder().addAll(order.inputs()).add(input).build(),
                      order.joined().union(input.fields),
                      order.cost() + move.cost(),
                      move.rows());
                });
  }
}
