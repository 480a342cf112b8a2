package io.tidemark.warehouse.publish;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.testing.Orders;
import io.tidemark.testing.TestPipeline;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LoadClaimTest {
  @RegisterExtension final TestPipeline pipeline = Orders.pipeline();

  /** The read loop asks with a limit of 0 while its last rebuild is not published yet. */
  @Test
  void theFeedOfAFileWithSourceAlwaysGetsItsClaimAndNeedsNoTableForIt() {
    FeedConfig config = pipeline.define(Orders.FACT).config();

    try (Database warehouse = new Database(config.warehouse(), config.tuning())) {
      assertThat(new JdbcWarehouse(warehouse, config).claimLoad(1, 0)).isTrue();
    }
  }
}
