package io.keyway.planner.sql.ast;

import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlInsert;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** One parsed statement. */
public sealed interface Command
    permits Command.Data,
        Command.Explain,
        Command.ShowCreate,
        Command.Set,
        Command.Import,
        Command.ExportItems,
        Command.ExportSchema,
        Command.Backup,
        Command.Verify,
        Command.ResetUsage,
        Command.Transaction,
        Definition {

  /** A statement that reads or writes rows, so has a plan. */
  sealed interface Data extends Command {}

  /**
   * A query.
   *
   * @param after the key in its START AFTER; null if it has none
   * @param locked the tables after FOR UPDATE OF, or none for all of them; null if it has no such
   *     clause
   */
  record Query(SqlNode query, @Nullable List<SqlNode> after, @Nullable List<Name> locked)
      implements Data {
    public Query(SqlNode query) {
      this(query, null, null);
    }
  }

  /** The contents of a named relation: a table's items as stored, or any other's rows. */
  record Contents(SqlIdentifier name) implements Data {}

  record Insert(SqlInsert insert) implements Data {}

  /**
   * An INSERT with ON CONFLICT, which names columns, a constraint or neither. No assignments means
   * DO NOTHING.
   */
  record OnConflict(
      SqlInsert insert,
      @Nullable SqlIdentifier alias,
      List<Name> columns,
      @Nullable Name constraint,
      List<Assignment> assignments,
      @Nullable SqlNode where)
      implements Data {}

  record Merge(
      SqlIdentifier table,
      @Nullable SqlIdentifier alias,
      SqlNode source,
      SqlNode on,
      List<When> clauses)
      implements Data {}

  /**
   * A clause of a MERGE. It has at most one action, and none for DO NOTHING. The source of its
   * INSERT is a list of values.
   */
  record When(
      boolean matched,
      @Nullable SqlNode condition,
      List<Assignment> assignments,
      boolean deletes,
      @Nullable SqlInsert insert) {}

  /** PartiQL lets SET and REMOVE repeat; {@code clauses} counts them. */
  record Update(Target target, List<Assignment> assignments, List<Path> removals, int clauses)
      implements Data {}

  /** PartiQL's statement EXISTS, which fails unless a row matches. */
  record ConditionCheck(Target target) implements Data {}

  record Delete(Target target) implements Data {}

  /**
   * A write with a RETURNING clause.
   *
   * @param old whether the items read an updated row as it was before
   * @param partiQl whether the clause has one of PartiQL's forms
   */
  record Returned(Data write, List<SqlNode> items, boolean old, boolean partiQl) implements Data {}

  /** The rows that an UPDATE or DELETE changes. */
  record Target(
      SqlIdentifier table,
      @Nullable SqlIdentifier alias,
      List<SqlNode> hints,
      @Nullable SqlNode where) {}

  /** A place in an item. The steps are the names and subscripts from the first bracket on. */
  record Path(SqlIdentifier column, List<SqlNode> steps) {}

  record Assignment(Path path, SqlNode value) {}

  record Explain(Data statement, boolean analyze, Form form) implements Command {
    /** What it gives: a row for each step, the same as one text, or a row for each request. */
    public enum Form {
      STEPS,
      TEXT,
      REQUESTS
    }
  }

  record ShowCreate(Name table) implements Command {}

  record Set(String name, String value) implements Command {}

  record Import(String path, @Nullable Name into, Map<String, String> options) implements Command {}

  record ExportItems(Data source, Destination to) implements Command {}

  /** Exports the named tables and views, or all of them if there are no names. */
  record ExportSchema(List<Name> names, Destination to) implements Command {}

  record Destination(String path, Map<String, String> options) {}

  record Backup(String path) implements Command {}

  record Verify() implements Command {}

  record ResetUsage() implements Command {}

  enum Transaction implements Command {
    BEGIN,
    COMMIT,
    ROLLBACK
  }
}
