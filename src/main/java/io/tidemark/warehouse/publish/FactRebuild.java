package io.tidemark.warehouse.publish;

import static java.util.Objects.requireNonNull;

import io.tidemark.ir.Closing;
import io.tidemark.ir.Version;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.warehouse.control.Definitions;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.control.VersionTable;
import io.tidemark.warehouse.fact.AfterClose.Kind;
import io.tidemark.warehouse.fact.ClosedComparison;
import io.tidemark.warehouse.fact.ClosedTotals;
import io.tidemark.warehouse.fact.FactStore;
import io.tidemark.warehouse.fact.FactStore.Appended;
import io.tidemark.warehouse.fact.PublishSql;
import io.tidemark.warehouse.fact.Visibility;
import io.tidemark.warehouse.state.WorkTables;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Publishes the source's totals of one fact. After an edit it also cancels the totals of the
 * version before, so that readers go from one whole version to the next.
 *
 * @param fact as it is stored now
 * @param totals the source's totals
 * @param mayHaveLateChanges whether the change tables have changes to closed keys since the edit
 */
record FactRebuild(
    PublishSql sql,
    Definitions definitions,
    StoredFact fact,
    FactStore tables,
    FactStore.SourceRows totals,
    boolean mayHaveLateChanges,
    long auditId) {
  /** Returns how many rows it has appended. */
  long run() throws SQLException {
    Visibility visibility = new Visibility(sql.sql(), tables.fact());
    visibility.requireWholeUnderLock(fact.workTables());
    if (tables.closed() != null) {
      new Visibility(sql.sql(), tables.closed().table()).requireWholeUnderLock(WorkTables.NONE);
    }
    if (tables.totals() != null) {
      new Visibility(sql.sql(), tables.totals().asFact()).requireWholeUnderLock(WorkTables.NONE);
    }
    if (tables.history() != null) {
      new Visibility(sql.sql(), tables.history().asFact()).requireWholeUnderLock(WorkTables.NONE);
    }
    Appended appended = fact.waiting().isEmpty() ? correct() : replace();
    visibility.requireAppended(auditId, appended.toFact());
    return appended.all();
  }

  /**
   * Rebuilds a fact that has not been edited.
   *
   * <p>Totals do not show why a closed key differs, so one that has simply vanished is taken for a
   * purge. If anything else differs too, the close is marked as doubted: the rows may have moved to
   * an open period, where they would count a second time.
   */
  private Appended correct() throws SQLException {
    Appended appended = tables.rebuild(sql, totals, Kind.PURGE, auditId);
    Closing closing = fact.closing();
    if (closing != null && appended.setAside() > 0) {
      boolean doubtful = appended.toFact() > 0 || tables.hasRemainsOfSetAside(sql, auditId);
      store(doubtful ? closing.doubted(auditId) : closing, appended.setAside());
    }
    return appended;
  }

  private Appended replace() throws SQLException {
    Closing closing = fact.closing();
    Appended appended = closing == null ? rebuildAll(fact.waiting()) : replaceClosed(closing);
    VersionTable versions = new VersionTable(sql.sql(), fact.id());
    versions.replace(auditId);
    for (StoredFact.Past each : fact.held()) {
      if (closing == null || tables.of(each.version()).isEmpty(sql)) {
        versions.setEmptied(each.version().number(), auditId);
      }
    }
    return appended;
  }

  private Appended rebuildAll(List<Version> replaced) throws SQLException {
    Appended appended = Appended.NONE;
    for (Version version : replaced) {
      appended =
          appended.plus(
              tables.of(version).rebuild(sql, FactStore.SourceRows.NONE, Kind.ENDED, auditId));
    }
    return appended.plus(tables.rebuild(sql, totals, Kind.BEGUN, auditId));
  }

  private Appended replaceClosed(Closing closing) throws SQLException {
    ClosedComparison closed = new ClosedComparison(sql, fact, tables, totals.queries());
    if (closed.givesTheSame()) {
      return moveClosed(closing);
    }
    List<String> unfilled = unfilled(closing);
    if (!unfilled.isEmpty()) {
      throw new TidemarkException(
          ErrorCode.DEFINITION_CHANGED,
          "The source no longer gives the closed totals of %s, so its new column %s cannot be filled for them. Nothing was written. Undo the edit and run `tidemark init`, or accept NULL there with `tidemark init --keep-closed-rows`. Then start the job."
              .formatted(fact.table(), String.join(" and ", unfilled)));
    }
    if (closed.showsChangesSince(fact.waiting().get(0)).orElse(mayHaveLateChanges)) {
      store(closing.doubted(auditId), 0);
    }
    return rebuildAll(fact.waiting());
  }

  /** The columns that closed keys lack, and in which the user has not accepted NULL. */
  private List<String> unfilled(Closing closing) throws SQLException {
    Set<String> columns = new LinkedHashSet<>();
    for (StoredFact.Past each : fact.held()) {
      FactStore old = tables.of(each.version());
      if (old.fact().hasTotals(sql, requireNonNull(old.closed()).keys())) {
        columns.addAll(each.version().lacking(fact.definition()));
      }
    }
    return columns.stream()
        .filter(name -> closing.unfilled().stream().noneMatch(name::equalsIgnoreCase))
        .toList();
  }

  /** Moves all totals to the new version, those of closed keys too, and stores their checksums. */
  private Appended moveClosed(Closing closing) throws SQLException {
    Appended appended = Appended.NONE;
    for (Version version : fact.waiting()) {
      appended =
          appended.plus(
              tables
                  .of(version)
                  .closedAt(null)
                  .rebuild(sql, FactStore.SourceRows.NONE, Kind.ENDED, auditId));
    }
    appended = appended.plus(tables.closedAt(null).rebuild(sql, totals, Kind.BEGUN, auditId));
    store(
        closing
            .withChecksums(ClosedTotals.checksums(sql.sql(), List.of(tables)))
            .withUnfilled(List.of()),
        0);
    return appended;
  }

  private void store(Closing closing, long setAside) throws SQLException {
    definitions.setClosing(
        fact.id(), closing, Objects.requireNonNullElse(fact.setAsideRows(), 0L) + setAside);
  }
}
