package io.tidemark.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Db;
import java.util.List;

/** A layered query and a dimension over the tables of {@link SharedFacts}, which a soak edits. */
final class EditedFacts {
  static final List<String> TABLES = List.of("fact.Leaders", "dim.Product");

  /** A window over a CTE's totals, a subquery, and totals over both. */
  private static final String LEADERS =
      "WITH Sold AS (SELECT ProductID, SUM(Revenue) AS Revenue FROM staging.SalesDetailSource"
          + " WHERE ProductID IS NOT NULL GROUP BY ProductID), Ranked AS (SELECT p.Category,"
          + " s.Revenue, ROW_NUMBER() OVER (PARTITION BY p.Category ORDER BY COALESCE(s.Revenue, 0)"
          + " DESC, s.ProductID) AS Place FROM Sold s JOIN staging.Product p ON p.ProductID ="
          + " s.ProductID WHERE EXISTS (SELECT 1 FROM staging.SalesDetailSource x WHERE x.ProductID"
          + " = s.ProductID AND x.SalesPersonID = 1)) SELECT Category, SUM(Revenue) AS Revenue,"
          + " COUNT(*) AS Products FROM Ranked WHERE Place <= %s GROUP BY Category";

  private static final String PRODUCTS =
      "SELECT ProductID, Category FROM staging.Product WHERE ProductID <> %s";

  private final Db warehouse;
  private int edits;

  EditedFacts(Db warehouse) {
    this.warehouse = warehouse;
  }

  /** Changes one of the two. Each returns to its first text in time. */
  void edit() {
    edits++;
  }

  private String leaders() {
    return LEADERS.formatted(1 + (edits + 1) / 2 % 3);
  }

  private String products() {
    return PRODUCTS.formatted(edits / 2 % 3);
  }

  String yaml() {
    return """
      - table: fact.Leaders
        query: %s
      - table: dim.Product
        key: [ProductID]
        query: %s
    """
        .formatted(leaders(), products());
  }

  /** The source must be at rest, and all its commits published. */
  void assertMatch(SourceDatabase source) {
    String own = " WHERE Source = '" + source.name + "'";
    assertRows(
        "SELECT Category, Revenue, Products FROM fact.Leaders_Current" + own,
        source.db.rows(leaders()));
    List<String> products = source.db.rows(products());
    assertRows("SELECT ProductID, Category FROM dim.Product_Current" + own, products);
    assertRows(
        "SELECT ProductID, Category FROM dim.Product_History" + own + " AND ValidTo IS NULL",
        products);
    assertThat(
            warehouse.rows(
                """
                SELECT VersionID FROM (
                  SELECT VersionID, ValidTo,
                    LEAD(ValidFrom) OVER (PARTITION BY ProductID ORDER BY VersionID) AS Next
                  FROM dim.Product_History %s) v
                WHERE Next < COALESCE(ValidTo, 'infinity')
                """
                    .formatted(own)))
        .as("versions that overlap")
        .isEmpty();
  }

  private void assertRows(String query, List<String> expected) {
    assertThat(expected).isNotEmpty();
    assertThat(warehouse.rows(query)).as(query).containsExactlyInAnyOrderElementsOf(expected);
  }
}
