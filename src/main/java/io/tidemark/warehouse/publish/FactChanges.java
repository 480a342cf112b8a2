package io.tidemark.warehouse.publish;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tidemark.delta.HiddenRows;
import io.tidemark.jdbc.Fragment;
import io.tidemark.model.StagedRows;
import io.tidemark.protocol.Publication;
import io.tidemark.warehouse.fact.AfterClose.Kind;
import io.tidemark.warehouse.fact.Corrections;
import io.tidemark.warehouse.fact.FactStore.Appended;
import io.tidemark.warehouse.fact.PublishSql;
import io.tidemark.warehouse.state.HiddenTable;
import io.tidemark.warehouse.state.StagingTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;

/**
 * Publishes the staged changes of the live facts.
 *
 * <p>They share one {@link Round}, but a closed fact with a purge gets two of its own: first the
 * other changes, and then the purge. That tells the purge from a late correction. The order matters
 * if a line is moved to another order, and its old order is then deleted: with the purge first, the
 * line would count as both purged and new.
 */
final class FactChanges {
  private final PublishSql sql;
  private final Publication publication;
  private final HiddenState hidden;
  private final Attempt attempt;
  private final long publishes;
  private final long auditId;

  /** The staging tables whose rows have already been added to their hidden tables. */
  private final Set<StagingTable> applied = new HashSet<>();

  private int rounds;

  /**
   * What it has appended to one fact.
   *
   * @param inDoubt whether a correction may have been one of rows that were already purged
   */
  record Outcome(Target target, Appended appended, boolean inDoubt) {}

  /** {@code publishes} is the pipeline's count so far, from which the rounds' versions follow. */
  FactChanges(
      PublishSql sql,
      Publication publication,
      HiddenState hidden,
      Attempt attempt,
      long publishes,
      long auditId) {
    this.sql = sql;
    this.publication = publication;
    this.hidden = hidden;
    this.attempt = attempt;
    this.publishes = publishes;
    this.auditId = auditId;
  }

  /** How many rounds it has run. Each has used up one version of the hidden tables. */
  int rounds() {
    return rounds;
  }

  /** Returns an outcome for each of the facts that has staged rows. */
  List<Outcome> append(List<Target> facts) throws SQLException {
    List<Target> together =
        facts.stream().filter(each -> purges(each).isEmpty() && !changes(each).isEmpty()).toList();
    Map<StagingTable, Fragment> all = new HashMap<>();
    together.forEach(each -> all.putAll(changes(each)));
    List<Appended> appended = append(together, all, Kind.CORRECTION);
    applied.addAll(all.keySet());

    List<Outcome> outcomes = new ArrayList<>();
    for (int i = 0; i < together.size(); i++) {
      outcomes.add(end(together.get(i), appended.get(i), /* inDoubt= */ false));
    }
    for (Target each : facts) {
      if (!purges(each).isEmpty()) {
        outcomes.add(appendWithPurges(each));
      }
    }
    return outcomes;
  }

  private Outcome appendWithPurges(Target target) throws SQLException {
    attempt.turnTo(target.fact().table());
    Map<StagingTable, Fragment> changes = changes(target);
    Map<StagingTable, Fragment> shared = new HashMap<>(changes);
    shared.keySet().retainAll(applied);
    takeBack(target, shared);
    applied.addAll(changes.keySet());

    Map<StagingTable, Fragment> purges = purges(target);
    purges.forEach(
        (staging, rows) ->
            changes.merge(
                staging,
                negated(staging, rows),
                (all, less) -> Fragment.of("%s UNION ALL %s", all, less)));
    Appended corrected = append(List.of(target), changes, Kind.CORRECTION).get(0);
    Appended purged = append(List.of(target), purges, Kind.PURGE).get(0);
    boolean inDoubt =
        corrected.setAside() > 0
            && target.fact().definition().joins()
            && dependsOnOrder(target, changes);
    return end(target, corrected.plus(purged), inDoubt);
  }

  private Outcome end(Target target, Appended appended, boolean inDoubt) throws SQLException {
    attempt.turnTo(target.fact().table());
    return new Outcome(target, target.tables().endChanges(sql, appended, auditId), inDoubt);
  }

  /**
   * Whether the corrections would differ if the purge had come first, as when an order is re-dated
   * and its lines are deleted. Staged rows do not say which came first. To find out, this takes the
   * changes out of the hidden tables, and applies them again after the purge.
   */
  private boolean dependsOnOrder(Target target, Map<StagingTable, Fragment> changes)
      throws SQLException {
    Corrections corrections = new Corrections(requireNonNull(target.tables().closed()));
    if (!corrections.changeTheGrandTotal(sql, auditId)) {
      return false;
    }
    takeBack(target, changes);
    Round round = nextRound(changes);
    boolean differ =
        round
            .changesOf(target.fact(), rows -> corrections.differFrom(sql, rows, auditId))
            .orElse(true);
    round.fold();
    return differ;
  }

  /** Takes changes out of a closed fact's hidden tables again. */
  private void takeBack(Target target, Map<StagingTable, Fragment> changes) throws SQLException {
    if (!changes.isEmpty()) {
      Map<StagingTable, Fragment> undone = new HashMap<>(changes);
      undone.replaceAll(FactChanges::negated);
      Round round = nextRound(undone);
      round.addTo(target.fact());
      round.fold();
    }
  }

  /** Runs one round, and returns what it has appended to each fact. */
  private List<Appended> append(List<Target> facts, Map<StagingTable, Fragment> staged, Kind kind)
      throws SQLException {
    Round round = nextRound(staged);
    Map<HiddenTable, HiddenTableGuard.Glance> seen = new HashMap<>();
    for (Target target : facts) {
      attempt.turnTo(target.fact().table());
      hidden.guard().beforeChanges(sql, target, round.version(), seen);
    }
    List<Appended> appended = new ArrayList<>();
    for (Target target : facts) {
      attempt.turnTo(target.fact().table());
      boolean netted = isNetted(target);
      appended.add(
          round
              .changesOf(
                  target.fact(), rows -> target.tables().append(sql, rows, netted, kind, auditId))
              .orElse(Appended.NONE));
    }
    round.fold();
    seen.clear();
    for (Target target : facts) {
      attempt.turnTo(target.fact().table());
      hidden.guard().afterChanges(sql, target.fact(), round, seen);
    }
    return appended;
  }

  private boolean isNetted(Target target) {
    List<StagingTable> inputs = target.fact().stagingTables();
    return !target.fact().definition().joins() && inputs.size() == 1 && isNetted(inputs.get(0));
  }

  /**
   * Whether the table gives each round one row for each key. With purges it does not, since they
   * are subtracted from the other changes as further rows.
   */
  private boolean isNetted(StagingTable staging) {
    return publication.hasOneRowPerKey(staging.id())
        && publication.rows(StagedRows.purgesOf(staging.id())) == 0;
  }

  private Round nextRound(Map<StagingTable, Fragment> staged) {
    return new Round(
        sql, hidden, staged, this::isNetted, HiddenRows.versionAfter(publishes + rounds++));
  }

  private Map<StagingTable, Fragment> changes(Target target) {
    return staged(target, StagingTable::id);
  }

  /** The part of the changes that a purge accounts for, if the fact is closed. */
  private Map<StagingTable, Fragment> purges(Target target) {
    return target.fact().closing() == null
        ? Map.of()
        : staged(target, staging -> StagedRows.purgesOf(staging.id()));
  }

  private Map<StagingTable, Fragment> staged(Target target, ToIntFunction<StagingTable> idOf) {
    Map<StagingTable, Fragment> staged = new LinkedHashMap<>();
    for (StagingTable staging : target.fact().stagingTables()) {
      int id = idOf.applyAsInt(staging);
      if (publication.rows(id) > 0) {
        staged.put(
            staging, sql.warehouse().selectStaged(staging, StagingTable.rowsOf(publication, id)));
      }
    }
    return staged;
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
}
