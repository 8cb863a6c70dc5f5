package io.keyway.planner.api;

import io.keyway.engine.model.Item;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.Value;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What an EXPORT has to write. */
public sealed interface Export {
  /**
   * The definitions of tables and views.
   *
   * @param ddl the statements that make them and their sequences, in an order in which they can run
   * @param otherSettings gives the settings that a table has in its store, and its definition lacks
   */
  record Schema(
      List<Table> tables,
      List<String> views,
      List<String> ddl,
      Function<Table, List<String>> otherSettings)
      implements Export {}

  /** A table's items, or a query's rows as items, all from one snapshot. */
  non-sealed interface Items extends Export {
    /** The declared attributes, in order. An item may lack some, and a table's may have others. */
    List<String> columns();

    /**
     * Whether every attribute is wanted, though some may not be among the columns: those of a
     * sampled table, or of a query's {@code *}. Ask before the first item is taken.
     */
    boolean mayHaveMoreColumns();

    /** Whether this attribute is a key that the table generated, which no column shows. */
    boolean isHidden(String attribute);

    /** The next item, or null at the end. */
    @Nullable Item next();

    /** A value as the plain JSON that SQL shows for it. */
    String plainJson(Value value);
  }
}
