package io.keyway.planner.sql.bind;

import io.keyway.engine.model.AttributeType;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.ColumnType.Kind;
import io.keyway.planner.sql.function.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the types of a statement's {@code ?} parameters. A parameter behaves as a literal of its
 * value would, so a plan can depend on the values' types. The first plan, made before any value is
 * known, infers a type for each, and is reused whenever the actual types make no difference.
 */
public final class Parameters {
  /** How a parameter is used, which decides how much its type matters. */
  enum Use {
    /**
     * It is converted to a known type, as when it is stored or cast; or its type decides nothing,
     * as in a test for NULL or in a list.
     */
    CONVERTED,
    /** It is compared, so all numeric types act alike, and so do DATE and TIMESTAMP. */
    COMPARED,
    /** A column replaces it when it is NULL, as in {@code COALESCE(?, name)}. */
    DEFAULTED,
    /** It is an operand, as in {@code ? + 1}, so its type may decide the result's. */
    COMPUTED
  }

  private final List<Type> given;
  private final @Nullable ColumnType[] inferred;
  private final Use[] uses;

  /** {@code given} has the types of the values, or is empty if they are not known yet. */
  Parameters(int count, List<Type> given) {
    this.given = given;
    this.inferred = new ColumnType[count];
    this.uses = new Use[count];
    Arrays.fill(uses, Use.CONVERTED);
  }

  /** The type that each is converted to; null where it is taken as it is. */
  public List<@Nullable ColumnType> types() {
    return Arrays.asList(inferred);
  }

  /** The types to plan for with these values; empty if this plan already suits them. */
  public List<Type> typesFor(List<@Nullable Object> values) {
    if (values.size() < uses.length || serves(values)) {
      return List.of();
    }
    List<Type> types = new ArrayList<>(uses.length);
    for (int i = 0; i < uses.length; i++) {
      Object value = values.get(i);
      // Keep a compared parameter's type: its inferred one may depend on another parameter's.
      types.add(uses[i] != Use.COMPARED && serves(i, value) ? Type.UNKNOWN : Type.ofValue(value));
    }
    return types;
  }

  private boolean serves(List<@Nullable Object> values) {
    for (int i = 0; i < uses.length; i++) {
      if (!serves(i, values.get(i))) {
        return false;
      }
    }
    return true;
  }

  private boolean serves(int index, @Nullable Object value) {
    ColumnType type = inferred[index];
    return switch (uses[index]) {
      case CONVERTED -> true;
      case COMPARED -> comparesAlike(value, type);
      case DEFAULTED ->
          value == null
              || (type != null
                  && Type.common(List.of(Type.ofValue(value), Type.of(type.kind())))
                      == Type.of(type.kind()));
      case COMPUTED -> false;
    };
  }

  private static boolean comparesAlike(@Nullable Object value, @Nullable ColumnType type) {
    if (value == null || type == null) {
      return value == null;
    }
    Type own = Type.ofValue(value);
    return own.kind() == type.kind()
        || (own == Type.VARBINARY && type.subtype() == ColumnType.Subtype.UUID)
        || (own.isNumber() && type.kind().attributeType() == AttributeType.N)
        || (own.hasDate() && (type.kind() == Kind.DATE || type.kind() == Kind.TIMESTAMP));
  }

  /** Notes how a parameter is used, and gives it its value's type if that is known and matters. */
  SqlNode use(SqlDynamicParam parameter, Use use) {
    int index = parameter.getIndex();
    uses[index] = use;
    Type type = given.isEmpty() || use == Use.CONVERTED ? Type.UNKNOWN : given.get(index);
    return switch (type) {
      case UNKNOWN -> parameter;
      case NULL -> SqlLiteral.createNull(parameter.getParserPosition());
      default ->
          new KeywayOperator.Slot(index, Types.of(type, true), false)
              .createCall(parameter.getParserPosition());
    };
  }

  /** Notes that another plan takes these parameters, and must be made for their values' types. */
  void delegate(int first, int count) {
    Arrays.fill(uses, first, first + count, Use.COMPUTED);
  }

  /** Sets a parameter's type, unless it has one. */
  void infer(SqlDynamicParam parameter, @Nullable ColumnType type) {
    if (inferred[parameter.getIndex()] == null) {
      inferred[parameter.getIndex()] = type;
    }
  }
}
