package io.tidemark.acceptance;

import static java.util.stream.Collectors.joining;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The most tables that a query can have, when one transaction changes them all. */
class WideJoinTest {
  private static final int TABLES = 24;

  @RegisterExtension final Site site = new Site();

  @Test
  void leftJoinsFollowAChangeOfEveryTable() {
    for (int i = 0; i < TABLES; i++) {
      site.capture("dbo", "T" + i, "ID int PRIMARY KEY, V int");
    }
    site.write(each(0, "INSERT INTO dbo.T%1$s VALUES (1, %1$s), (2 + %1$s %% 2, 1)", "; "));
    String query =
        "SELECT t0.ID, %s FROM dbo.T0 t0 %s GROUP BY t0.ID"
            .formatted(
                each(1, "SUM(t%1$s.V) AS V%1$s", ", "),
                each(1, "LEFT JOIN dbo.T%1$s t%1$s ON t%1$s.ID = t0.ID", " "));
    site.pipeline.define("facts:\n  - {table: fact.F, query: \"" + query + "\"}\n");
    site.pipeline.init().start().awaitLoaded();

    site.write(
        "BEGIN TRANSACTION; %s; COMMIT"
            .formatted(each(0, "UPDATE dbo.T%1$s SET ID = 2 + %1$s %% 3 WHERE ID > 1", "; ")));

    site.pipeline.assertSame(query, "SELECT * FROM fact.F_Current");
  }

  private static String each(int first, String text, String separator) {
    return IntStream.range(first, TABLES).mapToObj(text::formatted).collect(joining(separator));
  }
}
