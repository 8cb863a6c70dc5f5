package io.keyway.planner.run.expression;

import io.keyway.engine.model.Bytes;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.Value;
import io.keyway.planner.sql.bind.DocumentCall;
import io.keyway.planner.sql.value.Attributes;
import io.keyway.planner.sql.value.Casts;
import io.keyway.planner.sql.value.Document;
import io.keyway.planner.sql.value.SqlValues;
import io.keyway.planner.sql.value.TextSearch;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates a {@link DocumentCall}. On a value of the wrong type, such as a number, {@code size}
 * gives NULL and {@code contains} gives FALSE.
 */
final class DocumentFunctions {
  private DocumentFunctions() {}

  static Expression compile(DocumentCall.Function function, List<Expression> operands) {
    return switch (function) {
      case AT -> Compiler.strict(operands, (cell, step) -> at(cell, step, false));
      case MEMBER -> Compiler.strict(operands, (cell, step) -> at(cell, step, true));
      case ELEMENTS ->
          Compiler.strict(
              operands.get(0),
              cell -> cell instanceof Document document ? document.elements() : cell);
      case SIZE -> Compiler.strict(operands.get(0), DocumentFunctions::size);
      case CONTAINS -> Compiler.strict(operands, DocumentFunctions::contains);
      case BEGINS_WITH -> Compiler.strict(operands, DocumentFunctions::beginsWith);
      case TO_SET -> Compiler.strict(operands.get(0), DocumentFunctions::toSet);
    };
  }

  /** SQL's own arrays count from 1. */
  private static @Nullable Object at(Object cell, Object step, boolean anyCase) {
    if (cell instanceof List<?> array) {
      return SqlValues.hashKey(step) instanceof Long n && n >= 1 && n <= array.size()
          ? array.get(n.intValue() - 1)
          : null;
    }
    return cell instanceof Document document ? document.at(step, anyCase) : null;
  }

  private static @Nullable Object size(Object cell) {
    if (cell instanceof String text) {
      return (long) text.length();
    }
    if (cell instanceof Bytes bytes) {
      return (long) bytes.length();
    }
    if (cell instanceof List<?> array) {
      return (long) array.size();
    }
    return cell instanceof Document document ? (Object) (long) document.size() : null;
  }

  private static Object contains(Object whole, Object part) {
    if (whole instanceof String text) {
      return part instanceof String piece && new TextSearch(piece).next(text, 0) >= 0;
    }
    List<?> elements =
        whole instanceof Document document
            ? document.elements()
            : whole instanceof List<?> array ? array : List.of();
    return elements.stream().anyMatch(element -> SqlValues.compare(element, part) == 0);
  }

  private static Object beginsWith(Object whole, Object prefix) {
    if (whole instanceof Bytes bytes && prefix instanceof Bytes start) {
      return bytes.length() >= start.length()
          && Arrays.equals(Arrays.copyOf(bytes.toArray(), start.length()), start.toArray());
    }
    return whole instanceof String text && prefix instanceof String start && text.startsWith(start);
  }

  private static @Nullable Object toSet(Object cell) {
    Object list = Casts.cast(cell, ColumnType.of(ColumnType.Kind.JSON));
    return (list instanceof Document document
            ? document
            : new Document(new Value.L(List.of(Attributes.verbatim(list)))))
        .toSet();
  }
}
