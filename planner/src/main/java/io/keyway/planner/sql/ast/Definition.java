package io.keyway.planner.sql.ast;

import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Projection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A DDL statement, its names not yet looked up. */
public sealed interface Definition extends Command {
  /** In CREATE TABLE AS, the query gives the columns and the first rows. */
  record CreateTable(
      Name name,
      boolean ifNotExists,
      List<Element> elements,
      Map<String, String> options,
      @Nullable String query)
      implements Definition {}

  record DropTable(List<Name> names, boolean ifExists, boolean cascade) implements Definition {}

  record Truncate(Name table, boolean restartsIdentity) implements Definition {}

  record CreateSequence(Name name, boolean ifNotExists, List<SequenceOption> options)
      implements Definition {}

  record AlterSequence(Name name, boolean ifExists, List<SequenceOption> options)
      implements Definition {}

  record DropSequence(Name name, boolean ifExists) implements Definition {}

  /** ALTER TABLE, or a statement that means one, such as CREATE UNIQUE INDEX or COMMENT ON. */
  record AlterTable(Name table, boolean ifExists, List<Alteration> actions) implements Definition {
    public AlterTable(Name table, Alteration action) {
      this(table, false, List.of(action));
    }
  }

  record CreateIndex(
      Name table, IndexSpec index, boolean replace, boolean ifNotExists, boolean async)
      implements Definition {}

  record DropIndex(Name name, @Nullable Name table, boolean ifExists) implements Definition {}

  record AlterIndex(Name name, @Nullable Name table, boolean ifExists, Map<String, String> options)
      implements Definition {}

  record CreateView(Name name, boolean replace, boolean ifNotExists, List<Name> columns, String sql)
      implements Definition {}

  record DropView(Name name, boolean ifExists, boolean cascade) implements Definition {}

  /** An entry in CREATE TABLE's list. */
  sealed interface Element permits ColumnSpec, IndexSpec, Detail {}

  record ColumnSpec(
      Name name,
      ColumnType type,
      boolean nullable,
      @Nullable String defaultSql,
      List<Detail> details)
      implements Element {
    public boolean isIdentity() {
      return details.stream().anyMatch(Detail.Identity.class::isInstance);
    }
  }

  record IndexSpec(
      @Nullable Name name,
      Index.Kind kind,
      List<Name> partitionKey,
      List<Name> sortKey,
      Projection.Type projection,
      List<Name> included,
      Map<String, String> options)
      implements Element {
    public IndexSpec named(Name given) {
      return new IndexSpec(given, kind, partitionKey, sortKey, projection, included, options);
    }
  }
}
