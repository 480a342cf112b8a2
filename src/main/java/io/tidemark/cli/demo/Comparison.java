package io.tidemark.cli.demo;

import io.tidemark.jdbc.Database;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * The same SQL on the source and on the facts. The servers do the sums, so no fault in the job's
 * netting can hide here.
 *
 * @param keys how many keys have a total on either side
 * @param differences one line for each key whose totals differ
 */
record Comparison(int keys, List<String> differences) {
  private static final String TOTALS =
      """
      SELECT format('salesperson %%s, product %%s, %%s', SalesPersonID, ProductID, SaleDate),
        format('%%s for %%s', COALESCE(SUM(Quantity), 0), trim_scale(COALESCE(SUM(Revenue), 0)))
      FROM %s
      GROUP BY SalesPersonID, ProductID, SaleDate
      HAVING SUM(Quantity) <> 0 OR SUM(Revenue) <> 0
      UNION ALL
      SELECT 'category of product ' || ProductID, Category FROM %s
      UNION ALL
      SELECT 'best seller of ' || Category, ProductID || ' for ' || trim_scale(Revenue) FROM %s best
      """;

  static Comparison of(Database source, Database warehouse) {
    Map<String, String> sales =
        totals(
            source, TOTALS.formatted(Shop.TABLE, "staging.Product", "(" + Mart.BEST_SELLERS + ")"));
    Map<String, String> facts =
        totals(
            warehouse,
            TOTALS.formatted(
                "fact.SalesDetail", "dim.Product_Current", "fact.BestSellers_Current"));
    Set<String> keys = new TreeSet<>(sales.keySet());
    keys.addAll(facts.keySet());
    List<String> differences = new ArrayList<>();
    for (String key : keys) {
      String sold = sales.getOrDefault(key, "none");
      String recorded = facts.getOrDefault(key, "none");
      if (!sold.equals(recorded)) {
        differences.add("%s: source %s, facts %s".formatted(key, sold, recorded));
      }
    }
    return new Comparison(keys.size(), differences);
  }

  boolean matches() {
    return differences.isEmpty();
  }

  private static Map<String, String> totals(Database database, String query) {
    return database
        .call(sql -> sql.list(query, row -> Map.entry(row.getString(1), row.getString(2))))
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
