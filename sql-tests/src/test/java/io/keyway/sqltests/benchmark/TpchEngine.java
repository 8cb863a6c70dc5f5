package io.keyway.sqltests.benchmark;

import static java.util.stream.Collectors.joining;

import io.keyway.sqltests.tpch.TpchData;
import io.keyway.sqltests.tpch.TpchQueries;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** A database that runs TPC-H from disk. */
enum TpchEngine {
  /** The reference for answers, and the limit for speed. It gains nothing from the indexes. */
  DUCKDB {
    @Override
    String url(Path folder) {
      return "jdbc:duckdb:" + folder.resolve("db") + ";autoinstall_known_extensions=false";
    }

    @Override
    void load(Connection db, Statement sql, double scale, List<String> indexes, Path folder)
        throws SQLException, IOException {
      Path file = folder.resolve("rows.txt");
      for (TpchTable<?> table : TpchTable.getTables()) {
        write(table, scale, file);
        sql.execute(TpchData.create(table));
        sql.execute(
            "COPY %s FROM '%s' (DELIMITER '|', HEADER false)"
                .formatted(table.getTableName(), file));
      }
      Files.delete(file);
    }
  },

  SQLITE {
    @Override
    String url(Path folder) {
      return Engine.SQLITE.url(folder, Engine.Durability.UNSYNCED, true)
          + "&cache_size=-1048576&temp_store=MEMORY&case_sensitive_like=true";
    }

    /** A key of one INTEGER is the row id, and a longer one orders the table itself. */
    @Override
    void load(Connection db, Statement sql, double scale, List<String> indexes, Path folder)
        throws SQLException {
      for (TpchTable<?> table : TpchTable.getTables()) {
        String create = TpchData.create(table);
        sql.execute(create + (create.matches(".*KEY \\(.*,.*") ? " WITHOUT ROWID" : ""));
        TpchData.insert(db, table, scale);
      }
      for (String index : indexes) {
        sql.execute(index);
      }
      sql.execute("ANALYZE");
    }

    @Override
    String query(int number) throws IOException {
      return TpchQueries.plain(number);
    }
  },

  KEYWAY {
    @Override
    String url(Path folder) {
      return Engine.KEYWAY.url(folder, Engine.Durability.UNSYNCED, true);
    }

    /** Like SQLite's, each index holds only keys. */
    @Override
    void load(Connection db, Statement sql, double scale, List<String> indexes, Path folder)
        throws SQLException {
      for (TpchTable<?> table : TpchTable.getTables()) {
        sql.execute(TpchData.create(table));
      }
      for (String index : indexes) {
        sql.execute(index + " PROJECTION KEYS_ONLY");
      }
      for (TpchTable<?> table : TpchTable.getTables()) {
        TpchData.insert(db, table, scale);
      }
    }
  };

  abstract String url(Path folder);

  abstract void load(Connection db, Statement sql, double scale, List<String> indexes, Path folder)
      throws SQLException, IOException;

  String query(int number) throws IOException {
    return TpchQueries.sql(number);
  }

  private static <E extends TpchEntity> void write(TpchTable<E> table, double scale, Path file)
      throws IOException {
    try (Writer out = Files.newBufferedWriter(file)) {
      for (E row : table.createGenerator(scale, 1, 1)) {
        out.write(
            table.getColumns().stream()
                .map(column -> TpchData.cell(column, row).toString())
                .collect(joining("|", "", "\n")));
      }
    }
  }
}
