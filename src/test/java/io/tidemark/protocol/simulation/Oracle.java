package io.tidemark.protocol.simulation;

import io.tidemark.model.Commit;
import io.tidemark.model.Mark;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Checks the guarantees. It sums the source's tables as they were at each commit, and knows nothing
 * of changes, increments or netting.
 */
final class Oracle {
  /** Far more commits than lie between the oldest backup and now. */
  private static final int REMEMBERED = 100_000;

  private final Map<String, List<Sale>> tablesAt = new LinkedHashMap<>();
  private FakeWarehouse.Contents checked;

  void committed(Commit commit, List<Sale> tables) {
    tablesAt.put(commit.identity(), tables);
    if (tablesAt.size() > REMEMBERED) {
      tablesAt.remove(tablesAt.keySet().iterator().next());
    }
  }

  /** Exact, whole and once: each live fact equals the source at the commit that the mark names. */
  void check(FakeWarehouse.Contents warehouse) {
    Mark mark = warehouse.published.mark();
    if (warehouse == checked || mark == null) {
      return;
    }
    checked = warehouse;
    List<Sale> tables = tablesAt.get(mark.commit());
    if (tables == null) {
      throw new Violation("The mark " + mark + " is no commit of the source");
    }
    requireTotals(warehouse, tables, "at " + mark.lsn().high());
  }

  static void requireTotals(FakeWarehouse.Contents warehouse, List<Sale> tables, String when) {
    for (int fact : warehouse.live) {
      Map<Long, Long> expected = new TreeMap<>();
      for (Sale sale : tables) {
        if (sale.table() == (fact == 3 ? 1 : 0)) {
          expected.merge(
              (long) (fact == 2 ? sale.product() % 2 : sale.product()), sale.amount(), Long::sum);
        }
      }
      Map<Long, Long> found = warehouse.totals.getOrDefault(fact, Map.of());
      if (!found.equals(expected)) {
        throw new Violation(
            "Not exact: fact %s has %s, and the source %s has %s"
                .formatted(fact, found, when, expected));
      }
    }
  }
}
