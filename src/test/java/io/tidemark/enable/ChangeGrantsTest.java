package io.tidemark.enable;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Db;
import io.tidemark.testing.TestPipeline;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which change tables {@code enable} lets a login read. */
class ChangeGrantsTest {
  private static final String FACT = "facts: [{table: fact.%1$s, from: s.%1$s, measures: [Amt]}]\n";

  @RegisterExtension final TestPipeline pipeline = TestPipeline.create();

  @BeforeEach
  void createTables() {
    pipeline.source.execute(
        "CREATE SCHEMA s",
        "CREATE TABLE s.Sale (ID int PRIMARY KEY, Amt int); CREATE TABLE s.Salary (LIKE s.Sale"
            + " INCLUDING ALL)",
        "CREATE TABLE s.Bonus (LIKE s.Sale INCLUDING ALL)",
        "CALL sys.sp_cdc_enable_db()");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLoginReadsTheChangesOfItsOwnTablesAndOfNoOtherTeams(boolean awkward) {
    pipeline.source.execute("CALL sys.sp_set_awkward(" + awkward + ")");
    enable("Salary", "payroll", "--authors");
    enable("Sale", "seller", "--marker");
    pipeline.source.execute("CALL sys.sp_cdc_enable_table('s', 'Bonus', NULL)");

    assertThat(readableBy("seller")).containsExactly("s_sale", "tidemark_marker");
    assertThat(readableBy("payroll")).containsExactly("s_salary", "tidemark_changecontext");
  }

  @Test
  void anEarlierReleasesGrantOfTheSchemaIsNarrowedWithoutStoppingItsOtherMembers() {
    pipeline.source.execute("CALL sys.sp_cdc_enable_table('s', 'Bonus', NULL)");
    enable("Salary", "old_member", "--role=tidemark_reader");
    pipeline.source.execute(
        "GRANT SELECT ON ALL TABLES IN SCHEMA cdc TO tidemark_reader",
        "ALTER DEFAULT PRIVILEGES IN SCHEMA cdc GRANT SELECT ON TABLES TO tidemark_reader");
    assertThat(readableBy("old_member")).contains("s_bonus");

    enable("Sale", "new_member", "--no-marker");
    pipeline.source.execute("CALL sys.sp_cdc_enable_table('s', 'Bonus', NULL, 'later')");

    assertThat(readableBy("old_member")).containsExactly("s_salary");
    assertThat(as("old_member").count("cdc.change_tables")).isEqualTo(4);
  }

  @Test
  void soIsItsGrantToARoleThatTheUserNamed() {
    pipeline.source.execute("CALL sys.sp_cdc_enable_table('s', 'Bonus', NULL)");
    enable("Sale", "named_member", "--role=sales_cdc");
    pipeline.source.execute(
        "GRANT SELECT ON ALL TABLES IN SCHEMA cdc TO sales_cdc",
        "ALTER DEFAULT PRIVILEGES IN SCHEMA cdc GRANT SELECT ON TABLES TO sales_cdc");

    enable("Sale", "named_member", "--no-marker");

    assertThat(readableBy("named_member")).containsExactly("s_sale");
  }

  @Test
  void anotherTeamsInstanceAndNotesDoNotStopTheJobWhichMovesOnceItMay() {
    enable("Sale", "follower", "--no-marker");
    pipeline.define(FACT.formatted("Sale") + "archive: {tables: [s.Sale]}");
    pipeline
        .connectThrough(as("follower").url(), pipeline.warehouse.url())
        .init()
        .start()
        .awaitPublished();

    pipeline.source.execute(
        "CALL sys.sp_cdc_enable_table('s', 'Sale', NULL, 'second')",
        "CREATE SCHEMA tidemark; " + new SandboxAuthorSteps().createTable(),
        "CALL sys.sp_cdc_enable_table('tidemark', 'ChangeContext', NULL)");
    sell(1);
    sell(2);
    assertThat(instanceInUse()).isEqualTo("s_sale");
    assertThat(pipeline.cli("check").exitsWith(0).out())
        .contains("may not read the capture instance second");

    pipeline.connectThrough(pipeline.source.url(), pipeline.warehouse.url());
    pipeline.cli("enable", "--apply", "--login", "follower").exitsWith(0);
    sell(3);
    sell(4);
    assertThat(instanceInUse()).isEqualTo("second");
    assertThat(pipeline.warehouse.count("tidemark.ChangeArchive")).isEqualTo(4);
  }

  private void sell(int id) {
    pipeline.source.execute("INSERT INTO s.Sale VALUES (%1$s, %1$s)".formatted(id));
    pipeline.assertSame("SELECT SUM(Amt) FROM s.Sale", "SELECT Amt FROM fact.Sale_Current");
  }

  private String instanceInUse() {
    return pipeline.warehouse.value("SELECT CaptureInstance FROM tidemark.Capture");
  }

  private void enable(String table, String login, String option) {
    pipeline
        .define(FACT.formatted(table))
        .cli("enable", "--apply", "--login", login, option)
        .exitsWith(0);
  }

  /** It tries each, so that no way of holding a right is missed. */
  private List<String> readableBy(String login) {
    return pipeline
        .source
        .rows("SELECT lower(capture_instance) FROM cdc.change_tables ORDER BY 1")
        .stream()
        .filter(
            instance -> {
              try {
                return as(login).count("cdc." + instance + "_CT") >= 0;
              } catch (IllegalStateException e) {
                assertThat(e).hasMessageContaining("permission denied");
                return false;
              }
            })
        .toList();
  }

  private Db as(String login) {
    return new Db(pipeline.source.url().replace("user=postgres", "user=" + login));
  }
}
