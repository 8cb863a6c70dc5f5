package io.keyway.planner.sql.bind;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.ColumnType.Kind;
import io.keyway.engine.model.ColumnType.Subtype;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.StoredDates;
import io.keyway.planner.sql.ast.TypeNames;
import io.keyway.planner.sql.function.Type;
import java.nio.charset.Charset;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeMappingRule;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Maps Keyway's types to Calcite's and back. Calcite sees no lengths or scales, so that no cast
 * that it adds by itself can cut or round a value. They are enforced where one is stored or cast.
 */
public final class Types {
  private static final int DECIMAL_SCALE = 500;

  /** Calcite has no subtypes, so each is marked by a precision that no other value has. */
  private static final int UUID_MARK = Integer.MAX_VALUE - 1;

  private static final int ZONE_MARK = 1000;

  /** One factory serves all threads, since Calcite interns types in a thread-safe cache. */
  static final RelDataTypeFactory FACTORY =
      new SqlTypeFactoryImpl(new TypeSystem()) {
        @Override
        public Charset getDefaultCharset() {
          return UTF_8;
        }

        /** Refuses to unify a number with a date, as Calcite would in a UNION of the two. */
        @Override
        public @Nullable RelDataType leastRestrictive(
            List<RelDataType> types, SqlTypeMappingRule rule) {
          boolean mixed =
              types.stream().anyMatch(SqlTypeUtil::isNumeric)
                  && types.stream().anyMatch(SqlTypeUtil::isDatetime);
          RelDataType common = mixed ? null : super.leastRestrictive(types, rule);
          return common == null ? null : choiceAmong(types, common);
        }
      };

  private static final Map<Kind, RelDataType> NULLABLE =
      Maps.toMap(EnumSet.allOf(Kind.class), kind -> create(kind, true));
  private static final Map<Kind, RelDataType> NOT_NULL =
      Maps.toMap(EnumSet.allOf(Kind.class), kind -> create(kind, false));

  private Types() {}

  public static RelDataType of(Kind kind, boolean nullable) {
    return requireNonNull((nullable ? NULLABLE : NOT_NULL).get(kind));
  }

  static RelDataType of(ColumnType type, boolean nullable) {
    if (type.subtype() == null) {
      return of(type.kind(), nullable);
    }
    return FACTORY.createTypeWithNullability(
        type.subtype() == Subtype.UUID
            ? FACTORY.createSqlType(SqlTypeName.VARCHAR, UUID_MARK)
            : FACTORY.createSqlType(SqlTypeName.TIMESTAMP, ZONE_MARK),
        nullable);
  }

  static boolean isUuid(RelDataType type) {
    return type.getSqlTypeName() == SqlTypeName.VARCHAR && type.getPrecision() == UUID_MARK;
  }

  static boolean isZoned(RelDataType type) {
    return type.getSqlTypeName() == SqlTypeName.TIMESTAMP && type.getPrecision() == ZONE_MARK;
  }

  /** The common type of several values, which is a UUID if all are, and zoned if any is. */
  static RelDataType choiceAmong(List<RelDataType> types, RelDataType common) {
    if (types.stream().noneMatch(Types::isUuid) || kind(common) != Kind.VARCHAR) {
      return computedFrom(types, common);
    }
    boolean all = types.stream().allMatch(type -> isUuid(type) || type(type).isUntyped());
    return of(all ? ColumnType.UUID : ColumnType.of(Kind.VARCHAR), common.isNullable());
  }

  /** A timestamp that is computed from a zoned one is zoned too. */
  static RelDataType computedFrom(List<RelDataType> operands, RelDataType result) {
    return kind(result) == Kind.TIMESTAMP && operands.stream().anyMatch(Types::isZoned)
        ? of(ColumnType.TIMESTAMPTZ, result.isNullable())
        : result;
  }

  private static RelDataType create(Kind kind, boolean nullable) {
    RelDataType type =
        switch (kind) {
          case JSON -> FACTORY.createSqlType(SqlTypeName.ANY);
          case DECIMAL -> decimal();
          default -> FACTORY.createSqlType(SqlTypeName.valueOf(kind.name()));
        };
    return FACTORY.createTypeWithNullability(type, nullable);
  }

  static RelDataType of(Type type, boolean nullable) {
    Kind kind = type.kind();
    if (kind != null || !type.isInterval()) {
      return kind == null ? any() : of(kind, nullable);
    }
    TimeUnit last = type == Type.INTERVAL ? TimeUnit.SECOND : null;
    return FACTORY.createTypeWithNullability(
        FACTORY.createSqlIntervalType(
            new SqlIntervalQualifier(TimeUnit.DAY, last, SqlParserPos.ZERO)),
        nullable);
  }

  /** Converts one of Calcite's types to the {@link Type} that functions use. */
  public static Type type(RelDataType type) {
    Kind kind = kind(type);
    if (kind != null) {
      return Type.of(kind);
    }
    return switch (type.getSqlTypeName()) {
      case ANY, UUID, VARIANT -> Type.ANY;
      case NULL -> Type.NULL;
      case UNKNOWN -> Type.UNKNOWN;
      case ARRAY, MULTISET -> Type.ARRAY;
      case INTERVAL_DAY -> Type.DATE_INTERVAL;
      default -> SqlTypeUtil.isInterval(type) ? Type.INTERVAL : Type.OTHER;
    };
  }

  public static RelDataType any() {
    return of(Kind.JSON, true);
  }

  /** The kind of column that holds this type's values, if any does. */
  public static @Nullable Kind kind(RelDataType type) {
    return TypeNames.kind(type.getSqlTypeName());
  }

  static boolean areDateAndTimestamp(List<RelDataType> types) {
    return types.stream()
        .map(RelDataType::getSqlTypeName)
        .collect(Collectors.toSet())
        .equals(Set.of(SqlTypeName.DATE, SqlTypeName.TIMESTAMP));
  }

  /** Refuses a type that JDBC and columns cannot hold, as a result or as a cast's input. */
  public static RelDataType requireStorable(RelDataType type) {
    if (SqlTypeUtil.isInterval(type)) {
      throw new KeywayException(
          SqlState.NOT_SUPPORTED,
          "An INTERVAL can only be added to a date or a time, or compared. For a number, use TIMESTAMPDIFF(unit, from, to).");
    }
    if (SqlTypeUtil.isDatetime(type) && kind(type) == null) {
      throw new KeywayException(
          SqlState.NOT_SUPPORTED,
          "A TIME has no zone. Use TIME, which converts text with an offset to UTC, or TIMESTAMP WITH TIME ZONE.");
    }
    return type;
  }

  static @Nullable ColumnType columnType(RelDataType type) {
    Kind kind = kind(type);
    if (isUuid(type) || isZoned(type)) {
      return kind == Kind.VARCHAR ? ColumnType.UUID : ColumnType.TIMESTAMPTZ;
    }
    return kind == null ? null : ColumnType.of(kind);
  }

  private static RelDataType decimal() {
    return FACTORY.createSqlType(SqlTypeName.DECIMAL, 2 * DECIMAL_SCALE, DECIMAL_SCALE);
  }

  private static final class TypeSystem extends RelDataTypeSystemImpl {
    @Override
    public int getMaxPrecision(SqlTypeName name) {
      return switch (name) {
        case DECIMAL -> 2 * DECIMAL_SCALE;
        case TIMESTAMP -> ZONE_MARK;
        case TIME -> StoredDates.NANO_DIGITS;
        case CHAR, VARCHAR, BINARY, VARBINARY -> Integer.MAX_VALUE;
        default -> super.getMaxPrecision(name);
      };
    }

    @Override
    public int getMaxScale(SqlTypeName name) {
      return name == SqlTypeName.DECIMAL ? DECIMAL_SCALE : super.getMaxScale(name);
    }

    @Override
    public int getDefaultPrecision(SqlTypeName name) {
      return name == SqlTypeName.TIME || name == SqlTypeName.TIMESTAMP
          ? SqlTypeName.MAX_DATETIME_PRECISION
          : super.getDefaultPrecision(name);
    }

    @Override
    public boolean shouldConvertRaggedUnionTypesToVarying() {
      return true;
    }

    @Override
    public RelDataType deriveSumType(RelDataTypeFactory factory, RelDataType argument) {
      return switch (argument.getSqlTypeName()) {
        case TINYINT, SMALLINT, INTEGER -> of(Kind.BIGINT, argument.isNullable());
        default -> deriveAvgAggType(factory, argument);
      };
    }

    @Override
    public RelDataType deriveAvgAggType(RelDataTypeFactory factory, RelDataType argument) {
      return SqlTypeUtil.isExactNumeric(argument)
          ? of(Kind.DECIMAL, argument.isNullable())
          : argument;
    }

    @Override
    public RelDataType deriveCovarType(RelDataTypeFactory factory, RelDataType a, RelDataType b) {
      return deriveAvgAggType(factory, a);
    }
  }
}
