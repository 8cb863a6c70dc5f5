package io.keyway.planner.sql.ast;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A constraint, an identity or a comment, as it was typed. A constraint without a name is given one
 * later.
 */
public sealed interface Detail extends Definition.Element {
  default @Nullable Name name() {
    return null;
  }

  record PrimaryKey(@Nullable Name name, List<Name> columns) implements Detail {}

  record Unique(@Nullable Name name, List<Name> columns, boolean isIndex) implements Detail {}

  record Check(@Nullable Name name, String sql) implements Detail {}

  /** With no referenced columns, it refers to the other table's primary key. */
  record ForeignKey(@Nullable Name name, List<Name> columns, Name table, List<Name> referenced)
      implements Detail {}

  /** A column's comment or, with no column, the table's. Null text removes it. */
  record Comment(@Nullable Name column, @Nullable String text) implements Detail {}

  record Identity(Name column, boolean always, List<SequenceOption> options) implements Detail {
    /** What SERIAL and AUTO_INCREMENT mean. */
    public static Identity byDefault(Name column) {
      return new Identity(column, false, List.of());
    }
  }
}
