package io.tidemark.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The publish nets again only where it must, and a reader cannot tell which way it went. */
class LargeIncrementsTest {
  @RegisterExtension final TestPipeline pipeline = Sales.pipeline();

  @ParameterizedTest(name = "slices of {0} rows")
  @ValueSource(strings = {"250000", "2000"})
  void anAuditRowHasOneFactRowPerKeyAndNoneThatIsZero(String sliceRows) {
    pipeline.tune("sum-in-source", "never").tune("slice-rows", sliceRows).parallelism(2);
    pipeline.init().start().awaitPublished();

    pipeline.source.execute(
        Sales.insertMany(1, 30_000, 500)
            + "; DELETE FROM "
            + Sales.TABLE
            + " WHERE ProductID < 100");

    Sales.assertTotalsMatch(pipeline);
    assertThat(
            pipeline.warehouse.value(
                "SELECT COUNT(*), COUNT(DISTINCT AuditID) FROM " + Sales.FACT_TABLE))
        .isEqualTo("400|1");
  }
}
