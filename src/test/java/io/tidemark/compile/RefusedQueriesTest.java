package io.tidemark.compile;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Cli;
import io.tidemark.testing.TestPipeline;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/** What only the catalog shows to be wrong with a query. */
class RefusedQueriesTest {
  private static final String BOTH = " FROM Lines l JOIN Orders o ON o.ID = l.OrderID";
  private static final String NAMES = " FROM People a JOIN Products b ON a.ID = b.ID";

  /** The ¦ marks where the message must point. */
  private static final List<String> CASES =
      List.of(
          "SELECT ¦SUM(Rush) AS W FROM Orders => T-SQL has no SUM of bit",
          "SELECT ¦MAX(Rush) AS W FROM Orders => MAX of bit",
          "SELECT ¦FORMAT(SUM(Total), 'G', 'en-US') AS N FROM Lines => This is over totals",
          "SELECT COUNT(*) AS N FROM Orders WHERE Day >= ¦'01/02/2024' => Write it as 'yyyymmdd'",
          "SELECT COUNT(*) AS N" + NAMES + " WHERE ¦SOUNDEX(a.Name + b.Name) = 'A' => SOUNDEX",
          "SELECT COUNT(*) AS N FROM Lines l, ¦Orders o WHERE l.Qty > 0 => No condition joins o to"
              + " l. A cross join",
          "SELECT COUNT(*) AS N FROM Lines l LEFT JOIN ¦Orders o ON o.ID = 1 => A cross join",
          "SELECT SUM(t.Qty) AS Q FROM (¦SELECT OrderID, SUM(Qty) AS Qty FROM Lines GROUP BY"
              + " OrderID) t => Aggregate once",
          "WITH c AS (¦SELECT DISTINCT OrderID FROM Lines) SELECT COUNT(*) AS N FROM c =>"
              + " aggregates or has DISTINCT",
          "SELECT COUNT(*) AS N FROM Orders o LEFT JOIN (SELECT ID FROM People UNION ALL SELECT ID"
              + " FROM Products) u ON ¦u.ID = o.ID => Left-join each of its tables",
          "SELECT COUNT(*) AS N FROM Orders o JOIN (SELECT ID FROM Lines WHERE OrderID = ¦o.ID) l"
              + " ON l.ID = o.ID => No table is called o here",
          "¦SELECT ID, Qty FROM Lines => has no aggregate",
          "¦SELECT *, COUNT(*) AS N FROM Lines => List the columns",
          "SELECT ¦SUM(Qty) FROM Lines => needs a name of its own",
          "SELECT SUM(Qty) AS N, ¦COUNT(*) AS n FROM Lines => needs a name of its own",
          "SELECT ¦ProductID, SUM(Qty) AS Q FROM Lines GROUP BY OrderID => neither in GROUP BY",
          "SELECT ProductID, SUM(Qty) AS Q FROM Lines GROUP BY ¦1 => none is a position",
          "SELECT SUM(¦MAX(Qty)) AS Q FROM Lines => not inside another",
          "SELECT SUM(¦Prize) AS Q FROM Lines => Did you mean price?",
          "SELECT COUNT(¦ID) AS Q" + BOTH + " => a column of both l and o",
          "SELECT COUNT(*) AS Q FROM ¦Linse => Did you mean dbo.lines?",
          "SELECT COUNT(*) AS Q FROM Lines l JOIN ¦Rushed r ON r.ID = l.OrderID => dbo.Rushed is a"
              + " view, and CDC records only tables. Write the view's SELECT",
          "SELECT COUNT(*) AS Q FROM Lines JOIN ¦Lines ON 1 = 1 => Give each an alias",
          "SELECT COUNT(*) AS Q FROM Orders WHERE ¦Rush => Compare it",
          "SELECT SUM(¦Shipped - Day) AS Q FROM Orders => DATEDIFF",
          "SELECT COUNT(*) AS Q FROM Lines UNION ALL ¦SELECT 1, COUNT(*) FROM Orders => has 2"
              + " columns",
          "¦SELECT Name, COUNT(*) AS Q FROM People GROUP BY Name UNION ALL SELECT Day, COUNT(*)"
              + " FROM Orders GROUP BY Day => Name is",
          "SELECT COUNT(*) AS Q FROM People p0"
              + IntStream.rangeClosed(1, 24)
                  .mapToObj(
                      i ->
                          " JOIN %2$sPeople p%1$s ON p%1$s.ID = p0.ID"
                              .formatted(i, i == 24 ? "¦" : ""))
                  .collect(Collectors.joining())
              + " => more than 24 tables");

  @Test
  void checkNamesEachWithItsLineAndColumnAndInitChangesNothing() {
    try (TestPipeline pipeline =
        Shop.pipeline(
            CASES.stream()
                .map(each -> each.split(" => ", -1)[0].replace("¦", ""))
                .toArray(String[]::new))) {
      Cli check = pipeline.cli("check").exitsWith(1);

      SoftAssertions.assertSoftly(
          softly -> {
            for (int i = 0; i < CASES.size(); i++) {
              String fact = "fact.Q" + i + ":";
              softly
                  .assertThat(
                      check
                          .out()
                          .lines()
                          .filter(line -> line.contains(fact))
                          .findFirst()
                          .orElse("accepted"))
                  .as(CASES.get(i))
                  .contains(
                      "line 1, column " + (CASES.get(i).indexOf('¦') + 1) + ":",
                      CASES.get(i).split(" => ", -1)[1]);
            }
          });
      pipeline.cli("init").exitsWith(2);
      assertThat(
              pipeline.warehouse.count(
                  "information_schema.tables WHERE table_schema IN ('fact', 'tidemark')"))
          .isZero();
    }
  }
}
