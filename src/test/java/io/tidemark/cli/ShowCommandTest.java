package io.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Cli;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ShowCommandTest {
  private static final String FACT =
      """
      facts:
        - table: fact.Notes
          query: SELECT Note, SUM(Revenue) AS Revenue FROM staging.SalesDetailSource GROUP BY Note
      """;

  @RegisterExtension final TestPipeline pipeline = Sales.pipeline().define(FACT);

  @Test
  void printsTheRowsNowAndAsOfATime() {
    pipeline.source.execute(
        Sales.insertMany(1, 3, 3),
        "UPDATE %s SET Note = CASE ID WHEN 1 THEN E'b\\nb' WHEN 2 THEN 'a' END"
            .formatted(Sales.TABLE));
    pipeline.init().start().awaitPublished();
    String before = pipeline.warehouse.value("SELECT MarkTime::text FROM tidemark.Pipeline");
    pipeline.source.execute(
        "SELECT pg_sleep(0.02)", "UPDATE " + Sales.TABLE + " SET Revenue = 1234.5 WHERE ID = 2");
    pipeline.awaitPublished();

    assertThat(pipeline.cli("show", "Notes").exitsWith(0).out())
        .isEqualTo(
            """
            note      revenue
            a         1234.5000
            b\\u000Ab  10.0000
            NULL      10.0000
            """);
    Cli first =
        pipeline
            .cli("show", "fact.notes", "--as-of", before, "--json", "--limit", "1")
            .exitsWith(0);
    assertThat(first.out()).isEqualTo("{\"note\":\"a\",\"revenue\":10.0000}\n");
    assertThat(first.err()).contains("more rows");
    assertThat(pipeline.cli("show", "Notes", "--json", "--limit", "3").err()).isEmpty();
    assertThat(pipeline.cli("show", "Notes", "--as-of", "1d").exitsWith(1).err())
        .contains("fact.Notes has no history before its load");
  }

  @Test
  void saysWhyThereIsNothingToShow() {
    assertThat(pipeline.cli("show", "Notes").exitsWith(1).err()).contains("tidemark init");
    assertThat(pipeline.init().cli("show", "Notes").exitsWith(1).err())
        .contains("has not been loaded");
    assertThat(pipeline.start().awaitLoaded().cli("show", "Notes").exitsWith(0).err())
        .contains("has no rows");
    assertThat(pipeline.cli("show", "Other").exitsWith(2).err()).contains("no fact Other");
    assertThat(pipeline.cli("show", "Notes", "--as-of", "2025-04-01 00:00").exitsWith(2).err())
        .contains("offset");
    assertThat(pipeline.cli("show", "Notes", "--limit", "0").exitsWith(2).err())
        .contains("at least 1");
  }

  @Test
  void showsAllSourcesOrOne() {
    try (TestPipeline south = Sales.pipeline()) {
      pipeline.source.execute(Sales.insertMany(1, 1, 1));
      south.source.execute(Sales.insertMany(1, 2, 1));
      pipeline
          .listSources(Map.of("north", pipeline.source.url(), "south", south.source.url()))
          .init()
          .start();

      pipeline.eventually(
          () -> assertThat(pipeline.cli("show", "Notes", "--json").out()).hasLineCount(2));
      assertThat(pipeline.cli("show", "Notes", "--json", "--source", "SOUTH").out())
          .hasLineCount(1)
          .contains("\"south\"", "20.0000");
      pipeline.stop();
    }
  }
}
