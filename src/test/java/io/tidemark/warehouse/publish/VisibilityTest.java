package io.tidemark.warehouse.publish;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.testing.Cli;
import io.tidemark.testing.Sales;
import io.tidemark.testing.Stops;
import io.tidemark.testing.TestPipeline;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A resync subtracts the rows that it sees, so it must see them all. */
class VisibilityTest {
  @RegisterExtension final TestPipeline pipeline = Sales.pipeline();

  @Test
  void rowLevelSecurityStopsAResyncAndAStartUntilTheLoginIsExempt() {
    pipeline.source.execute(Sales.insertMany(1, 10, 10));
    pipeline.warehouse.execute(
        "CREATE ROLE visibility_loader LOGIN",
        "GRANT CREATE ON DATABASE %s TO visibility_loader"
            .formatted(pipeline.warehouse.value("SELECT current_database()")));
    pipeline.connectThrough(
        pipeline.source.url(),
        pipeline.warehouse.url().replaceFirst("user=\\w+", "user=visibility_loader"));
    pipeline.init().start().awaitPublished();
    pipeline.warehouse.execute(
        """
        ALTER TABLE fact.SalesDetail ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
        CREATE POLICY few ON fact.SalesDetail USING (ProductID < 5) WITH CHECK (true);
        INSERT INTO tidemark.Resync (Pipeline, RequestedAt) VALUES ('sales', now())\
        """);

    TidemarkException error = pipeline.awaitFailure();
    assertThat(error.code()).isEqualTo(ErrorCode.WAREHOUSE_ALTERED);
    assertThat(error).hasMessageContainingAll("Row-level security", Sales.FACT_TABLE);
    assertThat(pipeline.start().awaitFailure().code()).isEqualTo(ErrorCode.WAREHOUSE_ALTERED);
    for (String command : List.of("check", "verify", "resync")) {
      Cli refused = pipeline.cli(command).exitsWith(1);
      assertThat(refused.out() + refused.err()).contains("Row-level security");
    }

    pipeline.warehouse.execute(
        "CREATE POLICY job ON fact.SalesDetail TO visibility_loader USING (true)");
    pipeline.cli("verify", "--quick").exitsWith(0);
    assertThat(pipeline.cli("verify").exitsWith(1).out())
        .as("until init has made the view follow the policies")
        .contains("Its view fails");
    pipeline.warehouse.execute(
        "CREATE POLICY less ON fact.SalesDetail AS RESTRICTIVE USING (ProductID < 5)");
    assertThat(pipeline.cli("verify").exitsWith(1).err()).contains("Row-level security");

    pipeline.warehouse.execute(error.detail().substring(error.detail().indexOf("ALTER ROLE")));
    Stops.awaitResynced(pipeline.start());
    Sales.assertTotalsMatch(pipeline);
    assertThat(pipeline.warehouse.count(Sales.FACT_TABLE)).isEqualTo(10);
  }

  @Test
  void aFilterThatTheCatalogDoesNotShowIsFoundByCounting() {
    pipeline.source.execute(Sales.insertMany(1, 10, 10));
    pipeline.init().start().awaitPublished();
    pipeline.warehouse.execute(
        "ALTER TABLE fact.SalesDetail RENAME TO Whole; CREATE VIEW fact.SalesDetail AS SELECT *"
            + " FROM fact.Whole WHERE ProductID < 5");
    pipeline.cli("resync").exitsWith(0);

    TidemarkException error = pipeline.awaitFailure();
    assertThat(error.code()).isEqualTo(ErrorCode.WAREHOUSE_ALTERED);
    assertThat(error)
        .hasMessageContaining("fact.SalesDetail shows this login 0 rows where it appended 5");
    assertThat(pipeline.warehouse.count("fact.Whole")).isEqualTo(10);
  }
}
