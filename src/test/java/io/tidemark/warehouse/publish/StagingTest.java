package io.tidemark.warehouse.publish;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.model.Increment;
import io.tidemark.model.IncrementId;
import io.tidemark.model.Key;
import io.tidemark.model.Lsn;
import io.tidemark.model.Mark;
import io.tidemark.model.Row;
import io.tidemark.protocol.Publication;
import io.tidemark.testing.Leftovers;
import io.tidemark.testing.LogLines;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import io.tidemark.warehouse.state.StagingTable;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class StagingTest {
  @RegisterExtension final LogLines log = new LogLines();
  @RegisterExtension final TestPipeline pipeline = Sales.pipeline();

  @Test
  void aJobThatEndsBetweenThePublishAndTheDeleteDoublesNothingAndLeavesNothing() {
    pipeline.source.execute(Sales.insertMany(1, 100, 100));
    pipeline.init();
    pipeline.warehouse.execute(
        "CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''kept''; END'",
        "CREATE TRIGGER keep BEFORE DELETE ON tidemark.Stage_1 FOR EACH ROW EXECUTE FUNCTION"
            + " refuse()");

    assertThat(pipeline.start().awaitFailure())
        .hasMessageContainingAll("fact.SalesDetail: ", "refuse() raised");
    assertThat(pipeline.warehouse.count(Sales.FACT_TABLE)).isEqualTo(100);
    assertThat(Leftovers.stagedBatches(pipeline)).isPositive();

    pipeline.warehouse.execute(
        "DROP TRIGGER keep ON tidemark.Stage_1",
        "INSERT INTO tidemark.Stage_1 (Run, Increment, Batch, BatchRows) SELECT 1 + n % 2, 1, n, 0"
            + " FROM generate_series(1, 333) n");
    Sales.assertTotalsMatch(pipeline.start());
    Leftovers.assertNone(pipeline);
  }

  @Test
  void theLogSaysWhenALoadAndAResyncArePublished() {
    pipeline.init().start().awaitPublished();
    pipeline.cli("resync", "--wait").exitsWith(0);

    pipeline.eventually(
        () -> assertThat(log.startingWith("INFO The resync is published, at 0X")).hasSize(1));
    assertThat(log.startingWith("INFO The load is published, at 0X")).hasSize(1);
  }

  /** The sandbox cannot hold such a text, so the row is handed to the stager. */
  @Test
  void aNulInAKeyIsRefusedWithItsFactAndEntry() {
    FeedConfig config =
        pipeline
            .define(Sales.FACT.replace("[SalesPersonID, ProductID, SaleDate]", "[ProductID, Note]"))
            .init()
            .config();
    List<Row> rows =
        List.of(new Row(Key.of(List.of(1L, "secret\0")), BigDecimal.ONE, BigDecimal.ONE));

    try (Database warehouse = new Database(config.warehouse(), config.tuning())) {
      assertThatThrownBy(
              () -> new JdbcWarehouse(warehouse, config).stage(new IncrementId(0, 1), 1, rows))
          .hasMessageContainingAll(
              "[VALUE_OVERFLOW] fact.SalesDetail: Note", "NUL character", "`tidemark resync`")
          .hasMessageNotContaining("secret");
    }
  }

  /** Nor can it hold such a time. */
  @Test
  void aSeventhDecimalOfASecondIsRefusedWithItsFactAndEntry() {
    FeedConfig config =
        pipeline
            .define(
                Sales.FACT.replace(
                    "[SalesPersonID, ProductID, SaleDate]",
                    "[Sold: 'CAST(SaleDate AS datetime2)']"))
            .init()
            .config();

    try (Database database = new Database(config.warehouse(), config.tuning())) {
      JdbcWarehouse warehouse = new JdbcWarehouse(database, config);
      assertThat(warehouse.stage(new IncrementId(0, 1), 1, soldAt("23:59:59.999999"))).isTrue();
      assertThatThrownBy(
              () -> warehouse.stage(new IncrementId(0, 1), 1, soldAt("23:59:59.9999991")))
          .hasMessageContainingAll(
              "[VALUE_OVERFLOW] fact.SalesDetail: Sold", "seventh decimal", "AS datetime2(6)")
          .hasMessageNotContaining("23:59");
    }
    assertThat(pipeline.warehouse.count("tidemark.Stage_1")).isOne();
  }

  private static List<Row> soldAt(String time) {
    return List.of(
        new Row(
            Key.of(List.of(LocalDateTime.parse("2024-03-01T" + time))),
            BigDecimal.ONE,
            BigDecimal.ONE));
  }

  @Test
  void aPublicationNeverSpansAnIncrementThatIsStillOpen() {
    List<Increment> closed = LongStream.of(1, 2, 4, 5).mapToObj(StagingTest::increment).toList();

    assertThat(Publication.split(closed, List.of()))
        .extracting(each -> StagingTable.rowsOf(each).parameters())
        .containsExactly(List.of(7L, 1L, 2L), List.of(7L, 4L, 5L));
  }

  private static Increment increment(long number) {
    IncrementId id = new IncrementId(7, number);
    Mark to = new Mark(Lsn.ZERO, "", OffsetDateTime.parse("2024-03-01T00:00:00Z"));
    return new Increment(id, id, Lsn.ZERO, null, to, List.of(), List.of(), 0, 0, List.of());
  }
}
