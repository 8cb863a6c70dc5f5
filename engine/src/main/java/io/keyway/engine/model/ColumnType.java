package io.keyway.engine.model;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A column's SQL type.
 *
 * @param precision the length, digits or fractional-second digits declared, or {@link #UNSPECIFIED}
 * @param scale the digits after a DECIMAL's point, or {@link #UNSPECIFIED} for any scale
 * @param subtype null for the kind itself
 */
public record ColumnType(Kind kind, int precision, int scale, @Nullable Subtype subtype) {
  public static final int UNSPECIFIED = -1;
  public static final ColumnType UUID =
      new ColumnType(Kind.VARCHAR, UNSPECIFIED, UNSPECIFIED, Subtype.UUID);
  public static final ColumnType TIMESTAMPTZ =
      new ColumnType(Kind.TIMESTAMP, UNSPECIFIED, UNSPECIFIED, Subtype.TIMESTAMPTZ);

  /** A type that is stored and compared as a kind is, and differs in how values convert to it. */
  public enum Subtype {
    /** A VARCHAR that holds a UUID's usual text, in lower case. */
    UUID,
    /** A TIMESTAMP that holds an instant, in UTC. */
    TIMESTAMPTZ
  }

  public ColumnType(Kind kind, int precision, int scale) {
    this(kind, precision, scale, null);
  }

  /** The types that a column may have. Their names are stored in the catalog. */
  public enum Kind {
    VARCHAR(AttributeType.S),
    DECIMAL(AttributeType.N),
    TINYINT(AttributeType.N),
    SMALLINT(AttributeType.N),
    INTEGER(AttributeType.N),
    BIGINT(AttributeType.N),
    DOUBLE(AttributeType.N),
    VARBINARY(AttributeType.B),
    BOOLEAN(AttributeType.BOOL),
    DATE(AttributeType.S),
    TIME(AttributeType.S),
    TIMESTAMP(AttributeType.S),
    JSON(null);

    private final @Nullable AttributeType attributeType;

    Kind(@Nullable AttributeType attributeType) {
      this.attributeType = attributeType;
    }

    /** The most decimal digits that a number of this type has; 0 for other types. */
    public int decimalDigits() {
      return switch (this) {
        case TINYINT -> 3;
        case SMALLINT -> 5;
        case INTEGER -> 10;
        case BIGINT -> 19;
        case DOUBLE -> 17;
        case DECIMAL -> Limits.NUMBER_DIGITS;
        default -> 0;
      };
    }

    /** How values of this type are stored; null for JSON, which holds any attribute type. */
    public @Nullable AttributeType attributeType() {
      return attributeType;
    }
  }

  public static ColumnType of(Kind kind) {
    return new ColumnType(kind, UNSPECIFIED, UNSPECIFIED);
  }

  /** The type of this {@link #name}. */
  public static ColumnType named(String name, int precision, int scale) {
    for (ColumnType type : List.of(UUID, TIMESTAMPTZ)) {
      if (type.name().equals(name)) {
        return new ColumnType(type.kind, precision, scale, type.subtype);
      }
    }
    return new ColumnType(Kind.valueOf(name), precision, scale);
  }

  /** The name that SQL knows it by, and that the catalog stores. */
  public String name() {
    return subtype == null ? kind.name() : subtype.name();
  }

  /** The name that the SQL standard has for it, where that differs. */
  public String standardName() {
    return subtype == Subtype.TIMESTAMPTZ ? "TIMESTAMP WITH TIME ZONE" : name();
  }

  /** The column type for an attribute seen with these types: JSON, unless they are one scalar. */
  public static ColumnType fitting(Set<AttributeType> met) {
    List<AttributeType> real = met.stream().filter(type -> type != AttributeType.NULL).toList();
    return of(
        switch (real.size() == 1 ? real.get(0) : AttributeType.NULL) {
          case S -> Kind.VARCHAR;
          case N -> Kind.DECIMAL;
          case B -> Kind.VARBINARY;
          case BOOL -> Kind.BOOLEAN;
          case NULL, L, M, SS, NS, BS -> Kind.JSON;
        });
  }

  /** Whether it is DATE, TIME or TIMESTAMP. Such a column is called a date column. */
  public boolean holdsDates() {
    return kind == Kind.DATE || kind == Kind.TIME || kind == Kind.TIMESTAMP;
  }

  /** Whether every value of another type is one of this type too, and is stored alike. */
  public boolean holdsAllOf(ColumnType other) {
    if (kind != other.kind) {
      boolean whole =
          other.kind.decimalDigits() > 0 && other.kind != Kind.DECIMAL && other.kind != Kind.DOUBLE;
      int digits =
          kind == Kind.DECIMAL && precision != UNSPECIFIED
              ? precision - scale
              : kind.decimalDigits();
      return whole && kind != Kind.DOUBLE && digits >= other.kind.decimalDigits();
    }
    if (holdsDates()) {
      return StoredDates.fractionDigits(this) == StoredDates.fractionDigits(other);
    }
    return equals(other)
        || (subtype == null
            && (precision == UNSPECIFIED
                || (other.precision != UNSPECIFIED
                    && scale >= other.scale
                    && (long) precision - scale >= (long) other.precision - other.scale)));
  }

  /** The type as SQL declares it. */
  @Override
  public String toString() {
    if (precision == UNSPECIFIED) {
      return name();
    }
    return name() + "(" + precision + (scale == UNSPECIFIED ? "" : ", " + scale) + ")";
  }
}
