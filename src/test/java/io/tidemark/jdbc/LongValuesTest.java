package io.tidemark.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.config.Tuning;
import io.tidemark.testing.TestPipeline;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Memory does not depend on how long the rows of a result are. */
class LongValuesTest {
  @RegisterExtension final TestPipeline pipeline = TestPipeline.create();

  /** A sequence tells how many rows the server has sent when the handler gets each. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          n                                                   | 12000 | 10000 | 10000
          repeat('x', 60000)                                  |   500 |   100 |   140
          repeat('x', 2000000)                                |    30 |     4 |     8
          CAST(repeat('x', 4000) AS varchar(4000))            |  2000 |   400 |   600
          repeat('x', CASE WHEN n > 1000 THEN 60000 ELSE 1 END) | 1500 |  200 |   256
          """)
  void aFetchHoldsFewerRowsTheLongerTheyAre(String value, int rows, int least, int most) {
    pipeline.warehouse.execute("CREATE SEQUENCE sent");
    String query =
        "SELECT nextval('sent'), %s FROM generate_series(1, %s) n".formatted(value, rows);
    List<Long> fetches = new ArrayList<>();
    long[] sent = {0};

    try (Database database = new Database(pipeline.config().warehouse(), Tuning.DEFAULTS)) {
      database.run(
          sql ->
              sql.stream(
                  query,
                  row -> {
                    if (row.getLong(1) > sent[0]) {
                      long now =
                          Long.parseLong(pipeline.warehouse.value("SELECT last_value FROM sent"));
                      fetches.add(now - sent[0]);
                      sent[0] = now;
                    }
                  }));
    }

    assertThat(sent[0]).isEqualTo(rows);
    assertThat(fetches.stream().max(Long::compare).orElseThrow())
        .isBetween((long) least, (long) most);
  }
}
