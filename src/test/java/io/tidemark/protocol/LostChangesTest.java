package io.tidemark.protocol;

import static io.tidemark.model.ErrorCode.CHANGES_PURGED;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Gate;
import io.tidemark.testing.Retention;
import io.tidemark.testing.Sales;
import io.tidemark.testing.Stops;
import io.tidemark.testing.TestPipeline;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The job stops if cleanup has taken a change that it needs, and only then. */
class LostChangesTest {
  @RegisterExtension final TestPipeline pipeline = Sales.pipeline();

  @Test
  void theJobGoesOnUntilTheLowMarkLeavesAGap() {
    pipeline.init().start();
    sell(1);
    Sales.assertTotalsMatch(pipeline);

    // The table is quiet for longer than its changes are kept.
    String quietSince = Retention.laterCommit(pipeline);
    pipeline.eventually(() -> assertThat(pipeline.mark()).isGreaterThan(quietSince));
    Retention.purgeBelow(pipeline, quietSince);
    pipeline.awaitPublished().stop();
    assertThat(pipeline.warehouse.value("SELECT maxLSN FROM util.HWM")).isGreaterThan(quietSince);
    assertThat(pipeline.warehouse.count("dim.Audit")).isOne();

    for (int beyondMark : List.of(0, 1)) {
      raiseLowMark(beyondMark);
      sell(2 + beyondMark);
      Sales.assertTotalsMatch(pipeline.start());
      pipeline.stop();
    }
    raiseLowMark(2);
    Stops.after(pipeline, CHANGES_PURGED, pipeline::start);
  }

  @Test
  void aPurgeDuringAReadOrWhileStoppedEndsTheJobUntilAResync() throws SQLException {
    try (Gate gate = new Gate(pipeline, Gate.IN_THE_READ)) {
      sell(1);
      sell(2);
      Sales.assertTotalsMatch(pipeline.init().start());
      Stops.after(
          pipeline,
          CHANGES_PURGED,
          () -> {
            pipeline.source.execute(Sales.insert(3, 1, 3, 1, "10") + ";" + Gate.at(3));
            gate.awaitReached();
            Retention.purgeAll(pipeline);
            gate.open();
          });
    }
    // From here on another table keeps older history, which must not hide a gap.
    pipeline.source.execute(
        "CREATE TABLE staging.Other (ID int PRIMARY KEY)",
        "CALL sys.sp_cdc_enable_table('staging', 'Other', NULL)");
    Stops.recover(pipeline);
    assertThat(Stops.corrections(pipeline)).containsExactly("3|10");

    pipeline.stop();
    String mark = pipeline.mark();
    List<List<String>> before = Stops.written(pipeline);
    pipeline.source.execute("UPDATE " + Sales.TABLE + " SET Revenue = 7 WHERE ID = 2");
    String lowMark = Retention.laterCommit(pipeline);
    Retention.purgeBelow(pipeline, lowMark);
    assertThat(pipeline.cli("run").exitsWith(1).err())
        .contains("CHANGES_PURGED", "after " + mark, "before " + lowMark, "`tidemark resync`");
    assertThat(pipeline.cli("verify").exitsWith(1).err()).contains("CHANGES_PURGED");
    assertThat(pipeline.mark()).isEqualTo(mark);
    assertThat(Stops.written(pipeline)).isEqualTo(before);
    Stops.recover(pipeline);
    assertThat(Stops.corrections(pipeline)).containsExactly("2|-3");
  }

  private void sell(int id) {
    pipeline.source.execute(Sales.insert(id, 1, id, 1, "10"));
  }

  /** The cleanup procedure takes only a commit's LSN, and the neighbours of the mark are none. */
  private void raiseLowMark(int beyondMark) {
    String lsn =
        "sys.fn_cdc_increment_lsn(".repeat(beyondMark)
            + Retention.binary(pipeline.mark())
            + ")".repeat(beyondMark);
    pipeline.source.execute(
        "UPDATE cdc.change_tables SET start_lsn = " + lsn,
        "DELETE FROM cdc.lsn_time_mapping WHERE start_lsn < LEAST(%s, sys.fn_cdc_get_max_lsn())"
            .formatted(lsn));
  }
}
