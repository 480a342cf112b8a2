package io.tidemark.warehouse.publish;

import static java.util.stream.Collectors.joining;

import io.tidemark.delta.HiddenRows;
import io.tidemark.jdbc.Fragment;
import io.tidemark.model.StagedRows;
import io.tidemark.protocol.Publication;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.fact.AfterClose;
import io.tidemark.warehouse.fact.FactStore;
import io.tidemark.warehouse.fact.FactStore.Appended;
import io.tidemark.warehouse.fact.PublishSql;
import io.tidemark.warehouse.state.StagingTable;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Publishes one fact's staged changes. If it is closed, a purge comes last and by itself, so that
 * it can be told from a late correction. In any other order, a row that was given another parent
 * before its old one was deleted would be both purged and new.
 */
record FactChanges(
    PublishSql sql, StoredFact fact, FactStore tables, HiddenTableGuard hidden, long auditId) {
  /** Each takes a version of the hidden tables. */
  static final int ROUNDS = 2;

  static boolean hasPurges(StoredFact fact, Publication publication) {
    return fact.closing() != null
        && fact.stagingTables().stream()
            .anyMatch(staging -> publication.rows(StagedRows.purgesOf(staging.id())) > 0);
  }

  /** Takes how many publishes there have been. */
  Appended append(Publication publication, long publishes) throws SQLException {
    Map<StagingTable, Fragment> changes = new LinkedHashMap<>();
    Map<StagingTable, Fragment> purges = new LinkedHashMap<>();
    for (StagingTable staging : fact.stagingTables()) {
      staged(publication, staging, staging.id()).ifPresent(rows -> changes.put(staging, rows));
      if (fact.closing() != null) {
        staged(publication, staging, StagedRows.purgesOf(staging.id()))
            .ifPresent(rows -> purges.put(staging, rows));
      }
    }
    purges.forEach(
        (staging, rows) -> {
          Fragment all = changes.get(staging);
          Fragment less = negated(staging, rows);
          changes.put(staging, all == null ? less : Fragment.of("%s UNION ALL %s", all, less));
        });
    boolean netted =
        purges.isEmpty()
            && fact.stagingTables().size() == 1
            && publication.hasOneRowPerKey(fact.stagingTables().get(0).id());
    Appended appended =
        round(changes, netted, AfterClose.Kind.CORRECTION, publishes)
            .plus(round(purges, false, AfterClose.Kind.PURGE, publishes + 1));
    return tables.endChanges(sql, appended, auditId);
  }

  private Optional<Fragment> staged(Publication publication, StagingTable staging, int id) {
    return publication.rows(id) == 0
        ? Optional.empty()
        : Optional.of(sql.warehouse().selectStaged(staging, StagingTable.rowsOf(publication, id)));
  }

  private static Fragment negated(StagingTable staging, Fragment rows) {
    String select =
        staging.columns().stream()
            .map(
                column ->
                    staging.measures().contains(column)
                        ? "-%1$s AS %1$s".formatted(column.name())
                        : column.name())
            .collect(joining(", "));
    return Fragment.of("SELECT %s FROM (%s) p", select, rows);
  }

  private Appended round(
      Map<StagingTable, Fragment> staged, boolean netted, AfterClose.Kind kind, long publishes)
      throws SQLException {
    if (staged.isEmpty()) {
      return Appended.NONE;
    }
    List<Fragment> rows = JoinedFact.unjoined(fact, staged);
    long version = HiddenRows.versionAfter(publishes);
    List<JoinedFact> joins = JoinedFact.of(sql, fact, version);
    if (joins.isEmpty()) {
      return tables.append(sql, Fragment.join(" UNION ALL ", rows), netted, kind, auditId);
    }
    hidden.beforeChanges(sql.sql(), fact, tables, version);
    sql.warehouse().preferIndexes(sql.sql(), true);
    for (JoinedFact join : joins) {
      rows.addAll(join.addChanges(staged));
    }
    Appended appended =
        rows.isEmpty()
            ? Appended.NONE
            : tables.append(sql, Fragment.join(" UNION ALL ", rows), false, kind, auditId);
    for (JoinedFact join : joins) {
      join.fold();
    }
    sql.warehouse().preferIndexes(sql.sql(), false);
    hidden.afterChanges(sql, fact, staged.keySet(), version);
    return appended;
  }
}
