package io.tidemark.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Gives a {@link TestPipeline} {@code sources}, each with {@link Orders}. The first is the
 * pipeline's own source, and the others are further databases of the shared sandbox.
 */
public final class Regions implements AfterEachCallback {
  public static final String DAILY =
      "SELECT CAST(o.OrderDate AS date) AS SaleDate, SUM(l.Revenue) AS Revenue, COUNT(DISTINCT"
          + " l.ProductID) AS Products FROM sales.Lines l LEFT JOIN sales.Orders o ON o.OrderID ="
          + " l.OrderID GROUP BY CAST(o.OrderDate AS date)";

  /** A joined fact, and a query with a table of totals. */
  public static final String FACTS =
      Orders.FACT + "  - table: fact.Daily\n    current: table\n    query: " + DAILY + "\n";

  private static final String LINES =
      "SELECT SalesPersonID, ProductID, SaleDate, Quantity, Revenue FROM ";

  private final Supplier<TestPipeline> owner;
  private final Map<String, Db> databases = new LinkedHashMap<>();
  private final Map<String, String> listed = new LinkedHashMap<>();
  private final List<Db> created = new ArrayList<>();

  public Regions(Supplier<TestPipeline> owner) {
    this.owner = owner;
  }

  /**
   * Each has the same keys, with other amounts. Orders 1 to 6 are of 2022, and the rest of 2023.
   */
  public Regions add(String... names) {
    for (String name : names) {
      Db source = databases.isEmpty() ? owner.get().source : createSource();
      Orders.createTables(source);
      Orders.enableCdc(source);
      source.execute(
          """
          INSERT INTO sales.Orders SELECT n, NULLIF(n %% 3, 0), timestamp '2021-11-15' + n * interval '2 months', 1 FROM generate_series(1, 12) n;
          INSERT INTO sales.Lines SELECT n, (n + 1) / 2, n %% 3, n, n * 10.0001 * %s FROM generate_series(1, 26) n\
          """
              .formatted(databases.size() + 1));
      databases.put(name, source);
      list(name, source.url());
    }
    return this;
  }

  private Db createSource() {
    Db source = SpareDatabases.source();
    created.add(source);
    return source;
  }

  public void list(String name, String url) {
    listed.put(name, url);
    owner.get().listSources(listed);
  }

  public void unlist(String name) {
    listed.remove(name);
    owner.get().listSources(listed);
  }

  public Db db(String name) {
    return databases.get(name);
  }

  /** Changes every line of these sources, and waits until that is published. */
  public void change(String... names) {
    for (String name : names) {
      db(name)
          .execute("UPDATE sales.Lines SET Revenue = Revenue + LineID, Quantity = Quantity + 1");
    }
    awaitPublished(names);
  }

  /** Waits until every commit so far is published, and every fact of the file is loaded. */
  public void awaitPublished(String... names) {
    TestPipeline pipeline = owner.get();
    for (String name : names) {
      String end = TestPipeline.logEnd(db(name));
      String feed = "'sales/" + name + "'";
      pipeline.eventually(
          () -> {
            assertThat(
                    pipeline.warehouse.count(
                        "tidemark.Fact WHERE State <> 'LIVE' AND Pipeline = " + feed))
                .isZero();
            assertThat(
                    pipeline.warehouse.value(
                        "SELECT MarkLSN FROM tidemark.Pipeline WHERE Name = " + feed))
                .startsWith("0X")
                .isGreaterThanOrEqualTo(end);
          });
    }
  }

  /** Once all is published, both views equal SQL on each of these sources. */
  public void assertMatch(String... names) {
    awaitPublished(names);
    Db warehouse = owner.get().warehouse;
    for (String name : names) {
      String own = " WHERE Source = '" + name + "'";
      assertThat(warehouse.rows(LINES + "fact.OrderLines_Current" + own))
          .as(name)
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(db(name).rows(LINES + Orders.JOINED));
      assertThat(warehouse.rows("SELECT SaleDate, Revenue, Products FROM fact.Daily_Current" + own))
          .as(name)
          .containsExactlyInAnyOrderElementsOf(db(name).rows(DAILY));
    }
  }

  /** What the query's views should show of these sources now, sorted. */
  public List<String> daily(String... names) {
    return Stream.of(names)
        .flatMap(name -> db(name).rows(DAILY).stream().map(row -> row + "|" + name))
        .sorted()
        .toList();
  }

  /** The sorted rows of one of the query's views, such as {@code AsOfAudit(3)}. */
  public List<String> shown(String view) {
    return owner.get().warehouse.rows("SELECT * FROM fact.Daily_" + view).stream()
        .sorted()
        .toList();
  }

  public String lastAuditId(String name) {
    return owner
        .get()
        .warehouse
        .value("SELECT LastAuditID FROM tidemark.Pipeline WHERE Name = 'sales/" + name + "'");
  }

  @Override
  public void afterEach(ExtensionContext context) {
    owner.get().stop();
    created.forEach(SpareDatabases::giveBack);
  }
}
