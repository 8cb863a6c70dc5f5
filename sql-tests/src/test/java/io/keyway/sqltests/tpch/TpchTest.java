package io.keyway.sqltests.tpch;

import static org.assertj.core.api.Assertions.assertThat;

import io.keyway.sqltests.WithDatabase;
import io.trino.tpch.TpchTable;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * TPC-H at a small scale, against H2. Its largest tables are long enough to be read in parallel.
 */
class TpchTest extends WithDatabase {
  private static final double SCALE = 0.01;

  @Test
  void everyQueryAgreesWithH2WithAndWithoutIndexes() throws Exception {
    try (Connection h2 = DriverManager.getConnection("jdbc:h2:mem:");
        Statement other = h2.createStatement()) {
      for (TpchTable<?> table : TpchTable.getTables()) {
        database.run(TpchData.create(table));
        other.execute(TpchData.create(table));
        TpchData.insert(connection, table, SCALE);
        TpchData.insert(h2, table, SCALE);
      }
      for (String index : TpchData.ALL_INDEXES) {
        other.execute(index);
      }
      other.execute("ANALYZE");
      List<List<List<String>>> expected = new ArrayList<>();
      for (int number = 1; number <= TpchQueries.COUNT; number++) {
        expected.add(TpchQueries.answer(h2, TpchQueries.plain(number)));
      }
      assertThat(expected).filteredOn(List::isEmpty).hasSizeLessThan(3);
      assertAnswers(expected);
      for (String index : TpchData.ALL_INDEXES) {
        database.run(index + " PROJECTION KEYS_ONLY");
      }
      assertAnswers(expected);
    }
  }

  private void assertAnswers(List<List<List<String>>> expected) throws Exception {
    for (int number = 1; number <= TpchQueries.COUNT; number++) {
      List<List<String>> found = TpchQueries.answer(connection, TpchQueries.sql(number));
      assertThat(TpchQueries.agree(number, found, expected.get(number - 1)))
          .as("query %s gave %s, and H2 %s", number, found, expected.get(number - 1))
          .isTrue();
    }
  }
}
