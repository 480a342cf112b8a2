package io.tidemark.flink;

import static io.tidemark.flink.FrozenFormat.JOINED;
import static io.tidemark.flink.FrozenFormatTest.file;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.model.ErrorCode;
import io.tidemark.testing.Leftovers;
import io.tidemark.testing.Orders;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The join's hidden tables and the archive that an earlier release left go on being used. */
class FrozenJoinTest {
  @RegisterExtension
  final TestPipeline pipeline = Orders.pipeline().define(FrozenFormat.JOINED_FACTS);

  @ParameterizedTest
  @MethodSource("io.tidemark.flink.FrozenFormatTest#versions")
  void theyGoOnFromASavepointWithoutARebuild(int version, @TempDir Path savepoints)
      throws Exception {
    pipeline.source.execute(
        FrozenFormat.JOINED_LOADED, FrozenFormat.JOINED_PUBLISHED, FrozenFormat.JOINED_STAGED);
    pipeline.warehouse.execute(Files.readString(file(version, JOINED + FrozenFormat.WAREHOUSE)));
    FrozenFormatTest.initAndKeepTheRun(pipeline);
    assertThat(Leftovers.stagedBatches(pipeline)).isPositive();
    Jobs jobs = new Jobs(pipeline);
    jobs.checkpointByHand();
    String savepoint = file(version, JOINED + FrozenFormat.SAVEPOINT).toUri().toString();

    jobs.from(savepoint).parallelism(3).start();

    // Once this returns, the committable is published, and the source still waits for a checkpoint.
    jobs.savepoint(savepoints);
    assertWarehouseEqualsSource();
    FrozenFormat.moveMarkTo(pipeline.source, pipeline.config(), pipeline);

    // Each needs rows of the other side that only the hidden tables hold.
    for (String change :
        List.of(
            "UPDATE sales.Orders SET SalesPersonID = 31 WHERE OrderID = 1",
            "UPDATE sales.Lines SET Quantity = 9, Revenue = 90 WHERE LineID = 3",
            "UPDATE sales.Orders SET Status = 1 WHERE OrderID = 3",
            "INSERT INTO sales.Orders VALUES (4, 14, '2024-03-04', 1)",
            "DELETE FROM sales.Orders WHERE OrderID = 2")) {
      pipeline.source.execute(change);
      String captured = pipeline.awaitCaptured();
      jobs.checkpointUntil(() -> assertThat(pipeline.mark()).isGreaterThanOrEqualTo(captured));
      assertWarehouseEqualsSource();
    }

    assertThat(pipeline.warehouse.rows("SELECT Kind FROM tidemark.Publish WHERE AuditID > 1"))
        .hasSize(7)
        .containsOnly("increment");
    pipeline.assertAuditAgrees(Orders.FACT_TABLE);
    pipeline.cli("verify").exitsWith(0);
    assertThat(jobs.restarts()).isZero();
    Leftovers.assertNone(pipeline);
  }

  @ParameterizedTest
  @MethodSource("io.tidemark.testing.Releases#formats")
  void afterAMigrationWhatTheSavepointHadNotPublishedIsReadAgain(int version) throws Exception {
    pipeline.source.execute(FrozenFormat.JOINED_LOADED, FrozenFormat.JOINED_PUBLISHED);
    pipeline.warehouse.execute(Files.readString(file(version, JOINED + FrozenFormat.WAREHOUSE)));
    FrozenFormat.moveMarkTo(pipeline.source, pipeline.config(), pipeline);
    pipeline.source.execute(FrozenFormat.JOINED_STAGED);
    new Jobs(pipeline).from(file(version, JOINED + FrozenFormat.SAVEPOINT).toUri().toString());

    assertThat(pipeline.start().awaitFailure().code()).isEqualTo(ErrorCode.OLDER_FORMAT);
    assertThat(pipeline.warehouse.count("tidemark.Publish")).isEqualTo(2);
    pipeline.init().start().awaitPublished();

    assertWarehouseEqualsSource();
    assertThat(pipeline.warehouse.rows("SELECT Kind FROM tidemark.Publish ORDER BY AuditID"))
        .containsExactly("load", "increment", "increment");
    Leftovers.assertNone(pipeline);
  }

  private void assertWarehouseEqualsSource() {
    assertThat(pipeline.warehouse.rows(Sales.totals(Orders.FACT_TABLE)))
        .containsExactlyInAnyOrderElementsOf(pipeline.source.rows(Sales.totals(Orders.JOINED)));
    pipeline.awaitCaptured();
    assertArchived("Orders", "OrderID int, SalesPersonID int, OrderDate timestamp, Status int");
    assertArchived(
        "Lines", "LineID int, OrderID int, ProductID int, Quantity int, Revenue numeric");
  }

  /** Each change once and in order, with its row as it became or, if deleted, as it was. */
  private void assertArchived(String table, String columns) {
    List<String> captured =
        pipeline.source.rows(
            """
            SELECT 1, CASE __$operation WHEN 1 THEN 'delete' WHEN 2 THEN 'insert' ELSE 'update' END, %s
            FROM cdc.sales_%s_CT WHERE __$operation <> 3 ORDER BY __$start_lsn, __$command_id\
            """
                .formatted(columns.replaceAll("(\\w+) \\w+", "$1"), table));
    assertThat(
            pipeline.warehouse.rows(
                """
                SELECT Timeline, Operation, r.*
                FROM tidemark.ChangeArchive, json_to_record(COALESCE(AfterJson, BeforeJson)::json) r (%s)
                WHERE SourceTable = 'sales.%s' ORDER BY LSN, Ordinal\
                """
                    .formatted(columns, table)))
        .isEqualTo(captured);
  }
}
