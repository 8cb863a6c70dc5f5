package io.keyway.planner.sql.ast;

import static io.keyway.engine.model.StoredDates.NANO_DIGITS;

import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.ColumnType.Kind;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.Limits;
import io.keyway.engine.model.SqlState;
import io.keyway.planner.api.Suggestions;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlTypeNameSpec;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** The type names that CREATE TABLE and CAST accept. */
public final class TypeNames {

  /** Stands in for JSON, which Calcite lacks. Its grammar never produces OTHER itself. */
  private static final SqlTypeName JSON = SqlTypeName.OTHER;

  private TypeNames() {}

  /** The type that another database's name stands for. */
  public static SqlTypeNameSpec spec(String name, int precision, int scale, SqlParserPos pos) {
    SqlTypeName type =
        switch (name.toUpperCase(Locale.ROOT)) {
          case "TEXT", "STRING", "CLOB", "NCLOB", "NCHAR", "NVARCHAR", "VARCHAR2", "LONGVARCHAR" ->
              SqlTypeName.VARCHAR;
          case "UUID" -> SqlTypeName.UUID;
          case "TIMESTAMPTZ" -> SqlTypeName.TIMESTAMP_TZ;
          case "VARCHAR_IGNORECASE", "CITEXT" ->
              throw new KeywayException(
                  SqlState.NOT_SUPPORTED,
                  "%s is not supported: text is compared by its exact characters. Use VARCHAR, and ILIKE or LOWER where case must not count."
                      .formatted(name));
          case "NUMBER" -> SqlTypeName.DECIMAL;
          case "INT2" -> SqlTypeName.SMALLINT;
          case "INT4" -> SqlTypeName.INTEGER;
          case "INT8", "LONG" -> SqlTypeName.BIGINT;
          case "FLOAT", "FLOAT4", "FLOAT8" -> SqlTypeName.DOUBLE;
          case "BLOB", "BYTEA", "LONGVARBINARY" -> SqlTypeName.VARBINARY;
          case "BOOL", "BIT" -> SqlTypeName.BOOLEAN;
          case "DATETIME" -> SqlTypeName.TIMESTAMP;
          case "JSON", "JSONB" -> JSON;
          default -> throw unknown(name);
        };
    return new SqlBasicTypeNameSpec(type, precision, scale, pos);
  }

  /**
   * The type of a column that SERIAL or its like declares as an identity; null for any other word.
   */
  public static @Nullable ColumnType serial(String word) {
    return switch (word.toUpperCase(Locale.ROOT)) {
      case "SMALLSERIAL" -> ColumnType.of(Kind.SMALLINT);
      case "SERIAL" -> ColumnType.of(Kind.INTEGER);
      case "BIGSERIAL" -> ColumnType.of(Kind.BIGINT);
      default -> null;
    };
  }

  public static ColumnType columnType(SqlDataTypeSpec spec) {
    ColumnType type = find(spec);
    if (type == null) {
      throw unknown(spec.getTypeName().toString());
    }
    return type;
  }

  /** The column type that a type name stands for; null when no column can have it. */
  public static @Nullable ColumnType find(SqlDataTypeSpec spec) {
    if (!(spec.getTypeNameSpec() instanceof SqlBasicTypeNameSpec basic)) {
      return null;
    }
    SqlTypeName name = SqlTypeName.get(basic.getTypeName().getSimple());
    if (name == SqlTypeName.UUID) {
      return ColumnType.UUID;
    }
    if (name == SqlTypeName.TIMESTAMP_TZ || name == SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE) {
      int digits = basic.getPrecision();
      return digits < 0
          ? ColumnType.TIMESTAMPTZ
          : ColumnType.named(
              ColumnType.TIMESTAMPTZ.name(),
              within(Kind.TIMESTAMP, "precision", digits, 0, NANO_DIGITS),
              ColumnType.UNSPECIFIED);
    }
    Kind kind = name == JSON ? Kind.JSON : kind(name);
    if (kind == null) {
      return null;
    }
    int precision = basic.getPrecision();
    if (precision < 0) {
      return ColumnType.of(kind);
    }
    return switch (kind) {
      case VARCHAR, VARBINARY ->
          new ColumnType(
              kind,
              within(kind, "length", precision, 1, Integer.MAX_VALUE),
              ColumnType.UNSPECIFIED);
      case TIME, TIMESTAMP ->
          new ColumnType(
              kind, within(kind, "precision", precision, 0, NANO_DIGITS), ColumnType.UNSPECIFIED);
      case DECIMAL -> {
        int scale = basic.getScale() == RelDataType.SCALE_NOT_SPECIFIED ? 0 : basic.getScale();
        yield new ColumnType(
            kind,
            within(kind, "precision", precision, 1, Limits.NUMBER_DIGITS),
            within(kind, "scale", scale, 0, precision));
      }
      default -> ColumnType.of(kind);
    };
  }

  /** The kind of column that holds one of Calcite's types, if any does. */
  public static @Nullable Kind kind(@Nullable SqlTypeName name) {
    if (name == null) {
      return null;
    }
    return switch (name) {
      case CHAR, VARCHAR -> Kind.VARCHAR;
      case BINARY, VARBINARY -> Kind.VARBINARY;
      case REAL, FLOAT, DOUBLE -> Kind.DOUBLE;
      case DECIMAL, TINYINT, SMALLINT, INTEGER, BIGINT, BOOLEAN, DATE, TIME, TIMESTAMP ->
          Kind.valueOf(name.name());
      default -> null;
    };
  }

  private static int within(Kind kind, String what, int value, int least, int most) {
    if (value < least || value > most) {
      throw new KeywayException(
          SqlState.INVALID_STATEMENT,
          "The %s of a %s must be from %s to %s, not %s."
              .formatted(what, kind, least, most, value));
    }
    return value;
  }

  private static KeywayException unknown(String name) {
    List<String> kinds =
        Stream.concat(Arrays.stream(Kind.values()), Arrays.stream(ColumnType.Subtype.values()))
            .map(Enum::name)
            .toList();
    return new KeywayException(
        SqlState.INVALID_STATEMENT,
        "Unknown type %s.%s The types are %s."
            .formatted(name, Suggestions.suggest(name, kinds), String.join(", ", kinds)));
  }
}
