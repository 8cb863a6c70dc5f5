package io.keyway.planner.sql.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class TextSearchTest {
  @Test
  void aLongPartIsFoundWhereTheJdkFindsIt() {
    Random random = new Random(1);
    for (int i = 0; i < 300; i++) {
      String text =
          random.ints(2000, 0, 150).mapToObj(n -> n == 0 ? "b" : "a").collect(Collectors.joining());
      int start = random.nextInt(1500);
      String part =
          text.substring(start, start + 257 + random.nextInt(200)) + (i % 3 == 0 ? "b" : "");
      int from = random.nextInt(1000);
      assertThat(new TextSearch(part).next(text, from)).isEqualTo(text.indexOf(part, from));
    }
  }
}
