package io.keyway.planner.sql.bind;

import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import java.util.IdentityHashMap;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;

/**
 * Refuses an expression that has grown exponentially. BETWEEN and others repeat an operand, so each
 * level of them doubles a tree that every later step would walk.
 */
final class RepeatedOperands {
  private static final int ALWAYS_ALLOWED = 50_000;
  private static final int MOST_GROWTH = 32;

  private final IdentityHashMap<RexNode, Long> sizes = new IdentityHashMap<>();

  RexNode check(RexNode node) {
    if (size(node) > ALWAYS_ALLOWED + (long) MOST_GROWTH * sizes.size()) {
      throw refusal();
    }
    return node;
  }

  /** The calls in its tree, with each repetition counted. */
  private long size(RexNode node) {
    if (!(node instanceof RexCall call)) {
      return 0;
    }
    Long size = sizes.get(call);
    if (size == null) {
      size = 1 + call.getOperands().stream().mapToLong(this::size).sum();
      sizes.put(call, size);
    }
    return size;
  }

  static KeywayException refusal() {
    return new KeywayException(
        SqlState.TOO_COMPLEX,
        "The statement nests forms that repeat an operand, such as CASE x WHEN or BETWEEN, so deeply that it would double at each level. Name the inner values in a WITH, or write CASE WHEN.");
  }
}
