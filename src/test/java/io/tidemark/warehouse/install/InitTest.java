package io.tidemark.warehouse.install;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Cli;
import io.tidemark.testing.Leftovers;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class InitTest {
  @RegisterExtension final TestPipeline pipeline = Sales.pipeline();

  @Test
  void withNothingToChangeItWaitsForNoReaderAndNoPublish() throws SQLException {
    pipeline
        .define(Sales.FACT.replace("SaleDate]", "SaleDate, Note]"))
        .tune("lock-timeout", "200ms")
        .init()
        .start()
        .awaitPublished();
    pipeline.stop();
    try (Connection other = pipeline.warehouse.connect();
        Statement statement = other.createStatement()) {
      other.setAutoCommit(false);
      statement.execute(
          "SELECT * FROM fact.SalesDetail_Current; UPDATE tidemark.Pipeline SET Publishes ="
              + " Publishes");

      pipeline.init();
      assertThat(pipeline.cli("init", "--print").exitsWith(0).out())
          .isEqualTo("-- The warehouse needs no change.\n");
    }
  }

  @Test
  void itRestoresAViewAndAFunctionThatWereReplaced() {
    pipeline.source.execute(Sales.insert(1, 1, 1001, 1, "100"));
    pipeline.init().start().awaitPublished();
    String view = pipeline.warehouse.value("SELECT pg_get_viewdef('fact.SalesDetail_Current')");
    pipeline.warehouse.execute(
        "CREATE OR REPLACE VIEW fact.SalesDetail_Current AS " + view.replace("1 = 1", "1 = 0"),
        "CREATE OR REPLACE FUNCTION fact.SalesDetail_AsOfAudit(bigint) RETURNS SETOF"
            + " fact.SalesDetail_Current LANGUAGE sql AS 'SELECT * FROM fact.SalesDetail_Current"
            + " LIMIT 0'");
    assertThat(pipeline.warehouse.count("fact.SalesDetail_Current")).isZero();

    pipeline.init();
    pipeline.assertSame(Sales.totals(Sales.TABLE), Sales.totals("fact.SalesDetail_Current"));
    pipeline.assertSame(Sales.totals(Sales.TABLE), Sales.totals("fact.SalesDetail_AsOfAudit(99)"));
  }

  @Test
  void twoFirstInitsAtOnceBothSucceed() throws SQLException {
    String file = pipeline.tune("lock-timeout", "2min").file().toString();
    List<FutureTask<Cli>> inits =
        Stream.generate(() -> new FutureTask<>(() -> Cli.run("init", "-f", file)))
            .limit(2)
            .toList();
    try (Connection other = pipeline.warehouse.connect();
        Statement statement = other.createStatement()) {
      // Holds the first in its script until the second has planned the same.
      other.setAutoCommit(false);
      statement.execute("CREATE SCHEMA dim");
      inits.forEach(init -> new Thread(init).start());
      pipeline.eventually(
          () ->
              assertThat(
                      pipeline.warehouse.count(
                          Leftovers.sessions() + " AND wait_event_type = 'Lock'"))
                  .isEqualTo(2));
      other.rollback();
    }

    inits.forEach(
        init ->
            assertThat(init)
                .succeedsWithin(TestPipeline.PATIENCE)
                .satisfies(cli -> cli.exitsWith(0)));
    assertThat(pipeline.warehouse.count("tidemark.Fact")).isOne();
  }

  @Test
  void everySystemColumnOfPostgresIsRefusedAsAName() {
    List<String> names =
        pipeline.warehouse.rows(
            "SELECT UPPER(attname) FROM pg_attribute WHERE attrelid = 'pg_class'::regclass AND"
                + " attnum < 0");
    assertThat(names).contains("XMIN");
    for (String name : names) {
      pipeline.define(Sales.FACT.replace("SaleDate]", name + ": SaleDate]"));
      assertThat(pipeline.cli("init").exitsWith(2).err()).contains("system column", name);
    }
    assertThat(pipeline.cli("check").out()).contains("system column");

    pipeline.define(Sales.FACT).init().define(Sales.FACT.replace("Revenue]", "Revenue, xmax: 1]"));
    assertThat(pipeline.cli("init").exitsWith(2).err()).contains("system column", "xmax");
  }
}
