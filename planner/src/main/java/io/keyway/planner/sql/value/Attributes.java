package io.keyway.planner.sql.value;

import static java.util.Objects.requireNonNullElse;

import com.google.common.math.LongMath;
import io.keyway.engine.model.Bytes;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.ColumnType.Kind;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.Value;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The mapping between a column's cells and an item's attributes. */
public final class Attributes {
  private static final int DOUBLE_DIGITS = 15;

  /** An int with this many more digits still fits a long. */
  private static final int SMALL_SCALE = 9;

  /** The characters on either side of the digits. Every stored date starts with a digit. */
  private static final Value BEFORE_ALL_DATES = new Value.S("/");

  private static final Value AFTER_ALL_DATES = new Value.S(":");

  private Attributes() {}

  /** Whether a column's cells can be the plain Strings or Longs that {@link Value#of} takes. */
  public static boolean keepsPlain(ColumnType type) {
    return type.kind() == Kind.VARCHAR || type.kind() == Kind.BIGINT || type.kind() == Kind.INTEGER;
  }

  /** Converts an attribute to a cell. One that does not fit its column's type keeps its own. */
  public static @Nullable Object toCell(@Nullable Value value, ColumnType type) {
    if (value == null || value instanceof Value.Null) {
      return null;
    }
    if (value instanceof Value.S text) {
      Object loaded = type.holdsDates() ? DateText.load(text.value(), type) : null;
      return loaded == null ? text.value() : loaded;
    }
    if (value instanceof Value.N number) {
      return toNumber(number.value(), type);
    }
    if (value instanceof Value.B binary) {
      return binary.value();
    }
    return value instanceof Value.Bool truth ? (Object) truth.value() : new Document(value);
  }

  /** Like {@link #toCell}, for a plain value as {@link Value#of} takes it. */
  public static @Nullable Object plainToCell(Object plain, ColumnType type) {
    if (plain instanceof BigDecimal number) {
      return toNumber(number, type);
    }
    if (plain instanceof Long whole && type.kind() == Kind.DECIMAL) {
      int scale = Math.max(0, type.scale());
      return scale <= SMALL_SCALE && whole == whole.intValue()
          ? BigDecimal.valueOf(whole * LongMath.pow(10, scale), scale)
          : toNumber(BigDecimal.valueOf(whole), type);
    }
    if (plain instanceof String text && type.holdsDates()) {
      return requireNonNullElse(DateText.load(text, type), text);
    }
    return toCell(Value.of(plain), type);
  }

  /** The attribute that stores a cell in a column. A failure names the column. */
  public static Value assign(Object cell, Column column) {
    return assign(cell, column, null);
  }

  /** Like the above, but edited JSON text keeps the sets and binaries of the {@code old} value. */
  public static Value assign(Object cell, Column column, @Nullable Value old) {
    try {
      return column.type().kind() == Kind.JSON && cell instanceof String text
          ? Documents.edited(text, old)
          : toValue(Casts.assign(cell, column.type()), column.type());
    } catch (KeywayException e) {
      throw new KeywayException(e.state(), "Column " + column.name() + ": " + e.getMessage(), e);
    }
  }

  /** Converts a cell to an attribute by the cell's own type, with no column to fit. */
  public static Value verbatim(Object cell) {
    return toValue(cell, ColumnType.of(Kind.JSON));
  }

  /** The attribute for a cell that already has this type. */
  public static Value toValue(Object cell, ColumnType type) {
    if (cell instanceof String text) {
      return new Value.S(text);
    }
    if (cell instanceof Number number) {
      return new Value.N(SqlValues.decimal(number));
    }
    if (cell instanceof Document document) {
      return document.value();
    }
    if (cell instanceof Boolean truth) {
      return new Value.Bool(truth);
    }
    if (cell instanceof Bytes bytes) {
      return new Value.B(bytes);
    }
    if (cell instanceof TemporalAccessor moment) {
      return new Value.S(DateText.stored(moment, type));
    }
    if (cell instanceof List<?> list) {
      ColumnType plain = ColumnType.of(Kind.VARCHAR);
      return new Value.L(
          list.stream().map(e -> e == null ? new Value.Null() : toValue(e, plain)).toList());
    }
    return new Value.S(cell.toString());
  }

  /**
   * Converts a cell to a bound on a key column; null if it can match no value of the column. For a
   * date column, this finds only the standard spelling; {@link DateRanges} finds the others.
   */
  public static @Nullable Value toBound(@Nullable Object cell, ColumnType type) {
    if (cell == null) {
      return null;
    }
    // A date column can hold text that is not a date, and a join may look that text up.
    if (cell instanceof String text && type.holdsDates()) {
      return new Value.S(text);
    }
    if (type.holdsDates()
        && type.kind() != Kind.TIME
        && SqlValues.widen(cell) instanceof LocalDateTime stamp
        && !DateText.isStorable(stamp.toLocalDate())) {
      return stamp.getYear() < 0 ? BEFORE_ALL_DATES : AFTER_ALL_DATES;
    }
    boolean alike =
        switch (type.kind()) {
          case VARCHAR -> cell instanceof String;
          case VARBINARY -> cell instanceof Bytes;
          case DATE, TIMESTAMP -> SqlValues.widen(cell) instanceof LocalDateTime;
          case TIME -> cell instanceof LocalTime;
          case BOOLEAN -> cell instanceof Boolean;
          default -> cell instanceof Number;
        };
    // For a DATE, a timestamp past midnight stays longer text: after its day, and equal to none.
    return alike
        ? toValue(
            type.kind() == Kind.DATE ? SqlValues.dateIfMidnight(cell) : SqlValues.widen(cell), type)
        : null;
  }

  private static Number toNumber(BigDecimal number, ColumnType type) {
    if (type.kind() == Kind.DECIMAL || type.kind() == Kind.JSON) {
      int scale = Math.max(0, type.scale());
      return number.scale() < scale ? number.setScale(scale) : number;
    }
    if (type.kind() == Kind.DOUBLE) {
      double real = number.doubleValue();
      boolean exact =
          number.precision() <= DOUBLE_DIGITS || SqlValues.decimal(real).compareTo(number) == 0;
      return exact ? (Number) real : number;
    }
    return SqlValues.narrow(number);
  }
}
