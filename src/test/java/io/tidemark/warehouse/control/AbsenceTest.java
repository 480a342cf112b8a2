package io.tidemark.warehouse.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.testing.Items;
import io.tidemark.testing.TestPipeline;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A history that the pipeline file interrupts shows where its hole is. */
class AbsenceTest {
  private static final String FACT =
      "  - {table: fact.%s, from: shop.Items, dimensions: [id], measures: [price]}\n";
  private static final String LESS = "facts:\n" + FACT.formatted("Stays");
  private static final String ALL =
      LESS + FACT.formatted("Leaves") + "archive: {tables: [shop.Items]}";

  @RegisterExtension final TestPipeline pipeline = Items.pipeline();

  @Test
  void aFactAndAnArchivedTableThatWereLeftOutForAWhileSaySo() {
    pipeline.source.execute(Items.INSERT_TWO);
    List<String> before = run(ALL, "UPDATE shop.Items SET price = 1");
    List<String> during = run(LESS, "UPDATE shop.Items SET price = 2");
    String missed = Items.changes(pipeline, Items.TABLE).get(4).get("lsn").asText();
    List<String> after = run(ALL, "UPDATE shop.Items SET price = 3");

    before.forEach(call -> assertThat(total("Leaves" + call)).isEqualTo("2"));
    after.forEach(call -> assertThat(total("Leaves" + call)).isEqualTo("6"));
    for (String call : during) {
      assertThat(total("Stays" + call)).isEqualTo("4");
      assertThatThrownBy(() -> total("Leaves" + call))
          .hasMessageContaining("when the pipeline file left it out");
    }
    assertThat(
            pipeline.warehouse.rows(
                "SELECT Operation FROM tidemark.ChangeArchive ORDER BY LSN, Ordinal"))
        .containsExactly("insert", "insert", "update", "update", "lost", "update", "update");
    assertThat(
            pipeline.warehouse.count(
                "tidemark.ChangeArchive WHERE LSN <= '%1$s' AND '%1$s' < LostUntilLSN"
                    .formatted(missed)))
        .isOne();
  }

  /** Returns the two ways to ask for the totals just after the change. */
  private List<String> run(String yaml, String change) {
    pipeline.define(yaml).init().start().awaitPublished();
    pipeline.eventually(
        () ->
            assertThat(pipeline.warehouse.count("tidemark.Fact WHERE State = 'LIVE'"))
                .isEqualTo(yaml.equals(ALL) ? 2 : 1));
    Items.awaitNextTick(pipeline);
    pipeline.source.execute(change);
    pipeline.awaitPublished().stop();
    return List.of(
        "_AsOf('" + pipeline.warehouse.value("SELECT MAX(CommitTime) FROM tidemark.Publish") + "')",
        "_AsOfAudit(" + pipeline.warehouse.value("SELECT MAX(AuditID) FROM dim.Audit") + ")");
  }

  private String total(String call) {
    return pipeline.warehouse.value("SELECT SUM(price) FROM fact." + call);
  }
}
