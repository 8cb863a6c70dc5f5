package io.keyway.planner.run.operator;

import io.keyway.engine.model.Item;
import io.keyway.planner.api.Control;
import io.keyway.planner.run.expression.Compiler;
import io.keyway.planner.run.expression.Environment;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.expression.Expression;
import io.keyway.planner.sql.bind.Relation;
import io.keyway.planner.sql.bind.RexNodes;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** An expression over one item and nothing else, such as the condition of a CHECK. */
public final class ItemExpression {
  private final int width;
  private final ItemDecoder decoder;
  private final Expression expression;
  private final List<String> attributes;
  private final int slots;

  /** The compiler must have been used for nothing else. */
  public ItemExpression(Relation relation, RexNode node, Compiler compiler) {
    this.width = relation.columns().size();
    this.decoder = new ItemDecoder(relation, RexNodes.columns(node));
    this.expression = compiler.compile(node);
    this.attributes = relation.attributesFor(RexNodes.columns(node));
    this.slots = compiler.slots().count();
  }

  public List<String> attributes() {
    return attributes;
  }

  /** A function for one statement, on one thread, from an item to the expression's cell. */
  public Function<Item, @Nullable Object> evaluator(Environment environment, Control control) {
    Execution execution =
        new Execution(environment, Execution.noSnapshot(), control, new Object[slots]);
    return item -> {
      execution.tick();
      @Nullable Object[] row = new Object[width];
      decoder.decode(item, row);
      return expression.eval(row, execution);
    };
  }
}
