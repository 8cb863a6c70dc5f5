package io.keyway.driver.types;

import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.ColumnType.Kind;
import io.keyway.engine.model.Limits;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.util.Arrays;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.ColumnMetaData.Rep;
import org.jspecify.annotations.Nullable;

/** How JDBC describes each column type. */
public enum JdbcType {
  VARCHAR(Types.VARCHAR, String.class, Rep.STRING, Limits.ITEM_BYTES),
  /** Generic clients have no JSON handler, and edit text well. */
  JSON(Types.VARCHAR, String.class, Rep.STRING, Limits.ITEM_BYTES),
  UUID(Types.VARCHAR, String.class, Rep.STRING, 36),
  DECIMAL(Types.DECIMAL, BigDecimal.class, Rep.NUMBER, Kind.DECIMAL.decimalDigits()),
  TINYINT(Types.TINYINT, Integer.class, Rep.INTEGER, Kind.TINYINT.decimalDigits()),
  SMALLINT(Types.SMALLINT, Integer.class, Rep.INTEGER, Kind.SMALLINT.decimalDigits()),
  INTEGER(Types.INTEGER, Integer.class, Rep.INTEGER, Kind.INTEGER.decimalDigits()),
  BIGINT(Types.BIGINT, Long.class, Rep.LONG, Kind.BIGINT.decimalDigits()),
  DOUBLE(Types.DOUBLE, Double.class, Rep.DOUBLE, Kind.DOUBLE.decimalDigits()),
  VARBINARY(Types.VARBINARY, byte[].class, Rep.BYTE_STRING, Limits.ITEM_BYTES),
  BOOLEAN(Types.BOOLEAN, Boolean.class, Rep.BOOLEAN, 1),
  DATE(Types.DATE, Date.class, Rep.INTEGER, 10),
  TIME(Types.TIME, Time.class, Rep.INTEGER, 18),
  TIMESTAMP(Types.TIMESTAMP, Timestamp.class, Rep.LONG, 29),
  TIMESTAMPTZ(Types.TIMESTAMP_WITH_TIMEZONE, OffsetDateTime.class, Rep.LONG, 32),
  /** A result or a parameter that no column type describes. */
  ANY(Types.JAVA_OBJECT, Object.class, Rep.OBJECT, 0);

  public static final int NANO_DIGITS = 9;

  private final int code;
  private final Class<?> javaClass;
  private final Rep wireForm;
  private final int maxPrecision;

  JdbcType(int code, Class<?> javaClass, Rep wireForm, int maxPrecision) {
    this.code = code;
    this.javaClass = javaClass;
    this.wireForm = wireForm;
    this.maxPrecision = maxPrecision;
  }

  public static JdbcType of(@Nullable ColumnType type) {
    return type == null ? ANY : valueOf(type.name());
  }

  /** Whether CONVERT goes from one {@link Types} code to the other, given a value that fits. */
  public static boolean converts(int from, int to) {
    JdbcType source = withCode(from);
    JdbcType target = withCode(to);
    if (source == ANY || target == ANY) {
      return false;
    }
    return source == target
        || source.isText()
        || target.isText()
        || (source.isNumber() && target.isNumber())
        || (source == DATE && target.isTimestamp())
        || (source.isTimestamp() && (target == DATE || target == TIME || target.isTimestamp()));
  }

  private static JdbcType withCode(int code) {
    return Arrays.stream(values()).filter(type -> type.code == code).findFirst().orElse(ANY);
  }

  /** The constant of {@link Types}. */
  public int code() {
    return code;
  }

  /** The name in standard SQL, by which tools know a type. */
  public String sqlName() {
    return this == TIMESTAMPTZ ? ColumnType.TIMESTAMPTZ.standardName() : name();
  }

  public String className() {
    return javaClass.getName();
  }

  public int maxPrecision() {
    return maxPrecision;
  }

  public ColumnMetaData.AvaticaType avatica() {
    return ColumnMetaData.scalar(code, sqlName(), wireForm);
  }

  public boolean isNumber() {
    return Number.class.isAssignableFrom(javaClass);
  }

  private boolean isTimestamp() {
    return this == TIMESTAMP || this == TIMESTAMPTZ;
  }

  public boolean isText() {
    return javaClass == String.class;
  }

  /**
   * JDBC's column size: digits, characters or bytes. For a time, it is the length as text. A
   * DECIMAL of any scale has 0, as in PostgreSQL: clients take 38 digits of scale 0 for an integer.
   */
  public static int precision(@Nullable ColumnType type) {
    JdbcType jdbc = of(type);
    if (type == null || type.precision() == ColumnType.UNSPECIFIED) {
      return jdbc == DECIMAL ? 0 : jdbc.maxPrecision;
    }
    if (jdbc == TIME || jdbc.isTimestamp()) {
      int point = type.precision() == 0 ? 1 : 0;
      return jdbc.maxPrecision - NANO_DIGITS + type.precision() - point;
    }
    return type.precision();
  }

  /** The digits after the point, or null when they are not fixed. */
  public static @Nullable Integer scale(@Nullable ColumnType type) {
    if (type == null) {
      return null;
    }
    return switch (type.kind()) {
      case TINYINT, SMALLINT, INTEGER, BIGINT -> 0;
      case DECIMAL -> type.scale() == ColumnType.UNSPECIFIED ? null : type.scale();
      case TIME, TIMESTAMP ->
          type.precision() == ColumnType.UNSPECIFIED ? NANO_DIGITS : type.precision();
      default -> null;
    };
  }
}
