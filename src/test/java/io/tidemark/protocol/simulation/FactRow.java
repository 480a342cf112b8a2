package io.tidemark.protocol.simulation;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** A row of a fact's table, or of its {@code _AfterClose} if it is set aside. */
record FactRow(long auditId, int fact, boolean setAside, long key, long amount) {
  /** The totals by key of some rows, without those that are zero. */
  static Map<Long, Long> sum(List<FactRow> rows, Predicate<FactRow> wanted) {
    Map<Long, Long> totals = new TreeMap<>();
    for (FactRow row : rows) {
      if (wanted.test(row)) {
        add(totals, row.key, row.amount);
      }
    }
    return totals;
  }

  static void add(Map<Long, Long> totals, long key, long amount) {
    totals.compute(
        key,
        (any, before) -> {
          long sum = (before == null ? 0 : before) + amount;
          return sum == 0 ? null : sum;
        });
  }

  FactRow under(long otherAuditId) {
    return new FactRow(otherAuditId, fact, setAside, key, amount);
  }
}
