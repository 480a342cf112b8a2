package io.tidemark.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.model.Key;
import io.tidemark.model.Row;
import io.tidemark.source.cdc.Progress;
import io.tidemark.spill.Totals;
import io.tidemark.spill.Workspace;
import io.tidemark.testing.Seeds;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The differences are the same in memory and through temporary files. */
class TotalsTest {
  private static final Progress SILENT =
      new Progress() {
        @Override
        public void step(String description) {}

        @Override
        public void summed(long rows) {}
      };

  @ParameterizedTest
  @ValueSource(longs = {Long.MAX_VALUE, 4000})
  void totalsDifferInExactlyTheKeysThatWereDamaged(long bytes) {
    Random random = new Random(Seeds.seed());
    try (Workspace workspace = new Workspace(bytes)) {
      Totals source = new Totals(workspace);
      Totals facts = new Totals(workspace);
      Map<String, Long> damage = new TreeMap<>();
      for (long order = 0; order < 500; order++) {
        long seller = order % 40;

        for (int line = 0; line < 4; line++) {
          long product = random.nextInt(50);
          long amount = random.nextInt(100) - 20L;
          long error = random.nextInt(100) == 0 ? 1 : 0;
          source.accept(row(amount, product, seller));
          facts.accept(row(amount + error, product, seller));
          damage.merge(List.of(product, seller).toString(), error, Long::sum);
        }
      }

      damage.values().removeIf(error -> error == 0);

      List<String> found = new ArrayList<>();
      Difference.between(
          source,
          facts,
          key -> true,
          SILENT,
          each ->
              found.add(
                  each.key().values() + "=" + each.facts().get(0).subtract(each.source().get(0))));
      assertThat(found)
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(
              damage.entrySet().stream().map(Object::toString).toList());
    }
  }

  private static Row row(long measure, Object... key) {
    return new Row(Key.of(Arrays.asList(key)), new BigDecimal[] {BigDecimal.valueOf(measure)});
  }
}
