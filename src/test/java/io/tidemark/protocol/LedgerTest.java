package io.tidemark.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a sale leaves in the facts as it is made, corrected and cancelled. */
class LedgerTest {
  @RegisterExtension final TestPipeline pipeline = Sales.pipeline();

  @Test
  void eachChangeAppendsItsDifferenceUnderItsOwnAuditRow() {
    pipeline.init().start().awaitPublished();

    for (String change :
        List.of(
            Sales.insert(1, 1, 1001, 2, "199.98"),
            "UPDATE " + Sales.TABLE + " SET Revenue = 179.98",
            "DELETE FROM " + Sales.TABLE)) {
      pipeline.source.execute(change);
      pipeline.awaitPublished();
    }

    assertThat(
            pipeline.warehouse.rows(
                "SELECT SalesPersonID, ProductID, Quantity, Revenue FROM fact.SalesDetail ORDER BY"
                    + " AuditID"))
        .containsExactly("1|1001|2|199.98", "1|1001|0|-20", "1|1001|-2|-179.98");
    assertThat(pipeline.warehouse.rows("SELECT NumRecords FROM dim.Audit"))
        .containsExactly("1", "1", "1");
    assertThat(pipeline.warehouse.count("fact.SalesDetail_Current")).isZero();
    pipeline.assertAuditAgrees(Sales.FACT_TABLE);
    pipeline.stop();
    assertThat(pipeline.warehouse.value("SELECT captureInstance, maxLSN, numRecords FROM util.HWM"))
        .isEqualTo(Sales.INSTANCE + "|" + pipeline.mark() + "|1");
  }

  @Test
  void rowsThatExistAreLoadedAndThenFollowed() {
    pipeline.source.execute(Sales.insertMany(1, 5000, 300));
    pipeline.parallelism(3).tune("slice-rows", "100").init().start();
    pipeline.source.execute(
        "UPDATE " + Sales.TABLE + " SET Revenue = Revenue + 1, ProductID = ID WHERE ID % 3 = 0");
    Sales.assertTotalsMatch(pipeline);

    pipeline.source.execute("DELETE FROM " + Sales.TABLE + " WHERE ID % 5 = 0");

    Sales.assertTotalsMatch(pipeline);
    assertThat(pipeline.warehouse.rows("SELECT Kind FROM tidemark.Publish ORDER BY AuditID"))
        .startsWith("load")
        .endsWith("increment");
  }
}
