package io.tidemark.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Seeds;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PackedRowsTest {
  @Test
  void measuresOfAnySizeComeBackToTheLastDigit() {
    Random random = new Random(Seeds.seed());
    for (int bits = 0; bits < 600; bits++) {
      BigDecimal value = new BigDecimal(new BigInteger(bits, random), random.nextInt(40) - 2);
      List<Row> rows =
          List.of(
              new Row(Key.of(List.of("k".repeat(bits))), value),
              new Row(Key.of(List.of()), value.negate(), value));

      List<Row> unpacked = new ArrayList<>();
      PackedRows.of(rows).forEach(unpacked::add);

      assertThat(unpacked).hasToString(rows.toString());
    }
  }
}
