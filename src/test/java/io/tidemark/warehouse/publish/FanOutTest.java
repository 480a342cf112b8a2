package io.tidemark.warehouse.publish;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.model.IncrementId;
import io.tidemark.model.StagedRows;
import io.tidemark.protocol.Publication;
import io.tidemark.testing.Orders;
import io.tidemark.testing.TestPipeline;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Which publishes get {@code scan-timeout}, since their work does not follow from their rows. */
class FanOutTest {
  @RegisterExtension final TestPipeline pipeline = Orders.pipeline();

  @Test
  void aLineMayMatchAnyNumberOfParentsAndAParentOfLines() {
    FeedConfig config =
        pipeline
            .define(
                Orders.FACT + "  - {table: fact.Flat, from: sales.Lines, measures: [Quantity]}\n")
            .init()
            .config();

    try (Database warehouse = new Database(config.warehouse(), config.tuning())) {
      FactAppender appender =
          warehouse.call(
              sql ->
                  FactAppender.read(
                      sql, config, 1, new HiddenState(config.tuning()), new Attempt(false)));

      assertThat(appender.mayFanOut(oneRowIn(1))).as("a line").isTrue();
      assertThat(appender.mayFanOut(oneRowIn(2))).as("a parent").isTrue();
      assertThat(appender.mayFanOut(oneRowIn(3))).as("a row that is joined to nothing").isFalse();
    }
  }

  private static Publication oneRowIn(int staging) {
    return new Publication(
        List.of(), List.of(new StagedRows(new IncrementId(1, 1), staging, 1, 1, 1, true)));
  }
}
