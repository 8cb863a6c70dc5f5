package io.keyway.planner.api;

import io.keyway.engine.model.ColumnType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column of a result, or a parameter.
 *
 * @param type null when no column type describes it: NULL, an array, an untyped parameter
 * @param origin the stored column that it shows unchanged, if any
 */
public record ResultColumn(
    String label, @Nullable ColumnType type, boolean nullable, @Nullable Origin origin) {

  public record Origin(String schema, String table, String column, boolean identity) {}

  /** A nullable, computed column. */
  public static ResultColumn of(String label, ColumnType.Kind kind) {
    return new ResultColumn(label, ColumnType.of(kind), true, null);
  }

  /** Makes labels unique, for use as attribute names. A repeated one gets _2, _3 and so on. */
  public static List<String> distinct(List<String> labels) {
    List<String> names = new ArrayList<>();
    for (String label : labels) {
      String name = label;
      for (int n = 2; names.contains(name) || (n > 2 && labels.contains(name)); n++) {
        name = label + "_" + n;
      }
      names.add(name);
    }
    return names;
  }
}
