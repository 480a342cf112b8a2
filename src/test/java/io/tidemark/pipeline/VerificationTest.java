package io.tidemark.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class VerificationTest {
  @RegisterExtension final TestPipeline pipeline = Sales.pipeline();

  @Test
  void aRangeNamesTheFactsThatLackItsDimension() {
    pipeline.define(
        Sales.FACT
            + "  - {table: fact.Daily, from: %s, dimensions: [SaleDate], measures: [Revenue]}\n"
                .formatted(Sales.TABLE));
    pipeline.init().start().awaitPublished();

    assertThat(pipeline.cli("verify", "--dimension", "ProductID", "--from", "1").exitsWith(0).out())
        .contains(
            "fact.SalesDetail matches",
            "fact.Daily was not compared, since it has no dimension ProductID.");
    assertThat(
            pipeline
                .cli("verify", "--json", "--dimension", "ProductID", "--from", "1")
                .exitsWith(0)
                .out())
        .contains("\"skipped\":[\"fact.Daily\"]");
  }
}
