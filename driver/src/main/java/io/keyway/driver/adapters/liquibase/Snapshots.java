package io.keyway.driver.adapters.liquibase;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import liquibase.Scope;
import liquibase.database.Database;
import liquibase.exception.DatabaseException;
import liquibase.executor.ExecutorService;
import liquibase.snapshot.CachedRow;
import liquibase.snapshot.DatabaseSnapshot;
import liquibase.snapshot.SnapshotGenerator;
import liquibase.snapshot.jvm.SequenceSnapshotGenerator;
import liquibase.snapshot.jvm.UniqueConstraintSnapshotGenerator;
import liquibase.statement.SqlStatement;
import liquibase.statement.core.RawParameterizedSqlStatement;
import liquibase.structure.DatabaseObject;
import liquibase.structure.core.Schema;
import liquibase.structure.core.Table;
import liquibase.structure.core.UniqueConstraint;
import org.jspecify.annotations.Nullable;

/** Reads what JDBC's metadata lacks, for preconditions, dropAll and diff. */
public final class Snapshots {
  private Snapshots() {}

  @SuppressWarnings("unchecked") // Liquibase asks for an array of a generic type.
  private static Class<? extends SnapshotGenerator>[] only(
      Class<? extends SnapshotGenerator> type) {
    return (Class<? extends SnapshotGenerator>[]) new Class<?>[] {type};
  }

  private static int priority(int standard, Database database) {
    return database instanceof LiquibaseDatabase && standard > 0
        ? standard + SnapshotGenerator.PRIORITY_DATABASE
        : SnapshotGenerator.PRIORITY_NONE;
  }

  /** Lists the sequences. */
  @SuppressWarnings("unchecked") // In a method that it inherits.
  public static final class OfSequences extends SequenceSnapshotGenerator {
    @Override
    public int getPriority(Class<? extends DatabaseObject> type, Database database) {
      return priority(super.getPriority(type, database), database);
    }

    @Override
    public Class<? extends SnapshotGenerator>[] replaces() {
      return only(SequenceSnapshotGenerator.class);
    }

    @Override
    protected SqlStatement getSelectSequenceStatement(Schema schema, Database database) {
      return new RawParameterizedSqlStatement(
          """
          SELECT sequence_name, start_value, minimum_value AS min_value, maximum_value AS max_value,
            increment AS increment_by, cycle_option = 'YES' AS will_cycle
          FROM information_schema.sequences""");
    }
  }

  /** Lists a table's UNIQUE constraints, and their columns. */
  @SuppressWarnings("unchecked") // In a method that it inherits.
  public static final class OfUniqueConstraints extends UniqueConstraintSnapshotGenerator {
    private static final String COLUMNS =
        """
        SELECT c.constraint_name, k.column_name
        FROM information_schema.table_constraints c JOIN information_schema.key_column_usage k USING (table_name, constraint_name)
        WHERE c.constraint_type = 'UNIQUE' AND UPPER(c.table_name) = UPPER(?) AND UPPER(c.constraint_name) = UPPER(COALESCE(?, c.constraint_name))
        ORDER BY c.constraint_name, k.ordinal_position""";

    @Override
    public int getPriority(Class<? extends DatabaseObject> type, Database database) {
      return priority(super.getPriority(type, database), database);
    }

    @Override
    public Class<? extends SnapshotGenerator>[] replaces() {
      return only(UniqueConstraintSnapshotGenerator.class);
    }

    @Override
    protected List<CachedRow> listConstraints(Table table, DatabaseSnapshot snapshot, Schema schema)
        throws DatabaseException {
      return columns(snapshot.getDatabase(), table.getName(), null).stream()
          .map(row -> new CachedRow(new HashMap<>(row)))
          .toList();
    }

    @Override
    protected List<Map<String, ?>> listColumns(
        UniqueConstraint example, Database database, DatabaseSnapshot snapshot)
        throws DatabaseException {
      return columns(database, example.getRelation().getName(), example.getName());
    }

    private static List<Map<String, ?>> columns(
        Database database, String table, @Nullable String constraint) throws DatabaseException {
      return Scope.getCurrentScope()
          .getSingleton(ExecutorService.class)
          .getExecutor("jdbc", database)
          .queryForList(new RawParameterizedSqlStatement(COLUMNS, table, constraint));
    }
  }
}
