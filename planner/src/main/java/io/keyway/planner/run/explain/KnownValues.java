package io.keyway.planner.run.explain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.keyway.engine.model.AttributeType;
import io.keyway.engine.model.Bytes;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.Value;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.expression.Expression;
import io.keyway.planner.run.expression.UnsetParameter;
import io.keyway.planner.sql.value.Attributes;
import io.keyway.planner.sql.value.Document;
import io.keyway.planner.sql.value.LikePattern;
import io.keyway.planner.sql.value.SqlValues;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Works out the values for EXPLAIN REQUESTS without reading a table, with a {@link StandIn} for
 * each that depends on an unset parameter or on a row.
 */
public final class KnownValues {
  /** Stand-ins for numbers are multiples of this, far from any value that a statement holds. */
  private static final BigDecimal UNIT = new BigDecimal("7130000000000001E90");

  /** What a value in a request stands for, where it cannot say so itself. */
  record Meaning(AttributeType type, StandIn standIn) {}

  private final Execution execution;
  private final Map<Value, Meaning> meanings = new HashMap<>();
  private final Map<List<Object>, Integer> numbered = new HashMap<>();

  /** The stand-ins that the running evaluation has read, by their labels. */
  private final Map<String, StandIn> read = new LinkedHashMap<>();

  public KnownValues(Execution real) {
    this.execution =
        real.withStandIns(
            Execution.noSnapshot(),
            slot -> new UnsetParameter(() -> use(StandIn.parameterLabel(slot + 1))),
            this::use);
  }

  /** The execution to evaluate with. Its snapshot refuses every call. */
  public Execution execution() {
    return execution;
  }

  /** The text to put into an evaluation in place of a value that is not known. */
  public String use(String label) {
    return read.computeIfAbsent(label, StandIn::of).text();
  }

  /**
   * The cells of an evaluation. One that only copies or concatenates what is not known keeps its
   * marks. If anything else is done to them, the result is a single stand-in.
   *
   * @param usesAll false if the evaluation is known to ignore some of what it reads
   */
  public @Nullable Object[] cells(Supplier<@Nullable Object[]> evaluation, boolean usesAll) {
    read.clear();
    @Nullable Object[] cells;
    try {
      cells = evaluation.get();
    } catch (RuntimeException e) {
      // Text in place of a number or a date can fail in any way.
      if (read.isEmpty()) {
        throw e;
      }
      return computed();
    }
    if (read.isEmpty()) {
      return cells;
    }
    String all = Arrays.stream(cells).map(KnownValues::text).collect(joining());
    if (usesAll && !read.values().stream().allMatch(standIn -> all.contains(standIn.text()))) {
      return computed();
    }
    return Arrays.stream(cells)
        .map(cell -> cell instanceof String text && StandIn.isIn(text) ? new StandIn(text) : cell)
        .toArray();
  }

  public @Nullable Object cell(Expression expression, @Nullable Object[] row) {
    return cells(() -> new Object[] {expression.eval(row, execution)}, true)[0];
  }

  private @Nullable Object[] computed() {
    return new Object[] {StandIn.of("computed from " + String.join(" and ", read.keySet()))};
  }

  /** Whether a cell is a stand-in, or a pattern or a document that holds one. */
  public static boolean isUnknown(@Nullable Object cell) {
    return StandIn.isIn(text(cell));
  }

  private static String text(@Nullable Object cell) {
    if (cell instanceof StandIn standIn) {
      return standIn.text();
    }
    if (cell instanceof LikePattern pattern) {
      return pattern.prefix();
    }
    return cell instanceof String || cell instanceof Document ? SqlValues.text(cell) : "";
  }

  /** A cell that a column of this type can be compared with, and that shows as the stand-in. */
  public Object comparable(StandIn standIn, ColumnType type, StandIn.Rank rank) {
    AttributeType stored = type.kind().attributeType();
    if (stored == AttributeType.N) {
      int number = numbered.computeIfAbsent(List.of(standIn, rank), absent -> numbered.size() + 1);
      BigDecimal cell =
          UNIT.multiply(BigDecimal.valueOf(rank == StandIn.Rank.LOW ? -number : number));
      Meaning meaning = new Meaning(stored, standIn);
      meanings.put(new Value.N(cell), meaning);
      meanings.put(requireNonNull(Attributes.toBound(cell, type)), meaning);
      return cell;
    }
    String text = standIn.ranked(rank).text();
    if (stored == AttributeType.B) {
      Bytes cell = Bytes.copyOf(text.getBytes(UTF_8));
      meanings.put(new Value.B(cell), new Meaning(stored, standIn));
      return cell;
    }
    if (stored == AttributeType.BOOL) {
      // The two real booleans leave no third to stand in, so text does.
      meanings.put(new Value.S(text + stored), new Meaning(stored, standIn));
      return text + stored;
    }
    return text;
  }

  /** A value that shows as the stand-in, under the type that such a column is stored as. */
  public Value typed(StandIn standIn, ColumnType type) {
    return Attributes.verbatim(comparable(standIn, type, StandIn.Rank.MIDDLE));
  }

  /** The marked text of a value that is, or holds, a stand-in; null for any other value. */
  public @Nullable String marksOf(Value value) {
    Meaning meaning = meanings.get(value);
    String text =
        meaning != null
            ? meaning.standIn().text()
            : StandIn.isIn(value) ? ((Value.S) value).value() : null;
    return text != null && meaning == null ? "'" + text + "'" : text;
  }

  /** Null for a value that is what it seems, or is text with marks in it. */
  @Nullable Meaning meaningOf(Value value) {
    return meanings.get(value);
  }
}
