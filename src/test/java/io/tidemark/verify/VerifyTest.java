package io.tidemark.verify;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tidemark.testing.Background;
import io.tidemark.testing.Cli;
import io.tidemark.testing.Orders;
import io.tidemark.testing.Sales;
import io.tidemark.testing.SalesWriter;
import io.tidemark.testing.Seeds;
import io.tidemark.testing.TestPipeline;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Differences are found and corrected while the source takes writes, and none is made up. */
class VerifyTest {
  private static final String UNTOUCHED_SALES =
      String.join(
          ";",
          Sales.insert(1001, 50, 501, 1, "10"),
          Sales.insert(1002, 50, 502, 2, "20"),
          Sales.insert(1003, 50, 503, 3, "30"),
          Sales.insert(1004, 50, 504, 4, "40"));

  @RegisterExtension final TestPipeline pipeline = Sales.pipeline().awkward();

  @Test
  void underConstantWritesOnlyRealDamageIsNamedAndCorrected() throws IOException {
    pipeline.source.execute(UNTOUCHED_SALES);
    assertThat(pipeline.init().cli("verify").exitsWith(1).err()).contains("not been loaded yet");
    pipeline.start().awaitPublished();
    try (Background writer = SalesWriter.random(pipeline.source, Seeds.seed())) {
      for (int run = 0; run < 20; run++) {
        writer.awaitMore(1);
        pipeline.cli("verify").exitsWith(0);
      }

      pipeline.warehouse.execute(
          "DELETE FROM fact.SalesDetail WHERE ProductID IN (501, 502)",
          "UPDATE fact.SalesDetail SET Revenue = 30.0001 WHERE ProductID = 503",
          "INSERT INTO fact.SalesDetail (SalesPersonID, ProductID, SaleDate, Quantity, Revenue,"
              + " AuditID) SELECT NULL, 999, '2024-04-01', 9, 90, MIN(AuditID) FROM dim.Audit");
      assertThat(pipeline.cli("verify").exitsWith(1).out())
          .containsIgnoringWhitespaces(
              """
              SalesPersonID=NULL, ProductID=999, SaleDate=2024-04-01
                Quantity: source 0, facts 9
              """)
          .contains("in 4 of", "Revenue: source 30.0000, facts 30.0001", "tidemark resync");
      assertThat(differingProducts()).containsExactlyInAnyOrder(501, 502, 503, 999);
      assertThat(differingProducts("--dimension", "productid", "--from", "502", "--to", "503"))
          .containsExactlyInAnyOrder(502, 503);
      assertThat(differingProducts("--dimension", "SaleDate", "--from", "2024-03-02"))
          .containsExactly(999);
      pipeline.cli("verify", "--dimension", "ProductID", "--to", "500").exitsWith(0);

      String oldRows =
          "SELECT xmin, * FROM fact.SalesDetail WHERE AuditID <= %s ORDER BY ctid"
              .formatted(pipeline.warehouse.value("SELECT MAX(AuditID) FROM dim.Audit"));
      List<String> before = pipeline.warehouse.rows(oldRows);
      assertThat(pipeline.cli("resync", "--reason", "it's damaged", "--wait").exitsWith(0).out())
          .contains("appended");
      assertThat(pipeline.warehouse.rows(oldRows)).isEqualTo(before);
      pipeline.cli("verify").exitsWith(0);
    }
    assertThat(
            pipeline.warehouse.rows(
                "SELECT Reason, ProductID, Quantity, Revenue FROM fact.SalesDetail JOIN"
                    + " tidemark.Publish USING (AuditID) WHERE Kind = 'resync' ORDER BY ProductID"))
        .containsExactly(
            "it's damaged|501|1|10",
            "it's damaged|502|2|20",
            "it's damaged|503|0|-0.0001",
            "it's damaged|999|-9|-90");
    pipeline.assertSame(Sales.totals(Sales.TABLE), Sales.totals(Sales.FACT_TABLE));
  }

  @Test
  void aJoinedFactIsComparedAtTheMarkOfAStoppedJob() throws IOException {
    Orders.createTables(pipeline.source);
    pipeline.source.execute(
        "CALL sys.sp_cdc_enable_table('sales', 'Orders', NULL)",
        "CALL sys.sp_cdc_enable_table('sales', 'Lines', NULL)",
        "INSERT INTO sales.Orders VALUES (1, 7, '2024-03-01 09:00', 1), (2, 8, '2024-03-02', 6)",
        "INSERT INTO sales.Lines VALUES (1, 1, 11, 1, 10), (2, 1, 12, 2, 20), (3, 2, 13, 3, 30),"
            + " (4, NULL, 14, 4, 40)");
    pipeline.define(Sales.FACT + Orders.FACT.replace("facts:\n", "")).init().start();
    Orders.assertTotalsMatch(pipeline);
    pipeline.stop();
    pipeline.source.execute(
        "UPDATE sales.Orders SET Status = 7 - Status, SalesPersonID = 9",
        "DELETE FROM sales.Lines WHERE LineID = 1",
        "INSERT INTO sales.Lines VALUES (5, 1, 15, 5, 50)");

    assertThat(pipeline.cli("verify").exitsWith(0).out())
        .contains("fact.OrderLines matches the source. Keys compared: 2.");
    pipeline.warehouse.execute("UPDATE fact.OrderLines SET Quantity = 0 WHERE ProductID = 12");
    assertThat(differingProducts("--fact", "orderlines")).containsExactly(12);
    assertThat(differingProducts("--dimension", "SalesPersonID", "--from", "7", "--to", "7"))
        .containsExactly(12);
    pipeline.cli("verify", "--fact", "[fact].[SalesDetail]").exitsWith(0);

    assertThat(misuse("--fact", "Returns")).contains("no fact Returns", "fact.OrderLines");
    assertThat(misuse("--from", "1")).contains("needs --dimension");
    assertThat(misuse("--dimension", "Shop", "--to", "1")).contains("no dimension Shop");
    assertThat(misuse("--dimension", "SaleDate", "--to", "May")).contains("like 2024-03-31");
    assertThat(misuse("--dimension", "ProductID", "--from", "2", "--to", "1")).contains("Swap");
  }

  private List<Integer> differingProducts(String... options) throws IOException {
    List<String> withJson = new ArrayList<>(List.of(options));
    withJson.add("--json");
    JsonNode report = new ObjectMapper().readTree(verify(withJson).exitsWith(1).out());
    assertThat(report.required("matches").booleanValue()).isFalse();
    return report.findValues("ProductID").stream().map(JsonNode::intValue).toList();
  }

  private String misuse(String... options) {
    return verify(List.of(options)).exitsWith(2).err();
  }

  private Cli verify(List<String> options) {
    List<String> arguments = new ArrayList<>(List.of("verify"));
    arguments.addAll(options);
    return pipeline.cli(arguments.toArray(String[]::new));
  }
}
