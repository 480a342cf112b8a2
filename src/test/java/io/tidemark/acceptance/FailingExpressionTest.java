package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The search for the row that an expression fails on, in each server's SQL. */
@Tag("server")
class FailingExpressionTest {
  @RegisterExtension final Site site = new Site();

  @Test
  void leadsToTheRowInALoadAndInAChange() {
    site.capture("s", "Sale", "ID int PRIMARY KEY, Qty int");
    site.write("INSERT INTO s.Sale VALUES (1, 1), (2, 0), (3, 1)");
    site.pipeline
        .define("facts: [{table: fact.Sale, from: s.Sale, measures: [{Unit: 100 / Qty}]}]")
        .init();
    assertThat(site.pipeline.start().awaitFailure().detail())
        .contains("fact.Sale", "division by zero");
    assertThat(site.pipeline.cli("check", "--rows").exitsWith(1).out())
        .containsIgnoringCase("ID=2, Qty=0");

    site.write("UPDATE s.Sale SET Qty = 2");
    site.pipeline.awaitCaptured();
    site.pipeline.start().awaitPublished();
    site.write("INSERT INTO s.Sale VALUES (4, 1), (5, 0), (6, 1)");

    assertThat(site.pipeline.awaitFailure().detail()).contains(" at 0X").doesNotContain("=5");
    assertThat(site.pipeline.cli("check", "--rows").exitsWith(1).out())
        .containsIgnoringCase("ID=5, Qty=0");
  }
}
