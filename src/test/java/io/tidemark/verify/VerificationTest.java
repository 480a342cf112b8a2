package io.tidemark.verify;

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

  @Test
  void aLoginThatOnlyVerifiesNeedsNoRightOnTheStagingTables() {
    pipeline.source.execute(Sales.insert(1, 1, 1, 1, "10"));
    pipeline.init().start().awaitPublished().stop();
    String login = "auditor_of_" + pipeline.warehouse.value("SELECT current_database()");
    pipeline.warehouse.execute(
        """
        CREATE ROLE %1$s LOGIN;
        GRANT USAGE ON SCHEMA tidemark, fact TO %1$s;
        GRANT SELECT ON ALL TABLES IN SCHEMA tidemark, fact TO %1$s;
        REVOKE SELECT ON tidemark.Stage_1 FROM %1$s\
        """
            .formatted(login));

    pipeline.connectThrough(
        pipeline.source.url(), pipeline.warehouse.url().replace("user=postgres", "user=" + login));

    pipeline.cli("verify").exitsWith(0);
  }
}
