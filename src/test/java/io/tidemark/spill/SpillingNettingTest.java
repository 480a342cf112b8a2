package io.tidemark.spill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.model.Batch;
import io.tidemark.model.IncrementId;
import io.tidemark.model.Key;
import io.tidemark.model.PackedRows;
import io.tidemark.model.Row;
import io.tidemark.model.TidemarkException;
import io.tidemark.testing.Seeds;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpillingNettingTest {
  private static final IncrementId ID = new IncrementId(1, 1);

  @ParameterizedTest
  @ValueSource(longs = {Long.MAX_VALUE, 500, 10})
  void eachKeyOfEachInputComesOnceWithItsSum(long rowsInMemory) {
    Random random = new Random(Seeds.seed());
    Map<String, Long> expected = new HashMap<>();
    List<String> found = new ArrayList<>();

    try (SpillingNetting netting = new SpillingNetting(rowsInMemory, closed -> {})) {
      for (int i = 0; i < 2000; i++) {
        int staging = 1 + random.nextInt(2);
        long key = random.nextInt(300);
        long amount = random.nextInt(3) - 1L;
        expected.merge(staging + " [" + key + "]", amount, Long::sum);
        netting.add(batch(staging, key, amount));
      }
      netting.drain(
          (rows, staging) ->
              rows.forEach(row -> found.add(staging + " " + row.key() + "=" + row.measure(0))));
    }

    expected.values().removeIf(sum -> sum == 0);
    assertThat(found)
        .containsExactlyInAnyOrderElementsOf(
            expected.entrySet().stream().map(Object::toString).toList());
  }

  @Test
  void aFolderThatTakesNoFilesIsNamedWithTheCure(@TempDir Path folder) {
    String usual = System.setProperty("java.io.tmpdir", folder.resolve("gone").toString());
    try (SpillingNetting netting = new SpillingNetting(1, closed -> {})) {
      assertThatThrownBy(() -> netting.add(batch(1, 1, 1)))
          .isInstanceOf(TidemarkException.class)
          .hasMessageContainingAll("gone", "Nothing was written", "Make room there");
    } finally {
      System.setProperty("java.io.tmpdir", usual);
    }
  }

  private static Batch batch(int staging, long key, long amount) {
    Row row = new Row(Key.of(List.of(key)), BigDecimal.valueOf(amount));
    return new Batch(ID, staging, row.key().shard(), PackedRows.of(List.of(row)), 1);
  }
}
