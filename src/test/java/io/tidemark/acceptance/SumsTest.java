package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tidemark.testing.Cli;
import io.tidemark.testing.LogLines;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Large facts are compared by sums, and only a bucket that differs is listed. */
class SumsTest {
  private static final int ROWS = 100_000;
  private static final String PLAIN =
      """
        - table: fact.Plain
          from: dbo.Sales
          where: Amount <> 3
          dimensions: [Big, Sold, Moment, Flag]
          measures: [Amount, Price]
      """;
  private static final String JOINED =
      """
        - table: fact.Joined
          query: SELECT k.Label, SUM(s.Price) AS Price FROM dbo.Sales s JOIN dbo.Kinds k ON k.ID = s.Amount GROUP BY k.Label
      """;

  @RegisterExtension static final Site site = new Site();
  @RegisterExtension final LogLines log = new LogLines();

  @BeforeAll
  static void load() {
    site.skipIfSourceIs(Server.Kind.BABELFISH, "Its catalog counts no rows");
    site.capture("dbo", "Kinds", "ID int PRIMARY KEY, Label int");
    site.write(
        "CREATE TABLE dbo.Digits (D int)",
        "INSERT INTO dbo.Digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)");
    site.write("INSERT INTO dbo.Kinds SELECT D, D % 3 FROM dbo.Digits");
    site.write(
        "CREATE TABLE dbo.Sales (ID int PRIMARY KEY, Big bigint, Sold date, Moment datetime2(3),"
            + " Flag bit, Amount int, Price decimal(9,2))",
        """
        INSERT INTO dbo.Sales
        SELECT n, CAST(n % 5000 - 2500 AS bigint) * 3000000000, CASE WHEN n % 7 > 0 THEN CAST('2024-03-01' AS date) END,
          CAST('2024-03-01 10:11:12.345' AS datetime2(3)), NULL, n % 10, n % 997 * 0.01
        FROM (SELECT a.D + 10 * b.D + 100 * c.D + 1000 * d.D + 10000 * e.D AS n
          FROM dbo.Digits a, dbo.Digits b, dbo.Digits c, dbo.Digits d, dbo.Digits e) s\
        """);
    site.servers.source().enableCdc(site.source, "dbo", "Sales");
    if (site.servers.source().kind() == Server.Kind.SANDBOX) {
      site.source.execute("ANALYZE dbo.Sales");
    }
    assertThat(site.source.count("dbo.Sales")).isEqualTo(ROWS);
    site.pipeline.define("facts:\n" + PLAIN + JOINED).init().start().awaitLoaded();
  }

  @Test
  void equalFactsAreNeitherListedNorRebuilt() {
    site.write("UPDATE dbo.Sales SET Price = Price + 1 WHERE ID < 50");

    assertThat(verify().exitsWith(0).out())
        .contains(
            "fact.Plain matches the source, by its sums.",
            "fact.Joined matches the source, by its sums.");
    site.pipeline.cli("resync", "--wait").exitsWith(0);

    assertThat(log.all())
        .anyMatch(line -> line.contains("The sums of [fact.Plain, fact.Joined] equal"));
    site.write(
        "DELETE FROM dbo.Sales WHERE ID = 77", "INSERT INTO dbo.Sales (ID, Amount) VALUES (77, 1)");
    site.pipeline.awaitPublished();
    site.pipeline.cli("verify").exitsWith(0);
  }

  /** Each damage leaves the grand totals as they were. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "Big = Big + 1",
        "Sold = NULL",
        "Moment = CAST('2024-03-01 10:11:12.346' AS datetime2(3))",
        "Flag = CAST(0 AS bit)"
      })
  void aRowUnderAnotherKeyIsFoundAndListedAlone(String damage) throws IOException {
    site.pipeline.awaitPublished();
    String row = " WHERE Big = 3000000000 AND Sold IS NOT NULL";
    site.writeWarehouse("UPDATE fact.Plain SET " + damage + row);

    JsonNode found =
        new ObjectMapper()
            .readTree(verify("--fact", "fact.Plain", "--json").exitsWith(1).out())
            .at("/facts/0");

    assertThat(found.get("bySums").asBoolean()).isTrue();
    assertThat(found.get("keysDiffering").asInt()).isEqualTo(2);
    assertThat(found.get("keysCompared").asInt()).isBetween(2, 500);
    site.pipeline.cli("resync", "--wait").exitsWith(0);
    assertThat(log.all()).anyMatch(line -> line.contains("The sums of [fact.Joined] equal"));
    verify().exitsWith(0);
    // The resync's own rows would be damaged by the next case.
    site.writeWarehouse("DELETE FROM fact.Plain WHERE Big BETWEEN 3000000000 AND 3000000001");
    site.pipeline.cli("resync", "--wait").exitsWith(0);
  }

  @Test
  void aJoinWhoseSumsDifferIsListedWhole() {
    site.pipeline.awaitPublished();
    site.writeWarehouse("UPDATE tidemark.Hidden_2 SET m1 = m1 + 0.01 WHERE k0 = 4");

    assertThat(verify().exitsWith(1).out())
        .contains(
            "fact.Plain matches the source, by its sums.",
            "differs from dbo.Sales in 1 of 10 keys");

    site.pipeline.cli("resync", "--wait").exitsWith(0);
    verify().exitsWith(0);
  }

  private static Cli verify(String... more) {
    return site.pipeline.cli(
        Stream.concat(Stream.of("verify", "--quick"), Stream.of(more)).toArray(String[]::new));
  }
}
