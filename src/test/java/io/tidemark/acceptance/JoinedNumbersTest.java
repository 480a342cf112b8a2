package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JoinedNumbersTest {
  private static final String FACT =
      """
      facts:
        - table: fact.Joined
          from: sales.Lines
          measures: [Amount]
          join:
            - from: sales.Orders
              key: OrderID
              dimensions: [Region]
      """;

  @RegisterExtension final Site site = new Site();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          int          | numeric(9,0) | decimal(19,4)  | 19.9999
          numeric(9,2) | bigint       | decimal(38,18) | 1234567890123456789.987654321987654321
          int          | int          | decimal(38,34) | -12.9876543210987654321098765432109877
          """)
  void keysOfAnyExactTypeJoinAndMeasuresKeepEveryDigit(
      String lineKey, String orderKey, String type, BigDecimal amount) {
    site.capture(
        "sales", "Orders", "ID int PRIMARY KEY, OrderID %s, Region int".formatted(orderKey));
    site.capture(
        "sales", "Lines", "ID int PRIMARY KEY, OrderID %s, Amount %s".formatted(lineKey, type));
    site.write(
        "INSERT INTO sales.Orders VALUES (1, 100, 1), (2, 100, 1), (3, 100, 1)",
        "INSERT INTO sales.Lines VALUES (1, 100, %s), (2, 101, 1)"
            .formatted(amount.toPlainString()));
    site.pipeline.awaitCaptured();
    site.pipeline.define(FACT).init().start();
    assertTotalsMatch();

    site.write("UPDATE sales.Orders SET Region = 2 WHERE ID > 1");
    assertTotalsMatch();
    site.assertNoDrift();
  }

  @Test
  @Tag("server")
  void moreDecimalsThanAProductKeepsAreRefused() {
    site.skipIfWarehouseIs(Server.Kind.SANDBOX, "PostgreSQL multiplies exactly");
    site.capture("sales", "Orders", "OrderID int PRIMARY KEY, Region int");
    site.capture("sales", "Lines", "OrderID int PRIMARY KEY, Amount decimal(38,37)");

    assertThat(site.pipeline.define(FACT).cli("check").out()).contains("Amount has 37 decimals");
    site.pipeline.cli("init").exitsWith(2);
  }

  private void assertTotalsMatch() {
    site.pipeline.assertSame(
        "SELECT Region, SUM(Amount) FROM sales.Lines l JOIN sales.Orders o ON o.OrderID = l.OrderID"
            + " GROUP BY Region",
        "SELECT Region, Amount FROM fact.Joined_Current");
  }
}
