package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.testing.Orders;
import io.tidemark.testing.TestPipeline;
import java.time.OffsetDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Compaction, on the chosen warehouse. */
class CompactionTest {
  private static final String[] APPLY = {"compact", "--older-than", "30d", "--apply"};

  @RegisterExtension final Site site = Mart.site();
  private final Map<String, List<String>> history = new LinkedHashMap<>();
  private TestPipeline pipeline;

  @BeforeEach
  void load() {
    pipeline = Mart.fill(site, Orders.FACT + Mart.QUERY_FACT).init().start();
    record();
  }

  @Test
  void theLastPublishOfEachDayAndEachCloseKeepTheirTotalsAndTheRestAreRefused() {
    change(5);
    Mart.close(pipeline, "Daily", "2023-01-01").exitsWith(0);
    record();
    change(5);
    List<String> ids = Mart.backdate(site.warehouse, 4);
    List<String> kept = Stream.of(0, 3, 5, 6, 7, 11).map(ids::get).toList();
    change(2);
    List<String> asideBefore =
        Mart.sorted(
            site.warehouse,
            "SELECT ProductID, SUM(Revenue) FROM fact.Daily_AfterClose GROUP BY ProductID");

    assertThat(pipeline.cli("compact", "--older-than", "30d").exitsWith(0).out())
        .contains("12 publishes would become 6");
    assertThat(site.warehouse.count("tidemark.Publish")).isEqualTo(14);
    assertThat(pipeline.cli(APPLY).exitsWith(0).out()).contains("12 publishes are compacted to 6");
    assertThat(pipeline.cli(APPLY).exitsWith(0).out()).contains("nothing to compact");

    assertThat(site.warehouse.rows("SELECT AuditID FROM dim.Audit ORDER BY AuditID"))
        .hasSize(8)
        .startsWith(kept.toArray(String[]::new));
    assertHistory();
    assertThat(site.warehouse.count("fact.OrderLines WHERE AuditID = " + ids.get(11)))
        .as("one row for each key")
        .isEqualTo(26);
    assertThat(
            Mart.sorted(
                site.warehouse,
                "SELECT ProductID, SUM(Revenue) FROM fact.Daily_AfterClose GROUP BY ProductID"))
        .isNotEmpty()
        .isEqualTo(asideBefore);
    assertThat(site.warehouse.value("SELECT SUM(NumRecords) FROM dim.Audit"))
        .isEqualTo(
            ""
                + Stream.of("OrderLines", "Daily", "Daily_AfterClose")
                    .mapToLong(table -> site.warehouse.count("fact." + table))
                    .sum());
    site.assertNoDrift();
  }

  /** The clocks went forward that day, and the job read its commits late, at the old offset. */
  @Test
  void theDayOfAChangeOfTheClocksKeepsItsLastPublish() {
    change(5);
    List<String> ids = site.warehouse.rows("SELECT AuditID FROM tidemark.Publish ORDER BY AuditID");
    List<String> times =
        List.of(
            "2024-03-30T22:00:00+01:00",
            "2024-03-31T06:07:00+01:00",
            "2024-03-31T23:06:00+01:00",
            "2024-04-01T00:11:00+02:00",
            "2024-04-01T00:40:00+02:00",
            "2024-04-01T04:29:00+02:00");
    for (int i = 0; i < times.size(); i++) {
      site.warehouse.execute(
          "UPDATE tidemark.Publish SET CommitTime = '%s', UtcOffset = %s WHERE AuditID = %s"
              .formatted(
                  times.get(i),
                  OffsetDateTime.parse(times.get(i)).getOffset().getTotalSeconds(),
                  ids.get(i)));
    }

    pipeline.cli(APPLY).exitsWith(0);

    assertThat(site.warehouse.rows("SELECT AuditID FROM tidemark.Publish ORDER BY AuditID"))
        .containsExactly(ids.get(0), ids.get(2), ids.get(5));
    assertHistory();
  }

  @Test
  void aLargePublishIsMovedInPiecesAndAFormerColumnKeepsItsHistory() {
    change(1);
    site.source.execute(
        "INSERT INTO sales.Lines SELECT n, 7, n, 1, 1 FROM generate_series(100, 20200) n");
    record();
    site.source.execute("DELETE FROM sales.Lines WHERE LineID > 100");
    record();
    change(2);
    pipeline.stop();
    List<String> ids = Mart.backdate(site.warehouse, 10);
    String quantity = site.source.value("SELECT SUM(Quantity) FROM sales.Lines");
    pipeline.define(Orders.FACT.replace("Quantity, ", "") + Mart.QUERY_FACT).init();

    // The constraint interrupts the move of a large publish.
    site.warehouse.execute(
        "ALTER TABLE fact.Daily ADD CONSTRAINT Stay CHECK (AuditID <> %s OR ProductID <= 100)"
            .formatted(ids.get(5)),
        "UPDATE tidemark.Fact SET LoadedTime = '2020-01-01T00:00:00Z'");
    pipeline.cli(APPLY).exitsWith(1);
    assertThat(site.warehouse.value("SELECT MovingAuditID FROM tidemark.Upkeep"))
        .isEqualTo(ids.get(3));
    assertThatThrownBy(
            () -> site.warehouse.rows("SELECT * FROM fact.Daily_AsOf('2020-01-01T01:04:30Z')"))
        .hasMessageContaining("compaction has merged that span");
    assertHistory();
    site.warehouse.execute("ALTER TABLE fact.Daily DROP CONSTRAINT Stay");
    assertThat(pipeline.cli(APPLY).exitsWith(0).out()).contains("3 publishes are compacted to 1");

    assertThat(site.warehouse.rows("SELECT AuditID FROM dim.Audit ORDER BY AuditID"))
        .containsExactly(ids.get(0), ids.get(5));
    assertThat(site.warehouse.rows("SELECT DISTINCT AuditID FROM fact.Daily ORDER BY AuditID"))
        .containsExactly(ids.get(0), ids.get(5));
    assertThat(site.warehouse.value("SELECT SUM(Quantity) FROM fact.OrderLines"))
        .isEqualTo(quantity);
    assertHistory();
  }

  private void change(int times) {
    for (int i = 0; i < times; i++) {
      site.source.execute(
          "UPDATE sales.Lines SET Revenue = Revenue + LineID, Quantity = Quantity + 1");
      record();
    }
  }

  private void record() {
    pipeline.awaitPublished();
    history.put(
        site.warehouse.value("SELECT MAX(AuditID) FROM dim.Audit"),
        Mart.sorted(site.source, "SELECT ProductID, SaleDate, Revenue FROM " + Orders.JOINED));
  }

  private void assertHistory() {
    List<String> kept = site.warehouse.rows("SELECT AuditID FROM tidemark.Publish");
    history.forEach(
        (id, totals) -> {
          String query =
              "SELECT ProductID, SaleDate, Revenue FROM fact.OrderLines_AsOfAudit(" + id + ")";
          if (kept.contains(id)) {
            assertThat(Mart.sorted(site.warehouse, query)).as(query).isEqualTo(totals);
          } else {
            assertThatThrownBy(() -> site.warehouse.rows(query + " WHERE ProductID = -1"))
                .hasMessageContaining("as of audit id " + id + ", which compaction has removed");
          }
        });
  }
}
