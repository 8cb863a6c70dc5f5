package io.keyway.planner.run.spill;

import static org.assertj.core.api.Assertions.assertThat;

import io.keyway.engine.model.Bytes;
import io.keyway.engine.model.Value;
import io.keyway.planner.api.RowCursor;
import io.keyway.planner.sql.value.Document;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SpillFileTest {
  @Test
  void interleavedRunsGiveBackEveryKindOfCell() {
    Object[] cells = {
      null,
      true,
      false,
      Long.MIN_VALUE,
      7L,
      -0.0,
      Double.NaN,
      new BigDecimal("1.50"),
      new BigDecimal("-1" + "0".repeat(37) + ".5"),
      "",
      "\u0000 \ud83d\ude00 \ud83d".repeat(30_000),
      Bytes.copyOf(new byte[] {0, -1}),
      LocalDate.of(1, 1, 1),
      LocalTime.MAX,
      LocalDateTime.of(2026, 1, 2, 3, 4, 5, 6),
      Arrays.asList(1L, null, List.of("x")),
      new Document(
          new Value.M(
              Map.of("set", new Value.SS(Set.of(new Value.S("a"))), "none", new Value.Null())))
    };
    try (SpillFile file = new SpillFile()) {
      List<SpillFile.Run> runs = List.of(file.newRun(), file.newRun());
      for (long i = 0; i < 2L * cells.length; i++) {
        runs.get((int) i % 2).add(new Object[] {i, cells[(int) i / 2]});
      }
      for (int number = 0; number < 2; number++) {
        runs.get(number).finish();
        RowCursor rows = runs.get(number).read();
        for (int i = 0; i < cells.length; i++) {
          assertThat(rows.next()).containsExactly(2L * i + number, cells[i]);
        }
        assertThat(rows.next()).isNull();
      }
    }
  }
}
