package io.tidemark.warehouse.history;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tidemark.ir.ClosedKeys;
import io.tidemark.ir.Version;
import io.tidemark.jdbc.Fragment;
import io.tidemark.jdbc.Sql;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.fact.AfterClose;
import io.tidemark.warehouse.fact.Corrections;
import io.tidemark.warehouse.fact.FactStore;
import io.tidemark.warehouse.fact.FactTable;
import io.tidemark.warehouse.fact.PublishSql;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The net of what has been set aside for some of a fact's closed keys.
 *
 * @param sums by the names of the measures, in their order
 */
public record SetAside(long keys, Map<String, BigDecimal> sums) {
  /** Sums the closed keys from a bound on, or with null all of them. It needs no lock. */
  public static SetAside of(Sql sql, StoredFact stored, @Nullable ClosedKeys from)
      throws SQLException {
    AfterClose closed = requireNonNull(FactStore.of(sql, stored).closed());
    FactTable aside = closed.table().ofAnyVersion();
    int measures = aside.measures().size();
    String sums =
        IntStream.range(0, measures).mapToObj(i -> "SUM(m" + i + ")").collect(joining(", "));
    return sql.first(
            "SELECT %s, %s FROM (%s) t"
                .formatted(sql.dialect().countRows(), sums, aside.totals(among(closed, from))),
            row -> {
              Map<String, BigDecimal> totals = new LinkedHashMap<>();
              for (int i = 0; i < measures; i++) {
                totals.put(
                    stored.definition().measures().get(i).name(),
                    Objects.requireNonNullElse(row.getBigDecimal(i + 2), BigDecimal.ZERO));
              }
              return new SetAside(row.getLong(1), totals);
            })
        .orElseThrow();
  }

  /** Whether any of it is a purge, or cannot be told from one. */
  public static boolean mayHavePurge(Sql sql, StoredFact stored, @Nullable ClosedKeys from)
      throws SQLException {
    AfterClose closed = requireNonNull(FactStore.of(sql, stored).closed());
    FactTable aside =
        closed
            .table()
            .ofAnyVersion()
            .with(
                Version.allColumns(
                    stored.definition(),
                    stored.held().stream().map(StoredFact.Past::version).toList()));
    return new PublishSql(sql, true)
        .exists(
            Fragment.of("%s", aside.totals(among(closed, from) + " AND NOT " + closed.isLate())));
  }

  /** How many keys have a late correction that counts in no total, or in two. */
  public static long countUnsettled(Sql sql, List<FactStore> versions) throws SQLException {
    long keys = 0;
    for (FactStore version : versions) {
      keys += new Corrections(requireNonNull(version.closed())).countUnsettled(sql);
    }
    return keys;
  }

  private static String among(AfterClose closed, @Nullable ClosedKeys from) {
    return closed.isSetAside() + (from == null ? "" : " AND NOT " + closed.table().has(from));
  }
}
