package io.tidemark.cli.demo;

import io.tidemark.jdbc.Database;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the layered query and the dimension show at one moment.
 *
 * @param versions the latest versions of the moving product, newest first
 */
record Mart(List<BestSeller> bestSellers, List<Version> versions) {
  /** Valid both as T-SQL and on PostgreSQL, so the demo can also run it on the source. */
  static final String BEST_SELLERS =
      """
      WITH Sold AS (
        SELECT ProductID, SUM(Revenue) AS Revenue FROM staging.SalesDetailSource GROUP BY ProductID
      ), Ranked AS (
        SELECT p.Category, p.ProductID, s.Revenue,
               ROW_NUMBER() OVER (PARTITION BY p.Category ORDER BY s.Revenue DESC, p.ProductID) AS Place
        FROM Sold s JOIN staging.Product p ON p.ProductID = s.ProductID
      )
      SELECT Category, ProductID, Revenue FROM Ranked WHERE Place = 1
      """;

  record BestSeller(String category, int product, BigDecimal revenue) {}

  record Version(String category, @Nullable OffsetDateTime until) {}

  static Mart read(Database warehouse) {
    return warehouse.call(
        sql ->
            new Mart(
                sql.list(
                    "SELECT Category, ProductID, Revenue FROM fact.BestSellers_Current ORDER BY 1",
                    row -> new BestSeller(row.getString(1), row.getInt(2), row.getBigDecimal(3))),
                sql.list(
                    "SELECT Category, ValidTo FROM dim.Product_History WHERE ProductID = ?"
                        + " ORDER BY ValidFrom DESC LIMIT ?",
                    row -> new Version(row.getString(1), row.getObject(2, OffsetDateTime.class)),
                    Shop.MOVING_PRODUCT,
                    Shop.CATEGORIES.size())));
  }
}
