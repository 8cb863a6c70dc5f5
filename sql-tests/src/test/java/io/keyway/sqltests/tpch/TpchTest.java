package io.keyway.sqltests.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import io.keyway.sqltests.WithDatabase;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * TPC-H at the scale for which the generator's jar has answers. The largest tables are read in
 * parallel.
 */
class TpchTest extends WithDatabase {
  @Test
  void everyQueryGivesThePublishedAnswerWithAndWithoutIndexes() throws Exception {
    for (TpchTable<?> table : TpchTable.getTables()) {
      database.run(TpchData.create(table));
      TpchData.insert(connection, table, 0.01);
    }
    assertAnswers();
    for (String index : TpchData.ALL_INDEXES) {
      database.run(index + " PROJECTION KEYS_ONLY");
    }
    assertAnswers();
  }

  private void assertAnswers() throws Exception {
    for (int number = 1; number <= TpchQueries.COUNT; number++) {
      List<String> lines =
          Resources.readLines(
              Resources.getResource("io/trino/tpch/queries/q" + number + ".result"), UTF_8);
      List<List<String>> expected =
          lines.stream()
              .skip(1)
              .map(line -> rounded(Splitter.on('|').omitEmptyStrings().splitToList(line)))
              .toList();
      assertThat(TpchQueries.answer(connection, TpchQueries.sql(number)))
          .as("query " + number)
          .map(TpchTest::rounded)
          .containsExactlyElementsOf(expected);
    }
  }

  /** The answers have their averages to the cent. */
  private static List<String> rounded(List<String> row) {
    return row.stream()
        .map(
            cell ->
                cell.matches("-?[\\d.]+")
                    ? new BigDecimal(cell).setScale(2, RoundingMode.HALF_UP).toString()
                    : cell.strip())
        .toList();
  }
}
