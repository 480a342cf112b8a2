package io.tidemark.source.read;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidemark.model.ErrorCode;
import io.tidemark.testing.Items;
import io.tidemark.testing.TestPipeline;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What {@code tidemark.ChangeArchive} holds as the source's tables and CDC change under it. */
class ArchiveTest {
  private static final String IN_ORDER = " ORDER BY Timeline, LSN, Ordinal";

  @RegisterExtension final TestPipeline pipeline = Items.pipeline();

  @Test
  void keepsWholeRowsThroughSchemaChangesAndCleanup() {
    Items.createWide(pipeline);
    pipeline.source.execute(Items.INSERT_TWO);
    pipeline.define("archive: {tables: [shop.Items, shop.Wide]}");
    pipeline.parallelism(2).init().start();
    pipeline.source.execute(
        "INSERT INTO shop.Wide (id, notes) VALUES (1, repeat('lång \"text\"\\ ', 50000))",
        "UPDATE shop.Wide SET c9 = 9, c17 = 17",
        "UPDATE shop.Items SET id = 3 WHERE id = 2");
    pipeline.awaitPublished();

    String update = " FROM tidemark.ChangeArchive WHERE Operation = 'update'";
    assertThat(pipeline.warehouse.value("SELECT SourceTable, RowKey, ChangedColumns" + update))
        .isEqualTo("shop.Wide|{\"id\":1}|[\"c9\",\"c17\"]");
    JsonNode before = Items.json(pipeline.warehouse.value("SELECT BeforeJson" + update));
    assertThat(before.get("notes").asText())
        .isEqualTo(pipeline.source.value("SELECT notes FROM shop.Wide"));
    assertThat(before.get("photo").isNull()).isTrue();

    pipeline.source.execute(
        "ALTER TABLE shop.Items DROP COLUMN name, ALTER COLUMN price TYPE decimal(12,3)",
        "UPDATE shop.Items SET price = 1.755 WHERE id = 1");
    pipeline.awaitPublished().stop();
    // The next run finds the second instance's start in the middle of its first increment.
    pipeline.source.execute(
        "ALTER TABLE shop.Items ADD COLUMN stock int",
        "UPDATE shop.Items SET price = 2 WHERE id = 1",
        "CALL sys.sp_cdc_enable_table('shop', 'Items', NULL, 'items_v2')",
        "UPDATE shop.Items SET stock = 7 WHERE id = 1");
    pipeline.awaitCaptured();
    pipeline.start();
    pipeline.eventually(
        () ->
            assertThat(pipeline.warehouse.count("util.HWM WHERE captureInstance = 'items_v2'"))
                .isOne());
    pipeline.source.execute(
        "CALL sys.sp_cdc_disable_table('shop', 'Items', 'shop_Items')",
        "DELETE FROM shop.Items WHERE id = 3");
    pipeline.awaitPublished().stop();
    Items.purge(pipeline, "items_v2");

    assertThat(
            pipeline.warehouse.rows(
                "SELECT Ordinal, Operation, COALESCE(AfterJson, BeforeJson)"
                    + " FROM tidemark.ChangeArchive WHERE SourceTable = 'shop.Items'"
                    + IN_ORDER))
        .containsExactly(
            "1|insert|{\"id\":1,\"name\":\"bolt\",\"price\":1.50}",
            "2|insert|{\"id\":2,\"name\":\"nut\",\"price\":0.25}",
            "1|delete|{\"id\":2,\"name\":\"nut\",\"price\":0.25}",
            "2|insert|{\"id\":3,\"name\":\"nut\",\"price\":0.25}",
            "1|update|{\"id\":1,\"price\":1.755}",
            "1|update|{\"id\":1,\"price\":2.000}",
            "1|update|{\"id\":1,\"price\":2.000,\"stock\":7}",
            "1|delete|{\"id\":3,\"price\":0.250,\"stock\":null}");
  }

  @Test
  void marksWhatCleanupOrARestoreTookAndNothingElse() {
    pipeline.source.execute(Items.INSERT_TWO);
    pipeline.init().start().awaitPublished().stop();
    String mark = pipeline.mark();
    pipeline.source.execute(Items.UPDATE_FIRST);
    pipeline.awaitCaptured();
    String lostLsn = Items.changes(pipeline, Items.TABLE).get(2).get("lsn").asText();
    String low = Items.purge(pipeline, Items.INSTANCE);
    pipeline.source.execute(Items.DELETE_SECOND);
    pipeline.awaitCaptured();

    assertThat(pipeline.start().awaitFailure().code()).isEqualTo(ErrorCode.CHANGES_PURGED);
    assertThat(history()).containsExactly("1|insert", "1|insert");
    resync();
    assertThat(history()).containsExactly("1|insert", "1|insert", "1|lost", "1|delete");
    String lost = " FROM tidemark.ChangeArchive WHERE Operation = 'lost'";
    assertThat(pipeline.warehouse.value("SELECT LSN" + lost))
        .isGreaterThan(mark)
        .isLessThanOrEqualTo(lostLsn);
    assertThat(pipeline.warehouse.value("SELECT LostUntilLSN" + lost)).isEqualTo(low);

    String backup = "'\\x" + pipeline.mark().substring(2) + "'";
    pipeline.source.execute("INSERT INTO shop.Items VALUES (4, 'washer', 0.05)");
    pipeline.cli("resync", "--wait").exitsWith(0);
    pipeline.awaitPublished().stop();
    assertThat(history()).hasSize(5).endsWith("1|delete", "1|insert");

    // What CDC shows after a restore: the commits since the backup are gone.
    pipeline.awaitCaptured();
    pipeline.source.execute(
        "DELETE FROM cdc.shop_Items_CT WHERE __$start_lsn > " + backup,
        "DELETE FROM cdc.lsn_time_mapping WHERE start_lsn > " + backup,
        "UPDATE shop.Items SET price = 3 WHERE id = 1");
    pipeline.awaitCaptured();
    resync();
    pipeline.source.execute("DELETE FROM shop.Items WHERE id = 1");
    pipeline.awaitPublished();
    assertThat(history()).hasSize(8).endsWith("1|insert", "2|lost", "2|update", "2|delete");
  }

  private void resync() {
    pipeline.cli("resync").exitsWith(0);
    pipeline.start();
    pipeline.eventually(
        () ->
            assertThat(pipeline.warehouse.count("tidemark.Resync WHERE DoneAt IS NULL")).isZero());
    pipeline.awaitPublished();
  }

  private List<String> history() {
    return pipeline.warehouse.rows(
        "SELECT Timeline, Operation FROM tidemark.ChangeArchive" + IN_ORDER);
  }
}
