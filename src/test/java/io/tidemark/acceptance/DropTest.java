package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.testing.Orders;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Retiring a fact or a pipeline, on the chosen warehouse. */
class DropTest {
  @RegisterExtension final Site site = Mart.site();
  private TestPipeline pipeline;

  @BeforeEach
  void load() {
    pipeline =
        Mart.fill(site, Orders.FACT + Mart.QUERY_FACT + "    current: table\n")
            .init()
            .start()
            .awaitPublished();
    Mart.close(pipeline, "Daily", "2023-01-01").exitsWith(0);
  }

  @Test
  void aFactIsDroppedBesideTheJobOnceThatHasLeftItOut() {
    String[] drop = {"drop", "--fact", "Daily", "--apply"};
    assertThat(pipeline.cli(drop).exitsWith(1).err())
        .contains("WRITER_ACTIVE", "Nothing was dropped");
    pipeline.define(Orders.FACT);
    assertThat(pipeline.cli(drop).exitsWith(1).err())
        .as("the job still has it")
        .contains("WRITER_ACTIVE");
    pipeline.stop();
    pipeline.start().awaitPublished();

    assertThat(pipeline.cli("drop", "--fact", "Daily").exitsWith(0).out())
        .contains("fact.Daily stays", "DROP VIEW");
    assertThat(site.warehouse.count("fact.Daily_Current")).isEqualTo(26);
    assertThat(pipeline.cli(drop).exitsWith(0).err()).contains("has closed totals");
    assertThat(pipeline.cli(drop).exitsWith(2).err()).contains("has no fact Daily");

    assertGone(
        "fact.Daily_Current",
        "fact.Daily_AsOfAudit(1)",
        "fact.Daily_Totals",
        "tidemark.Hidden_3",
        "tidemark.Stage_4");
    assertThat(site.warehouse.count("fact.Daily")).isEqualTo(26);
    assertThat(site.warehouse.count("fact.Daily_AfterClose")).isZero();
    site.source.execute("UPDATE sales.Lines SET Quantity = 3");
    pipeline.assertSame(Sales.totals(Orders.JOINED), Sales.totals(Orders.FACT_TABLE));
    site.assertNoDrift();
  }

  @Test
  void aPipelineIsDroppedWithItsFactsAndCanBeSetUpAgain() {
    String[] drop = {"drop", "--pipeline-name", "sales", "--with-facts", "--apply"};
    assertThat(pipeline.cli(drop).exitsWith(1).err()).contains("WRITER_ACTIVE");
    assertThat(pipeline.cli("drop", "--pipeline-name", "sale's").exitsWith(2).err())
        .contains("It has [sales]");
    assertThat(pipeline.cli("drop").exitsWith(2).err())
        .contains("either --fact or --pipeline-name");
    pipeline.stop();
    pipeline.cli(drop).exitsWith(0);

    assertGone("fact.Daily", "fact.Daily_AfterClose", "fact.OrderLines", "tidemark.Stage_1");
    for (String table :
        List.of(
            "Pipeline", "Fact", "Input", "Capture", "Publish", "Writer", "Upkeep", "Freshness")) {
      assertThat(site.warehouse.count("tidemark." + table)).as(table).isZero();
    }
    assertThat(site.warehouse.count("util.HWM")).isZero();
    assertThat(site.warehouse.count("dim.Audit")).isZero();
    pipeline.init().start().assertSame(Mart.QUERY, "SELECT * FROM fact.Daily_Current");
  }

  @Test
  void thePrintedScriptDropsThePipeline() {
    pipeline.stop();
    String printed = pipeline.cli("drop", "--pipeline-name", "sales").exitsWith(0).out();

    site.warehouse.execute(printed.split("runs this on the warehouse:", 2)[1]);

    assertGone("fact.Daily_Current", "fact.Daily_Totals", "tidemark.Stage_1");
    assertThat(site.warehouse.count("tidemark.Pipeline")).isZero();
    assertThat(site.warehouse.count("fact.Daily")).isEqualTo(26);
  }

  private void assertGone(String... objects) {
    for (String object : objects) {
      assertThatThrownBy(() -> site.warehouse.count(object))
          .as(object)
          .hasMessageMatching("(?s).*(does not exist|Invalid object name).*");
    }
  }
}
