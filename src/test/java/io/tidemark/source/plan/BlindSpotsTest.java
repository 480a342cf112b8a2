package io.tidemark.source.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.config.Tuning;
import io.tidemark.jdbc.Database;
import io.tidemark.model.TableName;
import io.tidemark.source.cdc.Catalog;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.testing.Items;
import io.tidemark.testing.TestPipeline;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tables whose change rows differ from what a scan shows. */
class BlindSpotsTest {
  private static final String FACT = "facts: [{table: fact.Sale, from: s.Sale, measures: [Amt]}]\n";
  private static final String SUM = "SELECT COALESCE(SUM(Amt), 0) FROM ";
  private static final String FILTER =
      "ALTER TABLE s.Sale ENABLE ROW LEVEL SECURITY; CREATE POLICY small ON s.Sale USING (Amt <"
          + " 50)";

  @RegisterExtension final TestPipeline pipeline = TestPipeline.create().awkward().define(FACT);

  @Test
  void aFilteredTableIsRefusedUntilTheFileSaysThatTheLoginIsExempt() {
    readAs("filtered_reader");
    pipeline.source.execute(FILTER);

    String refusal = pipeline.cli("init").exitsWith(1).err();

    assertThat(refusal).contains("Row-level security filters s.sale", "CHANGELOG.md");
    assertThat(pipeline.cli("check").exitsWith(1).out()).contains("Row-level security filters");
    pipeline.source.execute("CREATE POLICY whole ON s.Sale TO filtered_reader USING (true)");
    pipeline.define(FACT + advisedIn(refusal)).init().start().awaitPublished();
    pipeline.source.execute("DELETE FROM s.Sale WHERE Amt = 100");
    pipeline.assertSame(SUM + "s.Sale", SUM + "fact.Sale");
  }

  @Test
  void aPolicyThatComesLaterLetsNothingScan() {
    readAs("later_reader");
    pipeline.init().start().awaitPublished();

    pipeline.source.execute(FILTER);

    assertThat(pipeline.cli("verify").exitsWith(1).err()).contains("Row-level security filters");
    assertThat(pipeline.cli("resync").exitsWith(1).err()).contains("Row-level security filters");
    // As a request that was made just before the policy.
    pipeline.warehouse.execute(
        "INSERT INTO tidemark.Resync (Pipeline, RequestedAt) VALUES ('sales', now())");
    assertThat(pipeline.awaitFailure()).hasMessageContaining("Row-level security filters");
    assertThat(pipeline.warehouse.value(SUM + "fact.Sale"))
        .isEqualTo(pipeline.source.value(SUM + "s.Sale"));
  }

  @Test
  void aScanIsVoidIfAPolicyCameAfterItsTableWasBound() {
    readAs("racing_reader");
    try (Database source = new Database(pipeline.config().source(), Tuning.DEFAULTS)) {
      SourceTable table =
          source.call(sql -> new Catalog(sql).table(new TableName("s", "Sale"))).orElseThrow();
      Database.Work<Boolean> stands = sql -> new Catalog(sql).stillHas(table, table.columns());
      assertThat(source.call(stands)).isTrue();

      pipeline.source.execute(FILTER);

      assertThat(source.call(stands)).isFalse();
    }
  }

  @Test
  void aDefaultThatOlderRowsDoNotStoreIsRefusedUntilARebuild() {
    addAmountToTwoRows("NULL DEFAULT 5");

    assertThat(pipeline.cli("init").exitsWith(1).err())
        .contains("amt of s.sale was added with a default", "rebuild", "CHANGELOG.md");
    assertThat(pipeline.define("archive: {tables: [s.Sale]}").cli("check").exitsWith(1).out())
        .contains("was added with a default");

    pipeline.source.execute("VACUUM FULL s.Sale");
    pipeline.define(FACT).init().start().awaitPublished();
    pipeline.source.execute("DELETE FROM s.Sale WHERE ID = 1");
    pipeline.assertSame(SUM + "s.Sale", SUM + "fact.Sale");
    assertThat(pipeline.warehouse.value(SUM + "fact.Sale")).isEqualTo("5");
  }

  @Test
  void suchAColumnStopsTheJobWhenItComesToAllowNull() {
    addAmountToTwoRows("NOT NULL DEFAULT 5");
    pipeline.init().start().awaitPublished();

    pipeline.source.execute(
        "ALTER TABLE s.Sale ALTER Amt DROP NOT NULL", "DELETE FROM s.Sale WHERE ID = 1");

    assertThat(pipeline.awaitFailure().detail())
        .containsAnyOf("was added with a default", "holds NULL");
    assertThat(pipeline.start().awaitFailure()).hasMessageContaining("was added with a default");
    assertThat(Items.changes(pipeline, "s.Sale").get(0).get("before")).hasToString("{\"id\":1}");
  }

  @Test
  void aRealNullInAColumnWithADefaultStopsNothing() {
    pipeline.source.execute(
        "CREATE SCHEMA s; CREATE TABLE s.Sale (ID int PRIMARY KEY, Amt int DEFAULT 5)",
        "INSERT INTO s.Sale VALUES (1, NULL), (2, NULL), (3, DEFAULT)");
    pipeline.cli("enable", "--apply").exitsWith(0);
    pipeline.init().start().awaitPublished();

    pipeline.source.execute(
        "DELETE FROM s.Sale WHERE ID = 1", "UPDATE s.Sale SET Amt = 2 WHERE ID = 2");

    pipeline.assertSame(SUM + "s.Sale", SUM + "fact.Sale");
  }

  @Test
  void aLoginThatCannotSeeHowRowsAreStoredNeedsTheFilesWordOnADefault() {
    readAs("blind_reader");
    pipeline.source.execute("REVOKE SELECT ON sys.unfilled_columns FROM PUBLIC");
    pipeline.init();
    pipeline.source.execute("ALTER TABLE s.Sale ALTER Amt SET DEFAULT 5");

    String refusal = pipeline.cli("init").exitsWith(1).err();

    assertThat(refusal).contains("amt of s.sale allows NULL and has a default");
    pipeline.define(FACT + advisedIn(refusal)).init();
  }

  private void readAs(String login) {
    pipeline.source.execute(
        "CREATE SCHEMA s; CREATE TABLE s.Sale (ID int PRIMARY KEY, Amt int)",
        "INSERT INTO s.Sale VALUES (1, 100), (2, 10)");
    pipeline.cli("enable", "--apply", "--login", login).exitsWith(0);
    pipeline.connectThrough(
        pipeline.source.url().replace("user=postgres", "user=" + login), pipeline.warehouse.url());
  }

  private void addAmountToTwoRows(String declaration) {
    pipeline.source.execute(
        "CREATE SCHEMA s; CREATE TABLE s.Sale (ID int PRIMARY KEY)",
        "INSERT INTO s.Sale VALUES (1), (2)",
        "ALTER TABLE s.Sale ADD Amt int " + declaration);
    pipeline.cli("enable", "--apply").exitsWith(0);
  }

  private static String advisedIn(String refusal) {
    return refusal
        .lines()
        .map(String::strip)
        .filter(line -> line.startsWith("assume:"))
        .findFirst()
        .orElseThrow();
  }
}
