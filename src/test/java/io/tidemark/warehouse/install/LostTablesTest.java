package io.tidemark.warehouse.install;

import io.tidemark.testing.Sales;
import io.tidemark.testing.Stops;
import io.tidemark.testing.TestPipeline;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LostTablesTest {
  @RegisterExtension final TestPipeline pipeline = Sales.pipeline();

  @Test
  void whatWasSetAsideComesBackWithoutBeingAskedFor() {
    pipeline.source.execute(Sales.insert(1, 1, 1001, 1, "100"));
    pipeline.init().start().awaitLoaded();
    pipeline
        .cli("close", "--fact", "SalesDetail", "--dimension", "SaleDate", "--before", "2025-01-01")
        .exitsWith(0);
    pipeline.source.execute("UPDATE " + Sales.TABLE + " SET Revenue = 80");
    pipeline.awaitPublished().stop();
    pipeline.warehouse.execute("DROP TABLE fact.SalesDetail_AfterClose");

    Stops.awaitResynced(pipeline.init().start());
    pipeline.cli("reopen", "--fact", "SalesDetail", "--apply", "--allow-purge").exitsWith(0);

    pipeline.assertSame(Sales.totals(Sales.TABLE), Sales.totals(Sales.FACT_TABLE));
  }
}
