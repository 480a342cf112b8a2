package io.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.config.PipelineFile;
import io.tidemark.testing.Drafts;
import io.tidemark.testing.Job;
import io.tidemark.testing.JobProcess;
import io.tidemark.testing.Scripts;
import io.tidemark.testing.TestPipeline;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The star that {@code new} drafts for the sample tables. */
class StarTest {
  private static final int SALES = 20;
  private static final int FIRST_ID = 900;

  /** How many of the fact's rows lack a member, in one statement. */
  private static final String MISSING =
      """
      fact.OrderDetails_Current f
      LEFT JOIN dim.Products_Current p ON p.ProductID = f.ProductID
      LEFT JOIN dim.Employees_Current e ON e.EmployeeID = f.EmployeeID
      LEFT JOIN dim.Categories_Current c ON c.CategoryID = f.CategoryID
      WHERE p.ProductID IS NULL OR e.EmployeeID IS DISTINCT FROM f.EmployeeID
         OR c.CategoryID IS DISTINCT FROM f.CategoryID\
      """;

  private static final String NEW_MEMBERS =
      """
      INSERT INTO dbo.Categories VALUES (%1$s, 'New');
      INSERT INTO dbo.Products VALUES (%1$s, 'New', %1$s, 1);
      INSERT INTO dbo.Employees VALUES (%1$s, 'New', NULL);
      INSERT INTO dbo.Orders VALUES (%1$s, %1$s, '2024-01-01');
      INSERT INTO dbo.OrderDetails VALUES (%1$s, %1$s, 1, 1, 0);
      DELETE FROM dbo.OrderDetails WHERE OrderID = %1$s - 2;
      DELETE FROM dbo.Products WHERE ProductID = %1$s - 2
      """;

  @RegisterExtension final TestPipeline pipeline = TestPipeline.create();
  @TempDir Path folder;
  private Drafts drafts;

  @BeforeEach
  void createTables() {
    Scripts.loadNorthwind(pipeline.source);
    drafts = new Drafts(pipeline, folder.resolve("pipeline.yaml"));
  }

  @Test
  void aReaderNeverFindsAMissingMemberUnderWritesAndAKill() throws Exception {
    drafts.define("dbo.OrderDetails");
    pipeline.cli("enable", "--apply").exitsWith(0);
    pipeline.cli("check").exitsWith(0);
    pipeline.init();

    Process process = JobProcess.start(pipeline, folder);
    try {
      pipeline.eventually(
          () ->
              assertThat(pipeline.warehouse.count("tidemark.Fact WHERE State <> 'LIVE'")).isZero());
      sellNewProducts(1, SALES / 2 - 1);
      pipeline.source.execute(NEW_MEMBERS.formatted(FIRST_ID + SALES / 2));
      pipeline.awaitCaptured();
    } finally {
      process.destroyForcibly().waitFor();
    }
    try (Job successor = pipeline.startAnother(true)) {
      sellNewProducts(SALES / 2 + 1, SALES);
      assertThat(successor.hasEnded()).isFalse();
    }

    assertThat(pipeline.warehouse.count("dim.Products_History WHERE ValidTo IS NOT NULL"))
        .isEqualTo(SALES - 2);
    pipeline.cli("verify").exitsWith(0);
  }

  /** Reads until each sale shows. */
  private void sellNewProducts(int first, int last) {
    for (int id = FIRST_ID + first; id <= FIRST_ID + last; id++) {
      pipeline.source.execute(NEW_MEMBERS.formatted(id));
      String sold = "fact.OrderDetails_Current WHERE ProductID = " + id;
      pipeline.eventually(
          () -> {
            if (pipeline.warehouse.count(MISSING) > 0) {
              throw new IllegalStateException("A reader has found a sale without its member.");
            }
            assertThat(pipeline.warehouse.count(sold)).isPositive();
          });
    }
  }

  @ParameterizedTest
  @CsvSource({
    "Products, , dim.products",
    "Employees, , dim.employees",
    "Orders, , fact.orders dim.employees",
    "Orders, --dimension, dim.orders",
    "Products, --no-dimension, fact.products dim.categories",
    "OrderDetails, , fact.orderdetails dim.products dim.employees dim.categories"
  })
  void aTableOfThingsBecomesADimension(String table, @Nullable String flag, String drafted) {
    drafts.run("dbo." + table, Stream.ofNullable(flag).toArray(String[]::new)).exitsWith(0);

    assertThat(PipelineFile.read(drafts.file(), drafts.file()).first().facts())
        .map(fact -> fact.table().toString())
        .containsExactly(drafted.split(" "));
  }

  @Test
  void aDimensionLeavesOutSecretsAndTheTimeOfAnEdit() {
    pipeline.source.execute(
        "ALTER TABLE dbo.Employees ADD PasswordHash text, ADD ModifiedAt timestamp, ADD ValidFor"
            + " int, ADD VersionID int");
    drafts.define("dbo.Employees");
    pipeline.cli("enable", "--apply").exitsWith(0);
    pipeline.init();

    assertThat(pipeline.warehouse.columns("SELECT * FROM dim.Employees_History"))
        .containsExactly(
            "employeeid",
            "lastname",
            "reportsto",
            "validfor",
            "employees_versionid",
            "validfrom",
            "validto",
            "versionid");
  }
}
