package io.keyway.planner.run.operator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LongMapTest {
  @Test
  void agreesWithAHashMapAsItGrows() {
    Random random = new Random(1);
    LongMap<Integer> map = new LongMap<>();
    Map<Long, Integer> expected = new HashMap<>();
    for (int i = 0; i < 20_000; i++) {
      long key = (random.nextInt(400) - 200L) << random.nextInt(Long.SIZE);
      assertThat(map.get(key)).isEqualTo(expected.get(key));
      assertThat(map.putIfAbsent(key, i)).isEqualTo(expected.putIfAbsent(key, i));
    }
  }
}
