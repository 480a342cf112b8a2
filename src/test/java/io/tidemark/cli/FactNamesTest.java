package io.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.model.TableName;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FactNamesTest {
  private static final List<TableName> FACTS =
      List.of(
          new TableName("fact", "12 pizzas"),
          new TableName("fact", "12\" pizzas"),
          new TableName("fact", "a]b"),
          new TableName("x.y", "z"),
          new TableName("x", "y.z"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          [fact].[12 pizzas]   | 0
          [fact].[12" pizzas]  | 1
          "FACT"."12"" Pizzas" | 1
          [12" pizzas]         | 1
          fact.12" pizzas      | 1
          [a]]b]               | 2
          fact.a]b             | 2
          [x.y].z              | 3
          x.[y.z]              | 4
          """)
  void aNameIsReadAsInSqlOrAsMessagesPrintIt(String typed, int fact) {
    assertThat(FactNames.matching(typed, FACTS, "It")).containsExactly(FACTS.get(fact));
  }

  @Test
  void aQuoteInsideANameIsNotLeftOutToFindAnotherFact() {
    assertThatThrownBy(() -> FactNames.one("[12\" pizzas]", FACTS.subList(0, 1), "It"))
        .hasMessageContaining("has no fact");
  }

  @Test
  void everyCommandTakesSuchNames() {
    String fact = "[fact].[12\" pizzas]";
    String day = "[day \"of\" sale]";
    try (TestPipeline pipeline = Sales.pipeline()) {
      pipeline.source.execute(Sales.insertMany(1, 3, 3));
      pipeline
          .define(
              "facts: [{table: '%s', from: %s, dimensions: ['%s': SaleDate], measures: [Revenue]}]"
                  .formatted(fact, Sales.TABLE, day))
          .init()
          .start()
          .awaitLoaded();

      assertThat(
              pipeline
                  .cli("verify", "--fact", fact, "--dimension", day, "--from", "2024-01-01")
                  .exitsWith(0)
                  .out())
          .contains("fact.12\" pizzas matches the source. Keys compared: 1.");
      pipeline.cli("resync", "--fact", fact, "--wait").exitsWith(0);
      pipeline
          .cli("close", "--fact", fact, "--dimension", day, "--before", "2024-04-01")
          .exitsWith(0);
      pipeline.cli("reopen", "--fact", fact, "--apply").exitsWith(0);
      pipeline.stop();
      pipeline
          .define(Sales.FACT)
          .cli("drop", "--fact", fact, "--with-facts", "--apply")
          .exitsWith(0);

      assertThat(pipeline.warehouse.count("information_schema.tables WHERE table_name LIKE '12%'"))
          .isZero();
    }
  }
}
