package io.tidemark.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidemark.config.FeedConfig;
import io.tidemark.config.PipelineFile;
import io.tidemark.testing.Cli;
import io.tidemark.testing.Drafts;
import io.tidemark.testing.Manual;
import io.tidemark.testing.Northwind;
import io.tidemark.testing.Sales;
import io.tidemark.testing.Scripts;
import io.tidemark.testing.SharedSandbox;
import io.tidemark.testing.TestPipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NewCommandTest {
  private static final String TOTALS =
      """
      SELECT ProductID, EmployeeID, OrderDate::date, CategoryID, SUM(Quantity), SUM(Quantity * d.UnitPrice), COUNT(*)
      FROM dbo.OrderDetails d JOIN dbo.Orders USING (OrderID) JOIN dbo.Products USING (ProductID)
      GROUP BY 1, 2, 3, 4
      """;

  @RegisterExtension final TestPipeline pipeline = TestPipeline.create();
  @TempDir Path folder;
  private Path file;
  private Drafts drafts;

  @BeforeEach
  void nameTheFile() {
    file = folder.resolve("pipeline.yaml");
    drafts = new Drafts(pipeline, file);
  }

  @Test
  void theReadmeLeadsFromTheSampleTablesToVerifiedFacts() {
    Scripts.loadNorthwind(pipeline.source);

    followTheReadme();
  }

  @Test
  void soItDoesOnNorthwindsOwnOrdersAndLines() {
    String lines =
        Northwind.values(
                List.of(
                    "OrderID",
                    "SalesPersonID",
                    "SaleDate",
                    "ProductID",
                    "UnitPrice",
                    "Quantity",
                    "Discount"))
            .stream()
            .collect(joining(", "));
    Scripts.loadNorthwind(pipeline.source);
    pipeline.source.execute(
        """
        CREATE TEMP TABLE given (OrderID int, Employee int, Day date, Product int, Price numeric, Quantity int, Discount real);
        INSERT INTO given VALUES %s;
        TRUNCATE dbo.OrderDetails, dbo.Orders;
        INSERT INTO dbo.Orders SELECT DISTINCT OrderID, Employee, Day FROM given;
        INSERT INTO dbo.OrderDetails SELECT OrderID, Product, Price, Quantity, Discount FROM given
        """
            .formatted(lines));
    assertThat(pipeline.source.value("SELECT SUM(Quantity) FROM dbo.OrderDetails"))
        .isEqualTo("51317");

    followTheReadme();
  }

  private void followTheReadme() {
    assertThat(readme("new").exitsWith(0).out())
        .contains("with the fact fact.orderdetails.")
        .endsWith("  tidemark enable --marker --apply --pipeline " + file + "\n");
    assertThat(pipeline.source.value("SELECT is_cdc_enabled FROM sys.databases")).isEqualTo("0");
    assertThat(readme("enable").exitsWith(0).out())
        .startsWith("Check that this database has the pipeline's tables.\n");
    readme("init").exitsWith(0);

    FutureTask<Cli> job = new FutureTask<>(() -> readme("run"));
    Thread thread = new Thread(job, "tidemark run");
    thread.start();
    try {
      awaitTotals(job);
      pipeline.source.execute(
          "UPDATE dbo.Orders SET EmployeeID = NULL WHERE OrderID < 10260",
          "DELETE FROM dbo.OrderDetails WHERE ProductID = 11");
      awaitTotals(job);
      readme("verify").exitsWith(0);
    } finally {
      thread.interrupt();
      await("the job to stop").atMost(TestPipeline.PATIENCE).until(job::isDone);
    }
  }

  /** Runs the README's line for a command, on this test's databases and file. */
  private Cli readme(String command) {
    String line =
        String.join("", Manual.blocks("README.md", "sh"))
            .replace("\\\n", "")
            .lines()
            .filter(each -> each.startsWith("tidemark " + command))
            .findFirst()
            .orElseThrow()
            .replaceAll("^tidemark | *[#&].*", "")
            .replace("jdbc:postgresql://127.0.0.1:5433/source", pipeline.source.urlWithoutUser())
            .replace(
                "jdbc:postgresql://127.0.0.1:5433/warehouse", pipeline.warehouse.urlWithoutUser());
    return Cli.run((line + " -f " + file).split(" +"));
  }

  private void awaitTotals(FutureTask<Cli> job) {
    List<String> expected = pipeline.source.rows(TOTALS).stream().sorted().toList();
    assertThat(expected).hasSizeGreaterThan(2000);
    await()
        .atMost(TestPipeline.PATIENCE)
        .pollInterval(Duration.ofMillis(200))
        .failFast(() -> assertThat(job.isDone() ? job.get() : null).isNull())
        .ignoreExceptionsMatching(
            e -> String.valueOf(e.getMessage()).contains("has not been loaded yet"))
        .untilAsserted(
            () ->
                assertThat(
                        pipeline.warehouse.rows("SELECT * FROM fact.OrderDetails_Current").stream()
                            .sorted()
                            .toList())
                    .isEqualTo(expected));
  }

  @Test
  void neverOverwritesNorWritesThroughALink() throws IOException {
    Sales.createTable(pipeline.source);
    Files.writeString(file, "mine");
    assertThat(drafts.run(Sales.TABLE).exitsWith(2).err()).contains("exists, and is left as it is");
    assertThat(file).hasContent("mine");

    Files.delete(file);
    Path target = folder.resolve("target");
    Files.createSymbolicLink(file, target);
    drafts.run(Sales.TABLE).exitsWith(2);
    assertThat(target).doesNotExist();

    assertThat(new Drafts(pipeline, target.resolve("new.yaml")).run(Sales.TABLE).exitsWith(2).err())
        .contains("cannot be written");
  }

  @Test
  void namesPasswordsAndKeepsEveryOptionAsText() throws IOException {
    Sales.createTable(pipeline.source);
    String password = SharedSandbox.get().password();
    Path secret = Files.writeString(folder.resolve("pass: #word"), password);
    Path odd = folder.resolve("it's mine.yaml");
    String login = "DOM\\etl: \"x\" #1\nname: other";

    Cli result =
        new Drafts(pipeline, odd)
            .run(
                Sales.TABLE,
                "--name=null",
                "--username=postgres",
                "--warehouse-username=" + login,
                "--source-password-file=" + secret,
                "--warehouse-password-env=HOME")
            .exitsWith(0);

    FeedConfig written = PipelineFile.read(odd).first();
    assertThat(written.name()).isEqualTo("null");
    assertThat(written.source().url()).isEqualTo(pipeline.source.url());
    assertThat(written.source().username()).isEqualTo("postgres");
    assertThat(written.source().passwordFile()).isEqualTo(secret.toString());
    assertThat(written.warehouse().username()).isEqualTo(login);
    assertThat(written.warehouse().passwordEnv()).isEqualTo("HOME");
    assertThat(Files.readString(odd) + result).doesNotContain(password);
    assertThat(result.out()).endsWith("--pipeline '" + folder + "/it'\\''s mine.yaml'\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ?password=hunter2 |                    | --name=a                         | `source` would be refused. `url`: It has a secret
                            | ?PWD=hunter2       | --name=a                         | `warehouse` would be refused. `url`: It has a secret
                            |                    | --warehouse-password-env=hunter2 | names no variable that is set
                            |                    | --source-password-file=hunter2   | names no file
                            |                    | --password=hunter2               | Unknown option '--password'
          """)
  void aSecretIsRefusedAndNotRepeated(
      String inSource, String inWarehouse, String option, String refusal) {
    Cli result =
        Cli.run(
            "new",
            Sales.TABLE,
            "--source=" + pipeline.source.urlWithoutUser() + (inSource == null ? "" : inSource),
            "--warehouse="
                + pipeline.warehouse.urlWithoutUser()
                + (inWarehouse == null ? "" : inWarehouse),
            "-f=" + file,
            option);

    assertThat(result.exitsWith(2).err()).contains(refusal).doesNotContain("hunter2");
    assertThat(file).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SalesDetailSource        | Did you mean staging.salesdetailsource?
          staging.SaleDetailSource | Did you mean staging.salesdetailsource?
          staging.Seen             | No fact can keep staging.Seen as it is
          a.b.c                    | has 3 parts
          x.[y]]; DROP TABLE z]    | no table x.y]; DROP TABLE z that this login can see
          """)
  void saysWhyANameIsNoTable(String typed, String reason) {
    Sales.createTable(pipeline.source);
    pipeline.source.execute("CREATE VIEW staging.Seen AS SELECT random() AS one");

    assertThat(drafts.run(typed).exitsWith(2).err()).contains(reason);
    assertThat(file).doesNotExist();
  }

  @Test
  void aDatabaseThatIsNoSourceIsNamedAsSuch() {
    pipeline.connectThrough(pipeline.warehouse.url(), pipeline.source.url());

    assertThat(drafts.run(Sales.TABLE).exitsWith(2).err()).contains("database without CDC");
  }

  @Test
  void aLoginWithFewRightsGetsWhatItMayReadOrBorrowsAnAdministrators() throws IOException {
    Scripts.loadNorthwind(pipeline.source);
    pipeline.source.execute(
        "CALL sys.sp_cdc_enable_db()",
        "CREATE ROLE new_clerk LOGIN; GRANT USAGE ON SCHEMA dbo TO new_clerk");
    pipeline.connectThrough(pipeline.source.urlWithoutUser(), pipeline.warehouse.url());
    String clerk = "--username=new_clerk";

    assertThat(drafts.run("OrderDetails", "--username=new_nobody").exitsWith(3).err())
        .contains("Cannot connect to the source", "No file was written", "SOURCE_PASSWORD");
    assertThat(drafts.run("OrderDetails", clerk).exitsWith(2).err())
        .contains("may not read dbo.orderdetails", "--admin-user");
    assertThat(drafts.run("OrderDetails", clerk, "--admin-user=postgres").exitsWith(0).out())
        .contains("dbo.products")
        .endsWith(" --admin-user postgres\n");
    assertThat(PipelineFile.read(file).first().source().username()).isEqualTo("new_clerk");

    Files.delete(file);
    pipeline.source.execute("GRANT SELECT ON dbo.OrderDetails, dbo.Orders TO new_clerk");
    assertThat(drafts.run("OrderDetails", clerk).exitsWith(0).out())
        .contains("dbo.orderdetails, dbo.orders\n");
    assertThat(file).content().contains("Not joined: this login may not read the table.");
  }
}
