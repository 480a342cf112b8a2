package io.tidemark.warehouse.publish;

import static io.tidemark.model.TidemarkException.notInitialized;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.tidemark.config.FeedConfig;
import io.tidemark.delta.HiddenRows;
import io.tidemark.jdbc.Fragment;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Increment;
import io.tidemark.model.StagedRows;
import io.tidemark.protocol.Publication;
import io.tidemark.warehouse.control.AuditTable;
import io.tidemark.warehouse.control.ChangeArchive;
import io.tidemark.warehouse.control.Definitions;
import io.tidemark.warehouse.control.Format;
import io.tidemark.warehouse.control.PipelineRow;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.fact.AfterClose;
import io.tidemark.warehouse.fact.Corrections;
import io.tidemark.warehouse.fact.FactStore;
import io.tidemark.warehouse.fact.PublishSql;
import io.tidemark.warehouse.state.Column;
import io.tidemark.warehouse.state.StagingTable;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Moves staged rows to the facts and the archive of one run.
 *
 * @param revision the {@link Definitions#revision} at the time when the facts were read
 * @param lost the facts whose table has been dropped
 */
record FactAppender(
    long run,
    List<String> revision,
    AuditTable audit,
    TableShape hwm,
    List<Target> facts,
    List<StoredFact> lost,
    Collection<StagingTable> stagingTables,
    @Nullable StagingTable archive,
    HiddenState hidden) {

  static FactAppender read(
      Sql sql, FeedConfig config, long run, HiddenState hidden, Attempt attempt)
      throws SQLException {
    // Checked here, since a restored job publishes what its savepoint holds before it runs any
    // other check.
    Format.require(sql, config.name());
    Definitions definitions = new Definitions(sql, config.name());
    List<Target> facts = new ArrayList<>();
    List<StoredFact> lost = new ArrayList<>();
    for (StoredFact fact : definitions.facts()) {
      // A fact that has left the pipeline file is skipped, since it may have been dropped.
      if (config.fact(fact.table()).isPresent() || fact.state() == StoredFact.State.LIVE) {
        attempt.turnTo(fact.table());
        if (TableShape.locate(sql, fact.table()).isPresent()) {
          facts.add(new Target(fact, FactStore.of(sql, fact)));
        } else {
          lost.add(fact);
        }
      }
    }
    attempt.leave();
    Map<Integer, StagingTable> stagingTables = definitions.stagingTables();
    return new FactAppender(
        run,
        definitions.revision(),
        AuditTable.of(sql, config),
        TableShape.of(sql, config.hwmTable()),
        facts,
        lost,
        stagingTables.values(),
        ChangeArchive.staging(sql, config.name()).map(stagingTables::get).orElse(null),
        hidden);
  }

  /**
   * Whether the run and its facts are still as they were read. The caller holds the pipeline's
   * lock.
   */
  boolean isCurrent(Sql sql, long ofRun) throws SQLException {
    return run == ofRun && revision.equals(new Definitions(sql, audit.feed()).revision());
  }

  /** Whether an input of a join has changed. One such row can have any number of matches. */
  boolean mayFanOut(Publication publication) {
    return stagingTables.stream()
        .anyMatch(
            staging ->
                staging.hidden().isPresent()
                    && publication.rows(staging.id())
                            + publication.rows(StagedRows.purgesOf(staging.id()))
                        > 0);
  }

  /**
   * What a publish has appended.
   *
   * @param records how many rows the facts' tables got
   * @param beginsVersion whether it has replaced a version of a fact
   */
  record Outcome(long records, boolean beginsVersion) {}

  /** Appends the publication to the archive and every fact. */
  Outcome append(
      PublishSql sql, Publication publication, long publishes, long auditId, Attempt attempt)
      throws SQLException {
    Map<StagingTable, Fragment> staged = new HashMap<>();
    for (StagingTable staging : stagingTables) {
      if (publication.rows(staging.id()) > 0) {
        staged.put(
            staging,
            sql.warehouse().selectStaged(staging, StagingTable.rowsOf(publication, staging.id())));
      }
    }

    if (archive != null && staged.containsKey(archive)) {
      attempt.turnTo(Attempt.ARCHIVE);
      appendArchive(sql, archive, staged.remove(archive), publication.last().isRebuild());
    }
    attempt.leave();
    requireTablesFor(publication, staged.keySet());
    Outcome outcome =
        publication.last().isRebuild()
            ? rebuild(
                sql,
                publication,
                new Refill(
                    sql,
                    hidden,
                    staged,
                    publication.last().isFirst(),
                    HiddenRows.versionAfter(publishes)),
                auditId,
                attempt)
            : follow(
                sql,
                new FactChanges(sql, publication, hidden, attempt, publishes, auditId),
                publication.last().to().time(),
                auditId,
                attempt);
    attempt.leave();
    return outcome;
  }

  /** Fails if staged rows are meant for a fact whose table has been dropped. */
  private void requireTablesFor(Publication publication, Set<StagingTable> staged) {
    List<Integer> rebuilt = publication.last().rebuiltFacts();
    for (StoredFact fact : lost) {
      if (rebuilt.contains(fact.id())
          || (fact.state() == StoredFact.State.LIVE
              && fact.stagingTables().stream().anyMatch(staged::contains))) {
        throw notInitialized(fact.table() + ", whose table has been dropped");
      }
    }
    List<StoredFact> takers = takers(publication.last()).stream().map(Target::fact).toList();
    if (!takers.stream().map(StoredFact::id).toList().containsAll(rebuilt)
        || !takers.stream()
            .flatMap(fact -> fact.stagingTables().stream())
            .collect(toSet())
            .containsAll(staged)) {
      throw notInitialized("a fact table that has been dropped");
    }
  }

  private Outcome follow(
      PublishSql sql, FactChanges changes, OffsetDateTime time, long auditId, Attempt attempt)
      throws SQLException {
    long records = 0;
    for (FactChanges.Outcome each :
        changes.append(facts.stream().filter(Target::isLive).toList())) {
      attempt.turnTo(each.target().fact().table());
      records += each.appended().all();
      if (each.appended().toFact() > 0) {
        each.target().tables().followByKey(sql, auditId, time);
      }
      if (each.appended().setAside() > 0) {
        noteSetAside(sql, each, auditId);
      }
    }
    if (changes.rounds() > 1) {
      new PipelineRow(sql.sql(), audit.feed()).skipVersions(changes.rounds() - 1);
    }
    return new Outcome(records, false);
  }

  private Outcome rebuild(
      PublishSql sql, Publication publication, Refill refill, long auditId, Attempt attempt)
      throws SQLException {
    Increment rebuild = publication.last();
    Definitions definitions = new Definitions(sql.sql(), audit.feed());
    long records = 0;
    boolean beginsVersion = false;
    for (Target target : takers(rebuild)) {
      StoredFact fact = target.fact();
      attempt.turnTo(fact.table());
      FactStore.SourceRows totals =
          new FactStore.SourceRows(
              refill.totalsOf(fact),
              rebuild.isFirst() && !fact.definition().joins() && fact.stagingTables().size() == 1);
      // Read again, since an earlier rebuild in this run may have replaced the fact's versions.
      StoredFact now = definitions.fact(fact.table());
      beginsVersion |= !now.waiting().isEmpty();
      boolean late = publication.rows(StagedRows.purgesOf(fact.stagingTables().get(0).id())) > 0;
      FactStore tables = target.tables();
      records += new FactRebuild(sql, definitions, now, tables, totals, late, auditId).run();
      if (tables.history() != null) {
        tables.history().reconcile(sql, rebuild.to().time());
      }
    }
    return new Outcome(records, beginsVersion);
  }

  /** The facts that an increment's rows are meant for. */
  private List<Target> takers(Increment increment) {
    return facts.stream()
        .filter(
            each ->
                increment.isRebuild()
                    ? increment.rebuiltFacts().contains(each.fact().id())
                    : each.isLive())
        .toList();
  }

  private void noteSetAside(PublishSql sql, FactChanges.Outcome changes, long auditId)
      throws SQLException {
    Definitions definitions = new Definitions(sql.sql(), audit.feed());
    StoredFact fact = changes.target().fact();
    AfterClose closed = requireNonNull(changes.target().tables().closed());
    definitions.countSetAside(fact.id(), changes.appended().setAside());
    if (changes.inDoubt() || new Corrections(closed).meetAPurge(sql, auditId)) {
      StoredFact now = definitions.fact(fact.table());
      definitions.setClosing(
          now.id(),
          requireNonNull(now.closing()).doubted(auditId),
          requireNonNull(now.setAsideRows()));
    }
  }

  private void appendArchive(PublishSql sql, StagingTable staging, Fragment rows, boolean rebuild)
      throws SQLException {
    List<Column> keys = staging.keys();
    int last = keys.size() - 1;
    long timeline = ChangeArchive.timeline(sql.sql(), audit.feed());
    if (rebuild) {
      // The last key is 1 in a row that starts a new timeline, and otherwise 0.
      timeline +=
          sql.number(Fragment.of("SELECT MAX(%s) FROM (%s) s", keys.get(last).name(), rows));
    }
    sql.update(
        Fragment.of(
            "INSERT INTO tidemark.ChangeArchive (Pipeline, Timeline, %s) SELECT %s, %s, %s FROM"
                + " (%s) s",
            ChangeArchive.COLUMNS,
            Fragment.value(audit.feed()),
            timeline,
            Column.names(keys.subList(0, last)),
            rows));
  }
}
