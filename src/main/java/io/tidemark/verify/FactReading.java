package io.tidemark.verify;

import io.tidemark.config.FeedConfig;
import io.tidemark.ir.Closing;
import io.tidemark.jdbc.Condition;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Sql;
import io.tidemark.source.cdc.Progress;
import io.tidemark.spill.Totals;
import io.tidemark.spill.Workspace;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.fact.ClosedTotals;
import io.tidemark.warehouse.fact.FactStore;
import io.tidemark.warehouse.fact.FactTable;
import io.tidemark.warehouse.history.SetAside;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The warehouse's side of a {@link Comparison}. It reads a fact's totals at a position, and checks
 * the tables that follow from them: the closed totals, the table of totals and the history.
 */
record FactReading(
    Workspace workspace,
    SumComparison sums,
    Position position,
    FeedConfig config,
    Progress progress) {
  /** What the warehouse has of a fact. The counts are those of {@link FactOutcome}. */
  record Found(
      Totals totals,
      boolean closedIntact,
      long unsettled,
      @Nullable Long totalsDiffering,
      @Nullable Long historyDiffering) {}

  /** {@code keys} is about how many keys the fact has. */
  Found read(Database warehouse, Subject subject, long keys) {
    StoredFact stored = subject.stored();
    return stored == null
        ? warehouse.call(sql -> read(patient(sql), subject, null, keys))
        : new CurrentSettings(warehouse, config.name())
            .read(stored, now -> warehouse.call(sql -> read(patient(sql), subject, now, keys)));
  }

  private Found read(Sql sql, Subject subject, @Nullable StoredFact stored, long keys)
      throws SQLException {
    FactStore tables =
        stored == null
            ? FactStore.of(FactTable.of(sql, subject.fact()))
            : FactStore.of(sql, stored, subject.fact());
    Totals totals = new Totals(workspace);
    if (!sums.agrees(subject)) {
      tables.readSourceTotals(
          sql,
          table -> position.narrow(table, listed(subject, table)),
          keys,
          totals.andThen(row -> progress.summed(1)));
    }
    Closing closing = subject.closing();
    List<FactStore> versions = stored == null ? List.of(tables) : tables.withHeld(stored);
    Long totalsDiffering = null;
    for (FactStore version : versions) {
      if (version.totals() != null) {
        totalsDiffering =
            Objects.requireNonNullElse(totalsDiffering, 0L) + version.totals().countDiffering(sql);
      }
    }
    Found found =
        new Found(
            totals,
            closing == null || ClosedTotals.areIntact(sql, versions, closing),
            closing == null ? 0 : SetAside.countUnsettled(sql, versions),
            totalsDiffering,
            tables.history() == null ? null : tables.history().countDiffering(sql));
    position.confirm(sql);
    return found;
  }

  private Condition listed(Subject subject, FactTable table) {
    DimensionRange range = subject.range();
    if (!sums.covers(subject)) {
      return range == null ? Condition.ALWAYS : range.covering(table.key(range.dimension()));
    }
    List<Weights.Value> keys =
        subject.fact().dimensions().stream()
            .map(each -> new Weights.Value(table.key(each), table.storedType(each)))
            .toList();
    return new Condition(sums.differsAt(subject, table.shape().dialect(), keys), List.of());
  }

  private Sql patient(Sql sql) {
    return sql.withTimeout(config.tuning().scanTimeout());
  }
}
