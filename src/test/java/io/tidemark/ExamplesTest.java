package io.tidemark;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.tidemark.config.PipelineFile;
import io.tidemark.testing.Sales;
import io.tidemark.testing.Scripts;
import io.tidemark.testing.TestPipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** DistributionIT runs sandbox.yaml. The others name SQL Servers, so only their facts run here. */
class ExamplesTest {
  private static final Path EXAMPLES = Path.of("examples");

  static List<Path> pipelineFiles() throws IOException {
    try (Stream<Path> files = Files.walk(EXAMPLES)) {
      return files.filter(file -> file.toString().endsWith(".yaml")).toList();
    }
  }

  @ParameterizedTest
  @MethodSource("pipelineFiles")
  void passesTheParserAndTheSchema(Path file) throws IOException {
    Schema schema =
        SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
            .getSchema(Files.readString(Path.of("docs/pipeline.schema.json")));

    assertThat(PipelineFile.read(file).first().facts()).isNotEmpty();
    assertThat(schema.validate(Files.readString(file), InputFormat.YAML)).isEmpty();
  }

  @Test
  void theirFactsFollowTheSampleTables() throws IOException {
    try (TestPipeline pipeline = TestPipeline.create()) {
      Scripts.load(pipeline.source, Files.readString(EXAMPLES.resolve("sandbox.sql")));
      pipeline.define("facts:" + afterFacts("sales.yaml") + afterFacts("orders.yaml"));
      pipeline.cli("enable", "--apply").exitsWith(0);
      pipeline.init().start().awaitPublished();

      pipeline.source.execute(
          "UPDATE Sales.SalesOrderHeader SET Status = 6 WHERE SalesOrderID = 1");

      pipeline.assertSame(Sales.totals(Sales.TABLE), Sales.totals(Sales.FACT_TABLE));
      pipeline.assertSame(
          "SELECT SalesPersonID, Status, SUM(Freight), COUNT(*) FROM Sales.SalesOrderHeader"
              + " GROUP BY 1, 2",
          "SELECT SalesPersonID, Status, Freight, Orders FROM fact.Orders_Current");
      pipeline.assertSame(
          "SELECT ProductID, SalesPersonID, OrderDate::date, SUM(OrderQty * UnitPrice)"
              + " FROM Sales.SalesOrderDetail JOIN Sales.SalesOrderHeader USING (SalesOrderID)"
              + " WHERE Status <> 6 GROUP BY 1, 2, 3",
          "SELECT ProductID, SalesPersonID, SaleDate, Revenue FROM fact.OrderLines_Current");
      assertThat(pipeline.warehouse.count("tidemark.ChangeArchive")).isPositive();
    }
  }

  private static String afterFacts(String example) throws IOException {
    return Files.readString(EXAMPLES.resolve(example)).split("\nfacts:", 2)[1];
  }
}
