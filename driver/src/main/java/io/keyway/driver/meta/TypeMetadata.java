package io.keyway.driver.meta;

import io.keyway.driver.types.JdbcType;
import io.keyway.engine.model.Limits;
import java.sql.DatabaseMetaData;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** DatabaseMetaData's listing of the types that a column can be declared with. */
final class TypeMetadata {
  private TypeMetadata() {}

  static MetadataRows types() {
    MetadataRows listing =
        new MetadataRows(
            """
            TYPE_NAME DATA_TYPE:INTEGER PRECISION:INTEGER LITERAL_PREFIX LITERAL_SUFFIX
            CREATE_PARAMS NULLABLE:SMALLINT CASE_SENSITIVE:BOOLEAN SEARCHABLE:SMALLINT
            UNSIGNED_ATTRIBUTE:BOOLEAN FIXED_PREC_SCALE:BOOLEAN AUTO_INCREMENT:BOOLEAN
            LOCAL_TYPE_NAME MINIMUM_SCALE:SMALLINT MAXIMUM_SCALE:SMALLINT SQL_DATA_TYPE:INTEGER
            SQL_DATETIME_SUB:INTEGER NUM_PREC_RADIX:INTEGER
            """);
    Arrays.stream(JdbcType.values())
        .filter(type -> type != JdbcType.ANY)
        .sorted(Comparator.comparing(JdbcType::code))
        .forEach(type -> names(type).forEach(name -> describe(listing.add(), name, type)));
    return listing;
  }

  /** DBeaver's CSV wizard looks for REAL by name, and otherwise guesses among the number types. */
  private static List<String> names(JdbcType type) {
    return type == JdbcType.DOUBLE ? List.of(type.name(), "REAL") : List.of(type.sqlName());
  }

  private static void describe(MetadataRows.Row row, String name, JdbcType type) {
    String prefix =
        switch (type) {
          case VARCHAR, JSON, UUID, TIMESTAMPTZ -> "'";
          case VARBINARY -> "X'";
          case DATE, TIME, TIMESTAMP -> type + " '";
          default -> null;
        };
    String parameters =
        switch (type) {
          case VARCHAR, VARBINARY -> "length";
          case DECIMAL -> "precision,scale";
          case TIME, TIMESTAMP -> "scale";
          default -> null;
        };
    int maxScale =
        switch (type) {
          case DECIMAL -> Limits.NUMBER_DIGITS;
          case TIME, TIMESTAMP, TIMESTAMPTZ -> JdbcType.NANO_DIGITS;
          default -> 0;
        };
    int searchable =
        type == JdbcType.VARCHAR ? DatabaseMetaData.typeSearchable : DatabaseMetaData.typePredBasic;
    row.set("TYPE_NAME", name)
        .set("DATA_TYPE", type.code())
        .set("PRECISION", type.maxPrecision())
        .set("LITERAL_PREFIX", prefix)
        .set("LITERAL_SUFFIX", prefix == null ? null : "'")
        .set("CREATE_PARAMS", parameters)
        .set("NULLABLE", DatabaseMetaData.typeNullable)
        .set("CASE_SENSITIVE", type.isText())
        .set("SEARCHABLE", searchable)
        .set("UNSIGNED_ATTRIBUTE", false)
        .set("FIXED_PREC_SCALE", false)
        .set("AUTO_INCREMENT", type.isNumber() && type != JdbcType.DOUBLE)
        .set("MINIMUM_SCALE", 0)
        .set("MAXIMUM_SCALE", maxScale)
        .set("NUM_PREC_RADIX", type.isNumber() ? 10 : null);
  }
}
