package io.keyway.driver.meta;

import io.keyway.driver.types.JdbcType;
import io.keyway.engine.model.Limits;
import io.keyway.planner.api.ResultColumn;
import java.sql.ResultSetMetaData;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.avatica.AvaticaParameter;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.Meta;

/** Describes the planner's columns and parameters in Avatica's terms. */
public final class Signatures {
  /** The width to suggest for text of any length. Clients size their columns by it. */
  private static final int USUAL_DISPLAY = 20;

  private Signatures() {}

  public static Meta.Signature of(
      String sql, List<ResultColumn> columns, List<ResultColumn> parameters) {
    List<ColumnMetaData> described = new ArrayList<>(columns.size());
    for (ResultColumn column : columns) {
      described.add(column(described.size(), column));
    }
    return new Meta.Signature(
        described,
        sql,
        parameters.stream().map(Signatures::parameter).toList(),
        Map.of(),
        Meta.CursorFactory.ARRAY,
        columns.isEmpty() ? Meta.StatementType.OTHER_DML : Meta.StatementType.SELECT);
  }

  private static ColumnMetaData column(int ordinal, ResultColumn column) {
    JdbcType type = JdbcType.of(column.type());
    ResultColumn.Origin origin = column.origin();
    boolean writable = origin != null && origin.schema().equals(SchemaMetadata.PUBLIC);
    int precision = JdbcType.precision(column.type());
    return new ColumnMetaData(
        ordinal,
        /* autoIncrement= */ origin != null && origin.identity(),
        /* caseSensitive= */ type.isText(),
        /* searchable= */ true,
        /* currency= */ false,
        column.nullable() ? ResultSetMetaData.columnNullable : ResultSetMetaData.columnNoNulls,
        /* signed= */ type.isNumber(),
        displaySize(type, precision),
        column.label(),
        origin == null ? column.label() : origin.column(),
        origin == null ? "" : origin.schema(),
        precision,
        Objects.requireNonNullElse(JdbcType.scale(column.type()), 0),
        origin == null ? "" : origin.table(),
        /* catalogName= */ "",
        type.avatica(),
        /* readOnly= */ !writable,
        writable,
        /* definitelyWritable= */ false,
        type.className());
  }

  private static int displaySize(JdbcType type, int precision) {
    return switch (type) {
      case ANY -> USUAL_DISPLAY;
      case BOOLEAN -> "false".length();
      case DOUBLE -> "-2.2250738585072014E-308".length();
      case DECIMAL -> (precision == 0 ? type.maxPrecision() : precision) + "-.".length();
      case TINYINT, SMALLINT, INTEGER, BIGINT -> precision + "-".length();
      default -> precision < Limits.ITEM_BYTES ? precision : USUAL_DISPLAY;
    };
  }

  private static AvaticaParameter parameter(ResultColumn parameter) {
    JdbcType type = JdbcType.of(parameter.type());
    return new AvaticaParameter(
        type.isNumber(),
        JdbcType.precision(parameter.type()),
        Objects.requireNonNullElse(JdbcType.scale(parameter.type()), 0),
        type.code(),
        type.sqlName(),
        type.className(),
        parameter.label());
  }
}
