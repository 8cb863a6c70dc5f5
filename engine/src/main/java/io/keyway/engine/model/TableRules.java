package io.keyway.engine.model;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Checks that DynamoDB would accept a table's definition. */
final class TableRules {
  private final Table table;

  private TableRules(Table table) {
    this.table = table;
  }

  static void check(Table table) {
    checkName("table", table.name());
    checkColumns("Table " + table.name(), table.columns());
    TableRules rules = new TableRules(table);
    rules.checkIndexSet();
    UniqueRules.check(table);
    for (Index index : table.allIndexes()) {
      rules.checkKeyShape(index);
      rules.checkKeyColumns(index);
      rules.checkProjection(index);
      rules.checkThroughput(index);
    }
    rules.checkTtl();
    ConstraintRules.check(table);
  }

  static void checkName(String kind, String name) {
    checkLength("The name of a " + kind, name, Limits.NAME_BYTES);
  }

  static void checkColumns(String owner, List<Column> columns) {
    Set<String> names = new HashSet<>();
    for (Column column : columns) {
      checkLength("The name of a column", column.name(), Limits.ATTRIBUTE_NAME_BYTES);
      if (!names.add(column.name())) {
        throw new KeywayException(
            SqlState.COLUMN_EXISTS, owner + " already has a column " + column.name() + ".");
      }
    }
  }

  private static void checkLength(String what, String name, int limit) {
    if (name.isEmpty()) {
      throw invalid(what + " cannot be empty.");
    }
    if (Sizes.of(name) > limit) {
      throw tooMany(
          "%s can have at most %s bytes, and %s has %s. Shorten it."
              .formatted(what, limit, Wording.abridged(name), Sizes.of(name)));
    }
  }

  private void checkIndexSet() {
    if (table.primary().kind() != Index.Kind.TABLE) {
      throw invalid("The primary key of " + table.name() + " cannot be a secondary index.");
    }
    Set<String> names = new HashSet<>();
    int local = 0;
    int global = 0;
    int included = 0;
    for (Index index : table.indexes()) {
      checkName("secondary index", index.name());
      if (!names.add(index.name())) {
        throw new KeywayException(
            SqlState.INDEX_EXISTS,
            "Table %s already has an index %s. Drop it first, or choose another name."
                .formatted(table.name(), index.name()));
      }
      switch (index.kind()) {
        case TABLE -> throw invalid("Table " + table.name() + " can have only one primary key.");
        case UNIQUE -> throw invalid(subject(index) + " cannot be a secondary index.");
        case LSI -> local++;
        case GSI -> global++;
      }
      included += index.projection().included().size();
      if (local > Limits.LOCAL_INDEXES) {
        throw tooMany(
            "%s is one too many: a table has at most %s local indexes. Make it a global index."
                .formatted(subject(index), Limits.LOCAL_INDEXES));
      }
      if (global > Limits.GLOBAL_INDEXES) {
        throw tooMany(
            "%s is one too many: a table has at most %s global indexes. Drop another first."
                .formatted(subject(index), Limits.GLOBAL_INDEXES));
      }
      if (included > Limits.INCLUDED_PER_TABLE) {
        throw tooMany(
            "%s brings the table's INCLUDE lists to %s attributes; the most is %s. Use PROJECTION ALL."
                .formatted(subject(index), included, Limits.INCLUDED_PER_TABLE));
      }
    }
  }

  private void checkKeyShape(Index index) {
    if (index.partitionKey().isEmpty()) {
      throw invalid(subject(index) + " needs a partition key.");
    }
    boolean global = index.kind() == Index.Kind.GSI;
    int most = global ? Limits.GLOBAL_KEY_ATTRIBUTES : 1;
    if (index.partitionKey().size() > most || index.sortKey().size() > most) {
      throw tooMany(
          "%s has too many key columns: it can have %s for the partition key and %s for the sort key. %s"
              .formatted(
                  subject(index),
                  most,
                  most,
                  global
                      ? "Join some into one column."
                      : index.kind() == Index.Kind.TABLE
                          ? "Join some into one column, or declare them UNIQUE and NOT NULL in place of the primary key."
                          : "Join some into one column, or use a global index."));
    }
    if (index.kind() != Index.Kind.LSI) {
      return;
    }
    String partitionKey = table.primary().partitionKey().get(0);
    String problem = null;
    if (table.primary().sortKey().isEmpty()) {
      problem = "needs a table with a sort key";
    } else if (!index.partitionKey().get(0).equals(partitionKey)) {
      problem = "must start with the table's partition key, " + partitionKey;
    } else if (index.sortKey().isEmpty()) {
      problem = "needs a sort key after " + partitionKey;
    }
    if (problem != null) {
      throw invalid(
          "%s %s.\nA global index has no such rule: %s"
              .formatted(subject(index), problem, Wording.globalIndexDdl(table, index)));
    }
  }

  private void checkKeyColumns(Index index) {
    Set<String> seen = new HashSet<>();
    for (String name : index.key()) {
      Column column = table.column(name);
      if (column == null) {
        throw new KeywayException(
            SqlState.UNKNOWN_COLUMN,
            "%s has %s in its key, but there is no such column. Declare it first."
                .formatted(subject(index), name));
      }
      if (!seen.add(name)) {
        throw invalid("%s has %s in its key twice.".formatted(subject(index), name));
      }
      checkLength("The name of a key column", name, Limits.NAME_BYTES);
      AttributeType type = column.type().kind().attributeType();
      if (type == null || type == AttributeType.BOOL) {
        throw invalid(
            "%s cannot have %s in its key: a %s is never a key. Declare it VARCHAR or INTEGER."
                .formatted(subject(index), name, column.type()));
      }
    }
  }

  private void checkProjection(Index index) {
    Projection projection = index.projection();
    List<String> included = projection.included();
    if (index.kind() == Index.Kind.TABLE && projection.type() != Projection.Type.ALL) {
      throw invalid(subject(index) + " holds whole items. Only an index has a projection.");
    }
    if (included.isEmpty() == (projection.type() == Projection.Type.INCLUDE)) {
      throw invalid(subject(index) + " must list attributes with INCLUDE, and only with INCLUDE.");
    }
    if (included.size() > Limits.INCLUDED_PER_INDEX) {
      throw tooMany(
          "%s includes %s attributes; the most is %s. Use PROJECTION ALL."
              .formatted(subject(index), included.size(), Limits.INCLUDED_PER_INDEX));
    }
    Set<String> seen = new HashSet<>();
    for (String name : included) {
      checkLength("The name of an included attribute", name, Limits.NAME_BYTES);
      if (!seen.add(name)) {
        throw invalid("%s includes %s twice.".formatted(subject(index), name));
      }
    }
  }

  private void checkThroughput(Index index) {
    Throughput throughput = index.throughput();
    boolean provisioned = table.primary().throughput() != null;
    if (throughput == null) {
      if (provisioned && index.kind() == Index.Kind.GSI) {
        throw invalid(
            subject(index) + " is billed as its table is. Set the table's billing to on_demand.");
      }
    } else if (index.kind() == Index.Kind.LSI) {
      throw invalid(subject(index) + " uses its table's capacity. Set that instead.");
    } else if (!provisioned) {
      throw invalid(
          subject(index)
              + " cannot have provisioned capacity while its table is on-demand. Give the table"
              + " a read_capacity and a write_capacity first.");
    } else if (throughput.readUnits() < 1 || throughput.writeUnits() < 1) {
      throw new KeywayException(
          SqlState.BAD_SETTING,
          subject(index) + " needs a read_capacity and a write_capacity of at least 1.");
    }
  }

  private void checkTtl() {
    String ttl = table.ttl();
    if (ttl == null) {
      return;
    }
    checkLength("The name of a TTL attribute", ttl, Limits.NAME_BYTES);
    Column column = table.column(ttl);
    AttributeType type = column == null ? null : column.type().kind().attributeType();
    if (type != null && type != AttributeType.N) {
      throw invalid(
          "The TTL attribute %s of %s must hold epoch seconds. Declare it BIGINT."
              .formatted(ttl, table.name()));
    }
  }

  private String subject(Index index) {
    return switch (index.kind()) {
      case TABLE -> "Table " + table.name();
      case LSI -> "Local index " + index.name() + " of " + table.name();
      case GSI -> "Global index " + index.name() + " of " + table.name();
      case UNIQUE -> "Unique constraint " + index.name() + " of " + table.name();
    };
  }

  private static KeywayException invalid(String message) {
    return new KeywayException(SqlState.INVALID_STATEMENT, message);
  }

  private static KeywayException tooMany(String message) {
    return new KeywayException(SqlState.LIMIT_EXCEEDED, message);
  }
}
