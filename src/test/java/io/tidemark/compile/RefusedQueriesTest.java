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
          "SELECT ID FROM Orders WHERE ID IN ¦(SELECT ID, Qty FROM Lines) => has 2 columns",
          "SELECT ID FROM Lines WHERE RANK() ¦OVER (ORDER BY Qty) = 1 => Compute it in a derived"
              + " table",
          "SELECT RANK() ¦OVER (ORDER BY ID ROWS 1 PRECEDING) FROM Lines => neither ROWS nor RANGE",
          "SELECT SUM(Qty) ¦OVER (ORDER BY ID RANGE 1 PRECEDING) FROM Lines => no such frame",
          "SELECT ¦COUNT(DISTINCT Qty) OVER () FROM Lines => no DISTINCT with OVER",
          "SELECT LAG(Qty, ¦ID) OVER (ORDER BY ID) FROM Lines => a plain count",
          "SELECT TOP (¦ID) Qty FROM Lines => a plain number of rows",
          "SELECT DISTINCT TOP 1 Qty FROM Lines ORDER BY ¦ID => only columns of the result",
          "SELECT ¦GROUPING(Qty) FROM Lines GROUP BY ROLLUP (ID) => takes an entry of GROUP BY",
          "SELECT COUNT(*) FROM Lines GROUP BY ¦CUBE (ID, Qty, ID, Qty, ID, Qty, ID, Qty, ID) => at"
              + " most 256 grouping sets",
          "SELECT o.Day FROM Orders o GROUP BY o.Day HAVING EXISTS (SELECT 1 FROM Lines HAVING"
              + " ¦SUM(o.Rate) > 1) => only columns of the query around",
          "SELECT o.Day FROM Orders o GROUP BY o.Day HAVING EXISTS (SELECT 1 FROM Lines WHERE"
              + " OrderID = ¦MAX(o.ID)) => only columns of the query around",
          "SELECT ¦UPPER(MAX(CAST(ID AS varchar(9)) + 'i') COLLATE Turkish_CI_AS) FROM Lines =>"
              + " a dotless i",
          "SELECT ID FROM Lines GROUP BY ID HAVING ¦MAX(CAST(Qty AS varchar(9)) + 'h') COLLATE"
              + " Czech_CI_AS LIKE 'c%' => rules of its own for letters",
          "SELECT 1 FROM Orders o LEFT JOIN Lines l ON ¦EXISTS (SELECT 1 FROM Costs WHERE ID IN"
              + " (o.ID, l.ID)) => both sides of its outer join",
          "SELECT 1 FROM Orders o LEFT JOIN Costs c ON c.ID = o.ID AND c.Until > ¦GETDATE() => only"
              + " a fact's views can read it",
          "SELECT ID FROM Lines WHERE Qty > (SELECT COUNT(*) FROM Orders WHERE Day > ¦GETDATE()) =>"
              + " only a fact's views can read it",
          "¦SELECT 1 AS N => reads no table",
          "SELECT COUNT(*) FROM Lines, (¦VALUES (1), (2, 3)) v (n) => different numbers of columns",
          "SELECT * FROM ¦fact.Q0_Current_Typo => no table fact.Q0_Current_Typo",
          "SELECT COUNT(*) AS N FROM Orders o JOIN (SELECT ID FROM Lines WHERE OrderID = ¦o.ID) l"
              + " ON l.ID = o.ID => No table is called o here",
          "SELECT ¦ProductID, SUM(Qty) AS Q FROM Lines GROUP BY OrderID => neither in GROUP BY",
          "SELECT ProductID, SUM(Qty) AS Q FROM Lines GROUP BY ¦1 => none is a position",
          "SELECT SUM(¦MAX(Qty)) AS Q FROM Lines => not inside another",
          "SELECT SUM(¦Prize) AS Q FROM Lines => Did you mean price?",
          "SELECT COUNT(¦ID) AS Q" + BOTH + " => a column of both l and o",
          "SELECT COUNT(*) AS Q FROM ¦Linse => Did you mean dbo.lines?",
          "SELECT COUNT(*) AS Q FROM Lines JOIN ¦Lines ON 1 = 1 => Give each an alias",
          "SELECT COUNT(*) AS Q FROM Orders WHERE ¦Rush => Compare it",
          "SELECT SUM(¦Shipped - Day) AS Q FROM Orders => DATEDIFF",
          "SELECT COUNT(*) AS Q FROM Lines UNION ALL ¦SELECT 1, COUNT(*) FROM Orders => has 2"
              + " columns",
          "¦SELECT Name, COUNT(*) AS Q FROM People GROUP BY Name UNION ALL SELECT Day, COUNT(*)"
              + " FROM Orders GROUP BY Day => Name is",
          "¦SELECT COUNT(*) AS Q FROM People p0"
              + IntStream.rangeClosed(1, 24)
                  .mapToObj(" JOIN People p%1$s ON p%1$s.ID = p0.ID"::formatted)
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
