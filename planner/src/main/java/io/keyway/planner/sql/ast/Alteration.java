package io.keyway.planner.sql.ast;

import io.keyway.engine.model.ColumnType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One of an ALTER TABLE's actions. */
public sealed interface Alteration {
  record AddColumn(Definition.ColumnSpec column, boolean ifNotExists) implements Alteration {}

  record DropColumn(Name column, boolean ifExists, boolean cascade) implements Alteration {}

  record AddDetail(Detail detail, boolean ifNotExists) implements Alteration {}

  /** With no name, it drops the primary key. */
  record DropConstraint(@Nullable Name name, boolean ifExists, boolean cascade)
      implements Alteration {}

  record AddIndex(Definition.IndexSpec index) implements Alteration {}

  record SetOptions(Map<String, String> options) implements Alteration {}

  record RenameTable(Name to) implements Alteration {}

  record RenameColumn(Name column, Name to) implements Alteration {}

  /** {@code using} computes each new value from the old row. */
  record SetType(Name column, ColumnType type, @Nullable String using) implements Alteration {}

  record SetDefault(Name column, @Nullable String sql) implements Alteration {}

  record SetNullable(Name column, boolean nullable) implements Alteration {}

  /** A null {@code always} leaves that as it is. */
  record AlterIdentity(Name column, @Nullable Boolean always, List<SequenceOption> options)
      implements Alteration {}

  record DropIdentity(Name column, boolean ifExists) implements Alteration {}
}
