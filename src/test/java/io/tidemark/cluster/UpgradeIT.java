package io.tidemark.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Sales;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("cluster")
class UpgradeIT {
  @RegisterExtension final Deployment deployment = new Deployment();

  @Test
  void rescalesBySavepointAndFallsBackFromAFileThatCannotRun() {
    String first = deployment.submit();
    assertThat(deployment.rest().parallelism(first)).isEqualTo(1);

    deployment.start("deploy/upgrade", "-p", "3").exitsWith(0);
    assertRunsFromASavepoint(3);
    assertThat(deployment.rest().state(first)).isEqualTo("FINISHED");

    deployment.start("deploy/upgrade", "--parallelism", "2").exitsWith(0);
    assertRunsFromASavepoint(2);

    // The file is edited in place, so the fall-back has to come from the script's own copy.
    deployment.define(Sales.FACT.replace(", SaleDate", ""));
    assertThat(deployment.start("deploy/upgrade", "-p", "1").exitsWith(1))
        .contains("DEFINITION_CHANGED", "The upgrade failed, and the earlier version runs again");
    assertRunsFromASavepoint(2);

    deployment.define(Sales.FACT);
    deployment.start("deploy/upgrade", "--drain").exitsWith(0);
    deployment.awaitPublishing(deployment.rest().onlyJob());
    deployment.assertTotalsMatch();
  }

  @Test
  void fallsBackFromAQueryFileThatWasEditedInPlace() throws IOException {
    String query = "SELECT SUM(Revenue) AS Revenue FROM " + Sales.TABLE;
    Path file = Files.writeString(Path.of(deployment.file()).resolveSibling("all.sql"), query);
    String facts = Sales.FACT + "  - {table: fact.Total, query-file: %s}\n";
    deployment.pipeline.define(facts.formatted(file)).init();
    deployment.define(facts.formatted(file.getFileName()));
    deployment.submit();

    Files.writeString(file, query + " WHERE Quantity > 1");
    assertThat(deployment.start("deploy/upgrade").exitsWith(1))
        .contains("DEFINITION_CHANGED", "The upgrade failed, and the earlier version runs again");

    deployment.awaitPublishing(deployment.rest().onlyJob());
    deployment.stopWriter();
    deployment.pipeline.assertSame(query, "SELECT Revenue FROM fact.Total_Current");
    deployment.pipeline.assertAuditAgrees(Sales.FACT_TABLE, "fact.Total");
  }

  @Test
  void withInitItAppliesAnEditAndUndoesOneThatCannotRun() {
    deployment.submit();
    String edited = Sales.FACT.replace("Revenue]", "Revenue, Lines: 1]");
    deployment.define(edited + "    renamed: {Nothing: Lines}\n");
    assertThat(deployment.start("deploy/upgrade", "--init").exitsWith(2))
        .contains("has had no column Nothing", "Nothing was stopped");

    deployment.define(edited);
    assertThat(deployment.start("deploy/upgrade", "--init").exitsWith(0))
        .contains("The job rebuilds it");
    deployment.define(
        edited.replace("Quantity,", "Units: Quantity,") + "    renamed: {Quantity: Units}\n");
    assertThat(
            deployment
                .start(
                    "deploy/upgrade", "--init", "-D", "execution.checkpointing.dir=nowhere://x/y")
                .exitsWith(1))
        .contains("Quantity of fact.SalesDetail is now Units", "the earlier version runs again");

    deployment.awaitPublishing(deployment.rest().onlyJob());
    deployment.stopWriter();
    deployment.pipeline.assertSame(
        "SELECT COUNT(*), SUM(Quantity) FROM " + Sales.TABLE,
        "SELECT SUM(Lines), SUM(Quantity) FROM fact.SalesDetail_Current");
  }

  @Test
  void stopsNothingWhenItCouldNotFinish() {
    String job = deployment.awaitPublishing(deployment.launch(1, null));

    assertThat(deployment.start("deploy/upgrade", "--jar", "no such.jar").exitsWith(2))
        .contains("no such.jar");
    assertThat(deployment.start("deploy/upgrade", "-p", "two").exitsWith(2))
        .contains("whole number");
    assertThat(deployment.start("deploy/upgrade").exitsWith(2)).contains("--fallback-jar");
    deployment.define("facts: [");
    assertThat(deployment.start("deploy/upgrade").exitsWith(2)).contains("sales pipeline.yaml");

    assertThat(deployment.rest().onlyJob()).isEqualTo(job);
  }

  @Test
  void resyncBySavepointCorrectsDrift() {
    deployment.submit("-p", "2");
    deployment.stopReader();
    deployment.pipeline.warehouse.execute(
        "UPDATE fact.SalesDetail SET Revenue = Revenue + 7 WHERE ctid = (SELECT MIN(ctid) FROM"
            + " fact.SalesDetail)");

    assertThat(deployment.start("deploy/resync", "--reason", "Ann's \"$(fix)\"").exitsWith(0))
        .contains("It appended");

    assertRunsFromASavepoint(2);
    String job = deployment.rest().onlyJob();
    assertThat(
            deployment.pipeline.warehouse.value(
                "SELECT Reason FROM tidemark.Publish WHERE Kind = 'resync'"))
        .isEqualTo("Ann's \"$(fix)\"");

    deployment.pipeline.warehouse.execute("UPDATE util.HWM SET maxLSN = '0X00000000000000000001'");
    assertThat(deployment.rest().awaitEnd(job)).isEqualTo("FAILED");
    deployment.start("deploy/resync").exitsWith(0);
    assertThat(
            deployment.rest().parallelism(deployment.awaitPublishing(deployment.rest().onlyJob())))
        .as("that of the ended job")
        .isEqualTo(2);
    deployment.assertTotalsMatch();
  }

  private void assertRunsFromASavepoint(int parallelism) {
    String job = deployment.awaitPublishing(deployment.rest().onlyJob());
    assertThat(deployment.rest().parallelism(job)).isEqualTo(parallelism);
    assertThat(deployment.rest().restoredFrom(job)).contains("/savepoints/");
    deployment.assertTotalsMatch();
  }
}
